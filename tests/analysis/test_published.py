"""The figures of two published OpenBenchmarking.org pages."""

import json

import pytest
from msgspec.structs import replace

from pts_py.reporting import api
from pts_py.reporting.results.model import Entry
from tests.results.made_up import result, result_file


@pytest.fixture(params=["nlp-benchmarks", "onnx-threadripper"])
def published(request, shared):
    path = shared / "published" / request.param
    expected = json.loads(path.with_suffix(".expected.json").read_text())
    return api.compare(api.open_result(path.with_suffix(".xml")).file), expected


def printed(text):
    """Equal to a figure within half its last digit."""
    return text and pytest.approx(float(text), abs=0.51 * 10 ** -len(text.partition(".")[2]))


def test_the_means(published):
    comparison, expected = published
    assert list(comparison.runs) == expected["runs"]
    assert comparison.geometric_mean == pytest.approx(expected["geometric_mean"], abs=5e-5)
    assert comparison.per_test == {
        title: pytest.approx(means, abs=5e-5) for title, means in expected["per_test"].items()
    }


def test_every_entry(published):
    comparison, expected = published
    rows = {(r.result.title, r.result.description, r.result.scale): r for r in comparison.rows}
    assert len(rows) == len(expected["results"])
    for one in expected["results"]:
        row = rows[one["title"], one["description"], one["scale"]]
        for run, entry in one["entries"].items():
            cell = row.cells[run]
            assert (cell.value, cell.n) == (float(entry["value"]), entry.get("n"))
            assert cell.se == printed(entry.get("se"))
            assert cell.extremes == (printed(entry.get("min")), printed(entry.get("max")))


def test_the_same_arithmetic_on_figures_worked_by_hand():
    def row(title, description, proportion, a, b):
        entries = (Entry("a", *a), Entry("b", *b))
        profile = f"pts/{title.lower()}-1.0.0"
        header = result({}, description, profile=profile, title=title, proportion=proportion)
        return replace(header, entries=entries)

    extremes = '{"min-result":"0.5","max-result":"4"}'
    comparison = api.compare(
        result_file(
            row("Zip", "Fast", "LIB", ("2", "1:2:3", extremes), ("1", "")),
            row("Zip", "Best", "LIB", ("8", ""), ("1", "")),
            row("Net", "Small", "HIB", ("8", ""), ("4", "")),
        )
    )
    # b's speed over a's is 2, 8 and 1/2.
    assert comparison.geometric_mean == pytest.approx({"a": 1, "b": 2})
    assert comparison.per_test["Zip"] == pytest.approx({"a": 1, "b": 4})
    cell = comparison.rows[0].cells["a"]
    assert (cell.value, cell.n, cell.extremes) == (2, 3, (0.5, 4))
    assert cell.se == pytest.approx(3**-0.5)
