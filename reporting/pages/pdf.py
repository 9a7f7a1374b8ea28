"""Prints a page to PDF with an installed Chromium or Chrome."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from pts_py.reporting.errors import InputError

BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)
# A fresh profile would otherwise call its vendor for updates and settings.
OFFLINE_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
TIMEOUT_SECONDS = 600


class PrintError(Exception):
    """The browser ran and wrote no PDF."""


def find_browser() -> str:
    for name in BROWSERS:
        if path := shutil.which(name):
            return path
    raise InputError(
        "Printing needs Chromium or Chrome on the PATH. Install one, or run "
        "result-file-to-html and print that page from any browser."
    )


def print_to_pdf(browser: str, html: str) -> bytes:
    with tempfile.TemporaryDirectory(prefix="pts-py-print-") as name:
        page, pdf = Path(name, "page.html"), Path(name, "page.pdf")
        page.write_text(html, encoding="utf-8")
        command = [
            browser,
            "--headless",
            *OFFLINE_FLAGS,
            # Chromium refuses to start its sandbox as root, which is the norm in a container.
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
            f"--user-data-dir={name}/profile",
            "--no-pdf-header-footer",
            f"--print-to-pdf={pdf}",
            page.as_uri(),
        ]
        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                timeout=TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise PrintError(f"{browser} did not finish in {TIMEOUT_SECONDS} s.") from None
        if not pdf.exists():
            raise PrintError(f"{browser} wrote no PDF:\n{done.stderr[-1000:]}")
        return pdf.read_bytes()
