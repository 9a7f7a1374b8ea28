"""What the script shows for a selection is what Python computes for it."""

import random

import pytest

from pts_py.reporting.analysis import file_transforms as transforms
from pts_py.reporting.analysis import filters, means
from pts_py.reporting.analysis.comparison import compare
from pts_py.reporting.analysis.numbers import number
from pts_py.reporting.analysis.sentences import verdict_text
from pts_py.reporting.analysis.summary import summary
from pts_py.reporting.pages import script_data
from pts_py.reporting.pages.axis import axis_over
from pts_py.reporting.pages.environment import asset
from pts_py.reporting.results.edits import remove_runs
from pts_py.reporting.results.reader import read_result_file
from pts_py.reporting.results.writer import result_xml
from tests.pages import made_up
from tests.pages.reading import by_run, graph, grouped_values, settle, shown_graphs, tick, values

FILE = made_up.three_runs()
STATISTICS = "?suite-means=1&harmonic-means=1&wins=1"
SELECTIONS = {
    "": lambda: compare(FILE),
    "hide=big": lambda: compare(remove_runs(FILE, ["big"])),
    "hide-noisy=1": lambda: compare(FILE).where(lambda row: not filters.is_noisy(row)),
    "exclude=rnn": lambda: compare(FILE).where(lambda row: not filters.matches(row, "rnn")),
    "hide=big&hide-little-change=1": lambda: compare(remove_runs(FILE, ["big"])).where(
        lambda row: not filters.has_little_change(row)
    ),
    "faster=new&than=old": lambda: compare(FILE).where(
        lambda row: filters.faster_than(row, "new", "old")
    ),
    "remove-outliers=1": lambda: compare(transforms.remove_outliers(FILE)),
    "normalize=1": lambda: compare(transforms.normalize(FILE)),
    "per=core": lambda: compare(transforms.per_unit(FILE, "core")),
    "per=thread": lambda: compare(transforms.per_unit(FILE, "thread")),
}


def close(expected):
    """The page shows four digits."""
    return pytest.approx(expected, rel=6e-4)


@pytest.mark.parametrize("selection", SELECTIONS)
def test_values_and_means(visit, three_runs, selection):
    expected = SELECTIONS[selection]()
    rows, runs = expected.rows, expected.runs
    page = visit(three_runs, f"{STATISTICS}&{selection}")

    speeds = {row.result.description: row for row in rows if row.counted}
    assert set(shown_graphs(page)) - {"", "CPU Temperature Monitor"} == set(speeds)
    for options, row in speeds.items():
        measured = {run: cell.value for run, cell in row.cells.items() if cell.value}
        assert values(graph(page, options)) == close(measured)

    assert values(page.locator("#geometric-mean")) == close(expected.geometric_mean)
    for name, groups in {
        "#per-test": means.per_test(rows, runs),
        "#per-suite": means.per_suite(rows, runs, made_up.ABOUT.suites),
    }.items():
        by_heading = {f"{title} ({m.count})": close(m.values) for title, m in groups.items()}
        assert grouped_values(page.locator(name)) == by_heading
    if "normalize" not in selection:
        harmonic = [close(mean.values) for mean in means.harmonic_means(rows, runs).values()]
        assert [values(figure) for figure in page.locator("[id^=harmonic]").all()] == harmonic
    standings = means.standings(rows, runs)
    for name, counts in ("#wins", standings.wins), ("#losses", standings.losses):
        shown = by_run(page.locator(name), "span")
        assert {run: int(text.split()[0]) for run, text in shown.items()} == counts


UNTIDY = made_up.ResultFile(
    runs=(made_up.run("a", 2), made_up.run("b", 8), made_up.run("c", 4)),
    results=tuple(
        made_up.result(name, map(made_up.entry, "abc", samples, data), **fields)
        for name, samples, data, fields in (
            ("Rate", (10, 20, 40), [{}] * 3, {}),
            ("Time", (100, 50, 25), [{}] * 3, {"scale": "ms", "parent": "x"}),
            ("Peak memory", (400, 100, 200), [{}] * 3, {"scale": "MB", "proportion": "LIB"}),
            ("Zero", (3, [0.0], 6), [{}] * 3, {"scale": "ms"}),
            ("Error", (3, 0.5, 6), [{}, {"error": "It crashed"}, {}], {"scale": "ms"}),
            ("Negative", (3, -2, 6), [{}] * 3, {"scale": "dB"}),
        )
    ),
)


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ("normalize=1", compare(transforms.normalize(UNTIDY))),
        ("per=core", compare(transforms.per_unit(UNTIDY, "core"))),
        ("hide-incomplete=1", compare(UNTIDY).where(lambda r: not filters.is_incomplete(r, "abc"))),
        (
            "include=rate,memory",
            compare(UNTIDY).where(lambda r: any(filters.matches(r, t) for t in ("rate", "memory"))),
        ),
    ],
)
def test_memory_zeros_and_failures(visit, tmp_path, selection, expected):
    page = visit(made_up.write_page(tmp_path, UNTIDY), f"?{selection}")
    settle(page)
    assert shown_graphs(page) == [row.result.description for row in expected.rows]
    for row in expected.rows:
        measured = {run: cell.value for run, cell in row.cells.items() if not cell.failed}
        assert values(graph(page, row.result.description)) == close(measured)
    assert values(page.locator("#geometric-mean")) == close(expected.geometric_mean)


