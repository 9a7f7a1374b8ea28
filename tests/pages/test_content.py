"""What the page says before any script runs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from pts_py.reporting.analysis.comparison import compare
from pts_py.reporting.analysis.summary import summary
from pts_py.reporting.errors import InputError
from pts_py.reporting.pages import downloads, logs
from pts_py.reporting.pages.axis import axis_over
from pts_py.reporting.pages.page import page_files, render_page
from pts_py.reporting.results.model import Entry, ResultFile
from pts_py.reporting.results.reader import read_result_file
from pts_py.reporting.results.store import log_path
from tests.benchmarks.synthetic import synthetic_file
from tests.pages import made_up
from tests.pages.made_up import ABOUT, entry, result, run
from tests.pages.reading import by_run, graph, values


def parsed(file, **options):
    return html.fromstring(render_page(file, ABOUT, **options))


def text_of(page, path):
    return " ".join(" ".join(page.xpath(f"{path}//text()")).split())


def one_result(*entries, **fields):
    runs = tuple(run(one.run) for one in entries)
    return ResultFile(runs=runs, results=(result("Case", entries, **fields),))


def test_the_page_reads_whole_without_script(visit, three_runs):
    page = visit(three_runs, script=False)
    assert "faster than old" in page.inner_text("#sentence")
    assert page.locator("input:visible, button:visible, select:visible").count() == 0
    assert "Changed Processor to Zenith (64 Cores / 128 Threads)." in page.inner_text("#systems")
    assert "1 h 7 min" in page.inner_text("#runs")
    assert "Device: CUDA. No NVIDIA GPU." in page.inner_text("#runs")
    assert page.locator("#table tbody tr").nth(5).locator(".best").text_content() == "640"

    resnet = graph(page, "Model: ResNet - Batch: 1")
    text = resnet.text_content()
    for words in (
        "ONNX Runtime 1.20",
        "→ Inferences Per Second, More Is Better",
        "SE +/- 0.12, N = 6",
        "MIN: 9.5 / MAX: 12.25",
        "stopped when stable",
        "a rerun may differ by",
        "30% faster (",
        "Disturbed: other processes used 40%",
        "Latency p99 (ms)",
        "Peak memory (MB)412",
    ):
        assert words in text
    assert "Unstable" in graph(page, "Model: BERT - Batch: 1").text_content()
    crash = graph(page, "Harness: Crash").text_content()
    assert "← ms, Fewer Is Better" in crash
    assert "Failed: Segmentation fault" in crash
    assert "No entry for big." in crash
    assert graph(page, "").locator("strong").all_text_contents() == [
        "✓ PASS",
        "✗ FAIL",
        "✓ 2 of 2 passed",
    ]
    onnx = page.locator(".test").first.text_content()
    assert "Times one model's inference." in onnx
    assert "CPU Temperature Monitor" in onnx


def test_the_first_screen_is_the_terminal_s_summary(visit, tmp_path):
    file = made_up.one_run()
    expected = summary(compare(file))
    page = visit(made_up.write_page(tmp_path, file), script=False)
    assert page.inner_text("h1") == "ONNX Runtime 1.20 on Acme (8 cores)"
    assert page.inner_text("#sentence") == expected.answer
    assert "Out of memory" in page.inner_text(".warnings")
    shown = [
        line.locator("th, td").all_text_contents() for line in page.locator(".summary tr").all()
    ]
    columns = [[column.title, *column.cells] for column in expected.tables[0].columns]
    assert shown == list(map(list, zip(*columns, strict=True)))
    box = page.locator(".answer").bounding_box()
    assert box["y"] + box["height"] < 900


@pytest.mark.parametrize(
    ("samples", "coloured"),
    [(20, 3), ([9, 12, 10, 11, 8.5, 12], 0), ([20, 20.1], 3), ([10.3, 10.4], 0)],
)
def test_colour_marks_only_a_verdict(samples, coloured):
    page = parsed(one_result(entry("a", 10), entry("b", samples)))
    marked = (
        "//*[contains(@class, 'faster') or contains(@class, 'slower')][not(ancestor::template)]"
    )
    assert len(page.xpath(marked)) == coloured


def test_versions_stand_beside_the_bars_when_they_differ():
    page = parsed(one_result(entry("a", 1, version="1.20"), entry("b", 2, version="1.22")))
    assert text_of(page, "//figure[@data-result]//h4") == "ONNX Runtime"
    assert "Version 1.22" in text_of(page, "//figure[@data-result]//li[2]")


def test_a_backend_s_graph_names_its_runtime():
    titles = parsed(made_up.backends()).xpath("//figure[@data-result]//h4/a/text()")
    assert titles == ["Torch 20", "ONNX Runtime 30", "OpenVINO 44"]


def test_rows_of_two_profile_versions_are_told_apart():
    results = tuple(result("Case", [entry("a", 1)], profile=f"py/onnx-1.{n}.0") for n in (0, 1))
    page = parsed(ResultFile(runs=(run("a"),), results=results))
    labels = page.xpath("//*[@id='table']//tbody//a/text()")
    assert labels == [f"ONNX Runtime [py/onnx-1.{n}.0] - Case" for n in (0, 1)]


def test_a_long_number_has_separators():
    page = parsed(one_result(Entry("a", "4355469167")))
    assert text_of(page, "//data") == text_of(page, "//*[@id='table']//td") == "4,355,469,167"


def test_shared_flags_are_a_footnote_and_the_others_stand_by_their_bar():
    def built(name, flags):
        build = {"compiler-type": "CXX", "compiler": "g++", "compiler-options": flags}
        return entry(name, 1, {"compiler-options": build})

    page = parsed(one_result(built("a", "-O2 -flto"), built("b", "-O3 -flto")))
    assert text_of(page, "//*[@class='footnotes']") == "1. (CXX) g++ options: -flto"
    assert "-O3" in text_of(page, "//figure[@data-result]//li[2]")


def test_failed_trials_and_a_trend_are_warnings():
    falling = [100 - 2 * step + step % 2 / 10 for step in range(10)]
    page = parsed(one_result(entry("a", falling, failures=["exit 1"], rounds=list(range(10)))))
    trend, failure = page.xpath("//mark[not(contains(., 'Unstable'))]/text()")
    assert "%" in trend
    assert failure == "⚠ 1 trial failed: exit 1"


def test_a_long_series_keeps_its_spike():
    readings = ["1"] * 50_000
    readings[31_234] = "100"
    page = parsed(one_result(Entry("a", ",".join(readings)), display_format="LINE_GRAPH"))
    points = page.xpath("//*[@class='frame']//polyline/@points")[0].split()
    assert len(points) < 1300
    assert min(float(point.split(",")[1]) for point in points) == 0


def test_the_backend_table():
    page = parsed(made_up.backends())
    assert text_of(page, "//table[@class='backends']/thead") == "Device Torch ONNX Runtime OpenVINO"
    server = text_of(page, "//table[@class='backends']/tbody/tr[2]")
    assert server.startswith("server CPU 60 baseline 90 1.50x")
    assert "cosine similarity 0.999900" in server


def test_a_fleet_is_shown_as_groups_with_the_slow_host_named(visit, tmp_path):
    page = visit(made_up.write_page(tmp_path, made_up.fleet()))
    assert len(values(graph(page, "Model: 0"))) == 3
    assert all("N = 8" in text for text in by_run(graph(page, "Model: 0"), "small").values())
    assert "host-004" in page.inner_text(".answer")
    assert page.locator(".hosts li").count() == 24


def test_a_very_large_result_has_its_downloads_beside_it(tmp_path):
    file = synthetic_file(20, downloads.MOST_ENTRIES_INSIDE // 19)
    files = page_files(file, ABOUT, "a b.html")
    links = html.fromstring(files.pop("a b.html")).xpath("//a[@download]/@href")
    assert links == [f"a%20b-downloads/result.{suffix}" for suffix in ("csv", "json", "xml")]
    (tmp_path / "copy.xml").write_bytes(files["a b-downloads/result.xml"])
    assert read_result_file(tmp_path / "copy.xml").results == file.results


def test_logs_are_shown_by_their_end_and_never_through_a_link(tmp_path):
    file = one_result(entry("a", 1), entry("b", 2))
    own, linked = (log_path(tmp_path / "result", file.results[0].key, name) for name in "ab")
    own.parent.mkdir(parents=True)
    own.write_text(
        "first line\n" + "filler\n" * logs.MOST_BYTES_EACH + "somebody ran the last line"
    )
    (tmp_path / "private").write_text("private words")
    linked.symlink_to(tmp_path / "private")
    shown = text_of(parsed(file, logs=tmp_path / "result"), "//*[@id='logs']")
    assert shown.endswith("last line")
    assert "first line" not in shown
    assert "somebody" not in shown
    assert "private words" not in shown


@given(st.floats(1e-9, 1e18))
def test_an_axis_covers_its_values_in_a_few_round_steps(greatest):
    ticks = axis_over(0, greatest).ticks
    assert ticks[0] == 0
    assert ticks[-2] < greatest <= ticks[-1] * (1 + 1e-8)
    assert len(ticks) <= 6
    assert float(f"{ticks[1]:.5e}".partition("e")[0]) in (1, 2, 2.5, 5)


NUMBERS = st.floats(allow_nan=False, allow_infinity=False).map(repr)
VALUES = NUMBERS | st.sampled_from(["", "0", "PASS", "1,2", "nan", "<b>"])


@given(
    st.lists(st.tuples(VALUES, st.lists(NUMBERS, max_size=5)), min_size=1, max_size=3),
    st.sampled_from(["BAR_GRAPH", "LINE_GRAPH", "PASS_FAIL", "IMAGE_COMPARISON"]),
)
def test_any_values_give_a_graph_with_every_run(stored, form):
    entries = [Entry(f"r{n}", value, ":".join(raw)) for n, (value, raw) in enumerate(stored)]
    page = parsed(one_result(*entries, display_format=form))
    drawn = page.xpath("//figure[@data-result]//li/@data-run")
    assert set(drawn) == {str(number) for number in range(len(entries))}


def test_an_empty_file_has_a_page(visit, tmp_path):
    page = visit(made_up.write_page(tmp_path, ResultFile()), "?wins=1&normalize=1")
    assert page.inner_text("#sentence") == "No result has a value."


def test_every_readable_file_of_the_corpus_shows_every_entry(shared):
    for path in sorted(shared.glob("corpus/*.xml")):
        try:
            file = read_result_file(path)
        except InputError:
            assert path.stem in ("v10-not-well-formed", "v0-legacy-two-runs")
            continue
        drawn = parsed(file).xpath(
            "//figure[@data-result]//*[@class='bars' or @class='outcomes']/li"
        )
        assert len(drawn) == sum(len(one.entries) for one in file.results), path.name


def test_an_unknown_baseline_is_bad_input():
    with pytest.raises(InputError, match="Did you mean: old"):
        render_page(made_up.three_runs(), ABOUT, baseline="olde")
