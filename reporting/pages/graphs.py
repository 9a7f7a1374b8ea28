"""What the templates need to draw one result."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from markupsafe import escape

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.filters import is_unstable
from pts_py.reporting.analysis.means import best_and_worst
from pts_py.reporting.analysis.model import Cell, Row, Versus
from pts_py.reporting.analysis.numbers import extremes_text, se_text, value_text
from pts_py.reporting.analysis.sentences import verdict_text
from pts_py.reporting.pages.axis import Axis, axis_over
from pts_py.reporting.pages.chart import COLOURS, Chart
from pts_py.reporting.pages.entry_notes import Notes, ResultNotes, marked_unstable, result_notes
from pts_py.reporting.pages.series import series_lines, series_summary

# By direction: the arrow before the unit, and the words after it.
DIRECTIONS = {1: ("→ ", "More Is Better"), -1: ("← ", "Fewer Is Better"), 0: ("", "")}
RELATIVE_UNIT = "Relative to the Slowest"
# In percent of the axis. A narrower error bar would be a blot.
LEAST_BRACKET = 0.3
# Lengths in percent by thousandths of the axis, since looking one up is quicker than formatting it.
_LENGTHS = [f"{thousandths / 10:g}" for thousandths in range(1001)]
_LONG_NUMBER = re.compile(r"(?<![\d.])\d{7,}")


class Bar(NamedTuple):
    """The template unpacks it, which is much quicker than reading 100,000 bars' fields by name."""

    run: int
    # In percent of the axis. A failure has no length, and its reason stands as the value.
    length: str
    error_length: str
    value: str
    se_and_n: str = ""
    extremes: str = ""
    notes: Notes | None = None
    verdict_style: str = ""
    verdict: str = ""


class Plot(NamedTuple):
    unit: str
    axis: Axis
    # Bars under a heading, which is empty if there is one group.
    groups: list[tuple[str, list[Bar]]]


class PassOrFail(NamedTuple):
    run: int
    kind: str
    words: str


class Graph(NamedTuple):
    id: str
    title: str
    description: str
    notes: ResultNotes
    plot: Plot | None = None
    lines: Chart | None = None
    outcomes: tuple[PassOrFail, ...] = ()


def unit_line(unit: str, direction: int, *, arrow: bool = True) -> str:
    sign, words = DIRECTIONS[direction]
    return sign * arrow + ", ".join(filter(None, (unit, words)))


def with_separators(text: str) -> str:
    """`4,355,469,167`, for the numbers in the text from a million on."""
    if len(text) < 7 or "." in text[:7]:
        return text
    return _LONG_NUMBER.sub(lambda digits: f"{int(digits[0]):,}", text)


def graph_id(row: Row) -> str:
    """It stays the same when runs or results are added, so links to a graph last."""
    return f"r-{row.result.key[:10]}"


def value_texts(row: Row) -> dict[str, str]:
    """By run, for the cells that have a value. The table and the graph share them."""
    cells = row.cells.items()
    return {run: with_separators(value_text(c)) for run, c in cells if c.value is not None}


def result_graph(row: Row, texts: Mapping[str, str], comparison: Comparison) -> Graph:
    result, numbers = row.result, comparison.table.run_numbers
    notes = result_notes(row, comparison)
    graph = Graph(graph_id(row), notes.title, result.description, notes)
    unit = unit_line(result.unit, row.direction)
    if row.kind == "bar":
        return graph._replace(plot=_result_plot(row, texts, unit, notes, comparison))
    if row.kind == "series":
        lines = series_lines(row, numbers, unit)
        return graph._replace(plot=_series_plot(row, unit, numbers), lines=lines)
    outcomes = tuple(_outcome(cell, numbers[cell.run], row) for cell in row.cells.values())
    return graph._replace(outcomes=outcomes)


def means_plot(
    groups: Mapping[str, Mapping[str, float]],
    comparison: Comparison,
    verdicts: Mapping[str, Versus] | None = None,
) -> Plot:
    """Means relative to the slowest run, by heading and run, on one axis."""
    axis = _axis(mean for means in groups.values() for mean in means.values())

    def bar(run: str, mean: float) -> Bar:
        kind, words = verdict_parts(verdicts[run]) if verdicts else ("", "")
        number = comparison.table.run_numbers[run]
        return Bar(number, _length(axis, mean), "", f"{mean:.3f}", "", "", None, kind, words)

    bars = [
        (name, [bar(run, means[run]) for run in _in_order(means, 1)])
        for name, means in groups.items()
    ]
    return Plot(unit_line(RELATIVE_UNIT, 1), axis, bars)


def verdict_parts(versus: Versus) -> tuple[str, str]:
    """A verdict's style and words. A failure has none, since its reason stands in its place."""
    verdict = versus.verdict
    if verdict is None or verdict == "failed":
        return "", ""
    return verdict if verdict in ("faster", "slower") else "", verdict_text(versus)


