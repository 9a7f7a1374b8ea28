"""Means, transforms, backend tables and host groups, on made-up files."""

import pytest

from pts_py.reporting import api
from pts_py.reporting.analysis.backends import backend_tables
from pts_py.reporting.analysis.fleet import fleet_notes, host_groups
from pts_py.reporting.analysis.thresholds import Thresholds
from pts_py.reporting.pages.cases import families
from pts_py.reporting.pages.sweeps import sweeps
from pts_py.reporting.results.extras import OptionChoice, PairedOption
from pts_py.reporting.results.model import ResultFile
from tests.pages import made_up
from tests.pages.made_up import entry, result, run
from tests.results.test_migration import stored

RUNS = run("a", cores=2, price="10"), run("b", cores=8, price="40")
RATE = result("rate", [entry("a", [10], {"min-result": 5}, watts=5), entry("b", [40], watts=10)])
TIME = result("time", [entry("a", [2], {"min-result": 1}), entry("b", [2])], proportion="LIB")
PARTIAL = result("partial", [entry("a", [1000]), entry("b", [])])


def file_of(*results, runs=RUNS):
    return ResultFile(runs=runs, results=results)


def values(file):
    return [[entry.value for entry in result.entries] for result in file.results]


def test_means_cover_what_every_run_has_and_a_tie_is_no_win():
    comparison = api.compare(file_of(RATE, TIME, PARTIAL))
    assert comparison.geometric_mean == pytest.approx({"a": 1, "b": 2})
    assert comparison.left_out == 1
    places = api.standings(comparison.rows, comparison.runs)
    assert (places.wins, places.losses) == ({"a": 0, "b": 1}, {"a": 1, "b": 0})


def test_the_harmonic_mean_of_rates():
    rows = [result(f"{x}", [entry("a", [x]), entry("b", [6])]) for x in (1, 2, 4, 4)]
    comparison = api.compare(file_of(*rows))
    (mean,) = api.harmonic_means(comparison.rows, comparison.runs).values()
    assert mean.values == pytest.approx({"a": 2, "b": 6})


def test_normalising_makes_more_better():
    assert values(api.normalize(file_of(RATE, TIME))) == [[1, 4], [1, 1]]
    normalized = api.normalize(file_of(RATE, TIME), "b")
    assert values(normalized) == [[0.25, 1], [1, 1]]
    assert api.compare(normalized).rows[1].cells["a"].extremes == (None, 2)


@pytest.mark.parametrize(
    ("unit", "expected"), [("core", [[5, 5], [4, 16]]), ("dollar", [[1, 1], [20, 80]])]
)
def test_rates_are_divided_and_times_multiplied(unit, expected):
    assert values(api.per_unit(file_of(RATE, TIME), unit)) == expected


def test_a_run_without_the_divisor_is_named():
    assert values(api.per_unit(file_of(RATE), "watt")) == [[2, 4]]
    with pytest.raises(api.InputError, match=r"no price .* for: b"):
        api.per_unit(file_of(RATE, runs=(RUNS[0], run("b"))), "dollar")


def test_an_outlier_leaves_with_its_round():
    row = result("", [entry("a", [10, 11, 50, 9, 10], rounds=[0, 1, 2, 3, 4]), entry("b", [1, 9])])
    a, b = api.remove_outliers(file_of(row)).results[0].entries
    assert (a.value, a.samples, a.extras.rounds) == (10, [10, 11, 9, 10], [0, 1, 3, 4])
    assert b == row.entries[1]


def test_differences_name_hardware_versions_and_settings():
    row = result(
        "",
        [
            entry("a", 1, version="1.0", settings={"Threads": "2", "Precision": "f32"}),
            entry("b", 1, version="1.1", settings={"Threads": "8", "Precision": "f32"}),
        ],
    )
    found = dict(api.differences(api.compare(file_of(row))))
    assert list(found) == ["Processor", "Version (ONNX Runtime)", "Threads (ONNX Runtime)"]
    assert found["Threads (ONNX Runtime)"] == {"a": "2", "b": "8"}


@pytest.mark.parametrize(("backends", "baseline", "ratio"), [("OTV", "T", 3), ("OV", "O", 1.5)])
def test_backends_are_judged_in_pairs_against_one_that_ran(backends, baseline, ratio):
    def row(backend):
        drifting = [{"T": 1, "O": 2, "V": 3}[backend] * x for x in (10, 14, 8, 12)]
        choices = made_up.choices(model="M", device="CPU", backend=backend)
        more = {"choices": choices, "paired_option": PairedOption("Backend", "T")}
        return result(
            backend, [entry(name, drifting, rounds=[0, 1, 2, 3], **more) for name in "ab"]
        )

    (table,) = backend_tables(api.compare(file_of(*map(row, backends))))
    assert (table.description, table.baseline, table.columns[0]) == ("Model: M", baseline, baseline)
    assert [(line.run, line.device) for line in table.lines] == [("a", "CPU"), ("b", "CPU")]
    found = table.lines[1].cells["V"].versus
    assert (found.low, found.verdict, found.paired) == (pytest.approx(ratio), "faster", True)


def test_stored_backends_get_their_table():
    (table,) = backend_tables(api.compare(stored("backends")))
    assert (table.columns, table.lines[0].device) == (["ONNX Runtime", "OpenVINO f32"], "CPU")
    found = table.lines[0].cells["OpenVINO f32"].versus
    # It has two rounds, so the interval holds the drift allowance.
    assert [found.ratio, found.low, found.high] == pytest.approx([0.734, 0.689, 0.782], abs=5e-4)