def test_a_repeated_entry_is_shown_and_does_not_empty_the_means(visit, tmp_path):
    again = made_up.result(
        "Again", [made_up.entry(n, v) for n, v in [("a", 1), ("b", 2), ("b", 3)]]
    )
    once = made_up.result("Once", [made_up.entry("a", 1), made_up.entry("b", 8)])
    stored = made_up.ResultFile(runs=(made_up.run("a"), made_up.run("b")), results=(again, once))
    (tmp_path / "result.xml").write_bytes(result_xml(stored))
    file = read_result_file(tmp_path / "result.xml")
    page = visit(made_up.write_page(tmp_path, file), "?hide-incomplete=1")
    assert shown_graphs(page) == ["Again", "Once"]
    assert values(graph(page, "Again")) == {"a": 1, "b": 2, "b #2": 3}
    assert compare(file).geometric_mean == close({"a": 1, "b": 4})
    assert values(page.locator("#geometric-mean")) == {"a": 1, "b": 4}


def test_performance_per_watt(visit, three_runs):
    page = visit(three_runs, "?per=watt")
    settle(page)
    metered = made_up.ResultFile(runs=FILE.runs, results=FILE.results[:1])
    row = compare(transforms.per_unit(metered, "watt")).rows[0]
    expected = {run: cell.value for run, cell in row.cells.items()}
    assert values(graph(page, row.result.description)) == close(expected)


def test_another_baseline_shows_the_verdicts_that_python_prepared(visit, three_runs):
    page = visit(three_runs)
    tick(page, "Baseline: big")
    expected = compare(FILE, "big")
    assert page.inner_text("#sentence") == summary(expected).answer
    overall = {run: verdict_text(versus) for run, versus in expected.overall.items()}
    assert by_run(page.locator("#geometric-mean"), "em") == overall
    for row in expected.rows[:6]:
        verdicts = {run: verdict_text(cell.versus) for run, cell in row.cells.items()}
        assert by_run(graph(page, row.result.description), "em") == verdicts


def test_without_a_prepared_verdict_the_ratio_stands_alone(visit, tmp_path):
    runs = 1 + int(script_data.MOST_VERDICTS**0.5)
    entries = [made_up.entry(f"r{n}", 100 + n) for n in range(runs)]
    file = made_up.ResultFile(
        runs=tuple(made_up.run(entry.run) for entry in entries),
        results=(made_up.result("Wide", entries),),
    )
    page = visit(made_up.write_page(tmp_path, file), "?baseline=r100")
    settle(page)
    verdicts = by_run(graph(page, "Wide"), "em")
    assert (verdicts["r0"], verdicts["r100"]) == ("0.500x the baseline", "baseline")


def test_the_script_redraws_what_python_drew(visit, three_runs):
    def drawn(page):
        settle(page)
        parts = page.locator(".graph :is(figcaption, .unit, .axis, b, data, em), #table td")
        return [" ".join(text.split()) for text in parts.all_text_contents()]

    page = visit(three_runs)
    written = drawn(page)
    tick(page, "Normalize to the slowest")
    assert drawn(page) != written
    tick(page, "Normalize to the slowest")
    assert drawn(page) == written


def test_ticks_and_digits_are_the_same_in_both_languages(visit, three_runs):
    chance = random.Random(1)
    sizes = [10 ** chance.uniform(-5, 14) for _ in range(500)] + [1, 10, 25, 100, 12_500, 0.3]
    spans = [(size * chance.choice((0, 0, 0.9)), size) for size in sizes]
    found = visit(three_runs).evaluate(
        f"""(spans) => {{ {asset("scripts/numbers.js")}
            return spans.map(([least, greatest]) => {{
                const ticks = roundTicks(least, greatest);
                return [ticks.map((tick) => tickText(tick, ticks.at(-1))), numberText(greatest)];
            }}); }}""",
        spans,
    )
    assert found == [[axis_over(*span).labels, number(span[1])] for span in spans]
