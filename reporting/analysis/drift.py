"""What shows that a machine did not hold still: trends in the samples, and the reference probe."""

import math
from collections.abc import Iterable
from statistics import correlation, linear_regression, quantiles

from pts_py.reporting.analysis import probe
from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import LARGEST_LOG_RATIO, Cell
from pts_py.reporting.analysis.numbers import percent
from pts_py.reporting.analysis.paired import log_samples_by_round
from pts_py.reporting.analysis.t_distribution import critical_value
from pts_py.reporting.analysis.thresholds import DEFAULT_THRESHOLDS, Thresholds
from pts_py.reporting.results.model import Run

_FEWEST_FOR_TREND = 5
# Stricter than a verdict, because every entry is tested.
_TREND_SIGNIFICANCE = 0.005
_FEWEST_PROBE_READINGS = 4
# Single readings are brief and jumpy, so only a wide range of them means anything.
_NOTABLE_PROBE_RANGE = math.log(1.2)
_MOST_NOTES = 4


def trend(cell: Cell, thresholds: Thresholds = DEFAULT_THRESHOLDS) -> float | None:
    """By what share the samples changed from the first round to the last, if they clearly did."""
    logs = log_samples_by_round(cell.sample)
    rounds, values = list(logs), list(logs.values())
    if len(logs) < _FEWEST_FOR_TREND or min(values) == max(values):
        return None
    rise = linear_regression(rounds, values).slope * (rounds[-1] - rounds[0])
    change = math.expm1(min(rise, LARGEST_LOG_RATIO))
    freedom = len(logs) - 2
    t = critical_value(freedom, _TREND_SIGNIFICANCE)
    is_clear = correlation(rounds, values) ** 2 > t**2 / (t**2 + freedom)
    return change if is_clear and abs(change) >= thresholds.smallest_difference else None


def trend_note(cell: Cell, thresholds: Thresholds) -> str:
    change = trend(cell, thresholds)
    if change is None:
        return ""
    return (
        f"Trend: the value {'rose' if change > 0 else 'fell'} by {percent(abs(change))} over the "
        "rounds. Heat, burst credits or a neighbour can do that."
    )


def probe_notes(comparison: Comparison) -> list[str]:
    """Where the machine itself changed speed: between two runs, or within one."""
    # Variants share their rounds, and so their probe.
    runs = {run.extras.pairing or run.name: run for run in reversed(comparison.systems.values())}
    within = (
        _within(run, len(runs) > 1, comparison.table.thresholds) for run in reversed(runs.values())
    )
    return machine_shifts(comparison, within)


def machine_shifts(comparison: Comparison, further: Iterable[str] = ()) -> list[str]:
    """Where the machine's speed differed from the baseline's, then `further` such notes."""
    systems, thresholds = comparison.systems, comparison.table.thresholds
    between = (
        _between(run, systems[comparison.baseline], thresholds)
        for name, run in systems.items()
        if name != comparison.baseline
    )
    notes = list(filter(None, (*between, *further)))
    more = len(notes) - _MOST_NOTES
    return notes[:_MOST_NOTES] + [f"The probe shows {more} more such shifts."] * (more > 0)


def probe_moved(run: Run) -> bool:
    return bool(_within(run, False, DEFAULT_THRESHOLDS))


def _between(run: Run, baseline: Run, thresholds: Thresholds) -> str:
    key = probe.probe_key(run)
    if key is None or key != probe.probe_key(baseline):
        return ""
    shift = probe.level(probe.readings(run)) - probe.level(probe.readings(baseline))
    explained = math.expm1(thresholds.probe_share * abs(shift))
    if explained < thresholds.smallest_difference:
        return ""
    return (
        f"The reference probe found the machine itself {'slower' if shift > 0 else 'faster'} "
        f"during {run.name} than during {baseline.name}. That could explain {percent(explained)}, "
        "so the intervals are that much wider on one side."
    )


def _within(run: Run, name_it: bool, thresholds: Thresholds) -> str:
    logs = probe.readings(run)
    if len(set(logs)) < _FEWEST_PROBE_READINGS:
        return ""
    low, *_, high = quantiles(logs, n=5, method="inclusive")
    if high - low < _NOTABLE_PROBE_RANGE:
        return ""
    explained = math.expm1(thresholds.probe_share * (high - low))
    return (
        f"The reference probe found that the machine's own speed moved during "
        f"{run.name if name_it else 'the run'}, by enough to shift single trials up to "
        f"{percent(explained)}."
    )
