"""The search, on a made-up machine whose set-ups have known costs."""

import pytest
from msgspec.structs import replace

from pts_py.harness.measure.benchmark import make_plan
from pts_py.harness.measure.plan import Destination
from pts_py.harness.measure.settings import Settings
from pts_py.harness.measure.variants import Variant
from pts_py.harness.search.bench import Bench
from pts_py.harness.search.queueing import Queue, fewest_requests, meets, most_over
from pts_py.harness.search.space import options_of, set_ups
from pts_py.harness.search.standings import tuning_of
from pts_py.harness.search.strategy import Goal, Search
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.extras import Target
from tests.models.small_models import classifier
from tests.search.made_up import OPTIONS, Machine, costs

P99 = Target(percentile=99, limit_ms=50)


def search(machine, batches=None, options=OPTIONS, **goal):
    cases = set_ups(["MobileNetV2"], options, 2, "target" in goal)
    plan = replace(make_plan(cases, [Variant()], Settings(), Destination("r", "r")), seed=1)
    batches = [] if batches is None else batches
    found = Search(cases, Goal(**goal), Bench(plan, machine, batches, batches.append), print)
    found.run()
    return tuning_of(found)


def placings(tuning):
    return [(s.options["backend"], s.options["precision"], s.placing) for s in tuning.standings]


@pytest.mark.parametrize(("over", "requests"), [(0, 459), (1, 662), (5, 1307), (10, 2010)])
def test_the_rule_needs_as_many_requests_as_mlperf(over, requests):
    assert (most_over(requests - 1, 0.01), most_over(requests, 0.01)) == (over - 1, over)
    assert fewest_requests(0.01) == 459


def test_late_requests_in_one_burst_do_not_pass():
    def trials(*late):
        return [[99] * n + [1] * (402 - n) for n in late]

    assert meets(trials(2, 2, 2, 2, 2), P99)
    assert not meets(trials(10, 0, 0, 0, 0), P99)
    assert not meets(trials(2, 2, 2, 2, 3), P99)


def test_the_simulated_queue_is_an_md1_queue():
    # Erlang's formula: at half load, 17.6% wait for longer than one call takes.
    assert Queue([10] * 50_000, 1, 0.176).latency_ms(50) == pytest.approx(20, rel=0.05)


def test_the_best_sound_set_up_wins_and_losers_cost_little():
    machine = Machine(costs(40, 5, 12, 10), wrong=[("ONNX Runtime", "int8")])
    tuning = search(machine)
    assert placings(tuning) == [
        ("OpenVINO", "int8", "best"),
        ("OpenVINO", "f32", "slower"),
        ("ONNX Runtime", "f32", "slower"),
        ("ONNX Runtime", "int8", "outputs differ"),
    ]
    assert tuning.confirmation.rate == pytest.approx(100, rel=0.02)
    assert tuning.gain.low < 4 < tuning.gain.high
    assert machine.tried.count(("ONNX Runtime", "int8", 0)) == 1
    assert machine.tried.count(("OpenVINO", "f32", 0)) <= 4


def test_the_simplest_wins_a_tie():
    tuning = search(Machine(costs(20, 20, 10, 9.99)))
    assert placings(tuning)[:2] == [("OpenVINO", "f32", "best"), ("OpenVINO", "int8", "tie")]


def test_lower_precisions_are_checked_even_if_full_precision_is_not_searched():
    machine = Machine(costs(9, 5, 9, 6), wrong=[("ONNX Runtime", "int8")])
    tuning = search(machine, options=(OPTIONS[0], "precision=int8", *OPTIONS[2:]))
    assert [placing for *_, placing in placings(tuning)] == ["best", "outputs differ"]


def test_the_confirmed_rate_lies_just_below_the_true_limit():
    tuning = search(Machine(costs(20, 15, 14, 10)), target=P99)
    true, seen = Queue([10], 1, 0.01).highest_rate(50), tuning.confirmation
    assert placings(tuning)[0] == ("OpenVINO", "int8", "best")
    assert 0.6 * true < seen.rate < true
    assert seen.over_limit <= most_over(seen.requests, 0.01)
    assert seen.p99_ms <= 50


def test_a_rate_that_fresh_trials_refute_is_not_given():
    tuning = search(Machine(costs(99, 99, 99, 10), under_load=lambda: 6), target=P99)
    assert (tuning.outcome, tuning.confirmation) in (("unmet", None), ("unconfirmed", None))


def test_a_machine_that_slows_down_after_the_race_lowers_the_rate():
    machine = Machine(costs(99, 99, 99, 10))
    machine.under_load = lambda: 1.5 if machine.plan.settings.trial_seconds > 2 else 1
    tuning = search(machine, target=P99)
    assert tuning.refuted
    assert tuning.confirmation.rate < Queue([15], 1, 0.01).highest_rate(50)


def test_when_nothing_meets_the_target_the_closest_leads():
    tuning = search(Machine(costs(90, 80, 60, 70)), target=P99)
    assert (tuning.outcome, tuning.confirmation) == ("unmet", None)
    assert placings(tuning)[0] == ("OpenVINO", "f32", "too slow")


@pytest.mark.parametrize(("budget", "outcome"), [(12, "out of time"), (70, "confirmed")])
def test_a_budget_is_kept(budget, outcome):
    machine = Machine(costs(8, 7, 6, 5))
    tuning = search(machine, target=P99, budget_seconds=budget)
    assert machine.now <= budget
    assert (tuning.outcome, bool(tuning.confirmation)) == (outcome, outcome == "confirmed")


def test_a_resumed_search_measures_nothing_twice():
    whole, batches = Machine(costs(12, 11, 10, 10)), []
    first, second = Machine(whole.costs, stop_after=9), Machine(whole.costs)
    with pytest.raises(KeyboardInterrupt):
        search(first, batches)
    assert search(second, batches) == search(whole)
    assert first.tried + second.tried == whole.tried


def test_threads_by_workers_stay_within_the_cores():
    cases = set_ups(["BERT"], ["backend=OpenVINO", "precision=f32"], 6, True)
    layouts = [(o["threads"], o["concurrency"]) for o in map(options_of, cases)]
    assert layouts == [("Auto", "1"), ("3", "2"), ("1", "4"), ("1", "6")]


@pytest.mark.parametrize("option", ["rate=5", "batch=1,8", "sequence=128,384"])
def test_what_is_no_choice_of_set_up_is_refused(option):
    with pytest.raises(InputError, match=option.partition("=")[0]):
        set_ups(["BERT"], [option], 2, True)


def test_int8_is_not_calibrated_on_made_up_inputs_for_a_users_model(tmp_path):
    def precisions(model):
        return {options_of(case)["precision"] for case in set_ups([model], [], 1, True)}

    assert "int8" in precisions("BERT")
    assert "int8" not in precisions(str(classifier(tmp_path / "own.onnx")))
