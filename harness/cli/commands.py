"""The table of commands. It imports none of them, so that starting up stays instant.

A command is a function `(parser, argv) -> exit status`, given here as `module:function`. It
adds its arguments to the parser, parses `argv` and prints. Parsers know the name that was typed.
"""

from typing import NamedTuple


class Command(NamedTuple):
    target: str
    summary: str
    aliases: tuple[str, ...] = ()


def _forms(verb: str) -> tuple[str, ...]:
    return tuple(f"{form}-{verb}" for form in ("batch", "default", "strict"))


GROUPS: dict[str, dict[str, Command]] = {
    "Measure": {
        "benchmark": Command(
            "benchmark:benchmark", "install what is missing, then run", _forms("benchmark")
        ),
        "install": Command("install:install", "only install", ("batch-install", "force-install")),
        "run": Command("benchmark:run", "only run", (*_forms("run"), "dry-run")),
        "tune": Command("tune:tune", "find the set-up that serves the most within a latency limit"),
        "finish-run": Command("benchmark:finish_run", "resume an interrupted run"),
        "fleet": Command("fleet:fleet", "benchmark many hosts: run, status, collect"),
        "doctor": Command("machine:doctor", "name this machine's sources of noise"),
        "system-info": Command("machine:system_info", "show the hardware and software"),
        "system-sensors": Command("machine:system_sensors", "show the sensors' readings"),
    },
    "Compare": {
        "compare": Command("compare:compare", "say which run is faster, and how surely"),
        "compare-results-to-baseline": Command(
            "compare:compare_to_baseline", "list each result of one file relative to another"
        ),
        "compare-results-two-way": Command("compare:compare_two_way", "compare two runs"),
        "wins-and-losses": Command("compare:wins_and_losses", "count first and last places"),
        "result-file-stats": Command(
            "compare:result_file_stats", "show the means", ("executive-summary",)
        ),
    },
    "Show and publish": {
        "result-file-to-html": Command("pages:to_html", "write the result page"),
        "result-file-to-pdf": Command("pages:to_pdf", "print the result page to PDF"),
        "result-file-to-csv": Command("export:to_csv", "export values as CSV"),
        "result-file-raw-to-csv": Command("export:raw_to_csv", "export samples as CSV"),
        "result-file-to-json": Command("export:to_json", "export as JSON"),
        "result-file-to-text": Command("export:to_text", "print text graphs"),
        "show-result": Command("pages:show_result", "open the result page in a browser"),
        "publish": Command("publish:publish", "write a static site of results"),
    },
    "Manage results": {
        "list-saved-results": Command(
            "results:list_saved_results", "list saved results", ("list-results",)
        ),
        "merge-results": Command("edit:merge_results", "save several results as one"),
        "clone-result": Command("edit:clone_result", "save a result from a URL or public ID"),
        "edit-result-file": Command("edit:edit", "set the title, description or prices"),
        "rename-result-file": Command("edit:rename_result", "rename a result"),
        "rename-identifier-in-result-file": Command("edit:rename_run", "rename a run"),
        "remove-run-from-result-file": Command("edit:remove_run", "remove runs"),
        "reorder-result-file": Command("edit:reorder", "reorder runs"),
        "extract-from-result-file": Command("edit:extract", "copy runs to a new result"),
        "remove-result": Command("results:remove_result", "remove a saved result"),
    },
    "Manage tests": {
        "list-available-tests": Command(
            "listings:list_tests", "list profiles", ("list-tests", "list-all-tests")
        ),
        "list-available-suites": Command("listings:list_suites", "list suites", ("list-suites",)),
        "list-installed-tests": Command("install:list_installed", "list installed profiles"),
        "info": Command("listings:info", "describe a profile, suite or result"),
        "search": Command("listings:search", "search profiles, suites and results"),
        "openbenchmarking-refresh": Command("listings:refresh", "fetch PTS's profiles again"),
        "remove-installed-test": Command("install:remove_installed", "delete an install"),
        "install-dependencies": Command(
            "install:install_dependencies", "name the system packages that tests lack"
        ),
        "make-download-cache": Command(
            "install:make_download_cache", "fetch files and wheels for offline use"
        ),
        "diagnostics": Command("install:diagnostics", "show the variables that scripts get"),
        "new-profile": Command("profiles:new_profile", "write a profile for your own program"),
        "validate-test-profile": Command(
            "profiles:validate", "check a profile or a suite", ("validate-test-suite",)
        ),
        "export-profile-stubs": Command(
            "profiles:export_stubs", "write what PTS needs to recognise our results"
        ),
        "debug-run": Command("debug:debug_run", "run one trial and show what the parser saw"),
    },
    "Other": {
        "completion": Command("completion:completion", "print a shell completion script"),
        "batch-setup": Command(
            "help:no_setup", "do nothing: no command prompts", ("enterprise-setup",)
        ),
        "version": Command("help:version", "print the version", ("--version", "-V")),
        "help": Command("help:show_help", "list the commands", ("--help", "-h")),
    },
}

COMMANDS = {
    spelling: command
    for group in GROUPS.values()
    for name, command in group.items()
    for spelling in (name, *command.aliases)
}

_PUBLISH = "`pts-py publish` writes a static site that any web server can host"
_FLEET = "`pts-py fleet run` benchmarks many hosts over SSH"
_SUITE = "write a suite-definition.xml, or repeat a result with `pts-py benchmark RESULT`"
_SETTINGS = "there is no settings file; use flags and environment variables"
_COMPARE = "`pts-py compare` shows values, errors and verdicts"

# PTS's commands that pts-py lacks, by the start of their names, and what to do instead.
ALTERNATIVES = {
    "upload-": f"nothing is ever uploaded; {_PUBLISH}",
    "openbenchmarking-": f"it has no accounts; {_PUBLISH}",
    "start-result-viewer": f"`pts-py show-result` opens one result, and {_PUBLISH}",
    "stress-": "to measure for a set time, use `pts-py benchmark TEST --budget MINUTES`",
    "start-phoromatic": _FLEET,
    "phoromatic": _FLEET,
    "build-suite": _SUITE,
    "result-file-to-suite": _SUITE,
    "create-test-profile": "use `pts-py new-profile`",
    "user-config-": _SETTINGS,
    "network-setup": "set the proxy with https_proxy and http_proxy",
    "module-": "it has no modules; sensors are `pts-py benchmark TEST --monitor`",
    "interactive": "nothing prompts; start with `pts-py list-available-tests`",
    "debug-benchmark": "use `pts-py debug-run`",
    "debug-install": "use `pts-py force-install`, which names its log",
    "analyze-": _COMPARE,
    "result-file-confidence": _COMPARE,
}
