"""The lines that `info` prints."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from pts_py.harness.catalog.cases import cases_of
from pts_py.harness.catalog.catalog_info import revisions
from pts_py.harness.catalog.choices import also_accepted, default_entry, entry_choice
from pts_py.harness.catalog.coverage import Survey
from pts_py.harness.catalog.lookup import flattened
from pts_py.harness.catalog.model import Option, Profile
from pts_py.harness.catalog.results_definition import read_results_definition
from pts_py.harness.catalog.suites import Suite
from pts_py.harness.catalog.support import profile_skip, refusals
from pts_py.reporting.export.terminal import plain, wrapped
from pts_py.reporting.wording import counted

if TYPE_CHECKING:
    from pts_py.reporting.results.sources import Source

_DIRECTIONS = {"HIB": " (higher is better)", "LIB": " (lower is better)"}
_LABEL_WIDTH = 18


def profile_lines(profile: Profile) -> Iterator[str]:
    yield from _heading(f"{profile.title} {profile.app_version}", profile.id, profile.description)
    yield from _facts(
        {
            "Results": ", ".join(_units(profile)),
            "Type": profile.test_type,
            "Status": profile.status,
            "License": profile.license,
            "Maintainer": profile.maintainer,
            "Project": profile.project_url,
            "Platforms": ", ".join(profile.platforms + profile.architectures),
            "Needs": ", ".join(profile.external_dependencies + profile.system_dependencies),
            "Disk space": f"{profile.install_mb:g} MB" if profile.install_mb else "",
            "Extends": profile.parent.id if profile.parent else "",
            "Not supported": ", ".join(refusals(profile)),
            "Skipped here": profile_skip(profile),
        }
    )
    yield f"  {'Folder':{_LABEL_WIDTH}}{plain(str(profile.folder))}"
    if profile.options:
        yield from ("", "Options (--option KEY=A[,B]; * marks the default)")
        for option in profile.options:
            yield from _option_lines(profile, option)
    if profile.default_cases:
        yield from _section("Default cases", (case.description for case in cases_of(profile)))
    changes = (f"{r.version} {r.date}: {r.change}" for r in revisions(profile))
    yield from _section("Changes", changes)


def suite_lines(suite: Suite) -> Iterator[str]:
    yield from _heading(suite.title, suite.id, suite.description)
    for member, profile in flattened(suite):
        settings = "; ".join(f"{key}={name}" for key, name in member.settings)
        label = f"{profile.id}: {profile.title}" if profile else f"{member.test}: not found"
        detail = settings or member.description
        yield from wrapped(f"{label} ({detail})" if detail else label, "  ")


def result_lines(source: "Source") -> Iterator[str]:
    file = source.file
    yield from _heading(file.title or source.name, source.name, file.description)
    yield from _facts({"Modified": file.last_modified, "Written by": file.client})
    if source.folder:
        yield f"  {'Folder':{_LABEL_WIDTH}}{plain(str(source.folder))}"
    first: dict[str, str] = {}
    for run in file.runs:
        facts = {"Started": run.timestamp, **run.hardware, **run.software}
        yield from (
            "",
            *wrapped(f"Run {run.name}{' (where it differs from the first)' * bool(first)}"),
        )
        both = {label: facts.get(label, "not recorded") for label in first | facts}
        yield from _facts({label: text for label, text in both.items() if text != first.get(label)})
        first = first or facts
    counts = Counter(result.profile or result.title for result in file.results)
    tests = (f"{test}: {counted(n, 'result')}" for test, n in counts.items())
    yield from _section("Tests", tests)


def survey_lines(survey: Survey) -> Iterator[str]:
    loaded = survey.total - len(survey.unreadable)
    supported = survey.headless - len(survey.refused)
    share = f" ({supported / survey.headless:.1%})" if survey.headless else ""
    yield f"{loaded} of {survey.total} profiles load (the newest version of each)."
    yield f"{survey.headless} are for Linux and need no display."
    yield f"{supported} of those{share} use nothing that pts-py refuses."
    yield from _section("Refused", (f"{id}: {', '.join(f)}" for id, f in survey.refused.items()))
    yield from _section("Unreadable", survey.unreadable.values())


def _heading(title: str, id: str, description: str) -> list[str]:
    about = [*wrapped(description, hanging=""), ""] if description else []
    return [*wrapped(f"{title.strip()} ({id})"), "", *about]


def _facts(facts: dict[str, str]) -> Iterator[str]:
    for label, text in facts.items():
        if text:
            yield from wrapped(f"{label:{_LABEL_WIDTH - 1}} {text}", "  ", " " * _LABEL_WIDTH)


def _section(heading: str, items: Iterable[str]) -> list[str]:
    lines = [line for item in items for line in wrapped(item, "  ")]
    return ["", heading, *lines] if lines else []


def _units(profile: Profile) -> Iterable[str]:
    parsers = read_results_definition(profile).parsers
    pairs = [(p.scale or profile.scale, p.proportion or profile.proportion) for p in parsers]
    return dict.fromkeys(
        scale + _DIRECTIONS.get(proportion, "")
        for scale, proportion in pairs or [(profile.scale, profile.proportion)]
        if scale
    )


def _option_lines(profile: Profile, option: Option) -> Iterator[str]:
    paired = f"Paired with {option.paired_baseline}"
    about = filter(None, (option.label, option.message, option.paired_baseline and paired))
    yield from wrapped(f"{option.id}: {'. '.join(about)}", "  ", "    ")
    default = default_entry(profile, option)
    for entry in option.entries:
        skip = entry_choice(profile, option, entry).skip
        remarks = "".join(f" ({text})" for text in (entry.message, skip) if text)
        yield from wrapped(f"{'*' if entry == default else '-'} {entry.name}{remarks}", "    ")
    for kind in also_accepted(option):
        yield from wrapped(f"- {kind}", "    ")
