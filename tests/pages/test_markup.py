"""Markup in any field of a result stays text."""

from lxml import etree

from pts_py.reporting.catalog_info import About, ProfileInfo, SuiteInfo
from pts_py.reporting.pages.page import render_page
from pts_py.reporting.results.extras import OptionChoice, OutputAgreement, PairedOption, Skip
from pts_py.reporting.results.model import Entry, Result, ResultFile, Run
from pts_py.reporting.results.store import log_path
from tests.pages import made_up
from tests.pages.reading import by_run, settle

MARKUP = "</script></style></title>\"'><ins onclick=x>&amp;<!--<script>"


def marked_up_file():
    names = MARKUP, f"{MARKUP}2"

    def entries(backend):
        data = {
            "install-footnote": MARKUP,
            "min-result": MARKUP,
            "compiler-options": dict.fromkeys(("compiler", "compiler-type"), MARKUP),
        }
        return tuple(
            made_up.entry(
                name,
                10 + position,
                data,
                version=name,
                failures=[MARKUP],
                disturbances=[MARKUP],
                settings={MARKUP: MARKUP},
                details={f"{MARKUP} (ms)": 1.0},
                rounds=list(range(6)),
                choices=[OptionChoice("b", MARKUP, backend), *made_up.choices(device=MARKUP)],
                paired_option=PairedOption(name=MARKUP, baseline=MARKUP),
                agreement=OutputAgreement(against=MARKUP, cosine=1, largest_error=1),
            )
            for position, name in enumerate(names)
        )

    def result(description, entries, form="BAR_GRAPH"):
        texts = dict.fromkeys(("title", "app_version", "scale", "annotation"), MARKUP)
        fields = {"profile": "py/x-1.0.0", "proportion": "HIB", "display_format": form}
        return Result(**texts, **fields, description=description, entries=entries)

    broken = Entry(names[0], MARKUP), made_up.entry(names[1], [], {"error": MARKUP})
    forms = "BAR_GRAPH", "LINE_GRAPH", "PASS_FAIL", "IMAGE_COMPARISON"
    results = (
        *(result(f"{MARKUP}: {size}", entries(name)) for size, name in enumerate(names, 1)),
        *(result(f"{MARKUP} {form}", broken, form) for form in forms),
    )
    skip = Skip(title=MARKUP, description=MARKUP, reason=MARKUP)
    extras = made_up.run("", data={MARKUP: MARKUP}, variant=[MARKUP], skipped=[skip]).json_text
    texts = dict.fromkeys(("software_text", "timestamp", "notes", "price_text"), MARKUP)
    runs = tuple(Run(name=n, hardware_text=f"{n}: {n}", json_text=extras, **texts) for n in names)
    texts = dict.fromkeys(("title", "description", "notes", "last_modified"), MARKUP)
    return ResultFile(**texts, runs=runs, results=results)


def test_markup_stays_text_under_every_option(visit, tmp_path):
    file = marked_up_file()
    log = log_path(tmp_path, file.results[0].key, MARKUP)
    log.parent.mkdir(parents=True)
    log.write_text(MARKUP)
    about = About(
        {"py/x": ProfileInfo("py/x", MARKUP, MARKUP)}, (SuiteInfo(MARKUP, MARKUP, frozenset("x")),)
    )
    path = tmp_path / "page.html"
    options = {"logs": tmp_path, "reference": MARKUP, "links": [(MARKUP, MARKUP)]}
    path.write_text(render_page(file, about, **options), encoding="utf-8")

    page = visit(path)
    assert page.text_content("#logs pre") == MARKUP
    assert MARKUP in page.title()
    assert MARKUP in page.text_content("h1")
    assert list(by_run(page.locator("figure.result").first, "data")) == [MARKUP, f"{MARKUP}2"]
    with page.expect_download() as started:
        page.locator("figure.result button").first.click()
    assert etree.parse(started.value.path()).xpath("//*[local-name() = 'ins']") == []

    for control in page.locator("input:is([type=checkbox], [type=radio]):not([name=hide])").all():
        control.evaluate("control => control.click()")
    settle(page)
    assert page.locator("ins, [onclick]").count() == 0
    assert page.locator("script").count() == 2
    assert MARKUP in page.text_content("#wins")
