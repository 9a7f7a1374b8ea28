"""The regression check, and what it says."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy import stats

from pts_py.reporting import api
from pts_py.reporting.analysis.gate_text import gate_lines
from pts_py.reporting.analysis.intervals import check_limit
from pts_py.reporting.analysis.outputs import fingerprint
from pts_py.reporting.results.extras import Distribution, OutputAgreement, WorkloadFacts
from pts_py.reporting.results.model import ResultFile
from tests.pages.made_up import choices, entry, result, run

NEW = run("new", virtual=False)


def gate_with(third):
    """The gate of two steady runs and a third, `new #2`, that has only one of two results."""
    rows = (
        result("twice", [entry("old", 100), entry("new", 100), entry("new #2", 100)]),
        result("once", [entry("old", 50), entry("new", 50)]),
    )
    file = ResultFile(runs=(run("old", virtual=False), NEW, third), results=rows)
    return api.check_gate(api.compare(file), 10)


def test_a_run_of_a_few_repeated_entries_has_lost_no_result():
    gate = gate_with(replace(NEW, name="new #2"))
    assert (gate.status, gate.findings) == ("pass", [])


def test_a_later_run_of_the_same_name_must_have_every_result():
    gate = gate_with(replace(NEW, name="new #2", timestamp="2026-03-02 10:00:00"))
    found = [(each.row.result.description, each.run, each.kind) for each in gate.findings]
    assert (gate.status, found) == ("regression", [("once", "new #2", "vanished")])


def test_a_few_repeated_entries_of_the_baseline_are_no_candidate():
    old = run("old", virtual=False)
    row = result("twice", [entry("old", 100), entry("new", 100), entry("old #2", [])])
    once = result("once", [entry("old", 50), entry("new", 50)])
    file = ResultFile(runs=(old, NEW, replace(old, name="old #2")), results=(row, once))
    assert api.check_gate(api.compare(file), 10).status == "pass"


def compared(*rows, pairing="p"):
    runs = tuple(run(name, pairing=pairing, virtual=True) for name in ("old", "new"))
    return api.compare(ResultFile(runs=runs, results=rows))


def pair(old=(100,) * 6, new=(100,) * 6, name="case", ours=None, theirs=None, **fields):
    sides = ("old", old, theirs or {}), ("new", new, ours or {})
    entries = (entry(n, list(xs), rounds=list(range(len(xs))), **more) for n, xs, more in sides)
    return result(name, entries, **fields)


def words(gate):
    return "\n".join(gate_lines(gate))


@given(st.floats(-1, 1), st.floats(0, 1), st.floats(0, 0.9))
def test_a_limit_is_decided_only_by_an_interval_on_one_side_of_it(low, width, limit):
    holds_limit = low < math.log1p(-limit) <= low + width
    decision = check_limit(low, low + width, limit)
    assert (decision == "undecided") == holds_limit
    assert decision != "pass" or math.exp(low) >= 1 - limit - 1e-9


def test_twins_pass_when_paired_and_are_undecided_when_measured_apart():
    assert api.check_gate(compared(pair()), 5).status == "pass"
    gate = api.check_gate(compared(pair(), pairing=""), 5)
    assert gate.status == "undecided" and "measure both again, in one run with --variant" in words(
        gate
    )


def test_the_rounds_that_it_asks_for_settle_the_check():
    noisy = [92, 108, 96, 104]
    gate = api.check_gate(compared(pair([100] * 4, noisy)), 5)
    rounds = int(gate.findings[0].remedy.split()[2])
    assert gate.status == "undecided" and 4 < rounds < 40
    assert api.check_gate(compared(pair([100] * rounds, (noisy * 10)[:rounds])), 5).status == "pass"


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (pair(old=[], name="b"), "the baseline failed"),
        (result("b", [entry("new", 1)]), "the baseline lacks it"),
        (pair(name="b", proportion=""), "it does not say whether more is better"),
    ],
)
def test_what_is_left_out_is_named(row, reason):
    gate = api.check_gate(compared(pair(), row), 5)
    assert gate.status == "pass" and "left out" in gate_lines(gate)[0]
    assert f"Left out: ONNX Runtime, b (Inferences Per Second): {reason}" in words(gate)
    assert api.check_gate(compared(row).against("old"), 5).status == "undecided"


def test_a_case_that_lost_counts_once():
    second = {"role": "secondary"}
    time = pair([10] * 6, [20] * 6, scale="ms", ours=second, theirs=second)
    gate = api.check_gate(compared(pair(new=[50] * 6), time), 5)
    assert gate_lines(gate)[0] == "Regression: 1 case lost more than 5%."
    assert "Secondary metrics are not checked: ms." in words(gate)


OUTPUTS = np.random.default_rng(0).normal(size=1000)
NOISE = np.random.default_rng(1).normal(size=1000)


def model(*trials, name="a.onnx@0123", precision="f32", inputs="x"):
    return {
        "choices": choices(model=name),
        "facts": WorkloadFacts(precision=precision),
        "fingerprint": fingerprint(inputs, [trial.tolist() for trial in trials]),
    }


@pytest.mark.parametrize("pairing", ["p", ""])
@pytest.mark.parametrize(
    ("ours", "fails"),
    [
        (model(OUTPUTS + 1e-4 * NOISE), False),
        (model(OUTPUTS + 0.05 * NOISE), True),
        (model(OUTPUTS + 0.05 * NOISE, name="renamed.onnx@0123"), True),
        (model(OUTPUTS + 0.05 * NOISE, precision="bf16"), False),
        (model(OUTPUTS + 0.3 * NOISE, precision="bf16"), True),
        (model(OUTPUTS + 0.3 * NOISE, precision="int8"), False),
        (model(NOISE, precision="int8"), True),
        (model(2 * OUTPUTS), True),
        (model(0 * OUTPUTS), True),
        (model(NOISE, -NOISE), False),
        (model(NOISE, inputs="y"), False),
        (model(NOISE, name="b.onnx@4567"), False),
    ],
)
def test_one_model_must_give_the_outputs_that_its_precision_allows(ours, fails, pairing):
    comparison = compared(pair(ours=ours, theirs=model(OUTPUTS)), pairing=pairing)
    gate = api.check_gate(comparison, 50)
    assert gate.status == ("regression" if fails else "pass")
    assert not fails or gate_lines(gate)[0].startswith("Regression: 1 case gave other outputs.")


def test_another_model_disagrees_in_the_first_line_and_fails_a_least_cosine():
    comparison = compared(pair(ours={"agreement": OutputAgreement("old", 0.959, 1)}))
    sentence = "Outputs disagree: new has cosine 0.959 with old."
    gate = api.check_gate(comparison, 5)
    assert api.answer(comparison)[0] == sentence
    assert gate.status == "pass" and gate_lines(gate)[0].endswith(sentence)
    for each in comparison, comparison.against("new"):
        statuses = [api.check_gate(each, None, min_cosine=x).status for x in (0.95, 0.96)]
        assert statuses == ["pass", "regression"]
    assert api.check_gate(compared(pair()), 5, min_cosine=0.9).status == "undecided"


def latency(calls):
    """`calls` has a line of milliseconds for each trial."""
    left_out = [float(np.percentile(np.delete(calls, n, 0), 99)) for n in range(len(calls))]
    found = Distribution(calls.size, p99=float(np.percentile(calls, 99)), p99_jackknife=left_out)
    return {"distributions": {"latency": found}}


def test_the_p99_interval_is_the_paired_jackknifes():
    old, new = np.random.default_rng(2).lognormal(0, 0.3, (2, 6, 500))
    sides = latency(old), latency(1.5 * new)
    (cell,) = (r.cells["new"] for r in compared(pair(theirs=sides[0], ours=sides[1])).p99.rows)
    a, b = (side["distributions"]["latency"] for side in sides)
    se = np.sqrt(5 * np.var(np.log(a.p99_jackknife) - np.log(b.p99_jackknife)))
    expected = a.p99 / b.p99 * np.exp(stats.t.ppf(0.975, 5) * se * np.array([-1, 0, 1]))
    assert [cell.versus.low, cell.versus.ratio, cell.versus.high] == pytest.approx(expected)
    assert (cell.value, cell.versus.verdict, cell.versus.paired) == (b.p99, "slower", True)


def test_the_p99_interval_holds_the_true_ratio():
    chance = np.random.default_rng(3)
    drifting = chance.lognormal(0, 0.3, (200, 2, 6, 300)) * chance.lognormal(
        0, 0.05, (200, 2, 6, 1)
    )
    rows = [
        pair(name=f"{n}", theirs=latency(a), ours=latency(b)) for n, (a, b) in enumerate(drifting)
    ]
    intervals = [row.cells["new"].versus for row in compared(*rows).p99.rows]
    assert sum(versus.low <= 1 <= versus.high for versus in intervals) >= 184


def test_p99_is_gated_on_request():
    calls = np.random.default_rng(4).lognormal(0, 0.1, (6, 500))
    comparison = compared(pair(theirs=latency(calls), ours=latency(1.3 * calls)))
    statuses = [api.check_gate(comparison, 5, p99_percent=x).status for x in (None, 31, 29)]
    assert statuses == ["pass", "pass", "regression"]
    few = {"distributions": {"latency": Distribution(20, p50=1)}}
    gate = api.check_gate(compared(pair(ours=few, theirs=few)), None, p99_percent=10)
    assert gate.status == "undecided" and "--trial-seconds" in words(gate)
