"""The site in real Chromium."""

import pytest
from msgspec.structs import replace

from pts_py.reporting.catalog_info import About, ProfileInfo, Revision, SuiteInfo
from tests.pages.test_appearance import TEXT_COLOURS, contrast
from tests.site.sites import measured, published

MARKUP = "\"'></script></title><img src=x onerror=console.error(1)>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = [measured(value, day, "Zenith") for day, value in enumerate((100, 101, 70, 99), 1)]
    files += [measured(2e6, 9, "Orbit" * 12, kernel="5.15")]
    return published(tmp_path_factory.mktemp("site"), files)


def overviews(site):
    return [site / "index.html", *site.glob("tests/*/*.html"), *site.glob("systems/*/*.html")]


def shown(page):
    return page.locator("#results tbody tr:visible").count()


def test_search_narrows_the_index_and_lives_in_the_address(visit, site):
    page = visit(site / "index.html")
    page.get_by_label("Search").fill("ZENITH 03-02")
    assert shown(page) == 1 and page.get_by_role("status").inner_text().endswith("1 of 5")
    page.reload()
    assert shown(page) == 1
    for words, count in (("kernel 5.15", 1), ("py/onnx", 5), ("nothing", 0), ("", 5)):
        page.get_by_label("Search").fill(words)
        assert shown(page) == count


def test_the_index_reads_whole_without_script(visit, site):
    page = visit(site / "index.html", script=False)
    assert shown(page) == 5 and not page.get_by_label("Search").is_visible()


def test_the_keyboard_leads_to_a_result_and_its_rankings(visit, site):
    page = visit(site / "index.html")
    page.get_by_label("Search").focus()
    page.keyboard.type("orbit")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_url("**/results/r4/index.html")
    page.get_by_text(f"benchmark {site / 'results/r4/composite.xml'}").wait_for()
    page.get_by_role("link", name="ONNX Runtime rankings").press("Enter")
    page.locator(".ranking").wait_for()
    page.locator("summary").press("Enter")
    assert not page.locator(".ranking").is_visible()


@pytest.mark.parametrize(("width", "dark"), [(400, True), (1280, False)])
def test_pages_fit_and_can_be_read(visit, site, width, dark):
    for path in overviews(site):
        page = visit(path, width=width, dark=dark)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert [text for text, *pair in page.evaluate(TEXT_COLOURS) if contrast(*pair) < 4.5] == []


def test_markup_in_any_field_stays_text(visit, tmp_path):
    test = f"x/{MARKUP}"
    files = []
    for day in (1, 2, 3):
        file = measured(10 * day, day, MARKUP, name=MARKUP, scale=MARKUP, kernel=f"{day}{MARKUP}")
        result = replace(
            file.results[0], profile=test, title=MARKUP, description=f"{MARKUP}: {MARKUP}"
        )
        files.append(replace(file, description=MARKUP, results=(result,)))
    revisions = (Revision(MARKUP, MARKUP, MARKUP),)
    profile = ProfileInfo(
        test, MARKUP, MARKUP, "javascript:1", MARKUP, MARKUP, (MARKUP,), revisions
    )
    suite = SuiteInfo(MARKUP, MARKUP, frozenset({test.rpartition("/")[2]}))
    paths = overviews(published(tmp_path, files, About({test: profile}, (suite,))))
    assert len(paths) == 3
    for path in paths:
        page = visit(path)
        assert page.locator("img, a[href^=javascript]").count() == 0
        assert MARKUP in page.inner_text("main")
