"""The one timing loop: a first call, a warm-up that is detected, then the timed iterations."""

import math
import os
import random
import threading
import time
from array import array
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from pts_py.profiles.common.turns import Turns, connect
from pts_py.profiles.common.usage import Usage, usage

Step = Callable[[], object]
Clock = Callable[[], float]

# A machine's speed changes over seconds, so whole trials gain more from their number than from
# their length. In slices those changes cancel, and the length counts.
WHOLE_TRIAL_S, SLICED_TRIAL_S = 0.5, 1.0
MIN_ITERATIONS = 3
# Warm-up is judged on windows of this share of the timed span, so that quick calls are pooled.
WINDOW_SHARE = 0.075
LONGEST_WINDOW_S = 0.25
# A window must beat the last such gain by this much to count as still speeding up.
IMPROVEMENT = 0.03
CALM_WINDOWS = 2
MAX_WINDOWS = 100
# Calls this long cannot be pooled, and one that is no quicker than the last settles it.
SLOW_CALL_S = 1.0
MAX_WARM_UP_S = 30.0
# A slice starts with untimed calls, which refill the caches and wake the threads; a virtual CPU can
# take several milliseconds to wake. Calls so long that all this costs about 1% need none.
LEAD_IN_S = 0.008
LONGEST_LEAD_IN_CALL_S = 0.25


class WarmUp(NamedTuple):
    first_ms: float
    # Untimed calls, the first one included.
    iterations: int
    # False if the calls were still getting quicker when the warm-up ran out.
    settled: bool
    # From one call to the next, in the last windows.
    call_ms: float


class Timing(NamedTuple):
    times_ms: Sequence[float]
    # These two leave out any slices that other processes disturbed.
    mean_ms: float
    # Completed calls per second of wall time, over all callers.
    per_second: float
    warm_up: WarmUp
    usage: Usage
    # The calls behind the mean, numbered from the step's first: for a step whose calls differ.
    counted: Sequence[range] = ()

    @property
    def min_ms(self) -> float:
        return min(self.times_ms)

    @property
    def max_ms(self) -> float:
        return max(self.times_ms)


def trial_seconds() -> float:
    usual = SLICED_TRIAL_S if connect() else WHOLE_TRIAL_S
    return float(os.environ.get("PTS_PY_TRIAL_SECONDS") or usual)


def measure(step: Step, seconds: float | None = None, clock: Clock = time.perf_counter) -> Timing:
    """Time `step` for `seconds`, by default the trial's. It must return only when it is done."""
    seconds = trial_seconds() if seconds is None else seconds
    warm = warm_up(step, seconds, clock)
    if turns := connect():
        return in_slices(step, turns, seconds, warm, clock)
    before = usage()
    times = repeat(step, seconds, MIN_ITERATIONS, clock)
    used, counted = usage().since(before), range(warm.iterations, warm.iterations + len(times))
    return Timing(times, _mean(times), 1000 / _mean(times), warm, used, [counted])


def in_slices(step: Step, turns: Turns, seconds: float, warm: WarmUp, clock: Clock) -> Timing:
    """Time a slice whenever the harness gives this process its turn."""
    slices: list[Sequence[float]] = []
    used, call_s, numbers, made = Usage(), warm.call_ms / 1000, [], warm.iterations

    # A slice that ended on the clock would end after a slow call, and the next lead-in would drop
    # the quick ones that follow it. So counts are drawn beforehand, and out of step with any cycle.
    def calls_in(span: float) -> int:
        return max(1, int(span / call_s + random.random()))

    quickest, slowest = math.inf, 0.0
    order, most_skipped = turns.ready(seconds, call_s), 3
    while order.seconds:
        lead_in: Sequence[float] = ()
        if call_s < LONGEST_LEAD_IN_CALL_S:
            count = calls_in(min(LEAD_IN_S, order.seconds)) + random.randint(0, most_skipped)
            made += len(lead_in := repeat(step, 0, count, clock))
        before, started = usage(), clock()
        slices.append(calls := repeat(step, 0, calls_in(order.seconds), clock))
        elapsed, spent = clock() - started, usage().since(before)
        used = used.plus(spent)
        numbers.append(range(made, made := made + len(calls)))
        # Skipping costs time, so it goes on only once the calls have shown themselves uneven.
        quickest, slowest = min(quickest, min(calls), *lead_in), max(slowest, max(calls), *lead_in)
        most_skipped = int(slowest > 1.3 * quickest)
        order = turns.done(elapsed, len(calls), spent.waiting_s, spent.cpu_s)
    kept = [place for place in range(len(slices)) if place not in order.leave_out]
    mean_ms = _mean(array("d", chain(*(slices[place] for place in kept))))
    counted = [numbers[place] for place in kept]
    return Timing(array("d", chain(*slices)), mean_ms, 1000 / mean_ms, warm, used, counted)


