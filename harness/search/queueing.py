"""What a set-up's call times mean for a queue, and MLPerf's rule for a percentile."""

import math
from collections.abc import Sequence
from heapq import heapreplace
from itertools import cycle
from statistics import fmean

from pts_py.profiles.common.load import arrivals
from pts_py.reporting.analysis.intervals import half_width
from pts_py.reporting.results.extras import Target

_RISK = 0.01
# Nearer to saturation, a queue takes longer to build up than a trial lasts.
MOST_LOAD = 0.9
_LEAST_LOAD = 0.01
_HALVINGS = 9
# Enough requests that about this many lie beyond the percentile, within these bounds.
_BEYOND, _FEWEST, _MOST = 50, 5000, 60_000


def most_over(requests: int, share: float) -> int:
    """How many requests may be over the limit, for 99% confidence that at most `share` of all
    would be. It is -1 for too few requests."""
    below, whole = 0.0, math.lgamma(requests + 1)
    for over in range(requests + 1):
        ways = whole - math.lgamma(over + 1) - math.lgamma(requests - over + 1)
        below += math.exp(ways + over * math.log(share) + (requests - over) * math.log1p(-share))
        if below > _RISK:
            return over - 1
    return requests


def fewest_requests(share: float) -> int:
    return math.ceil(math.log(_RISK) / math.log1p(-share))


def count_over(trials: Sequence[Sequence[float]], target: Target) -> int:
    return sum(ms > target.limit_ms for latencies in trials for ms in latencies)


def meets(trials: Sequence[Sequence[float]], target: Target) -> bool:
    """MLPerf's rule takes requests as independent, but late ones come in bursts. So the interval
    of the trials' own shares must lie within the target too."""
    shares = [count_over([latencies], target) / len(latencies) for latencies in trials]
    allowed = most_over(sum(map(len, trials)), target.share)
    is_steady = fmean(shares) + half_width(shares) <= target.share
    return count_over(trials, target) <= allowed and is_steady


class Queue:
    """Replays call times in their order, so that a slow spell stays one, under Poisson arrivals."""

    def __init__(self, calls_ms: Sequence[float], workers: int, share: float) -> None:
        self._calls_ms, self._workers, self._share = calls_ms, workers, share
        count = max(min(max(round(_BEYOND / share), _FEWEST), _MOST), len(calls_ms))
        self._due = arrivals(0.001, count, "queue")
        self.capacity = 1000 * workers / fmean(calls_ms)

    def latency_ms(self, rate: float) -> float:
        """What all but `share` of the requests stay within."""
        free, latencies = [0.0] * self._workers, []
        for due, call in zip(self._due, cycle(self._calls_ms)):
            arrival = due / rate
            end = (arrival if arrival > free[0] else free[0]) + call
            heapreplace(free, end)
            latencies.append(end - arrival)
        return sorted(latencies)[-1 - int(len(latencies) * self._share)]

    def highest_rate(self, limit_ms: float) -> float:
        """0 if even a nearly idle queue misses the limit."""
        low, high = _LEAST_LOAD * self.capacity, MOST_LOAD * self.capacity
        if self.latency_ms(low) > limit_ms:
            return 0
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            low, high = (middle, high) if self.latency_ms(middle) <= limit_ms else (low, middle)
        return low
