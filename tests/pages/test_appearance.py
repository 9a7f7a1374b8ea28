"""Contrast, keyboard and fit, as Chromium computes them."""

import json

import pytest

from tests.benchmarks.synthetic import synthetic_file
from tests.pages import made_up
from tests.pages.reading import settle

EVERYTHING = "?notable=1&suite-means=1&harmonic-means=1&wins=1"

# Each text's colour and what lies behind it, which for a value may be its own bar.
TEXT_COLOURS = """() => {
    const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    const channels = (colour) => {
        canvas.clearRect(0, 0, 1, 1);
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
        return [...canvas.getImageData(0, 0, 1, 1).data];
    };
    const behind = (node) => {
        const bar = node.matches("data") && node.parentNode.querySelector("i");
        const [own, other] = [node, bar || node].map((one) => one.getBoundingClientRect());
        const isOnBar = bar && own.left < other.right - 1 && own.bottom > other.top + 1;
        const colour = channels(getComputedStyle(isOnBar ? bar : node).backgroundColor);
        return colour[3] ? colour : behind(node.parentElement);
    };
    return [...document.querySelectorAll("body *:not(svg *)")]
        .filter((node) => node.checkVisibility())
        .filter((node) => [...node.childNodes].some((child) => child.data?.trim()))
        .map((node) => [node.textContent, channels(getComputedStyle(node).color), behind(node)]);
}"""

# Text that leaves its graph, or that another text of its row covers.
MISPLACED = """() => [...document.querySelectorAll(".graph:not([hidden])")].flatMap((graph) => {
    const frame = graph.getBoundingClientRect();
    const boxOf = (node) => {
        const range = new Range();
        range.selectNodeContents(node);
        return range.getBoundingClientRect();
    };
    const texts = [...graph.querySelectorAll("h4, .axis > span > span, .bars li > *")]
        .filter((node) => node.textContent && node.checkVisibility())
        .map((node) => ({ node, box: boxOf(node) }));
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
    return texts
        .filter(({ node, box }) => box.left < frame.left || box.right > frame.right
            || texts.some((other) => other.node !== node && overlap(box, other.box)))
        .map(({ node }) => node.textContent);
})"""


def luminance(colour):
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def contrast(*colours):
    dark, light = sorted(luminance([byte / 255 for byte in colour[:3]]) for colour in colours)
    return (light + 0.05) / (dark + 0.05)


@pytest.fixture(scope="module")
def nine_runs(tmp_path_factory):
    return made_up.write_page(tmp_path_factory.mktemp("nine"), synthetic_file(9, 3))


def test_text_meets_wcag_aa(visit, three_runs, nine_runs):
    for path, query in (three_runs, f"{EVERYTHING}&highlight=new"), (nine_runs, ""):
        page = visit(path, query)
        settle(page)
        for scheme in "light", "dark":
            page.emulate_media(color_scheme=scheme)
            texts = json.loads(page.evaluate(f"JSON.stringify(({TEXT_COLOURS})())"))
            assert len(texts) > 100
            assert [text for text, ink, ground in texts if contrast(ink, ground) < 4.5] == []


@pytest.mark.parametrize("query", ["", EVERYTHING, "?vertical=1", "?boxes=1", "?per=core"])
def test_nothing_overlaps_or_is_cut_off(visit, three_runs, query):
    page = visit(three_runs, query)
    settle(page)
    for width in 1280, 390:
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.evaluate(MISPLACED) == []


LINKS = [("All results", "a"), *((f"A long test name {n} rankings", "a") for n in range(12))]
KINDS = {
    "one run": (made_up.one_run, {"links": LINKS[:7]}),
    "backends": (made_up.backends, {"links": LINKS}),
    "fleet": (made_up.fleet, {}),
    "four runs": (lambda: synthetic_file(4, 6), {}),
    "twenty runs": (lambda: synthetic_file(20, 3), {"links": LINKS}),
}
SCROLLED_SIDEWAYS = """() => [...document.querySelectorAll("html, header .scroll, #table .scroll")]
    .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.outerHTML.slice(0, 99))"""


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_page_fits_with_every_value_in_sight(visit, tmp_path, kind):
    make, options = KINDS[kind]
    page = visit(made_up.write_page(tmp_path, make(), **options))
    page.add_style_tag(content="* { content-visibility: visible !important; }")
    page.evaluate("document.querySelectorAll('header details').forEach((one) => one.open = true)")
    for width in 1280, 390:
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate(SCROLLED_SIDEWAYS) == []
        assert page.evaluate(MISPLACED) == []


def test_a_wrapped_value_stands_under_the_name_of_its_run(visit, three_runs):
    cells = visit(three_runs, width=390).locator("#table tbody tr").first.locator("td")
    names = cells.evaluate_all("all => all.map((td) => getComputedStyle(td, '::before').content)")
    assert names == ['"old"', '"new"', '"big"']


def test_the_baseline_is_two_keys_away(visit, three_runs):
    page = visit(three_runs)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator(":focus").get_attribute("aria-label") == "Baseline: old"


def test_the_keyboard_reaches_every_control(visit, three_runs):
    page = visit(three_runs)
    total = page.evaluate("""() => {
        const controls = "a, button, select, summary, .scroll, input:not([type=radio]), #baseline";
        window.unreached = new Set([...document.querySelectorAll(controls)]
            .filter((control) => control.checkVisibility()));
        addEventListener("focusin", ({ target }) => {
            if (getComputedStyle(target).outlineStyle !== "none") unreached.delete(target);
        });
        return unreached.size;
    }""")
    assert total > 60
    for _ in range(total + 5):
        page.keyboard.press("Tab")
    assert page.evaluate("[...unreached].map((control) => control.outerHTML)") == []

    page.get_by_label("Baseline: old").press("ArrowDown")
    page.get_by_label("Hide big").press("Space")
    assert page.url.endswith("?baseline=new&hide=big")
