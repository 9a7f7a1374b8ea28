"""What is said around a result's bars: notes, warnings, footnotes and the table of details."""

from collections.abc import Iterable
from typing import NamedTuple

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.drift import trend_note
from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.analysis.numbers import number, percent
from pts_py.reporting.analysis.sentences import (
    agreement_text,
    percentiles_ms,
    rerun_text,
    stop_text,
    throughput_text,
)
from pts_py.reporting.results.extras import NO_EXTRAS, EntryExtras
from pts_py.reporting.wording import counted, first_few

MOST_NAMES = 12


class Notes(NamedTuple):
    """Under one bar."""

    words: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


class ResultNotes(NamedTuple):
    # The program and its version, as far as every run measured the same.
    title: str
    by_run: dict[str, Notes]
    footnotes: tuple[str, ...]
    # By label, then by run number.
    details: dict[str, dict[int, str]]


def result_notes(row: Row, comparison: Comparison) -> ResultNotes:
    ours = {run: cell.extras for run, cell in row.cells.items() if cell.extras is not NO_EXTRAS}
    versions = {extras.version for run, extras in ours.items() if not row.cells[run].failed}
    agreed = versions.pop() if len(versions) == 1 else ""
    footnotes, peculiar = _build_notes(row)
    by_run = {run: Notes(tuple(words)) for run, words in peculiar.items()}
    details: dict[str, dict[int, str]] = {}
    for run, extras in ours.items():
        cell = row.cells[run]
        version = f"Version {extras.version}" if extras.version and not agreed else ""
        words = (version, *peculiar.get(run, ()), *_words(cell, extras, comparison))
        by_run[run] = Notes(tuple(filter(None, words)), _warnings(cell, extras, comparison))
        for label, text in _details(extras).items():
            details.setdefault(label, {})[comparison.table.run_numbers[run]] = text
    numbered = (f"{position}. {note}" for position, note in enumerate(footnotes, 1))
    rest = (row.result.annotation.strip(), _absent_note(row, comparison))
    title = _title(row, ours.values(), agreed)
    return ResultNotes(title, by_run, (*numbered, *filter(None, rest)), details)


def _title(row: Row, ours: Iterable[EntryExtras], version: str) -> str:
    """Where an option chooses the runtime, the version is the runtime's and not the profile's."""
    result = row.result
    runtimes = {extras.facts.runtime for extras in ours if extras.paired_option} - {""}
    if len(runtimes) == 1:
        return f"{runtimes.pop()} {version}".strip()
    return f"{result.title} {result.app_version or version}".strip() or "Untitled"


def marked_unstable(notes: Notes | None, cell: Cell) -> Notes:
    words, warnings = notes or Notes()
    scatter = f": the samples scatter by {percent(cell.deviation)}" if cell.deviation else ""
    return Notes(words, (f"Unstable{scatter}", *warnings))


def _words(cell: Cell, extras: EntryExtras, comparison: Comparison) -> tuple[str, ...]:
    if cell.failed:
        return ()
    return (
        throughput_text(extras),
        stop_text(extras),
        rerun_text(comparison, cell),
        agreement_text(cell),
    )


def _warnings(cell: Cell, extras: EntryExtras, comparison: Comparison) -> tuple[str, ...]:
    warnings = [f"Disturbed: {sentence}" for sentence in extras.disturbances]
    if trend := trend_note(cell, comparison.table.thresholds):
        warnings.append(trend)
    if extras.failures and not cell.failed:
        warnings.append(f"{counted(len(extras.failures), 'trial')} failed: {extras.failures[0]}")
    return tuple(warnings)


def _details(extras: EntryExtras) -> dict[str, str]:
    figures = {
        **extras.details,
        **{
            f"{name.capitalize()} {rank} (ms)": ms
            for name, ranks in percentiles_ms(extras).items()
            for rank, ms in ranks.items()
        },
        "Peak memory (MB)": extras.peak_memory_mb,
        "Mean power (W)": extras.watts,
    }
    return {
        label: f"{figure:.0f}" if float(figure).is_integer() else number(figure)
        for label, figure in figures.items()
        if figure is not None
    } | extras.settings


def _build_notes(row: Row) -> tuple[list[str], dict[str, list[str]]]:
    """Footnotes for the flags and remarks that the runs share, and by run what they do not."""
    entries = {
        run: entry
        for run, cell in row.cells.items()
        # Most entries have neither note, and a search of their text is quicker than a look-up.
        if "compiler-" in (entry := cell.sample.entry).json_text or "-footnote" in entry.json_text
    }
    builds = {r: b for r, e in entries.items() if isinstance(b := e.note("compiler-options"), dict)}
    flags = {run: str(build.get("compiler-options") or "").split() for run, build in builds.items()}
    footnotes, peculiar = [], dict[str, list[str]]()
    if builds:
        shared = set.intersection(*map(set, flags.values()))
        compilers = (f"({b.get('compiler-type')}) {b.get('compiler')}" for b in builds.values())
        in_order = " ".join(flag for flag in next(iter(flags.values())) if flag in shared)
        footnotes.append(f"{', '.join(dict.fromkeys(compilers))} options: {in_order}")
        for run, own in flags.items():
            if rest := [flag for flag in own if flag not in shared]:
                peculiar[run] = [" ".join(rest)]
    remarks = {r: str(note) for r, e in entries.items() if (note := e.note("install-footnote"))}
    if len(set(remarks.values())) == 1:
        footnotes.append(next(iter(remarks.values())))
    else:
        footnotes += [f"{run}: {remark}" for run, remark in remarks.items()]
    return footnotes, peculiar


def _absent_note(row: Row, comparison: Comparison) -> str:
    absent = [run for run in comparison.primary_runs if run not in row.cells]
    return f"No entry for {first_few(absent, MOST_NAMES)}." if absent else ""
