"""Sentences on trials that were unlike the others."""

from collections.abc import Iterator, Sequence
from statistics import fmean, median

from pts_py.harness.measure.metrics import Metric
from pts_py.harness.measure.record.journal import Trial
from pts_py.profiles.common.usage import PAGE_FAULTS, WAITING
from pts_py.reporting.analysis.numbers import percent

_STALLED_SPEED = 0.7
_FEWEST_TO_FIND_STALLS = 4
# A reading this far above the other trials' explains a stall.
_CAUSES = {
    WAITING: (15, "their threads waited for a CPU"),
    PAGE_FAULTS: (10_000, "they had far more page faults"),
}


def trial_warnings(trials: Sequence[Trial], label: Metric, all_trials: int) -> Iterator[str]:
    if len(trials) < all_trials:
        yield f"Only {len(trials)} of {all_trials} trials gave this figure."
    unsettled = sum(not trial.report.settled for trial in trials)
    if 2 * unsettled > len(trials):
        yield f"The warm-up had not settled in {unsettled} of {len(trials)} trials."
    for name, first in trials[0].report.settings.items():
        if any(trial.report.settings.get(name, first) != first for trial in trials):
            yield f"The setting {name!r} changed between trials."
    if label.role == "primary" and label.proportion in ("HIB", "LIB"):
        yield from _stalls(trials, label)


def _stalls(trials: Sequence[Trial], label: Metric) -> Iterator[str]:
    values = [m.value for trial in trials for m in trial.metrics if m.key == label.key and m.value]
    if len(values) != len(trials) or len(values) < _FEWEST_TO_FIND_STALLS or min(values) <= 0:
        return
    speeds = [value if label.proportion == "HIB" else 1 / value for value in values]
    least = _STALLED_SPEED * median(speeds)
    stalled = [trial for trial, speed in zip(trials, speeds, strict=True) if speed < least]
    if not stalled:
        return
    rest = fmean(value for value, speed in zip(values, speeds, strict=True) if speed >= least)
    causes = [
        f": {words}"
        for name, (excess, words) in _CAUSES.items()
        if min(trial.conditions.get(name, 0) for trial in stalled)
        > median(trial.conditions.get(name, 0) for trial in trials) + excess
    ]
    yield (
        f"{len(stalled)} of {len(trials)} trials stalled{''.join(causes[:1])}. That makes the "
        f"figure {percent(abs(fmean(values) / rest - 1))} worse."
    )
