"""A set-up with the trials that it has had, and how two of them compare."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean, median

from pts_py.harness.catalog.model import Case
from pts_py.harness.measure.record.journal import Trial
from pts_py.harness.search.queueing import Queue
from pts_py.harness.search.space import workers
from pts_py.profiles.common.load import SERVICE
from pts_py.reporting.analysis.intervals import half_width
from pts_py.reporting.results.extras import LATENCY, Gain, Placing, Target

# A set-up this close to the best is as good, and the simpler of the two wins.
TIE = math.log(1.03)
# One stall would decide a short trial, so scores cut the slowest calls down to this quantile.
_SCORED_QUANTILE = 0.95
# Scores of set-ups that miss the target lie below this, in the order of their call times.
NO_RATE = 1e-6

Scores = dict[int, float]


@dataclass(eq=False)
class Candidate:
    case: Case
    # Trials of calls back to back, and trials under load.
    trials: list[Trial] = field(default_factory=list)
    loaded: list[Trial] = field(default_factory=list)
    # By round, of the stage that it last took part in.
    scores: Scores = field(default_factory=dict)
    cosine: float | None = None
    placing: Placing = "unclear"

    def queue(self, share: float) -> Queue:
        """A worker that has been idle is slower, so trials under load say more."""
        calls = [ms for trial in self.loaded or self.trials for ms in calls_ms(trial)]
        return Queue(calls, workers(self.case), share)


def calls_ms(trial: Trial) -> list[float]:
    distributions = trial.report.distributions
    return distributions.get(SERVICE) or distributions[LATENCY]


def score(case: Case, trial: Trial, target: Target | None) -> float:
    """The rate that one trial suggests."""
    if not target:
        return trial.report.items_per_second or NO_RATE
    calls = calls_ms(trial)
    longest = sorted(calls)[int(_SCORED_QUANTILE * (len(calls) - 1))]
    queue = Queue([min(ms, longest) for ms in calls], workers(case), target.share)
    return queue.highest_rate(target.limit_ms) or NO_RATE / (1 + median(calls))


def log_ratios(ours: Scores, theirs: Scores) -> list[float]:
    return [math.log(ours[n] / theirs[n]) for n in ours if n in theirs]


def gain(ours: Scores, theirs: Scores) -> Gain | None:
    ratios = log_ratios(ours, theirs)
    if len(ratios) < 2 or min(*ours.values(), *theirs.values()) <= NO_RATE:
        return None
    mean, width = fmean(ratios), half_width(ratios)
    return Gain(ratio=math.exp(mean), low=math.exp(mean - width), high=math.exp(mean + width))


def ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those with a score, best first. By the plain mean, which one stalled trial cannot sink."""
    scored = [each for each in candidates if each.scores]
    return sorted(scored, key=lambda each: -fmean(each.scores.values()))


def placing_against(leader: Candidate, other: Candidate) -> Placing:
    ratios = log_ratios(other.scores, leader.scores)
    if max(other.scores.values(), default=1) <= NO_RATE:
        return "too slow"
    if not ratios:
        return "unclear"
    # The fewer the rounds, the wider the gap that each of them must show.
    gap = {1: 1 / 3, 2: 0.7}.get(len(ratios), 0.85)
    if max(ratios) < math.log(gap) or (len(ratios) > 2 and fmean(ratios) + half_width(ratios) < 0):
        return "slower"
    return "tie" if len(ratios) > 2 and abs(fmean(ratios)) <= TIE else "unclear"
