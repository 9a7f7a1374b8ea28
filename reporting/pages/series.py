"""Series, such as a sensor's readings, as lines."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

import numpy as np

from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.analysis.numbers import number
from pts_py.reporting.pages.axis import axis_over
from pts_py.reporting.pages.chart import Chart, Point, Trace, chart

# About one for each pixel of a graph's width.
MOST_STRETCHES = 600


class SeriesSummary(NamedTuple):
    readings: int
    mean: float
    mean_text: str
    extremes_text: str


def series_summary(cell: Cell) -> SeriesSummary | None:
    if cell.failed or not (series := cell.entry.series):
        return None
    mean = fmean(series)
    extremes = f"MIN: {number(min(series))} / MAX: {number(max(series))}"
    return SeriesSummary(len(series), mean, number(mean), extremes)


def series_lines(row: Row, run_numbers: Mapping[str, int], unit: str) -> Chart:
    series = {run: [] if cell.failed else cell.entry.series for run, cell in row.cells.items()}
    filled = [values for values in series.values() if values] or [[0.0]]
    across = axis_over(0, max(max(map(len, filled)) - 1, 5))
    upward = axis_over(min(0, *map(min, filled)), max(0, *map(max, filled)))
    traces = [
        Trace(run, _points(values), _words(row.cells[run]), run_numbers[run])
        for run, values in series.items()
    ]
    return chart(traces, ("Reading", across), (unit, upward), dots=False)


def _words(cell: Cell) -> str:
    if summary := series_summary(cell):
        return f"Mean {summary.mean_text}, {summary.extremes_text}"
    return f"Failed: {cell.error or 'no readings'}"


def _points(values: list[float]) -> list[Point]:
    return [Point(position, values[position]) for position in _worth_drawing(values)]


def _worth_drawing(values: list[float]) -> list[int]:
    """In a long series, the extremes of each stretch, so that no spike is lost."""
    if len(values) <= 2 * MOST_STRETCHES:
        return list(range(len(values)))
    kept, start = {0, len(values) - 1}, 0
    for stretch in np.array_split(np.array(values), MOST_STRETCHES):
        kept |= {start + int(stretch.argmin()), start + int(stretch.argmax())}
        start += len(stretch)
    return sorted(kept)
