"""What a result says at a glance. The terminal and the page both draw this."""

from collections.abc import Sequence
from typing import NamedTuple

from pts_py.reporting.analysis import tuning
from pts_py.reporting.analysis.backends import speed_ups
from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.fastest import fastest_text
from pts_py.reporting.analysis.numbers import three_digits
from pts_py.reporting.analysis.sentences import overall_answer, tallies
from pts_py.reporting.analysis.summary_notes import Note, summary_notes
from pts_py.reporting.analysis.summary_tables import (
    CaseGroup,
    SummaryTable,
    case_groups,
    summary_table,
    unit_title,
)
from pts_py.reporting.analysis.systems import processor_count, processor_name
from pts_py.reporting.analysis.table import Table
from pts_py.reporting.wording import counted, first_few

_MOST_NAMED = 3
_MOST_TIMES_BESIDE = 2


class Summary(NamedTuple):
    # What ran on what.
    title: str
    # What all lines of an only table share, such as "batch 1".
    constants: list[str]
    tables: list[SummaryTable]
    # Those that change the answer come first.
    notes: list[Note]
    # One sentence.
    answer: str
    # After a search, the Python that builds the set-up which it recommends.
    snippet: str = ""


def summary(
    comparison: Comparison,
    runs: Sequence[str] | None = None,
    *,
    with_tables: bool = True,
) -> Summary:
    """Of all runs, or of the cases of `runs`."""
    if runs is not None:
        comparison = narrowed(comparison, runs)
        comparison = comparison.where(lambda row: any(run in row.cells for run in runs))
    found = tuning.searches(comparison, runs)
    if found and len(found) == len(runs or comparison.runs):
        return _of_searches(comparison, found)
    groups, ratios = case_groups(comparison), speed_ups(comparison)
    tabled = groups if with_tables else []
    tables = [summary_table(comparison, group, ratios) for group in tabled]
    notes = summary_notes(comparison, groups, ratios)
    fastest = fastest_text(comparison) if ratios else ""
    if len(comparison.primary_runs) > 1:
        notes += (Note(text, "remark") for text in (*tallies(comparison), fastest) if text)
        answer = overall_answer(comparison)
    else:
        answer = fastest or _one_run_answer(comparison, groups)
    title = _title(comparison, groups)
    if len(tables) == 1:
        tables = _with_start_up_apart(tables[0]._replace(heading=""))
        return Summary(title, groups[0].constants, tables, notes, answer)
    return Summary(
        title, [], [t for each in tables for t in _with_start_up_apart(each)], notes, answer
    )


def _with_start_up_apart(table: SummaryTable) -> list[SummaryTable]:
    """The table and, if its set-ups take many steps to start, a second one for those and memory."""
    times = [c for c in table.columns if c.need == "extra" and c.title.endswith(" (ms)")]
    if len(times) <= _MOST_TIMES_BESIDE:
        return [table]
    labels = [column for column in table.columns if column.kind == "label"]
    moved = [*(column for column in table.columns if column.title == "Memory"), *times]
    titles = (column.title.removesuffix(" (ms)").removesuffix(" time") for column in moved)
    shown = [
        c._replace(title=title, need="essential") for c, title in zip(moved, titles, strict=True)
    ]
    kept = [column for column in table.columns if column not in moved]
    apart = SummaryTable("Memory, and the milliseconds to start", [*labels, *shown], table.lines)
    return [table._replace(columns=kept), apart]


def _of_searches(comparison: Comparison, found: list[tuning.Searched]) -> Summary:
    order, groups = tuning.in_order(found), case_groups(comparison)
    tables, notes = [], list[Note]()
    for each in (*order, *(each for each in found if each not in order)):
        run = each.run if len(found) > 1 else ""
        tables.append(tuning.ranking(comparison, each, run))
        own = tuning.tuning_notes(comparison, each)
        notes += (note._replace(text=f"{run}: {note.text}") if run else note for note in own)
    snippet = order[0].tuning.snippet if order else ""
    title = _title(comparison, groups)
    return Summary(title, [], tables, notes, tuning.tuning_answer(found), snippet)


def narrowed(comparison: Comparison, runs: Sequence[str]) -> Comparison:
    """Variants against the first of them, or one run against the first other with its cases."""
    kept = [run for run in runs if run in comparison.systems]
    if len(kept) == 1:
        shared = {run for row in comparison.rows if kept[0] in row.cells for run in row.cells}
        kept = [run for run in comparison.runs if run in shared and run != kept[0]][:1] + kept
    table = comparison.table
    rows = ((heading, [s for s in samples if s.run in kept]) for heading, samples in table.rows())
    systems = [table.systems[run] for run in kept]
    narrow = Table(systems, (row for row in rows if row[1]), table.thresholds)
    return Comparison(comparison.file, narrow, kept[0] if kept else None)


def _title(comparison: Comparison, groups: Sequence[CaseGroup]) -> str:
    runs = comparison.systems.values()
    subjects = [group.subject for group in groups if group.rows[0].role == "primary"]
    subjects = subjects or [skip.title for run in runs for skip in run.extras.skipped]
    subject = first_few(list(dict.fromkeys(filter(None, subjects))), _MOST_NAMED)
    machines = {(processor_name(run), processor_count(run, "core")) for run in runs}
    if len(machines) > 1:
        where = counted(len(machines), "processor")
    else:
        name, cores = next(iter(machines), ("", None))
        where = f"{name} ({counted(cores, 'core')})" if cores else name
    return " on ".join(filter(None, (subject or comparison.file.title or "Results", where)))


def _one_run_answer(comparison: Comparison, groups: Sequence[CaseGroup]) -> str:
    groups = [group for group in groups if group.rows[0].role == "primary"]
    if len(groups) == 1:
        (group,) = groups
        per_item = group.counts_items
        unit = "Items/s" if per_item else unit_title(group.rows[0])
        values = sorted(
            (value, name)
            for row, name in zip(group.rows, group.names, strict=True)
            for cell in row.cells.values()
            if (value := cell.extras.items_per_second if per_item else cell.value) is not None
        )
        texts = [three_digits(value) + (name and f" for {name}") for value, name in values]
        if texts:
            return f"{unit}: {' to '.join(texts[:1] + texts[1:][-1:])}."
    rows = comparison.primary_rows or comparison.rows
    failed = sum(all(cell.failed for cell in row.cells.values()) for row in rows)
    if failed == len(rows):
        return "No result has a value."
    measured = f"{counted(len(rows) - failed, comparison.noun)} measured"
    return f"{measured}, and {failed} failed." if failed else f"{measured}."
