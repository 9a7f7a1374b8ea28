"""Real Chromium. A folder's conftest imports `chromium` and `visit` from here."""

import pytest
from playwright.sync_api import sync_playwright

from pts_py.reporting.pages.pdf import OFFLINE_FLAGS


@pytest.fixture(scope="module")
def chromium(require_program):
    """Only one Playwright can run at a time, so this ends with the module that asked for it."""
    program = require_program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """Open a file in a new tab. A console error or an outside request fails the test."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            faults.append(f"request for {request.url}")

    def open_page(path, query="", *, width=1280, dark=False, script=True):
        context = chromium.new_context(
            viewport={"width": width, "height": 900},
            color_scheme="dark" if dark else "light",
            java_script_enabled=script,
        )
        contexts.append(context)
        page = context.new_page()
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", note_request)
        page.goto(path.as_uri() + query)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
