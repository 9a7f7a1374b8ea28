"""When a case has had enough trials. Pure functions of the samples."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from statistics import fmean
from types import MappingProxyType
from typing import NamedTuple

from pts_py.harness.measure.settings import DEFAULT_TOLERANCE_PERCENT, Limits
from pts_py.reporting.analysis.intervals import half_width, relative_half_width, standard_error
from pts_py.reporting.analysis.rerun import drift_of
from pts_py.reporting.analysis.thresholds import DEFAULT_THRESHOLDS
from pts_py.reporting.results.extras import StopReason

Samples = Mapping[int, float]

_TRIALS_BEFORE_TIME_LIMIT = 3
# Fewer trials say too little about their own SE for it to be held against the drift.
_TRIALS_BEFORE_DRIFT = 8
# With an SE of this share of the drift, endless trials would narrow a rerun's range by a seventh.
_SHARE_OF_DRIFT = 0.6
# A difference up to this size is wanted within the tolerance; a larger one less exactly.
_SMALL_DIFFERENCE = 0.08
_THRESHOLD = math.log1p(DEFAULT_THRESHOLDS.smallest_difference)
# A regression check looks after every round. It stops only when an interval this much wider
# decides it too, so that all the looks together err no more often than a single one would.
_LOOKS_WIDENING = 1.35


class Question(NamedTuple):
    """What one primary metric is measured for: its mean, or its ratio to a baseline's."""

    # By round.
    samples: Samples
    baseline: Samples = MappingProxyType({})
    # 1 where more is better, and -1 where less is.
    direction: int = 1
    # Whether a regression check judges the ratio, as it does those of variants.
    is_checked: bool = True

    @property
    def gains(self) -> list[float]:
        """The log ratio in each round that the two share."""
        shared = (number for number in self.samples if number in self.baseline)
        return [self.direction * math.log(self.samples[n] / self.baseline[n]) for n in shared]

    @property
    def width(self) -> float:
        """The 95% half-width. It is the wider of the last two, as one narrow one is often luck."""
        if self.baseline:
            return max(half_width(self.gains), half_width(self.gains[:-1]))
        values = list(self.samples.values())
        return max(relative_half_width(values), relative_half_width(values[:-1]))

    def repeated(self, count: int) -> "Question":
        """With its rounds over again, until there are `count`."""
        shared = [n for n in self.samples if n in self.baseline or not self.baseline]
        rounds = list(enumerate(islice(cycle(shared), count)))
        samples = {place: self.samples[n] for place, n in rounds}
        baseline = {place: self.baseline[n] for place, n in rounds if self.baseline}
        return self._replace(samples=samples, baseline=baseline)


def interval_width(questions: Sequence[Question]) -> float:
    return max((question.width for question in questions), default=0.0)


def is_stable(questions: Sequence[Question], limits: Limits) -> bool:
    return all(_excess(question, limits) <= 1 for question in questions)


def stop_reason(
    questions: Sequence[Question],
    trials: int,
    seconds: float,
    limits: Limits,
    *,
    keep_going: bool = False,
) -> StopReason | None:
    """Why to stop after `trials` trials and `seconds` per set-up, or None to go on.

    With `keep_going`, only the number of trials is a reason: the run has time that it must use.
    """
    if limits.fixed or not questions:
        return "fixed" if trials >= limits.min_trials else None
    limit: StopReason | None = None
    if trials >= limits.max_trials:
        limit = "trial-limit"
    elif keep_going:
        return None
    elif trials >= _TRIALS_BEFORE_TIME_LIMIT and seconds >= limits.max_seconds:
        limit = "time-limit"
    may_stop = limit or seconds >= limits.min_seconds
    if may_stop and trials >= limits.min_trials and is_stable(questions, limits):
        return "stable"
    return limit


def expected_trials(questions: Sequence[Question], trials: int, limits: Limits) -> float:
    """How many trials the case will probably need, if the later ones are like those so far."""
    if limits.fixed:
        return limits.min_trials
    least = max(limits.min_trials, trials + 1)
    if trials < 2:
        return min(least * 1.2, limits.max_trials)
    # One odd trial among the first few would otherwise promise the limit.
    most = int(min(limits.usual_max_trials, 2 * limits.min_trials + 0.75 * trials))
    for count in range(least, most):
        if is_stable([question.repeated(count) for question in questions], limits):
            return count
    return max(most, least)


def _excess(question: Question, limits: Limits) -> float:
    """How many times too wide the interval is for the question to count as answered."""
    if not math.isfinite(width := question.width):
        return math.inf
    if question.baseline and limits.loss_limit is not None:
        margin = abs(fmean(question.gains) - math.log1p(-limits.loss_limit))
        return _LOOKS_WIDENING * width / max(margin, 1e-12) if question.is_checked else 0
    if question.baseline:
        return width / _useful_width(fmean(question.gains), limits.tolerance)
    excess = width / limits.tolerance
    logs = [math.log(sample) for sample in question.samples.values() if sample > 0]
    # Whoever asks for a narrower interval than usual gets it, whatever the drift.
    if len(logs) >= _TRIALS_BEFORE_DRIFT and 100 * limits.tolerance >= DEFAULT_TOLERANCE_PERCENT:
        error = max(standard_error(logs), standard_error(logs[:-1]))
        return min(excess, error / (_SHARE_OF_DRIFT * drift_of(logs, limits.virtual)))
    return excess


def _useful_width(gain: float, tolerance: float) -> float:
    """The widest interval that settles the verdict on this gain, and still says how large it is."""
    size = abs(gain)
    useful = tolerance * max(1, size / _SMALL_DIFFERENCE)
    # Near the threshold no interval settles it, so half the tolerance is the most that is asked.
    settling = _THRESHOLD - size if size < _THRESHOLD else size / 2
    return min(useful, max(settling, tolerance / 2))
