"""Latency against load for the finalists of a search, with its target as a line."""

from collections.abc import Iterator

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.tuning import searches, set_up_name
from pts_py.reporting.pages.axis import axis_over
from pts_py.reporting.pages.chart import ChartGroup, Point, Trace, chart

# The axis ends at this multiple of the limit, since latency has no bound near saturation.
_REACH = 2


def load_charts(comparison: Comparison) -> Iterator[ChartGroup]:
    found, charts = searches(comparison), []
    for run, tuning in found:
        finalists = [each for each in tuning.standings if each.curve]
        if not (target := tuning.target) or not finalists:
            continue
        upward = axis_over(0, _REACH * target.limit_ms)
        across = axis_over(0, max(rate for each in finalists for rate, _ in each.curve))
        lines = [
            (
                set_up_name(each.options, tuning),
                [Point(rate, ms) for rate, ms in each.curve if ms <= upward.ticks[-1]],
                "simulated from measured calls",
            )
            for each in finalists
        ]
        limit = [Point(rate, target.limit_ms) for rate in (0, across.ticks[-1])]
        lines.append(("Target", limit, str(target)))
        if seen := tuning.confirmation:
            words = f"{seen.rate:g} a second, measured in fresh trials"
            lines.append(("Confirmed", [Point(seen.rate, seen.latency_ms)], words))
        number = comparison.table.run_numbers[run]
        traces = [Trace(*line, number, colour) for colour, line in enumerate(lines)]
        axes = ("Requests a second", across), (f"p{target.percentile:g} latency, ms", upward)
        charts.append(chart(traces, *axes, heading=run if len(found) > 1 else "", dots=False))
    if charts:
        yield ChartGroup("load", "Latency against Load", "", charts)