def table_row(
    row: Row, texts: Mapping[str, str], label: str, runs: Iterable[str]
) -> tuple[str, str, str, list[tuple[str, str]]]:
    """A result's ID, label and unit, and for each run the style and the markup of its cell."""
    cells = {
        run: ("", texts[run]) if run in texts else _wordy_cell(cell, row)
        for run, cell in row.cells.items()
    }
    for style, run in zip(("best", "worst"), best_and_worst(row, row.cells), strict=True):
        if run is not None:
            cells[run] = style, cells[run][1]
    unit = unit_line(row.result.unit, row.direction if row.kind in ("bar", "series") else 0)
    return graph_id(row), label, unit, [cells.get(run, ("", "")) for run in runs]


def _wordy_cell(cell: Cell, row: Row) -> tuple[str, str]:
    if row.kind == "series" and (summary := series_summary(cell)):
        return "", summary.mean_text
    if cell.entry.failed or row.kind == "series" or (row.kind == "bar" and cell.failed):
        return "failed", "failed"
    outcome = _outcome(cell, 0, row)
    return outcome.kind, escape(outcome.words)


def _in_order(values: Mapping[str, float | None], direction: int) -> list[str]:
    """The runs as in the file or, if there are more than colours, the best first."""
    if len(values) <= COLOURS or not direction:
        return list(values)
    scores = {run: -direction * value for run, value in values.items() if value is not None}
    return sorted(scores, key=scores.__getitem__) + [run for run in values if run not in scores]


def _axis(values: Iterable[float]) -> Axis:
    return axis_over(0, max(max(values, default=0), 0))


def _length(axis: Axis, value: float) -> str:
    return _LENGTHS[round(10 * min(max(axis.place(value), 0), 100))]


def _result_plot(
    row: Row, texts: Mapping[str, str], unit: str, notes: ResultNotes, comparison: Comparison
) -> Plot:
    numbers, is_compared = comparison.table.run_numbers, len(comparison.primary_runs) > 1
    cells = row.cells.values()
    axis = _axis([cell.value + (cell.se or 0) for cell in cells if cell.value is not None])
    scale, least_bracket = 10 * axis.place(1), 10 * LEAST_BRACKET
    bars: list[Bar] = []
    for run in _in_order({run: cell.value for run, cell in row.cells.items()}, row.direction):
        cell = row.cells[run]
        own, value = notes.by_run.get(run), cell.value
        if value is None:
            bars.append(Bar(numbers[run], "", "", failure_text(cell), notes=own))
            continue
        length = value * scale if value > 0 else 0
        error = cell.se * scale if cell.se else 0
        kind, words = verdict_parts(cell.versus) if is_compared else ("", "")
        shown = texts[run]
        bar = Bar(
            numbers[run],
            _LENGTHS[int(length + 0.5) if length < 1000 else 1000],
            _LENGTHS[round(min(error, length, 1000))] if error >= least_bracket else "",
            shown,
            se_text(cell, shown),
            extremes_text(cell),
            marked_unstable(own, cell) if is_unstable(cell) else own,
            kind,
            words,
        )
        bars.append(bar)
    return Plot(unit, axis, [("", bars)])


def _series_plot(row: Row, unit: str, numbers: Mapping[str, int]) -> Plot:
    """Each series as one bar, for readers who turn the lines off."""
    summaries = {run: series_summary(cell) for run, cell in row.cells.items()}
    axis = _axis(summary.mean for summary in summaries.values() if summary)
    bars: list[Bar] = []
    for run, summary in summaries.items():
        if summary is None:
            bars.append(Bar(numbers[run], "", "", failure_text(row.cells[run])))
        else:
            texts = summary.mean_text, f"Mean of {summary.readings}", summary.extremes_text
            bars.append(Bar(numbers[run], _length(axis, summary.mean), "", *texts))
    return Plot(unit, axis, [("", bars)])


def _outcome(cell: Cell, run: int, row: Row) -> PassOrFail:
    if cell.entry.failed and row.kind == "pass-fail":
        return PassOrFail(run, "failed", failure_text(cell))
    if row.kind == "other":
        return PassOrFail(run, "", cell.entry.value_text if cell.entry.value else "Not drawn")
    words = [word.strip().upper() for word in cell.entry.value_text.split(",")]
    text = words[0] if len(words) == 1 else f"{words.count('PASS')} of {len(words)} passed"
    return PassOrFail(run, "failed" if cell.failed else "pass", text)


def failure_text(cell: Cell) -> str:
    stored = cell.entry.value_text.strip()
    if not cell.failed:
        return stored[:80]
    reason = cell.error or (f"the value is {stored[:80]!r}" if stored else "no reason was recorded")
    return f"Failed: {reason}"