def test_a_fleet_is_grouped_and_its_slow_host_named():
    fleet = host_groups(api.compare(made_up.fleet()))
    assert [len(group.hosts) for group in fleet.groups] == [8, 8, 8]
    assert [group.versus.verdict for group in fleet.groups] == ["baseline", "faster", "slower"]
    (slow,) = fleet.stragglers
    assert (slow.host, slow.ratio) == ("host-004", pytest.approx(0.7, abs=0.03))
    assert fleet_notes(fleet)[0].startswith("host-004 is")


def test_the_spread_between_hosts_decides_between_groups():
    def verdict(scatter):
        speeds = {
            f"{kind}{number}": level * (1 + scatter * step)
            for kind, level in (("x", 100), ("y", 112))
            for number, step in enumerate((-1, -0.5, 0.5, 1))
        }
        runs = tuple(run(host, processor=host[0], fleet="f", virtual=False) for host in speeds)
        row = result("", [entry(host, speed) for host, speed in speeds.items()])
        return host_groups(api.compare(file_of(row, runs=runs))).groups[1].versus.verdict

    assert (verdict(0.01), verdict(0.2)) == ("faster", "unclear")


@pytest.mark.parametrize(
    ("extras", "mean", "scope"),
    [
        ({}, 2, "Over 2 results, b"),
        ({"stop": "fixed"}, 4, "b is 4.00x as fast as a"),
        ({"role": "secondary"}, 4, "b is 4.00x as fast as a"),
        ({"role": "primary"}, 2, "Over 2 results, b"),
    ],
)
def test_a_secondary_metric_enters_means_only_if_pts_measured_it(extras, mean, scope):
    entries = [entry(name, 2, **extras) for name in "ab"]
    secondary = result("rate", entries, scale="ms", parent=RATE.key)
    sensor = result("heat", RATE.entries, profile="", parent=RATE.key)
    comparison = api.compare(file_of(RATE, secondary, sensor))
    assert comparison.geometric_mean == pytest.approx({"a": 1, "b": mean})
    assert api.answer(comparison)[0].startswith(scope)
    assert comparison.rows[1].cells["b"].versus.ratio == 1


def test_a_metric_for_information_has_no_verdict_and_may_be_zero():
    row = result("dropped", [entry("a", [0], role="info"), entry("b", [5], role="info")])
    cells = api.compare(file_of(row)).rows[0].cells.values()
    assert [(cell.value, cell.versus.verdict) for cell in cells] == [(0, None), (5, None)]


def test_a_case_counts_once():
    rows = []
    for model in "xyz":
        rows.append(result(model, [entry(name, 10, role="primary") for name in "ab"]))
        rows.append(result(model, [entry(n, 100, role="secondary") for n in "ab"], scale="ms"))
    first, tally = api.answer(api.compare(file_of(*rows)))
    assert first.startswith("Over 3 cases,") and tally == "By case: 3 unclear."


MEMORY = result("Peak memory", [entry("a", 400), entry("b", 100)], scale="MB", proportion="LIB")


@pytest.mark.parametrize("transform", [api.normalize, lambda file: api.per_unit(file, "dollar")])
def test_memory_stays_out_of_the_mean_in_any_unit(transform):
    runs = run("a", price="10"), run("b", price="10")
    comparison = api.compare(transform(file_of(TIME, MEMORY, runs=runs)))
    assert comparison.geometric_mean == pytest.approx({"a": 1, "b": 1})


@pytest.mark.parametrize(
    "bad", [entry("b", [0.0]), entry("b", [0.5], {"error": "It crashed"})], ids=["zero", "error"]
)
@pytest.mark.parametrize("proportion", ["HIB", "LIB"])
def test_a_zero_or_an_error_is_a_failure_and_never_wins(bad, proportion):
    row = result("bad", [entry("a", 10), bad], proportion=proportion)
    comparison = api.compare(file_of(TIME, row))
    cell = comparison.rows[1].cells["b"]
    assert (cell.failed, cell.value, cell.versus.verdict) == (True, None, "failed") and cell.error
    assert comparison.geometric_mean == pytest.approx({"a": 1, "b": 1})
    assert api.standings(comparison.rows, comparison.runs).wins == {"a": 0, "b": 0}
    assert api.check_gate(comparison, 5).status == "regression"


def test_thresholds_are_passed_in():
    runs = run("a", virtual=False), run("b", virtual=False)
    file = file_of(result("", [entry("a", 100), entry("b", 110)]), runs=runs)
    found = [
        api.compare(file, thresholds=limits).overall["b"].verdict
        for limits in (Thresholds(), Thresholds(allowance=0.1), Thresholds(smallest_difference=0.2))
    ]
    assert found == ["faster", "unclear", "same"]


def test_a_sweep_includes_a_default_that_the_description_leaves_out():
    def row(count):
        choice = OptionChoice("concurrency", "Concurrency", f"{count}", listed=count > 1)
        description = "Model: M" + f" - Concurrency: {count}" * choice.listed
        return result(description, [entry("a", count, choices=[choice])])

    rows = api.compare(file_of(*map(row, (1, 2, 4)))).rows
    (sweep,) = sweeps(rows, *families(rows))
    assert (sweep.description, list(sweep.results)) == ("Model: M", ["1", "2", "4"])


def test_a_value_per_core_says_so_when_normalized():
    runs = tuple(run(name, processor="X (4 Cores)") for name in "ab")
    (row,) = api.normalize(api.per_unit(file_of(RATE, runs=runs), "core")).results
    assert row.unit == "Relative Performance per Core"
