"""Results that differ in one numeric option, such as the batch size, as lines over it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pts_py.reporting.analysis.case_labels import Labels, labels_of
from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import Row
from pts_py.reporting.analysis.numbers import number
from pts_py.reporting.pages.axis import axis_over, fitting_axis
from pts_py.reporting.pages.cases import Family, Scale, shared_scale, short_names
from pts_py.reporting.pages.chart import COLOURS, Chart, ChartGroup, Point, Trace, chart
from pts_py.reporting.pages.graphs import unit_line, with_separators
from pts_py.reporting.results.options import choices_of

# Keeps the page of a very large result small and quick.
MOST_POINTS = 3000
# An interval of few trials may be wider than the chart is worth. It is cut at this many times
# the greatest value.
_MOST_REACH = 1.5
_NUMBER = re.compile(r"\d{1,15}(\.\d{1,15})?")


class Sweep(NamedTuple):
    option: str
    # The options that its results share.
    description: str
    # Positions in the file by the option's value, in its order.
    results: dict[str, int]


def sweeps(rows: Sequence[Row], family: Family) -> list[Sweep]:
    found: dict[tuple[str, str], dict[str, int]] = {}
    for position in family.results:
        result = rows[position].result
        parts = result.description.split(" - ")
        for choice in choices_of(result):
            if _NUMBER.fullmatch(choice.name):
                others = " - ".join(p for p in parts if p != f"{choice.label}: {choice.name}")
                found.setdefault((choice.label, others), {})[choice.name] = position
    return [
        Sweep(option, others, {name: by_name[name] for name in sorted(by_name, key=float)})
        for (option, others), by_name in found.items()
        if len(by_name) > 1
    ]


def sweep_charts(
    comparison: Comparison, families: Sequence[Family]
) -> tuple[list[ChartGroup], int]:
    """The charts by test and option, and the number of sweeps that there was no room for."""
    runs, room, left_out = comparison.primary_runs, MOST_POINTS, 0
    grouped: dict[tuple[str, str], dict[str, list[Sweep]]] = {}
    for family in families:
        for sweep in sweeps(comparison.rows, family):
            room -= len(sweep.results) * len(runs)
            if room < 0:
                left_out += 1
            else:
                by_family = grouped.setdefault((family.title, sweep.option), {})
                by_family.setdefault(family.id, []).append(sweep)
    groups: list[ChartGroup] = []
    for (title, option), by_family in grouped.items():
        shared, _ = short_names([_others(comparison, s) for own in by_family.values() for s in own])
        charts = [one for own in by_family.values() for one in _charts(comparison, own)]
        groups.append(ChartGroup(f"sweep-{len(groups)}", f"{title} by {option}", shared, charts))
    return groups, left_out


def _others(comparison: Comparison, sweep: Sweep) -> Labels:
    labels = labels_of(comparison.rows[next(iter(sweep.results.values()))])
    return {label: name for label, name in labels.items() if label != sweep.option}


def _charts(comparison: Comparison, found: Sequence[Sweep]) -> Iterator[Chart]:
    """One run's sweeps share a chart. With several runs each sweep has one, with a line a run."""
    rows, runs, numbers = comparison.rows, comparison.primary_runs, comparison.table.run_numbers
    scale = shared_scale([rows[position] for s in found for position in s.results.values()])
    names = (
        short_names([_others(comparison, sweep) for sweep in found])[1] if len(found) > 1 else [""]
    )
    if len(runs) == 1 and 1 < len(found) <= COLOURS:
        traces = [
            _trace(comparison, sweep, runs[0], scale)._replace(name=name, colour=colour)
            for colour, (sweep, name) in enumerate(zip(found, names, strict=True))
        ]
        yield _chart(found, traces, scale, "")
        return
    for sweep, name in zip(found, names, strict=True):
        traces = [_trace(comparison, sweep, r, scale)._replace(run=numbers[r]) for r in runs]
        yield _chart([sweep], traces, scale, name)


def _trace(comparison: Comparison, sweep: Sweep, run: str, scale: Scale) -> Trace:
    points, figures = [], []
    for name, position in sweep.results.items():
        cell = comparison.rows[position].cells.get(run)
        if cell is None:
            points.append(Point(float(name), None))
        elif (value := scale.value(cell)) is None:
            points.append(Point(float(name), None, word="failed"))
            figures.append(f"failed at {name}")
        else:
            points.append(Point(float(name), value, scale.margin(cell)))
            figures.append(f"{with_separators(number(value, 3))} at {name}")
    return Trace(run, points, " · ".join(figures))


def _chart(found: Sequence[Sweep], traces: Sequence[Trace], scale: Scale, heading: str) -> Chart:
    points = [point for trace in traces for point in trace.points]
    known = [(point.y, point.margin) for point in points if point.y is not None] or [(0, 0)]
    greatest = max(0, *(y for y, _ in known))
    reach = min(max(y + margin for y, margin in known), _MOST_REACH * greatest)
    return chart(
        [trace for trace in traces if trace.words],
        (found[0].option, fitting_axis([point.x for point in points])),
        (
            unit_line(scale.unit, scale.direction, arrow=False),
            axis_over(min(0, *min(known)), reach),
        ),
        heading=heading,
        positions=[position for sweep in found for position in sweep.results.values()],
    )
