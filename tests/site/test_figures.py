"""Rankings and histories, as the pages state them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pts_py.reporting.catalog_info import ProfileInfo, Revision
from pts_py.reporting.pages.site.rankings import ranking
from pts_py.reporting.pages.site.uploads import Upload, measurements
from tests.pages.made_up import ABOUT
from tests.site.sites import measured, published, texts

TEST_PAGE = "tests/py-onnx/index.html"


def ranks(site):
    return texts(site / TEST_PAGE, "//table[@class='ranking']/tbody/tr")


def changes(site):
    (page,) = site.glob("systems/*/index.html")
    return texts(page, "//ul[@class='changes']/li")


def test_components_are_ranked_between_the_tiers(tmp_path):
    values = {"Slow": (10, 12, 14), "Middle": (20, 30), "Fast": (40, 44, 48)}
    files = [measured(v, day, cpu) for cpu in values for day, v in enumerate(values[cpu], 1)]
    assert ranks(published(tmp_path, files)) == [
        "Fast, 16 threads 81 3 44.00 +/- 4.0",
        "Mid-Tier 75th 41.00",
        "Middle, 16 threads 50 2 (thin) 25.00 +/- 7.1",
        "Median 50th 25.00",
        "Low-Tier 25th 13.50",
        "Slow, 16 threads 19 3 12.00 +/- 2.0",
    ]
    page = (tmp_path / TEST_PAGE).read_text()
    assert "Thin data" in page and "Run time: 30 s." in page and "Histogram" in page


def test_less_is_better_ranks_the_smallest_first(tmp_path):
    files = [measured(value, 1, f"P{value}", scale="ms") for value in range(1, 11)]
    rows = ranks(published(tmp_path, files))
    assert rows[0].startswith("P1, 16 threads 95") and rows[3] == "Mid-Tier 75th 3.250"
    assert "Thin data" not in (tmp_path / TEST_PAGE).read_text()


@pytest.mark.parametrize("extras", [{}, {"id": "abc"}])
def test_a_run_in_several_files_counts_once(tmp_path, extras):
    files = [measured(10, **extras), measured(10, name="box (merged)", **extras)]
    assert ranks(published(tmp_path, files)) == ["Acme, 16 threads 1 (thin) 10.00"]
    assert not (tmp_path / "systems").exists()


def test_a_variant_does_not_lower_its_processors_average(tmp_path):
    files = [measured(10, id="a"), measured(2, 2, id="b", variant=["option=threads=1"])]
    assert ranks(published(tmp_path, files)) == [
        "Acme, 16 threads 1 (thin) 10.00",
        "Acme, 16 threads (option=threads=1) 1 (thin) 2.000",
    ]


def test_a_gpu_case_ranks_the_graphics_card(tmp_path):
    file = measured(10)
    system = replace(file.runs[0], hardware_text="Processor: Acme, Graphics: Pixel 9")
    on_gpu = replace(file.results[0], description="Device: CUDA")
    published(tmp_path, [replace(file, runs=(system,), results=(on_gpu,))])
    assert ranks(tmp_path) == ["Pixel 9 1 (thin) 10.00"]


@given(st.lists(st.floats(1e-9, 1e12), min_size=3, max_size=12), st.sampled_from(["FPS", "ms"]))
def test_every_result_is_counted_and_percentiles_fall_with_rank(values, scale):
    files = [measured(v, 1, f"P{n % 3}", scale=scale, id=str(n)) for n, v in enumerate(values)]
    found = ranking(measurements(Upload("r", "r", file) for file in files))
    assert sum(found.histogram.counts) == sum(rank.size for rank in found.ranks) == len(values)
    percentiles = [rank.percentile for rank in found.ranks if rank.size]
    assert percentiles == sorted(percentiles, reverse=True)


def test_the_page_describes_the_profile_and_its_use(tmp_path):
    revisions = Revision("1.1.0", "2026-02-01", "Faster."), Revision("1.0.0", "2025-01-01", "New.")
    profile = ProfileInfo(
        "py/onnx-1.1.0", "ONNX", "Text.", "https://a.example", "System", "Us", ("Linux",), revisions
    )
    files = [measured(10, day, install_s={"py/onnx-1.0.0": 20 * day}) for day in (1, 2)]
    page = published(tmp_path, files, ABOUT._replace(profiles={"py/onnx": profile})) / TEST_PAGE
    assert dict(zip(texts(page, "//dt"), texts(page, "//dd"), strict=True)) == {
        "Project site": "https://a.example",
        "Test type": "System",
        "Created": "2025-01-01",
        "Last updated": "2026-02-01",
        "Maintainer": "Us",
        "Platforms": "Linux",
        "Average install time": "30 s",
        "Average run time of a case": "30 s",
        "Suites using it": "Machine Learning",
    }
    assert texts(page, "//pre") == ["pts-py benchmark py/onnx"]
    assert texts(page, "//*[@id='revisions']//li")[0] == "1.1.0 2026-02-01 Faster."
    assert texts(page, "//*[@id='popularity']/div") == ["Model net 100% (2)", "Batch 1 100% (2)"]
    assert texts(page, "//*[@id='activity']//text") == ["2", "2026-03"]
    assert texts(page, "//*[@id='recent']//tbody//th") == ["Acme on day 2", "Acme on day 1"]


def test_history_marks_a_step_and_not_the_drift_around_it(tmp_path):
    days = enumerate([100, 103, 98, 101, 80, 82, 79], 1)
    files = [measured(value, day, kernel="6.1" if day < 5 else "6.8") for day, value in days]
    (change,) = changes(published(tmp_path, files[::-1]))
    assert change.startswith("2026-03-05, box : 20% slower")
    assert change.endswith("Changed Kernel to 6.8.")


def test_history_marks_a_slow_slide(tmp_path):
    files = [measured(100 + 2.5 * day, day + 1, scale="ms") for day in range(5)]
    (change,) = changes(published(tmp_path, files))
    assert "slower" in change and "against 2026-03-01" in change


def test_the_hosts_of_a_fleet_are_not_one_systems_history(tmp_path):
    files = [measured(10 * day, day, name=f"host{day}", fleet="f") for day in (1, 2)]
    assert not (published(tmp_path, files) / "systems").exists()
