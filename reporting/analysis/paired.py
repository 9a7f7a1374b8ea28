"""The paired test: samples taken in the same rounds, so that drift cancels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pts_py.reporting.analysis.intervals import half_width
from pts_py.reporting.analysis.model import Sample

# Two rounds often agree by luck. With fewer than this, the runs are judged as separate ones.
FEWEST_ROUNDS = 3


class Estimate(NamedTuple):
    """A log ratio, where more is better, with its standard error."""

    centre: float
    se: float
    freedom: int


class LogRatios(NamedTuple):
    """One result's log ratio in each round, and a factor for its standard error."""

    by_round: dict[int, float]
    widening: float


def log_samples_by_round(sample: Sample) -> dict[int, float]:
    """Empty unless every sample is positive and has a round of its own."""
    samples, rounds = sample.trials, sample.rounds
    if not samples or min(samples) <= 0 or not len(samples) == len(rounds) == len(set(rounds)):
        return {}
    return dict(zip(rounds, map(math.log, samples), strict=True))


def paired_log_ratios(sample: Sample, baseline: Sample, direction: float) -> LogRatios:
    """In the rounds that the two have in common."""
    ours, theirs = log_samples_by_round(sample), log_samples_by_round(baseline)
    ratios = {at: direction * (ours[at] - theirs[at]) for at in ours if at in theirs}
    values, widening = list(ratios.values()), 1.0
    # Stopping on a narrow interval favours those that are narrow by luck. The wider of the two
    # that the rule looked at holds the true value 94% of the time or more.
    if sample.extras.stop == "stable" and len(values) > 2 and (last := half_width(values)):
        widening = max(half_width(values[:-1]) / last, 1)
    return LogRatios(ratios, widening)


def paired_mean(results: Sequence[LogRatios]) -> Estimate:
    """The mean over one result or more, with the round as the unit, as cases drift together.

    When all results have the same rounds, this is the test on each round's mean log ratio. Cases
    stop in different rounds, so each is first centred on its own mean.
    """
    centres, by_round = [], dict[int, float]()
    for ratios, widening in results:
        count = len(ratios)
        centre = math.fsum(ratios.values()) / count
        centres.append(centre)
        weight = widening / math.sqrt(count * (count - 1)) / len(results)
        for at, ratio in ratios.items():
            by_round[at] = by_round.get(at, 0) + (ratio - centre) * weight
    return Estimate(
        math.fsum(centres) / len(results),
        math.hypot(*by_round.values()),
        min(len(result.by_round) for result in results) - 1,
    )
