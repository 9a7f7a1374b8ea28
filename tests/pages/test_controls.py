"""Every control, in Chromium. The `visit` fixture fails on a console error or outside request."""

import json
import shlex
import tomllib

import pytest
from lxml import etree

from pts_py.reporting.results.reader import read_result_file
from tests.pages import made_up
from tests.pages.reading import by_run, graph, grouped_values, settle, shown_graphs, tick, values

RESNET = "Model: ResNet - Batch: 1"
BERT = "Model: BERT - Batch: 1"
MONITOR = "CPU Temperature Monitor"


@pytest.fixture
def page(visit, three_runs):
    return visit(three_runs)


def test_view_options_hide_results(page):
    everything = set(shown_graphs(page))
    for label, hidden in {
        "Hide noisy results": {BERT},
        "Hide incomplete results": {"Harness: Crash"},
        "Hide those with little change": {"Harness: Flat"},
        "Python (1 test)": everything - {"Total"},
    }.items():
        tick(page, label)
        assert everything - set(shown_graphs(page)) == hidden
        assert page.locator("#table tbody tr:visible").count() == 10 - len(hidden)
        assert f"Showing {10 - len(hidden)} of 10 results" in page.inner_text("#selection")
        tick(page, label)
    assert set(shown_graphs(page)) == everything
    assert page.get_by_label("Not Here").count() == 0

    tick(page, "List notable results")
    page.locator("#notable a").first.click()
    assert "Batch: 16" in page.text_content("figure:target figcaption")


def test_filters_by_title_and_by_who_is_faster_change_no_verdict(page):
    before = by_run(graph(page, "Harness: RNN"), "em")
    page.get_by_label("includes").fill("ONEDNN, bert")
    assert shown_graphs(page) == [BERT, "Harness: Flat", "Harness: RNN", "Harness: Crash"]
    page.get_by_label("excludes").fill("crash")
    page.get_by_label("Only where").select_option("new")
    page.get_by_label("measured faster than").select_option("old")
    assert shown_graphs(page) == ["Harness: RNN"]
    assert by_run(graph(page, "Harness: RNN"), "em") == before
    assert by_run(page.locator("#geometric-mean"), "em")["new"] == "1.250x the baseline"
    page.get_by_text("Reset the view").click()
    assert len(shown_graphs(page)) == 10
    assert "?" not in page.url


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("ONNX Runtime 1.20", [RESNET]),
        ("onnx bert", [BERT]),
        ("oneDNN - Harness: RNN", ["Harness: RNN"]),
        ("batch: 4", ["Model: ResNet - Batch: 4"]),
    ],
)
def test_a_result_is_found_by_any_name_that_the_page_shows(page, words, expected):
    page.get_by_label("includes").fill(words)
    assert shown_graphs(page) == expected


def test_a_missing_mean_gives_its_cause(page):
    page.get_by_label("Price of old").fill("100")
    page.get_by_label("Price of new").fill("-5")
    assert page.inner_text("#price-note") == "A price must be above zero: new."
    page.get_by_label("Performance").select_option("dollar")
    assert "needs a price for at least two runs" in page.inner_text("#summaries")
    page.get_by_label("includes").fill("nothing")
    assert page.inner_text("#summaries") == "No result passes the filters."


def test_a_normalized_figure_per_core_says_so(visit, three_runs):
    page = visit(three_runs, "?per=core&normalize=1")
    settle(page)
    assert "Relative Performance per Core" in graph(page, RESNET).locator(".unit").text_content()


def test_many_bars_are_sorted_before_and_after_a_redraw(visit, tmp_path):
    times = [5, 3, 9, 1, 7, 2, 8, 4, 6]
    entries = [made_up.entry(f"r{time}", time) for time in times]
    runs = tuple(made_up.run(entry.run) for entry in entries)
    file = made_up.ResultFile(runs=runs, results=(made_up.result("Many", entries, scale="ms"),))
    page = visit(made_up.write_page(tmp_path, file))
    assert list(values(graph(page, "Many")).items()) == [(f"r{n}", n) for n in range(1, 10)]
    tick(page, "Normalize to the slowest")
    shown = values(graph(page, "Many"))
    assert (list(shown), shown["r1"]) == ([f"r{n}" for n in range(1, 10)], 9)


