"""The top of the page: the summary that the terminal prints, with links to the graphs."""

from typing import NamedTuple

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.summary import Summary, summary

# Above this many lines the tables start folded, and above the next the page goes without them.
MOST_OPEN_LINES = 32
MOST_LINES = 300
# Every baseline has its own tables, so their lines times the runs are limited too.
_MOST_LINES_IN_ALL = 3000
_MOST_OPEN_WARNINGS = 4


class Answer(NamedTuple):
    summary: Summary
    warnings: list[str]
    # Further warnings, which start folded.
    more_warnings: list[str]
    remarks: list[str]
    is_folded: bool


def answer_of(comparison: Comparison) -> Answer:
    runs = len(comparison.runs)
    lines = len(comparison.primary_rows or comparison.rows) * runs
    found = summary(
        comparison, with_tables=lines <= min(MOST_LINES, _MOST_LINES_IN_ALL / (runs or 1))
    )
    warnings = [note.text for note in found.notes if note.changes_answer]
    return Answer(
        found,
        warnings[:_MOST_OPEN_WARNINGS],
        warnings[_MOST_OPEN_WARNINGS:],
        [note.text for note in found.notes if not note.changes_answer],
        sum(len(table.lines) for table in found.tables) > MOST_OPEN_LINES,
    )
