"""Times the result page in Chromium: until it is usable, and until each control has answered.

    python -m tests.benchmarks.page_speed [RUNS RESULTS]

A control's time runs from its click to the end of the next paint, with graphs on the screen and
with the overview on it. The time to write the page is in `tests.benchmarks.speed`.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from pts_py.harness.catalog.catalog_info import about
from pts_py.reporting.pages.page import render_page
from pts_py.reporting.pages.pdf import OFFLINE_FLAGS, find_browser
from tests.benchmarks.synthetic import synthetic_file

REPEATS = 3
CONTROLS = "#view :is([type=checkbox], [type=search]), [name=per], .runs tr:nth-child(2) input"
# A timer set in an animation frame fires once that frame is laid out and painted.
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
USABLE = f"async () => {{ await {PAINTED}; return performance.now(); }}"
OPERATE = f"""async (control) => {{
    const start = performance.now();
    if (control.matches("[type=checkbox], [type=radio]")) control.click();
    else {{
        control.value = control.name === "per" ? "core" : "3";
        control.dispatchEvent(new Event("input", {{ bubbles: true }}));
    }}
    await {PAINTED};
    return performance.now() - start;
}}"""


def settle(page):
    page.wait_for_selector("main:not([aria-busy=true])")


def time_controls(page, place):
    times = {}
    for control in page.locator(CONTROLS).all():
        page.locator(place).evaluate("place => place.scrollIntoView()")
        page.evaluate(USABLE)
        times[control.get_attribute("name")] = control.evaluate(OPERATE)
        page.locator("[data-action=clear]").evaluate("button => button.click()")
        settle(page)
    return times


def main(runs=10, results=300):
    file = synthetic_file(runs, results)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "page.html")
        path.write_text(render_page(file, about()), encoding="utf-8")
        browser = playwright.chromium.launch(executable_path=find_browser(), args=OFFLINE_FLAGS)
        loads = []
        for _ in range(REPEATS):
            page = browser.new_page(viewport={"width": 1280, "height": 900})
            page.goto(path.as_uri())
            loads.append(page.evaluate(USABLE))
        size = path.stat().st_size / 1e6
        print(f"{runs} x {results}, {size:.1f} MB: usable in {median(loads):.0f} ms")
        for place in "#overview", "#tests":
            times = time_controls(page, place)
            slowest = sorted(times, key=times.get, reverse=True)[:4]
            listed = ", ".join(f"{name} {times[name]:.0f}" for name in slowest)
            print(f"Controls at {place}: median {median(times.values()):.0f} ms; slowest {listed}")
        browser.close()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
