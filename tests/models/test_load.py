"""Load that arrives on its own: on a made-up clock, and through the real command."""

import threading
from statistics import fmean

import pytest

from pts_py.profiles.common.load import arrivals, request_count, serve
from pts_py.profiles.common.workload import BadInput, Overloaded, WorkloadError


class Machine:
    """A step of fixed cost, with a sleep that wakes `late` and a clock that costs `reading`."""

    def __init__(self, cost, late=0.0, reading=0.0):
        self.now, self.cost, self.late, self.reading = 0.0, cost, late, reading

    def clock(self):
        self.now += self.reading
        return self.now

    def sleep(self, seconds):
        self.now += seconds + self.late

    def step(self):
        self.now += self.cost

    def serve(self, rate, count, step=None):
        return serve([step or self.step], rate, count, "seed", self.clock, self.sleep)


@pytest.mark.parametrize("load", [0.5, 0.8])
def test_the_waiting_time_is_that_of_an_md1_queue(load):
    served = Machine(0.01).serve(100 * load, 100_000)
    assert len(served.latency_ms) == 100_000
    assert served.load == pytest.approx(load)
    assert fmean(served.latency_ms) - 10 == pytest.approx(10 * load / (2 * (1 - load)), rel=0.05)


def test_a_stall_is_charged_to_all_who_waited():
    machine, stalls = Machine(0.001), [1.0]

    def step():
        machine.now += stalls.pop() if stalls and machine.now > 5 else machine.cost

    served = machine.serve(100, 1000, step)
    assert sum(ms > 100 for ms in served.call_ms) == 1
    assert 70 < sum(ms > 100 for ms in served.latency_ms) < 130


@pytest.mark.parametrize("rate", [101, 10_000])
def test_overload_is_named_in_bounded_time(rate):
    machine = Machine(0.01)
    with pytest.raises(Overloaded, match=f"{rate} requests arrive a second, and 100 can be"):
        machine.serve(rate, 4 * rate)
    assert machine.now < 8


@pytest.mark.parametrize(
    ("machine", "rate"), [(Machine(0.001, late=0.004), 50), (Machine(1e-5, reading=2e-5), 20_000)]
)
def test_a_generator_that_falls_behind_gives_no_figure(machine, rate):
    with pytest.raises(WorkloadError, match="generator cannot keep") as raised:
        machine.serve(rate, 2000)
    assert not isinstance(raised.value, Overloaded)


def test_a_seed_gives_one_schedule():
    assert arrivals(10, 50, "a") == arrivals(10, 50, "a") != arrivals(10, 50, "b")


def test_a_failing_worker_ends_the_trial():
    def step():
        if threading.current_thread() is not threading.main_thread():
            raise ValueError("broken")

    with pytest.raises(ValueError, match="broken"):
        serve([step, step], 10, 10_000, "")


def test_too_many_requests_are_refused(monkeypatch):
    monkeypatch.setenv("PTS_PY_TRIAL_SECONDS", "600")
    with pytest.raises(BadInput, match="at most 1,000,000"):
        request_count(5000)


def test_a_rate_gives_latency_and_overload_gives_no_value(benchmark):
    options = ("model=Small CNN", "rate=5,200000", "concurrency=2", "threads=1")
    done = benchmark("onnx", *options, status=1)
    light, heavy = done.file.results
    assert "Rate: 5" in light.description
    assert (light.scale, light.proportion) == (heavy.scale, "LIB") == ("Mean Latency (ms)", "LIB")
    assert "overload: 200000 requests arrive" in done.text
    assert heavy.entries[0].failed
    # A crowded machine may wake the workers too late, and the trial must then say so.
    if light.entries[0].failed:
        assert "generator cannot keep a schedule of 5 " in done.text
    else:
        extras = light.entries[0].extras
        assert (extras.distributions["latency"].count, extras.items_per_second) == (10, None)
