"""Charts of y against x. `chart` in templates/graph.html draws them."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from pts_py.reporting.pages.axis import Axis

# After this many, the colours of runs and traces repeat.
COLOURS = 8


class Point(NamedTuple):
    x: float
    # None breaks the line.
    y: float | None
    # Half the point's interval.
    margin: float = 0
    # Written at the point or, if it has no y, at the foot of the chart.
    word: str = ""


class Trace(NamedTuple):
    name: str
    points: Sequence[Point]
    # Follows the name in the legend.
    words: str = ""
    run: int = 0
    # In place of the run's, where a run has several traces.
    colour: int | None = None


class Word(NamedTuple):
    text: str
    # In percent of the chart, from its top left.
    x: float
    y: float
    is_failure: bool


class Drawn(NamedTuple):
    trace: Trace
    # For SVG polylines in a square of 100.
    lines: list[str]
    dots: list[str]
    intervals: list[str]
    words: list[Word]


class Chart(NamedTuple):
    heading: str
    # What the axes measure.
    along: str
    unit: str
    across: Axis
    upward: Axis
    traces: list[Drawn]
    # Of its results in the file. The script hides a chart when none of them is shown.
    positions: Sequence[int]


class ChartGroup(NamedTuple):
    """Charts under one caption."""

    id: str
    title: str
    description: str
    charts: list[Chart]


def chart(
    traces: Iterable[Trace],
    across: tuple[str, Axis],
    upward: tuple[str, Axis],
    *,
    heading: str = "",
    positions: Sequence[int] = (),
    dots: bool = True,
) -> Chart:
    """`across` and `upward` are the axes with their labels."""
    (along, x_axis), (unit, y_axis) = across, upward
    drawn = [_drawn(trace, x_axis, y_axis, dots) for trace in traces]
    along += " (log scale)" if x_axis.is_logarithmic else ""
    return Chart(heading, along, unit, x_axis, y_axis, drawn, positions)


def _drawn(trace: Trace, across: Axis, upward: Axis, dots: bool) -> Drawn:
    def place(x: float, y: float | None) -> tuple[float, float]:
        height = 0 if y is None else min(max(upward.place(y), 0), 100)
        return round(across.place(x), 2), round(100 - height, 1)

    def polyline(points: Iterable[tuple[float, float | None]]) -> str:
        return " ".join("{:g},{:g}".format(*place(x, y)) for x, y in points)

    known = [(x, y, margin) for x, y, margin, _ in trace.points if y is not None]
    stretches = groupby(trace.points, lambda point: point.y is not None)
    return Drawn(
        trace,
        lines=[polyline(p[:2] for p in points) for has_y, points in stretches if has_y],
        # A line from a point to itself has round ends, so it is a dot at any aspect ratio.
        dots=[polyline([(x, y)] * 2) for x, y, _ in known if dots or len(known) == 1],
        intervals=[polyline([(x, y - m), (x, y + m)]) for x, y, m in known if m],
        words=[Word(p.word, *place(p.x, p.y), p.y is None) for p in trace.points if p.word],
    )
