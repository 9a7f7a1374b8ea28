"""Series, such as a sensor's readings, as lines."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

import numpy as np

from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.analysis.numbers import number
from pts_py.reporting.pages.axis import Axis, axis_over

# About one for each pixel of a graph's width.
MOST_STRETCHES = 600


class SeriesSummary(NamedTuple):
    readings: int
    mean: float
    mean_text: str
    extremes_text: str


class Polyline(NamedTuple):
    run: int
    # For an SVG polyline in a square of 100.
    points: str
    words: str


class Lines(NamedTuple):
    unit: str
    across: Axis
    upward: Axis
    lines: list[Polyline]


def series_summary(cell: Cell) -> SeriesSummary | None:
    if cell.failed or not (series := cell.entry.series):
        return None
    mean = fmean(series)
    extremes = f"MIN: {number(min(series))} / MAX: {number(max(series))}"
    return SeriesSummary(len(series), mean, number(mean), extremes)


def series_lines(row: Row, run_numbers: Mapping[str, int], unit: str) -> Lines:
    series = {run: [] if cell.failed else cell.entry.series for run, cell in row.cells.items()}
    filled = [values for values in series.values() if values] or [[0.0]]
    across = axis_over(0, max(max(map(len, filled)) - 1, 5))
    upward = axis_over(min(0, *map(min, filled)), max(0, *map(max, filled)))
    lines = [
        Polyline(run_numbers[run], _points(values, across, upward), _words(row.cells[run]))
        for run, values in series.items()
    ]
    return Lines(unit, across, upward, lines)


def _words(cell: Cell) -> str:
    if summary := series_summary(cell):
        return f"Mean {summary.mean_text}, {summary.extremes_text}"
    return f"Failed: {cell.error or 'no readings'}"


def _points(values: list[float], across: Axis, upward: Axis) -> str:
    # A lone reading is drawn twice, which makes a dot.
    positions = [0, 0] if len(values) == 1 else _worth_drawing(values)
    return " ".join(
        f"{across.place(position):.2f},{100 - upward.place(values[position]):.1f}"
        for position in positions
    )


def _worth_drawing(values: list[float]) -> list[int]:
    """In a long series, the extremes of each stretch, so that no spike is lost."""
    if len(values) <= 2 * MOST_STRETCHES:
        return list(range(len(values)))
    kept, start = {0, len(values) - 1}, 0
    for stretch in np.array_split(np.array(values), MOST_STRETCHES):
        kept |= {start + int(stretch.argmin()), start + int(stretch.argmax())}
        start += len(stretch)
    return sorted(kept)
