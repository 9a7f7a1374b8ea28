"""Runs a playbook through ansible-runner, and reduces its events to one answer per host."""

import json
import os
import re
import shlex
import shutil
import signal
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from pts_py.harness.fleet.runs import Inventory
from pts_py.reporting.errors import InputError

YAML_ENDINGS = (".yaml", ".yml", ".json")

_OUTCOMES = {
    "runner_on_ok": "ok",
    "runner_on_failed": "failed",
    "runner_item_on_failed": "failed",
    "runner_on_unreachable": "unreachable",
}
# Each can be set by the user.
_DEFAULTS = {"ANSIBLE_FORKS": "50", "ANSIBLE_PIPELINING": "True"}
_SETTINGS = {
    # ansible-runner turns this off unless it is set.
    "ANSIBLE_HOST_KEY_CHECKING": "True",
    "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED": "True",
    "ANSIBLE_INVENTORY_UNPARSED_FAILED": "True",
    "ANSIBLE_NOCOLOR": "True",
    # A terminal would mix the host's errors into its report.
    "ANSIBLE_SSH_USETTY": "False",
    # Ansible will not start in a locale that is not UTF-8, or not installed.
    "LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
    # ansible-runner drops any longer answer, and a report holds the host's result.
    "MAX_EVENT_RES": str(2**30),
    # Makes ssh, and the ssh of a jump host, refuse where it would prompt.
    "SSH_ASKPASS": "false",
    "SSH_ASKPASS_REQUIRE": "force",
}
# Before OpenSSH 8.4 the prompts appear all the same.
_REFUSALS = {r"continue connecting.*\?": "no", r"(?i)pass(word|phrase).*: *$": ""}


class TaskResult(NamedTuple):
    host: str
    task: str
    outcome: str
    output: str
    error: str


def play(
    playbook: str,
    inventory: Inventory,
    on_answer: Callable[[TaskResult], None],
    *,
    limit: Callable[[Path], str],
    variables: Callable[[Path], dict[str, object]] = lambda _: {},
    skip: str = "",
) -> str:
    """Run one of our playbooks, and give any complaint of Ansible's own.

    `limit` and `variables` get a private folder that lasts as long as the play.
    """
    program = _playbook_program()
    import ansible_runner

    complaints: list[str] = []

    def handle(event: dict[str, Any]) -> bool:
        if event["event"] in _OUTCOMES:
            on_answer(_answer(event))
        elif event["event"] in ("verbose", "error", "warning"):
            complaints.append(event.get("stdout", ""))
        # Nothing is kept on disk.
        return False

    with tempfile.TemporaryDirectory(prefix="pts-py-") as scratch, _interruption() as interrupted:
        private = Path(scratch)
        settings = private / "variables.json"
        settings.write_text(json.dumps({"ansible_become": False, **variables(private)}))
        arguments = [f"--inventory={source}" for source in inventory.sources]
        arguments += [f"--limit={limit(private)}", f"--extra-vars=@{settings}"]
        arguments += [f"--skip-tags={skip}"] if skip else []
        ansible_runner.run(
            private_data_dir=scratch,
            project_dir=inventory.directory if Path(inventory.directory).is_dir() else scratch,
            binary=program,
            cmdline=shlex.join([*arguments, str(Path(__file__).with_name(playbook))]),
            envvars=_DEFAULTS | _yaml_endings(inventory) | dict(os.environ) | _SETTINGS,
            passwords=_REFUSALS,
            settings={"pexpect_timeout": 1, "suppress_output_file": True},
            quiet=True,
            event_handler=handle,
            cancel_callback=lambda: bool(interrupted),
        )
    said = " ".join(re.sub(r"\x1b\[[\d;]*\w", "", " ".join(complaints)).split())
    # Python's warnings about Ansible's libraries come before Ansible's own messages.
    return re.sub(r"^.*?(?=\[WARNING\]|\[ERROR\]|ERROR!)", "", said)


def _yaml_endings(inventory: Inventory) -> dict[str, str]:
    """The setting that makes Ansible read `HOSTS.YML`, as it knows only lower-case endings."""
    endings = (Path(source).suffix for source in inventory.sources)
    odd = [ending for ending in endings if ending.lower() in YAML_ENDINGS and not ending.islower()]
    return {"ANSIBLE_INVENTORY_PLUGIN_EXTS": ",".join([*YAML_ENDINGS, *odd])} if odd else {}


def _playbook_program() -> str:
    # pipx puts only our own command on the PATH.
    folders = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    program = shutil.which("ansible-playbook", path=folders)
    if not program or not find_spec("ansible_runner"):
        raise InputError(
            "Fleets need Ansible. Install pts-py with its `fleet` extra, or run "
            "`pipx inject pts-py ansible-core ansible-runner`."
        )
    return program


@contextmanager
def _interruption() -> Iterator[list[int]]:
    """Hold Ctrl-C back until ansible-runner has ended its child."""
    received: list[int] = []
    earlier = signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        yield received
    finally:
        signal.signal(signal.SIGINT, earlier)
    if received:
        raise KeyboardInterrupt


def _answer(event: dict[str, Any]) -> TaskResult:
    data = event["event_data"]
    result = data.get("res") or {}
    results = [result, *result.get("results", [])]
    unreachable = any(each.get("unreachable") for each in results)
    errors = (each.get("stderr") or each.get("msg") for each in reversed(results))
    return TaskResult(
        host=data["host"],
        task=data["task"],
        outcome="unreachable" if unreachable else _OUTCOMES[event["event"]],
        output=str(result.get("stdout") or result.get("msg", "")),
        error=str(next(filter(None, errors), "")),
    )
