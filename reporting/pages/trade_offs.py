"""The speed of a case's set-ups, such as precisions, against the error in their outputs."""

from collections.abc import Iterator, Sequence

from pts_py.reporting.analysis.backends import BackendTable
from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import Cell
from pts_py.reporting.analysis.numbers import number
from pts_py.reporting.pages.axis import axis_over, logarithmic_axis
from pts_py.reporting.pages.cases import Scale, shared_scale, short_names
from pts_py.reporting.pages.chart import Chart, ChartGroup, Point, Trace, chart
from pts_py.reporting.pages.graphs import unit_line
from pts_py.reporting.pages.trials import MOST_CASES

# The axis reaches at least this error, so that mere rounding does not stand at its far end.
_LEAST_REACH = 0.01


def trade_off_charts(
    comparison: Comparison, tables: Sequence[BackendTable]
) -> Iterator[ChartGroup]:
    """A chart for each case whose backends, or else whose variants, differ in their outputs."""
    rows, numbers = comparison.rows, comparison.table.run_numbers
    if len(comparison.primary_rows) > 8 * MOST_CASES:
        return
    places = {id(c.sample): n for n, row in enumerate(rows) for c in row.cells.values()}
    cases = [
        (
            " - ".join(filter(None, (table.title, table.description, line.device, line.run))),
            line.cells,
        )
        for table in tables
        for line in table.lines
    ] or [(row.result.label, row.cells) for row in rows if row.counted]
    found = []
    for label, cells in cases:
        positions = [places[id(cell.sample)] for cell in cells.values()]
        scale = shared_scale([rows[position] for position in positions]) if cells else None
        if scale and (drawn := _chart(cells, scale, numbers)):
            found.append((label, drawn._replace(positions=positions)))
    if 0 < len(found) <= MOST_CASES:
        shared, names = short_names([label for label, _ in found])
        charts = [
            drawn._replace(heading=name if len(found) > 1 else "")
            for name, (_, drawn) in zip(names, found, strict=True)
        ]
        yield ChartGroup("trade-off", "Speed against Output Error", shared, charts)


def _chart(cells: dict[str, Cell], scale: Scale, numbers: dict[str, int]) -> Chart | None:
    """`cells` are by set-up. The one that the others' outputs were compared with stands at 0."""
    agreements = {name: found for name, c in cells.items() if (found := c.extras.agreement)}
    reference = next((a.against for a in agreements.values() if a.against in cells), None)
    traces, errors, reach = [], [], 0.0
    for colour, (name, cell) in enumerate(cells.items()):
        agreement, value = agreements.get(name), scale.value(cell)
        if agreement and agreement.against == reference:
            error = agreement.largest_error
            words = f"error {error:.2g} · cosine {agreement.cosine:.6f}"
        elif name == reference:
            error, words = 0, "the reference"
        else:
            continue
        if value is not None:
            point = Point(error, value, scale.margin(cell))
            own = None if name == cell.run else colour
            words = f"{number(value, 3)} · {words}"
            traces.append(Trace(name, [point], words, numbers[cell.run], own))
            errors += [error] if error > 0 else []
            reach = max(reach, value + min(point.margin, value / 2))
    if not errors or len(traces) < 2:
        return None
    across = logarithmic_axis(min(errors), max(_LEAST_REACH, *errors), 10, from_zero=True)
    upward = unit_line(scale.unit, scale.direction, arrow=False), axis_over(0, reach)
    return chart(traces, (f"Largest error against {reference}", across), upward)
