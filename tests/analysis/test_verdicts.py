import csv
import math
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pts_py.reporting import api
from pts_py.reporting.analysis.drift import probe_notes, trend
from pts_py.reporting.analysis.verdicts import discoveries
from pts_py.reporting.results.extras import Probe
from pts_py.reporting.results.model import Entry, ResultFile
from tests.benchmarks.replay import trials_until_stop, versus
from tests.pages.made_up import around, entry, result, run

samples = st.lists(st.floats(50, 200), min_size=6, max_size=6)


def compared(*results, a=None, b=None):
    runs = run("a", **{"virtual": False, **(a or {})}), run("b", **{"virtual": False, **(b or {})})
    return api.compare(ResultFile(runs=runs, results=results))


def probe(milliseconds, threads=2):
    return {"probe": Probe(1, threads, {"sync": [milliseconds] * 6})}


def test_a_stop_for_stability_gives_the_wider_of_the_last_two_intervals():
    a, b = [100] * 7, [104, 106, 105, 107, 103, 105, 105]
    last, before = (versus(a[:n], b[:n], paired=True) for n in (7, 6))
    stable = versus(a, b, paired=True, stop="stable")
    assert stable.ratio == last.ratio
    assert stable.high / stable.low == pytest.approx(before.high / before.low)
    assert stable.low < last.low


def test_the_paired_interval_is_students():
    a, b = [100, 120, 90, 140, 100, 70], [106, 125, 96, 146, 104, 75]
    expected = stats.ttest_rel(np.log(b), np.log(a)).confidence_interval()
    found = versus(a, b, paired=True)
    assert [found.low, found.high] == pytest.approx(np.exp(expected))
    assert (found.verdict, found.paired) == ("faster", True)
    assert versus(a, b, paired=False).verdict == "unclear"


@pytest.mark.parametrize(
    ("value", "virtual", "verdict"),
    [(100, False, "unclear"), (104, False, "unclear"), (108, False, "faster"),
     (108, True, "unclear"), (120, True, "faster"), (80, True, "slower")],
)  # fmt: skip
def test_separate_runs_allow_for_drift_however_small_their_se(value, virtual, verdict):
    row = result("", [entry("a", [100] * 30), entry("b", [value] * 30)])
    both = {"virtual": virtual}
    assert compared(row, a=both, b=both).rows[0].cells["b"].versus.verdict == verdict


def test_the_probe_widens_one_side_and_rescales_nothing():
    row = result("", [entry("a", 100), entry("b", 88)])
    steady = compared(row, a=probe(1), b=probe(1))
    moved = compared(row, a=probe(1), b=probe(1.44))
    before, after = (c.rows[0].cells["b"].versus for c in (steady, moved))
    assert (before.verdict, after.verdict) == ("slower", "unclear")
    assert (after.ratio, after.low) == (before.ratio, before.low)
    assert after.high == pytest.approx(before.high * 1.2)
    assert not probe_notes(steady)
    assert "slower during b than during a" in probe_notes(moved)[0]
    assert not probe_notes(compared(row, a=probe(1), b=probe(1.44, threads=4)))


def test_a_value_without_samples_gets_a_wide_interval():
    cell = compared(result("", [Entry("a", "100.0"), Entry("b", "150.0")])).rows[0].cells["b"]
    assert (cell.n, cell.se, cell.versus.verdict) == (None, None, "unclear")


def test_more_results_do_not_narrow_a_separate_mean():
    rows = [result(f"{n}", [entry("a", 100), entry("b", 103)]) for n in range(50)]
    one, many = compared(rows[0]).overall["b"], compared(*rows).overall["b"]
    assert (many.low, many.high) == pytest.approx((one.low, one.high))


@given(st.lists(st.floats(0, 0.2), min_size=1, max_size=20))
def test_the_correction_is_benjamini_hochberg(p):
    found = discoveries(np.array(p), np.zeros(len(p), dtype=np.intp), 0.05)
    adjusted = stats.false_discovery_control(p)
    assert all(found[adjusted < 0.0499]) and not any(found[adjusted > 0.0501])


@given(samples, samples, st.booleans())
def test_inverting_a_unit_changes_no_ratio_or_verdict(a, b, paired):
    def verdict(power, proportion):
        entries = [
            Entry(name, repr(fmean(xs) ** power), ":".join(repr(x**power) for x in xs), details)
            for name, xs in (("a", a), ("b", b))
        ]
        both = {"pairing": "p" if paired else ""}
        row = result("", entries, proportion=proportion)
        return compared(row, a=both, b=both).rows[0].cells["b"].versus

    details = entry("", 1, rounds=list(range(6))).json_text
    rate, time = verdict(1, "HIB"), verdict(-1, "LIB")
    assert (time.ratio, time.low, time.high) == pytest.approx((rate.ratio, rate.low, rate.high))
    assert (time.verdict, time.paired) == (rate.verdict, paired)


@given(samples, samples, st.booleans())
def test_swapping_the_runs_inverts_the_interval(a, b, paired):
    there, back = versus(a, b, paired=paired), versus(b, a, paired=paired)
    assert (there.ratio * back.ratio, there.low * back.high) == pytest.approx((1, 1))


def test_a_trend_is_reported_only_when_it_is_clear():
    def change(values):
        row = result("", [entry("a", values, rounds=list(range(len(values))))])
        return trend(compared(row).rows[0].cells["a"])

    assert change([100 * 0.98**n for n in range(8)]) == pytest.approx(0.98**7 - 1)
    assert change([100, 91, 104, 95, 101, 90]) is None
    assert change(around(100)) is None


@pytest.mark.parametrize("model", ["resnet50", "squeezenet"])
def test_a_drifting_machine_is_seldom_called_different_from_itself(shared, model):
    with (shared / "noise-trace.csv").open() as trace:
        short = [r for r in csv.DictReader(trace) if (r["model"], r["window_s"]) == (model, "1")]
    rates = [1000 / float(row["mean_ms"]) for row in short]
    order = np.random.default_rng(1)
    verdicts = []
    for start in range(0, len(rates) - 60, 2):
        a, b = order.permuted(np.reshape(rates[start : start + 60], (30, 2)), axis=1).T.tolist()
        trials = trials_until_stop(a, b)
        verdicts.append(versus(a[:trials], b[:trials], paired=True).verdict)
    assert len(verdicts) > 40
    assert sum(v in ("faster", "slower") for v in verdicts) <= math.ceil(0.05 * len(verdicts))
