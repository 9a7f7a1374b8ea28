import itertools
import random
import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pts_py.profiles.common.timing import (
    MIN_ITERATIONS,
    in_slices,
    measure,
    measure_concurrently,
    warm_up,
)
from pts_py.profiles.common.turns import Order
from pts_py.profiles.common.workload import Report


def measure_calls(milliseconds, seconds=1.0):
    """Measure a step whose calls take these times, on a clock that only the step moves."""
    durations, now = iter(milliseconds), [0.0]

    def step():
        now[0] += next(durations) / 1000

    return measure(step, seconds, lambda: now[0])


def then(first, steady):
    return itertools.chain(first, itertools.repeat(steady))


def test_a_slow_first_inference_is_reported_apart_from_the_steady_latency():
    timing = measure_calls(then([3000], 2.5))
    report = Report()
    report.inference(timing, load_ms=40, batch=1)
    assert (timing.mean_ms, timing.max_ms, timing.per_second) == pytest.approx((2.5, 2.5, 400))
    assert report.details["First inference (ms)"] == pytest.approx(3000)
    assert report.details["Load time (ms)"] == 40
    assert 1 < report.details["Warm-up iterations"] < 100
    assert report.items_per_second == pytest.approx(400)


def test_a_long_warm_up_is_waited_out():
    timing = measure_calls(then((10 + 40 * 0.97**call for call in range(300)), 10))
    assert timing.warm_up.settled
    assert timing.warm_up.iterations > 100
    assert timing.mean_ms == pytest.approx(10, rel=0.02)


def test_a_second_slow_call_is_not_taken_for_the_steady_state():
    assert measure_calls(then([900, 900], 5)).max_ms == pytest.approx(5)


def test_calls_that_keep_getting_quicker_are_flagged():
    quickening = (5000 * 0.9**call for call in range(30))
    assert not measure_calls(then(quickening, 200)).warm_up.settled


def test_slow_steady_calls_are_not_repeated_needlessly():
    timing = measure_calls(itertools.repeat(20_000))
    assert (timing.warm_up.iterations, len(timing.times_ms)) == (2, MIN_ITERATIONS)


def test_the_rate_is_calls_over_time_and_not_a_mean_of_rates():
    assert measure_calls(itertools.cycle([1, 19])).per_second == pytest.approx(100, rel=0.02)


@given(st.lists(st.floats(0.5, 3000), min_size=1, max_size=8), st.floats(0.01, 2))
def test_any_trial_covers_its_span_and_enough_calls(cycle, seconds):
    timing = measure_calls(itertools.cycle(cycle), seconds)
    assert len(timing.times_ms) >= MIN_ITERATIONS
    assert sum(timing.times_ms) >= seconds * 1000 - 1e-6
    assert timing.per_second * timing.mean_ms == pytest.approx(1000)


def test_concurrent_callers_overlap_and_give_latency_and_throughput_apart():
    together = threading.Barrier(4)
    met = []

    def step():
        # The very first call is made alone; each caller's next one must meet the other three.
        if threading.current_thread() is not threading.main_thread() and len(met) < 4:
            met.append(None)
            together.wait(30)
        time.sleep(0.01)

    timing = measure_concurrently([step] * 4, 0.2)
    report = Report()
    report.inference(timing, load_ms=0, batch=8)
    assert timing.min_ms >= 10
    # Little's law: requests in flight are the throughput times the latency.
    assert timing.per_second * timing.mean_ms / 1000 == pytest.approx(4, rel=0.1)
    assert report.items_per_second == 8 * timing.per_second


def test_one_failing_caller_ends_the_others():
    def broken():
        raise RuntimeError("out of memory")

    with pytest.raises(RuntimeError, match="out of memory"):
        measure_concurrently([lambda: None, broken], 0.01)


class LoneTurns:
    """Orders slices as the harness does, until the trial's time is used."""

    def ready(self, seconds, call_seconds):
        self.left, self.length = seconds, max(0.04, call_seconds)
        return self.done(0)

    def done(self, seconds, *_):
        self.left -= seconds
        return Order(self.length * random.uniform(0.5, 1.5) if self.left > 0 else 0)


@pytest.mark.parametrize(
    "cycle", [[1] * 19 + [100], [1] * 19 + [2], [5] * 7 + [80], [10, 100], [20, 30, 50, 90]]
)
def test_slices_give_the_mean_of_calls_that_are_uneven(cycle):
    random.seed(0)

    def trial():
        durations, now = itertools.cycle(cycle), [0.0]

        def step():
            now[0] += next(durations) / 1000

        warm = warm_up(step, 1, lambda: now[0])
        return in_slices(step, LoneTurns(), 1, warm, lambda: now[0]).times_ms

    calls = [ms for _ in range(200) for ms in trial()]
    assert sum(calls) / len(calls) == pytest.approx(sum(cycle) / len(cycle), rel=0.03)
