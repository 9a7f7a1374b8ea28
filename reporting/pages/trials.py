"""What lies behind each case's mean: the times of single calls, and its trials in time order."""

from collections.abc import Iterator

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.analysis.numbers import number
from pts_py.reporting.analysis.sentences import percentiles_ms
from pts_py.reporting.pages.axis import Axis, axis_over, fitting_axis
from pts_py.reporting.pages.cases import row_names
from pts_py.reporting.pages.chart import COLOURS, Chart, ChartGroup, Point, Trace, chart

MOST_CASES = 24
# The axis of trials reaches at least this share each way, so that steady trials look steady.
_LEAST_REACH = 0.05
_SHARES = Axis([0, 25, 50, 75, 100])


def trial_charts(comparison: Comparison) -> Iterator[ChartGroup]:
    """A chart for each case. A page with many cases or runs has none."""
    rows = {n: row for n, row in enumerate(comparison.rows) if row.role == "primary"}
    if not 0 < len(rows) <= MOST_CASES or len(comparison.runs) > COLOURS:
        return
    shared, names = row_names(list(rows.values()))
    distributions: dict[str, list[Chart]] = {}
    trials = []
    for (position, row), name in zip(rows.items(), names, strict=True):
        cells = {comparison.table.run_numbers[r]: c for r, c in row.cells.items() if c.value}
        heading = name if len(rows) > 1 else ""
        for kind in dict.fromkeys(k for c in cells.values() for k in c.extras.distributions):
            if found := _distribution(kind, cells):
                found = found._replace(heading=heading, positions=[position])
                distributions.setdefault(kind, []).append(found)
        if found := _trials(row, cells):
            trials.append(found._replace(heading=heading, positions=[position]))
    for count, (kind, charts) in enumerate(distributions.items()):
        title = f"{kind.replace('_', ' ').title()} Distribution"
        yield ChartGroup(f"distribution-{count}", title, shared, charts)
    if trials:
        yield ChartGroup("trials", "Trials in Time Order", shared, trials)


def _distribution(kind: str, cells: dict[int, Cell]) -> Chart | None:
    traces = []
    for run, cell in cells.items():
        found = cell.extras.distributions.get(kind)
        if found is None or len(found.quantiles) < 2:
            continue
        step = 100 / (len(found.quantiles) - 1)
        points = [Point(ms, count * step) for count, ms in enumerate(found.quantiles)]
        points += [Point(found.p99, 99)] if found.p99 else []
        ranks = percentiles_ms(cell.extras)[kind]
        figures = [f"{rank} {number(ms, 3)}" for rank, ms in ranks.items()]
        figures += [f"max {number(found.quantiles[-1], 3)} ms", f"{found.count:,} timed"]
        traces.append(Trace(cell.run, sorted(points), " · ".join(figures), run))
    if not traces:
        return None
    across = fitting_axis([point.x for trace in traces for point in trace.points])
    return chart(traces, ("ms", across), ("Share That Took No Longer (%)", _SHARES), dots=False)


def _trials(row: Row, cells: dict[int, Cell]) -> Chart | None:
    """Rounds line the variants up. A file from PTS has none, and its trials are counted."""
    traces = []
    for run, cell in cells.items():
        values, rounds = cell.sample.trials, cell.sample.rounds
        if len(values) > 1:
            order = rounds if len(rounds) == len(values) else range(len(values))
            points = [Point(at + 1, value) for at, value in zip(order, values, strict=True)]
            traces.append(Trace(cell.run, sorted(points), run=run))
    if not traces:
        return None
    points = [point for trace in traces for point in trace.points]
    values = [point.y for point in points if point.y is not None]
    middle = min(values) / 2 + max(values) / 2
    reach = _LEAST_REACH * abs(middle)
    upward = axis_over(min(middle - reach, *values), max(middle + reach, *values))
    across = axis_over(1, max(point.x for point in points), whole=True)
    return chart(traces, ("Round", across), (row.result.unit, upward))
