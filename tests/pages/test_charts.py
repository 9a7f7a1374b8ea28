"""The charts: cases side by side, sweeps, distributions, trials, and speed against error."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pts_py.reporting.pages import sweeps
from pts_py.reporting.pages.axis import fitting_axis
from pts_py.reporting.results.extras import Distribution, OutputAgreement
from pts_py.reporting.results.model import ResultFile
from tests.pages import made_up
from tests.pages.made_up import entry, result, run
from tests.pages.reading import settle, values
from tests.pages.test_content import one_result, parsed, text_of


def read_off(chart, kind):
    """Each polyline of a class, with its points as a reader takes them from the axes' labels."""

    def scale(way):
        labels = chart.xpath(f".//*[@class='axis {way}']/span/span/text()")
        first, last = float(labels[0]), float(labels[-1])
        return lambda share: first + (last - first) * share / 100

    across, upward = scale("across"), scale("upward")
    test = f"@class='{kind}'" if kind else "not(@class)"
    return [
        [(across(float(x)), upward(100 - float(y))) for x, y in (p.split(",") for p in one.split())]
        for one in chart.xpath(f".//*[@class='frame']//polyline[{test}]/@points")
    ]


def near(*points):
    return [pytest.approx(point, rel=0.004, abs=0.01) for point in points]


def test_a_sweep_has_a_true_axis_items_per_second_and_a_gap_where_it_failed():
    sweep = parsed(made_up.one_run()).get_element_by_id("sweep-0")
    assert "Items Per Second" in text_of(sweep, ".")
    assert read_off(sweep, "") == [near((1, 100), (2, 160)), near((10, 200))]
    assert text_of(sweep, ".//*[@class='frame']/*[contains(@class, 'failed')]") == "failed"


def test_a_sweep_s_interval_is_that_of_student_s_t():
    results = tuple(result(f"Rate: {n}", [entry("a", [90, 100, 110])]) for n in (50, 75))
    sweep = parsed(ResultFile(runs=(run("a"),), results=results)).get_element_by_id("sweep-0")
    margin = 4.303 * 10 / math.sqrt(3)
    assert read_off(sweep, "interval")[0] == near((50, 100 - margin), (50, 100 + margin))


def test_sweeps_beyond_the_limit_are_counted(monkeypatch):
    monkeypatch.setattr(sweeps, "MOST_POINTS", 3)
    page = parsed(made_up.one_run())
    assert page.xpath("//*[@id='sweep-0']") == []
    assert "without room on this page: 1." in text_of(page, "//*[@id='charts']")


def test_any_named_distribution_is_drawn_from_its_quantiles():
    found = {"first token": Distribution(count=1200, p50=20.0, p99=38.0, quantiles=[10, 20, 40])}
    page = parsed(one_result(entry("a", 5, distributions=found)))
    figure = page.get_element_by_id("distribution-0")
    assert text_of(figure, ".//h4") == "First Token Distribution"
    assert read_off(figure, "") == [near((10, 0), (20, 50), (38, 99), (40, 100))]
    assert "p50 20.0 · p99 38.0 · max 40.0 ms · 1,200 timed" in text_of(figure, ".")


def test_trials_stand_at_their_rounds():
    page = parsed(one_result(entry("a", [10, 30, 20], rounds=[0, 1, 4])))
    assert read_off(page.get_element_by_id("trials"), "") == [near((1, 10), (2, 30), (5, 20))]


def test_backends_stand_at_their_error_on_a_logarithmic_axis():
    laptop = parsed(made_up.backends()).xpath("//*[@id='trade-off']//*[@class='lines']")[0]
    labels = laptop.xpath(".//*[@class='axis across']/span/span/text()")
    assert list(map(float, labels)) == [0, 1e-5, 1e-4, 1e-3, 0.01, 0.1]
    dots = laptop.xpath(".//*[@class='frame']//*[@class='point']/@points")
    across = [float(dot.partition(",")[0]) for dot in dots]
    assert across == pytest.approx([0, 20 + 20 * math.log10(2), 100], abs=0.01)
    assert [y for (_, y), _ in read_off(laptop, "point")] == near(20, 30, 44)


@pytest.mark.parametrize(("error", "charts"), [(0.02, 1), (0, 0)])
def test_variants_have_that_chart_if_their_outputs_differ(error, charts):
    agreement = OutputAgreement(against="f32", cosine=0.99, largest_error=error)
    page = parsed(one_result(entry("f32", 10), entry("int8", 30, agreement=agreement)))
    assert len(page.xpath("//*[@id='trade-off']")) == charts


def test_one_run_has_its_cases_side_by_side_and_no_control_for_two(visit, tmp_path):
    page = visit(made_up.write_page(tmp_path, made_up.one_run()))
    cases = page.locator(".cases")
    assert list(values(cases).values()) == [100, 160, 200]
    assert "Failed: Out of memory" in cases.text_content()
    names = page.evaluate("[...document.forms.view.elements].map((control) => control.name)")
    assert not {"baseline", "hide", "highlight", "normalize", "wins", "price-only"} & set(names)

    page.get_by_label("includes").fill("batch: 2")
    settle(page)
    assert list(values(cases).values()) == [160]
    assert page.locator("#trials .lines:visible").count() == 1
    page.get_by_label("includes").fill("nothing")
    assert page.locator("#charts figure:visible").count() == 0


def test_a_run_with_a_repeated_entry_is_one_run():
    file = made_up.one_run()
    again = replace(file.results[0], entries=(*file.results[0].entries, entry("only #2", 101)))
    file = replace(file, runs=(run("only"), run("only #2")), results=(again, *file.results[1:]))
    page = parsed(file)
    assert "1 run ·" in text_of(page, "//header")
    assert "mean" not in text_of(page, "//header")
    assert page.xpath("//*[@id='overview']") == []


@given(st.lists(st.floats(1e-6, 1e12) | st.integers(0, 10**6), min_size=1, max_size=5))
def test_a_fitting_axis_holds_its_values_in_their_order(numbers):
    axis = fitting_axis(numbers)
    places = [axis.place(number) for number in sorted(numbers)]
    assert places == sorted(places)
    assert places[0] > -0.01
    assert places[-1] < 100.01
    assert len(axis.ticks) <= 7