def test_a_published_page_opened_from_a_folder_names_its_file_by_path(visit, tmp_path):
    folder = tmp_path / "Jo's site"
    folder.mkdir()
    options = {"reference": "composite.xml", "published": True}
    page = visit(made_up.write_page(folder, made_up.three_runs(), **options))
    assert shlex.split(page.inner_text(".command pre"))[2:] == [str(folder / "composite.xml")]


def test_runs_are_highlighted_hidden_and_inverted(page):
    def colour(run):
        bar = graph(page, RESNET).locator(f"li:has(b:text-is('{run}')) i")
        return bar.evaluate("bar => getComputedStyle(bar).backgroundColor")

    own = {run: colour(run) for run in ("old", "new", "big")}
    tick(page, "Highlight new")
    assert colour("new") == own["new"]
    assert colour("old") == colour("big") != own["old"]
    tick(page, "Highlight new")

    tick(page, "Hide old")
    assert values(graph(page, RESNET)) == {"new": 130, "big": 300}
    assert colour("big") == own["big"]
    assert by_run(graph(page, RESNET), "em")["new"] == "baseline"
    assert "Verdicts are against new" in page.inner_text("#selection")
    assert page.locator("#table thead th:visible").all_text_contents() == ["Result", "new", "big"]
    assert page.locator("#table .worst:visible").first.text_content() == "130"
    assert page.locator(".systems td:has-text('32GB')").get_attribute("colspan") == "2"
    page.get_by_text("Invert hidden").click()
    settle(page)
    assert values(graph(page, RESNET)) == {"old": 100}
    page.get_by_text("Show all").click()
    settle(page)
    assert len(values(graph(page, RESNET))) == 3


def test_a_price_gives_performance_per_dollar(page):
    page.get_by_label("Price of old").fill("100")
    page.get_by_label("Price of new").fill("200")
    page.get_by_label("includes").fill("RNN")
    assert values(page.locator("#per-dollar")) == {"old": 1.6, "new": 1}
    page.get_by_text("See performance per dollar").click()
    assert page.locator("#per-dollar:target").count() == 1
    page.get_by_label("Performance").select_option("dollar")
    settle(page)
    rnn = graph(page, "Harness: RNN")
    assert values(rnn) == {"old": 80_000, "new": 128_000}
    assert by_run(rnn, "span")["big"] == "No figure per dollar"
    assert by_run(rnn, "em")["new"] == "0.625x the baseline"


def test_graph_forms(page):
    def bar_boxes():
        graph(page, RESNET).scroll_into_view_if_needed()
        return [bar.bounding_box() for bar in graph(page, RESNET).locator("i").all()]

    old, _, big = bar_boxes()
    assert big["width"] / old["width"] == pytest.approx(3, rel=0.01)
    tick(page, "Vertical bars")
    old, _, big = bar_boxes()
    assert big["height"] / old["height"] == pytest.approx(3, rel=0.01)
    tick(page, "Vertical bars")

    assert graph(page, MONITOR).locator(".frame polyline:visible").count() == 3
    tick(page, "Series as one value")
    assert values(graph(page, MONITOR).locator(".plot")) == {"old": 60, "new": 50, "big": 85}
    assert not graph(page, MONITOR).locator(".lines").is_visible()

    tick(page, "Confidence charts (box plots)")
    assert graph(page, BERT).locator(".sample").count() == 6 + 7 + 6
    assert "Samples: 14.90 to 30.00, median 15.00" in by_run(graph(page, BERT), "span")["new"]
    tick(page, "Confidence charts (box plots)")

    tick(page, "Condense each test’s options")  # noqa: RUF001
    groups = grouped_values(page.locator("[id^=condensed]").first)
    assert len(groups) == 4
    assert groups[RESNET] == {"old": 100, "new": 130, "big": 300}
    assert RESNET not in shown_graphs(page)
    page.locator("#table tbody a").nth(1).click()
    assert page.locator("figure:target h5").count() == 4


