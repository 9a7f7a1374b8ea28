"""Requests that arrive at random, whether or not the last was answered."""

import math
import os
import random
import threading
import time
from array import array
from collections.abc import Callable, Sequence
from itertools import accumulate
from statistics import fmean, median
from typing import NamedTuple

from pts_py.profiles.common.timing import WHOLE_TRIAL_S, Clock, Step, WarmUp, warm_up
from pts_py.profiles.common.usage import Usage, conditions, usage
from pts_py.profiles.common.workload import BadInput, Overloaded, Report, WorkloadError

MEAN_LATENCY = "Mean latency"
# The distribution of the time that each request kept a worker from others, in order of arrival.
SERVICE = "service"
# Six trials of this many requests give a p99.
USUAL_REQUESTS = 200
SHORTEST_TRIAL_S, LONGEST_TRIAL_S = 2.0, 30.0
FEWEST_REQUESTS, MOST_REQUESTS = 10, 1_000_000
# An empty queue flatters the first requests, so this share more arrive first and do not count.
LEAD_IN_SHARE = 0.15
# The generator is behind if it starts most requests later than both of these allow.
_LATE_MS, _LATE_SHARE = 1.0, 0.1
_LEAST_GRACE_S = 2.0


class Served(NamedTuple):
    """Each list has the milliseconds of every request, in order of arrival."""

    # From the scheduled arrival to the answer.
    latency_ms: Sequence[float]
    call_ms: Sequence[float]
    # From when the request was due and a worker free, to the start of the call.
    delay_ms: Sequence[float]
    # The share of the workers' time that the rate asks for.
    load: float
    warm_up: WarmUp
    usage: Usage


def request_count(rate: float) -> int:
    usual = min(max(SHORTEST_TRIAL_S, USUAL_REQUESTS / rate), LONGEST_TRIAL_S)
    count = round(rate * float(os.environ.get("PTS_PY_TRIAL_SECONDS") or usual))
    if count > MOST_REQUESTS:
        raise BadInput(f"a trial takes at most {MOST_REQUESTS:,} requests, and this has {count:,}")
    return max(count, FEWEST_REQUESTS)


def arrivals(rate: float, count: int, seed: str) -> Sequence[float]:
    """The seconds at which the requests of a Poisson process are due."""
    draw = random.Random(seed).expovariate
    return array("d", accumulate(draw(rate) for _ in range(count)))


def serve(
    workers: Sequence[Step],
    rate: float,
    count: int,
    seed: str,
    clock: Clock = time.perf_counter,
    sleep: Callable[[float], object] = time.sleep,
) -> Served:
    """Answer `count` requests from one queue, first come first served."""
    lead_in = int(count * LEAD_IN_SHARE)
    queue = _Queue(arrivals(rate, lead_in + count, seed), len(workers), clock, sleep)
    # The caller is the first worker, since a runtime may have set its thread up.
    others = [threading.Thread(target=queue.work, args=(s,), daemon=True) for s in workers[1:]]
    for thread in others:
        thread.start()
    queue.work(workers[0])
    for thread in others:
        thread.join()
    if queue.errors:
        raise queue.errors[0]
    done = [place for place, ms in enumerate(queue.latency_ms) if not math.isnan(ms)]
    calls, delays = ([times[n] for n in done] for times in (queue.call_ms, queue.delay_ms))
    capacity = 1000 * len(workers) / max(fmean(calls), 1e-9)
    if rate >= capacity:
        raise Overloaded(
            f"overload: {rate:g} requests arrive a second, and {float(f'{capacity:.3g}'):g} "
            "can be answered"
        )
    late = median(delays)
    too_late = late > max(_LATE_MS, _LATE_SHARE * median(calls))
    if too_late or rate / capacity + rate * queue.busy_delay_s() / len(workers) >= 1:
        raise WorkloadError(
            f"the load generator cannot keep a schedule of {rate:g} requests a second here: "
            f"it starts them {late:.2g} ms late"
        )
    if len(done) < lead_in + count:
        raise Overloaded(f"overload: {lead_in + count - len(done)} requests were left unanswered")
    kept = (times[lead_in:] for times in (queue.latency_ms, queue.call_ms, queue.delay_ms))
    latency_ms, call_ms, delay_ms = kept
    used = usage().since(queue.before)
    return Served(latency_ms, call_ms, delay_ms, rate / capacity, queue.warm_ups[0], used)


def measure_load(report: Report, workers: Sequence[Step], rate: float, load_ms: float) -> None:
    """One trial at `rate`. The achieved rate is the one asked for, so it is no result."""
    served = serve(workers, rate, request_count(rate), os.environ.get("PTS_PY_SEED", ""))
    latencies = served.latency_ms
    report.result(MEAN_LATENCY, fmean(latencies), min(latencies), max(latencies))
    service = map(sum, zip(served.call_ms, served.delay_ms, strict=True))
    for name, times in (("latency", latencies), (SERVICE, service)):
        report.distributions[name] = [float(f"{ms:.5g}") for ms in times]
    report.settled, report.conditions = served.warm_up.settled, conditions(served.usage)
    report.details |= {
        "Workers busy (%)": 100 * served.load,
        "Generator delay (ms)": median(served.delay_ms),
        "Load time (ms)": load_ms,
        "First inference (ms)": served.warm_up.first_ms,
    }


class _Queue:
    """A free worker takes the next request of the schedule, and sleeps if it is not yet due. So no
    thread of the generator competes with the workers, and the backlog takes no memory."""

    def __init__(
        self, due: Sequence[float], workers: int, clock: Clock, sleep: Callable[[float], object]
    ) -> None:
        self.due, self.clock, self.sleep = due, clock, sleep
        self.latency_ms, self.call_ms, self.delay_ms = (
            array("d", [math.nan]) * len(due) for _ in range(3)
        )
        self.warm_ups: list[WarmUp] = []
        self.errors: list[Exception] = []
        self.before, self._start = Usage(), 0.0
        self._waited = bytearray(len(due))
        self._places = iter(range(len(due)))
        self._lock = threading.Lock()
        self._all_warm = threading.Barrier(workers, self._begin)

    def busy_delay_s(self) -> float:
        """What the generator itself spends between two calls while requests are waiting."""
        delays = [ms for ms, waited in zip(self.delay_ms, self._waited, strict=True) if waited]
        return median(delays) / 1000 if delays else 0

    def work(self, step: Step) -> None:
        try:
            self.warm_ups.append(warm_up(step, WHOLE_TRIAL_S, self.clock))
            self._all_warm.wait()
            self._answer(step)
        except Exception as error:
            self.errors.append(error)
            self._all_warm.abort()

    def _begin(self) -> None:
        self.before, self._start = usage(), self.clock()

    def _answer(self, step: Step) -> None:
        clock, reset, free = self.clock, getattr(step, "reset", None), self._start
        give_up = self._start + self.due[-1] + max(self.due[-1] / 2, _LEAST_GRACE_S)
        while free < give_up and not self.errors:
            with self._lock:
                place = next(self._places, None)
            if place is None:
                return
            due = self._start + self.due[place]
            if reset:
                reset()
            if (early := due - clock()) > 0:
                self.sleep(early)
            began = clock()
            step()
            ended = clock()
            self.latency_ms[place] = (ended - due) * 1000
            self.call_ms[place] = (ended - began) * 1000
            self.delay_ms[place] = (began - max(due, free)) * 1000
            self._waited[place], free = free > due, ended
