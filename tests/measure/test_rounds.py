"""Rounds and their schedule, on a made-up executor and clock."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pts_py.harness.catalog.selection import select
from pts_py.harness.measure.benchmark import make_plan
from pts_py.harness.measure.execute.executor import Outcome
from pts_py.harness.measure.execute.protocol import WorkloadReport
from pts_py.harness.measure.metrics import expected_metrics
from pts_py.harness.measure.plan import Destination
from pts_py.harness.measure.record.journal import Trial
from pts_py.harness.measure.record.state import RunState
from pts_py.harness.measure.rounds import ProgramChanged, measure
from pts_py.harness.measure.schedule import Clock
from pts_py.harness.measure.settings import Settings
from pts_py.harness.measure.variants import Variant

TRIAL_SECONDS = 2


class FakeExecutor:
    """Each trial takes two seconds of its clock, and gives `value(job, round, metric)`."""

    def __init__(self, value, version=lambda number: "1"):
        self.value, self.version = value, version
        self.now, self.starts, self.estimates = 0.0, [], []
        self.clock = Clock(lambda: self.now, self.sleep)

    def sleep(self, seconds):
        self.now += seconds

    def run(self, jobs, number):
        for job in jobs:
            self.starts.append(self.now)
            self.now += TRIAL_SECONDS
            labels = expected_metrics(job.case)
            metrics = [replace(label, value=self.value(job, number, label)) for label in labels]
            report = WorkloadReport(version=self.version(number))
            yield Outcome(Trial(job.index, number, TRIAL_SECONDS, metrics, report=report))

    def finish(self):
        return iter(())

    def probe(self, number):
        return None

    def recorded(self, event, transcript):
        pass

    def starting(self, group, seconds_left):
        if group.trials:
            self.estimates.append((self.now, seconds_left))


def run(executor, test="onnx", options=("model=Small CNN",), variants=("",), **settings):
    cases = select([test], list(options), False).cases
    variants = [Variant(name) for name in variants]
    plan = make_plan(cases, variants, Settings(**settings), Destination("r", "r"))
    return measure(RunState(replace(plan, seed=0)), executor, [executor], executor.clock)


def wobble(number, size):
    return 100 * (1 + size * (-1) ** number)


def test_a_noisy_secondary_metric_prolongs_nothing():
    executor = FakeExecutor(lambda job, n, label: wobble(n, 0.3 * (label.role == "secondary")))
    (group,) = run(executor).groups
    assert (group.trials, group.stop) == (6, "stable")


def test_the_rule_tests_the_variants_of_each_backend_against_each_other():
    # Each of the twins is close enough to Torch, but they move against each other.
    def value(job, number, label):
        return 100 if "torch" in job.arguments else wobble(number + job.variant, 0.008)

    options = ("model=ResNet-50", "backend=Torch,ONNX Runtime")
    (group,) = run(FakeExecutor(value), "backends", options, "ab").groups
    assert group.trials > 6
    assert sorted(len(group.baselines(job)) for job in group.jobs) == [0, 1, 1, 2]


@given(st.integers(10, 400))
def test_a_budget_is_used_and_never_overrun(seconds):
    executor = FakeExecutor(lambda job, number, label: wobble(number, 0.2))
    run(executor, options=(), budget_seconds=seconds)
    assert seconds - TRIAL_SECONDS < executor.now <= seconds


def test_rounds_cover_a_spread_evenly():
    executor = FakeExecutor(lambda *_: 1)
    run(executor, trials=5, spread_seconds=3600)
    assert executor.starts == [0, 900, 1800, 2700, 3600]


@pytest.mark.parametrize("noise", [0.001, 0.07])
def test_the_time_left_is_right_to_within_a_third(noise):
    steps = itertools.cycle([0.3, -1.2, 0.9, -0.2, 1.4, -0.8, -0.5])
    executor = FakeExecutor(lambda *_: 100 * (1 + noise * next(steps)))
    run(executor, options=())
    whole = executor.now
    early = [(left, whole - now) for now, left in executor.estimates if now < 0.7 * whole]
    assert all(left == pytest.approx(true, rel=1 / 3) for left, true in early), early


def test_a_new_version_within_a_run_ends_it():
    with pytest.raises(ProgramChanged, match="version has changed from 1 to 2"):
        run(FakeExecutor(lambda *_: 1, lambda number: "12"[number > 2]))


def test_a_budget_goes_to_the_widest_interval():
    executor = FakeExecutor(lambda job, number, label: wobble(number, 0.3 * job.index))
    state = run(executor, options=("model=Small CNN", "batch=1,2"), budget_seconds=100)
    assert [(g.trials, g.stop) for g in state.groups] == [(6, "stable"), (44, "time-limit")]
