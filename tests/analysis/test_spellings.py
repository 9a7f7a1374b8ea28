"""One case and quantity share a row, however they are written."""

import pytest
from msgspec.structs import replace

from pts_py.reporting import api
from pts_py.reporting.results.model import ResultFile
from tests.pages.made_up import entry, result, run
from tests.results.test_migration import stored


def rows_of(first, second):
    return api.compare(ResultFile(runs=(run("a"), run("b")), results=(first, second))).rows


@pytest.mark.parametrize(
    ("ours", "theirs", "factor"),
    [
        ("ms", "us", 1000),
        ("ms", "Seconds", 0.001),
        ("Seconds", "s", 1),
        ("Inference Time Cost (ms)", "Inference Time Cost (\u00b5s)", 1000),
        ("ns/op", "us / op", 0.001),
        ("Tokens Per Second", "tokens/min", 60),
        ("FPS", "Frames Per Second", 1),
    ],
)
def test_units_of_one_quantity(ours, theirs, factor):
    other = entry("b", [24 * factor, 26 * factor], {"min-result": str(20 * factor)})
    (row,) = rows_of(
        result("x", [entry("a", 25)], scale=ours, proportion="LIB"),
        result("x", [other], scale=theirs, proportion="LIB"),
    )
    cell = row.cells["b"]
    assert row.result.scale == ours
    assert (cell.value, cell.se, cell.extremes[0]) == pytest.approx((25, 1, 20))
    assert cell.versus.ratio == pytest.approx(1)


@pytest.mark.parametrize(
    ("ours", "theirs"), [("MB/s", "Mb/s"), ("ms", "ms/op"), ("Load (ms)", "Run (ms)"), ("s", "1/s")]
)
def test_other_quantities_stay_apart(ours, theirs):
    first = result("x", [entry("a", 1)], scale=ours)
    assert len(rows_of(first, replace(first, scale=theirs, entries=(entry("b", 1),)))) == 2


@pytest.mark.parametrize(
    ("shape", "count"),
    [("b=2, a:1X8", 1), ("a = 1 x 8;b:2", 1), ("a:8x1+b:2", 2), ("a:2+b:1x8", 2)],
)
def test_shapes(shape, count):
    def row(name, text):
        return result(f"Shape: {text} - X: y", [entry(name, 1)], arguments=f"--shape '{text}'")

    assert len(rows_of(row("a", "a:1x8+b:2"), row("b", shape))) == count


def test_stored_results_with_both_spellings_of_a_shape_compare():
    comparison = api.compare(api.merge([stored("variants"), stored("equals")]).file)
    rate, time = comparison.rows
    assert (rate.role, time.role, time.result.parent) == ("primary", "secondary", rate.result.key)
    assert list(rate.cells) == ["a", "b", "equals"]
    assert (comparison.means.count, comparison.left_out, comparison.noun) == (1, 0, "case")