def test_a_view_is_shared_by_its_address(page, visit, three_runs):
    for label in "Normalize to the slowest", "Hide big", "Baseline: new", "Wins and losses":
        tick(page, label)
    page.get_by_label("excludes").fill("a&b=c, flat")
    graph(page, "Total").locator("h4 a").click()
    settle(page)

    other = visit(three_runs, page.url.removeprefix(three_runs.as_uri()))
    settle(other)
    first, second = (tab.locator("figure:visible").all_text_contents() for tab in (page, other))
    assert first == second
    assert other.get_by_label("Hide big").is_checked()
    assert 0 <= graph(other, "Total").bounding_box()["y"] < 900


def test_a_damaged_address_shows_the_whole_page(visit, three_runs):
    page = visit(three_runs, "?baseline=gone&hide=gone&per=parsec&price-old=x&suite=%ff&wins=1#%")
    assert len(shown_graphs(page)) == 10
    assert values(graph(page, RESNET)) == {"old": 100, "new": 130, "big": 300}


def test_every_option_at_once_survives_every_run_being_hidden(page):
    page.evaluate("document.querySelectorAll('input[type=checkbox]').forEach(box => box.click())")
    settle(page)
    assert "0 of 3 runs" in page.inner_text("#selection")
    page.get_by_text("Show all").click()
    settle(page)
    assert "NaN" not in page.text_content("main")


def download(page, button, folder):
    with page.expect_download() as started:
        button.click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def test_downloads(page, tmp_path):
    csv, data, xml = (
        download(page, page.get_by_role("button", name=label), tmp_path)
        for label in ("CSV", "JSON", "XML")
    )
    assert ",100,130,300" in csv.read_text()
    assert 'Harness: Crash (ms)",LIB,3,failed,\n' in csv.read_text()
    assert len(json.loads(data.read_text())["results"]) == 10
    assert read_result_file(xml).results[0] == made_up.three_runs().results[0]
    assert "somebody" not in xml.read_text() + data.read_text()
    assert page.inner_text(".command pre") == f"pts-py benchmark {xml.name}"


def test_the_experiment_that_repeats_the_result_is_saved(visit, tmp_path):
    page = visit(made_up.write_page(tmp_path, made_up.one_run()))
    page.get_by_text("The experiment that repeats it").click()
    saved = download(page, page.locator(".experiment button"), tmp_path)
    options = {"model": "ResNet", "batch": [1, 2, 4, 10]}
    assert tomllib.loads(saved.read_text()) == {"tests": ["py/onnx-1.0.0"], "options": options}


def test_each_kind_of_graph_is_saved_as_svg(visit, three_runs, tmp_path):
    page = visit(three_runs, "?wins=1")
    for figure, shape, words in (
        (graph(page, RESNET), "rect", "MIN: 9.5 / MAX: 12.25"),
        (graph(page, MONITOR), "polyline", "Celsius"),
        (page.locator("#wins"), "path", "First Places"),
    ):
        svg = etree.parse(download(page, figure.get_by_text("Save SVG"), tmp_path))
        text = " ".join(svg.getroot().itertext())
        assert len(svg.findall(f".//{{http://www.w3.org/2000/svg}}{shape}")) >= 2
        assert words in text
        assert "Save SVG" not in text


def test_the_print_button_prints(page):
    page.evaluate("addEventListener('beforeprint', () => document.title = 'printing')")
    page.get_by_role("button", name="Print").click()
    assert page.title() == "printing"
