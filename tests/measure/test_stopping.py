import pytest
from hypothesis import given
from hypothesis import strategies as st

from pts_py.harness.catalog.lookup import find
from pts_py.harness.measure.record.distributions import pooled
from pts_py.harness.measure.settings import Settings
from pts_py.harness.measure.stopping import expected_trials, stop_reason
from tests.benchmarks import simulation
from tests.benchmarks.replay import LIMITS, question, trials_until_stop, versus

rates = st.lists(st.floats(1, 2), min_size=30, max_size=30)


def reason(samples, seconds=0, **options):
    return stop_reason([question(samples)], len(samples), seconds, LIMITS, **options)


def test_steady_trials_stop_at_six():
    assert reason([100] * 5) is None
    assert reason([100] * 6) == "stable"
    assert reason([100] * 6, keep_going=True) is None


def test_one_narrow_interval_is_not_enough():
    # t x SE is 2.2% after five of these, and 1.7% after six.
    samples = [97.5, 102.5, 100, 100, 100, 100, 100]
    assert reason(samples[:6]) is None
    assert reason(samples) == "stable"


def test_noisy_trials_stop_at_thirty():
    assert trials_until_stop([80, 120] * 20) == 30
    assert reason([80, 120] * 15) == "trial-limit"


def test_slow_cases_stop_after_three_trials_and_five_minutes():
    assert reason([80, 120], seconds=999) is None
    assert reason([80, 120, 100], seconds=299) is None
    assert reason([80, 120, 100], seconds=300) == "time-limit"
    assert reason([80, 120, 100], seconds=300, keep_going=True) is None


def test_every_metric_must_be_stable():
    steady, noisy = question([100] * 6), question([80, 120] * 3)
    assert stop_reason([steady, noisy], 6, 0, LIMITS) is None


def test_variants_stop_on_their_ratio_whatever_the_machine_does():
    drift = [80, 120, 90, 140, 100, 70] * 5
    assert trials_until_stop(drift, [1.05 * rate for rate in drift]) == 6


@given(rates, st.sampled_from([2**-20, 2**20]))
def test_the_unit_changes_nothing(samples, factor):
    trials = trials_until_stop(samples)
    assert 6 <= trials <= 30
    assert trials_until_stop([factor * sample for sample in samples]) == trials


@given(rates, st.integers(0, 29))
def test_the_estimate_lies_within_the_limits(samples, trials):
    expected = expected_trials([question(samples[:trials])], trials, LIMITS)
    assert max(6, trials + 1) <= expected <= 30


@pytest.mark.parametrize("noise", simulation.NOISES)
def test_paired_intervals_hold_the_true_ratio(noise):
    assert simulation.paired_coverage(noise, 0.03, 1000) >= 0.93


def test_a_small_but_certain_difference_is_no_verdict():
    a = [100 + 0.01 * (trial % 3) for trial in range(12)]
    assert versus(a, [1.01 * rate for rate in a], paired=True).verdict == "same"


@pytest.mark.parametrize(
    ("iterations", "ranks"), [(19, []), (20, [50]), (100, [50, 90]), (1000, [50, 90, 99])]
)
def test_a_percentile_needs_ten_iterations_beyond_it(iterations, ranks):
    found = pooled([[float(n) for n in range(start, iterations, 2)] for start in (0, 1)])
    expected = [(iterations - 1) * rank / 100 if rank in ranks else None for rank in (50, 90, 99)]
    assert [found.p50, found.p90, found.p99] == pytest.approx(expected)
    assert (found.count, len(found.p99_jackknife)) == (iterations, 2 * (99 in ranks))


def test_a_run_stops_once_more_trials_would_not_narrow_a_rerun():
    wandering = [100, 103, 107, 110, 112, 110, 106, 101, 97, 95, 96, 99]
    assert trials_until_stop(wandering) == 8
    exact = Settings(tolerance_percent=1).limits(find("onnx"))
    assert trials_until_stop(wandering, limits=exact) is None


@pytest.mark.parametrize(("gain", "trials"), [(1.0, 8), (1.02, 17), (1.04, 8), (2.0, 6)])
def test_a_pair_stops_when_its_verdict_is_settled(gain, trials):
    wobble = [0.982, 1.018] * 15
    assert trials_until_stop([100] * 30, [100 * gain * each for each in wobble]) == trials


@pytest.mark.parametrize(
    ("loss", "wrong", "most"), [(0, "fail", 0.005), (0.05, "pass", 0.04), (0.1, "pass", 0.005)]
)
def test_a_regression_check_errs_no_more_for_looking_often(loss, wrong, most):
    outcomes = simulation.check_outcomes(loss, sd=0.03, experiments=400)
    assert outcomes[wrong] <= most * 400