def measure_concurrently(steps: Sequence[Step], seconds: float | None = None) -> Timing:
    """Time callers that each send their next request as soon as the last one is answered."""
    if len(steps) == 1:
        return measure(steps[0], seconds)
    return _Callers(steps, trial_seconds() if seconds is None else seconds).run()


def warm_up(step: Step, seconds: float, clock: Clock = time.perf_counter) -> WarmUp:
    """Call `step` until it stops getting quicker."""
    (first_ms,) = repeat(step, 0, 1, clock)
    window_s = min(seconds * WINDOW_SHARE, LONGEST_WINDOW_S)
    best, calm, iterations = first_ms, 0, 1
    deadline = clock() + MAX_WARM_UP_S
    starts: list[tuple[float, int]] = []
    for window in range(MAX_WINDOWS):
        starts.append((clock(), iterations))
        times = sorted(repeat(step, window_s, 1, clock))
        iterations += len(times)
        since, calls_before = starts[-CALM_WINDOWS:][0]
        call_ms = 1000 * (clock() - since) / (iterations - calls_before)
        median = times[len(times) // 2]
        best, calm = (median, 0) if median < best * (1 - IMPROVEMENT) else (best, calm + 1)
        # The longer the calls took to speed up, the longer the tail that is still to come.
        if calm >= max(window // 3, 1 if median >= SLOW_CALL_S * 1000 else CALM_WINDOWS):
            return WarmUp(first_ms, iterations, True, call_ms)
        if clock() > deadline and iterations > CALM_WINDOWS:
            break
    return WarmUp(first_ms, iterations, False, call_ms)


def repeat(
    step: Step, seconds: float, at_least: int, clock: Clock = time.perf_counter
) -> Sequence[float]:
    """The milliseconds of back-to-back calls. A step's `reset` runs before each, untimed."""
    reset = getattr(step, "reset", None)
    times = array("d")
    before = clock()
    deadline = before + seconds
    while before < deadline or len(times) < at_least:
        if reset:
            reset()
            ended, before = before, clock()
            deadline += before - ended
        step()
        after = clock()
        times.append((after - before) * 1000)
        before = after
    return times


def _mean(times_ms: Sequence[float]) -> float:
    return math.fsum(times_ms) / len(times_ms)


class _Callers:
    """Every timed call runs under full load: a caller that waits for the others keeps calling."""

    def __init__(self, steps: Sequence[Step], seconds: float) -> None:
        self.steps = steps
        self.seconds = seconds
        self.warm_ups: list[WarmUp] = []
        self.times: list[Sequence[float]] = []
        self.errors: list[BaseException] = []

    def run(self) -> Timing:
        (first_ms,) = repeat(self.steps[0], 0, 1)
        threads = [threading.Thread(target=self._call, args=(step,)) for step in self.steps]
        before = usage()
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        if self.errors:
            raise self.errors[0]
        warm = WarmUp(
            first_ms,
            1 + sum(each.iterations for each in self.warm_ups),
            all(each.settled for each in self.warm_ups),
            self.warm_ups[0].call_ms,
        )
        pooled = [ms for times in self.times for ms in times]
        rate = sum(1000 / _mean(times) for times in self.times)
        return Timing(pooled, _mean(pooled), rate, warm, usage().since(before))

    def _call(self, step: Step) -> None:
        try:
            self.warm_ups.append(warm_up(step, self.seconds))
            self._call_until_all_have(self.warm_ups, step)
            self.times.append(repeat(step, self.seconds, MIN_ITERATIONS))
            self._call_until_all_have(self.times, step)
        except BaseException as error:
            self.errors.append(error)

    def _call_until_all_have(self, done: Sequence[object], step: Step) -> None:
        while len(done) < len(self.steps) and not self.errors:
            repeat(step, 0, 1)
