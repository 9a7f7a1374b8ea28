"""One run's cases of a test as the bars of one graph."""

from collections.abc import Sequence
from typing import NamedTuple

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.numbers import number
from pts_py.reporting.pages.axis import Axis, axis_over
from pts_py.reporting.pages.cases import Family, row_names, shared_scale
from pts_py.reporting.pages.graphs import LEAST_BRACKET, failure_text, unit_line, with_separators


class CaseBar(NamedTuple):
    # Of its result in the file.
    position: int
    name: str
    # A failure has no length, and its reason stands as the value.
    value: str
    # In percent of the axis.
    length: float | None = None
    error_length: float = 0


class CasesGraph(NamedTuple):
    id: str
    title: str
    description: str
    unit: str
    axis: Axis
    bars: list[CaseBar]


def case_graphs(comparison: Comparison, families: Sequence[Family]) -> list[CasesGraph]:
    """For the primary results of a page with one run."""
    if len(comparison.primary_runs) != 1:
        return []
    run, rows = comparison.primary_runs[0], comparison.rows
    return [
        _graph(comparison, family._replace(results=own), run)
        for family in families
        if len(own := [n for n in family.results if rows[n].counted and run in rows[n].cells]) > 1
    ]


def _graph(comparison: Comparison, family: Family, run: str) -> CasesGraph:
    rows = [comparison.rows[position] for position in family.results]
    scale, cells = shared_scale(rows), [row.cells[run] for row in rows]
    shared, names = row_names(rows)
    errors = [(cell.se or 0) * scale.factor(cell) for cell in cells]
    values = list(map(scale.value, cells))
    axis = axis_over(0, max(0, *((v or 0) + se for v, se in zip(values, errors, strict=True))))
    bars = []
    for at, name, cell, value, se in zip(family.results, names, cells, values, errors, strict=True):
        if value is None:
            bars.append(CaseBar(at, name, failure_text(cell)))
            continue
        length = round(max(axis.place(value), 0), 1)
        error = min(round(axis.place(se), 1), length)
        text = with_separators(number(value, 3))
        bars.append(CaseBar(at, name, text, length, error if error >= LEAST_BRACKET else 0))
    unit = unit_line(scale.unit, scale.direction)
    return CasesGraph(f"cases-{family.id}", family.title, shared, unit, axis, bars)
