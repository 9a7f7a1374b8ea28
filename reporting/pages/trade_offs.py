"""The speed of a case's set-ups, such as precisions, against the error in their outputs."""

from collections.abc import Iterator, Sequence

from pts_py.reporting.analysis.backends import BackendTable
from pts_py.reporting.analysis.case_labels import Labels, labels_of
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
# Variants that agree better than this differ only by rounding, and get no chart.
_ROUNDING_COSINE = 0.999999


def trade_off_charts(
    comparison: Comparison, tables: Sequence[BackendTable]
) -> Iterator[ChartGroup]:
    """A chart for each case whose backends, or else whose variants, differ in their outputs."""
    rows, numbers = comparison.rows, comparison.table.run_numbers
    if len(comparison.primary_rows) > 8 * MOST_CASES:
        return
    places = {id(c.sample): n for n, row in enumerate(rows) for c in row.cells.values()}
    has_many_tests = len({row.result.title for row in comparison.primary_rows}) > 1
    found: list[tuple[Labels, Chart]] = []

    def add(cells: dict[str, Cell], option: str = "", run: str = "") -> None:
        """The set-ups are the choices of `option` in one run, or else the runs."""
        positions = [places[id(cell.sample)] for cell in cells.values()]
        own = [rows[position] for position in positions]
        labels = list(map(labels_of, own))
        names = {key: each.get(option, key) for key, each in zip(cells, labels, strict=True)}
        if drawn := _chart(cells, names, shared_scale(own), numbers):
            case = {label: name for label, name in labels[0].items() if label != option}
            context = {"Test": own[0].result.title if has_many_tests else "", "Run": run}
            case |= {label: name for label, name in context.items() if name}
            found.append((case, drawn._replace(positions=positions)))

    for table in tables:
        for line in table.lines:
            add(line.cells, table.option, line.run if len(numbers) > 1 else "")
    for row in comparison.primary_rows:
        agreements = filter(None, (cell.extras.agreement for cell in row.cells.values()))
        if any(a.against in row.cells and a.cosine < _ROUNDING_COSINE for a in agreements):
            add(row.cells)
    if 0 < len(found) <= MOST_CASES:
        shared, headings = short_names([case for case, _ in found])
        charts = [d._replace(heading=text) for text, (_, d) in zip(headings, found, strict=True)]
        yield ChartGroup("trade-off", "Speed against Output Error", shared, charts)


def _chart(
    cells: dict[str, Cell], names: dict[str, str], scale: Scale, numbers: dict[str, int]
) -> Chart | None:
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
            traces.append(Trace(names[name], [point], words, numbers[cell.run], own))
            errors += [error] if error > 0 else []
            reach = max(reach, value + min(point.margin, value / 2))
    if reference is None or not errors or len(traces) < 2:
        return None
    across = logarithmic_axis(min(errors), max(_LEAST_REACH, *errors), 10, from_zero=True)
    upward = unit_line(scale.unit, scale.direction, arrow=False), axis_over(0, reach)
    return chart(traces, (f"Largest error against {names[reference]}", across), upward)
