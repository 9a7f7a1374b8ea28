"""Commands that write a result's page, print it and open it."""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path

from pts_py.harness.catalog.catalog_info import about
from pts_py.harness.cli import status
from pts_py.harness.cli.output import STANDARD_OUTPUT, add_output_argument, export, export_path
from pts_py.harness.cli.result_arguments import Opened, open_merged
from pts_py.harness.errors import Failure
from pts_py.harness.messages import notify
from pts_py.reporting.errors import InputError
from pts_py.reporting.home import data_home
from pts_py.reporting.pages.downloads import files_beside
from pts_py.reporting.pages.page import page_chunks, page_files, render_page
from pts_py.reporting.results.atomic import write_atomically
from pts_py.reporting.results.names import file_name
from pts_py.reporting.results.reader import read_result_file
from pts_py.reporting.results.store import COMPOSITE, PAGE, result_folder, saved_names


def to_html(parser: ArgumentParser, argv: list[str]) -> int:
    _add_page_arguments(parser)
    add_output_argument(parser)
    parser.add_argument("--logs", action="store_true", help="include the ends of the test logs")
    parser.add_argument(
        "--downloads",
        action="store_true",
        help="for a result too large to carry its CSV, JSON and XML, write them beside the page",
    )
    args = parser.parse_args(argv)
    if args.downloads and args.output == STANDARD_OUTPUT:
        raise InputError("--downloads writes files beside the page, so --output must be a file.")
    opened = open_merged(args.results)
    if args.logs and opened.folder is None:
        raise InputError("--logs needs one saved result or result folder.")
    beside = {}
    if args.downloads:
        path = export_path(args.output, opened, ".html")
        beside = files_beside(opened.file, path.name)
        for name, chunks in beside.items():
            write_atomically(path.parent / name, chunks, durable=False)
    logs = opened.folder if args.logs else None
    page = page_chunks(opened.file, about(opened.file), beside, baseline=args.baseline, logs=logs)
    export(page, args.output, opened, ".html")
    return status.DONE


def to_pdf(parser: ArgumentParser, argv: list[str]) -> int:
    from pts_py.reporting.pages.pdf import PrintError, find_browser, print_to_pdf

    _add_page_arguments(parser)
    add_output_argument(parser)
    args = parser.parse_args(argv)
    opened = open_merged(args.results)
    browser = find_browser()
    try:
        pdf = print_to_pdf(
            browser, render_page(opened.file, about(opened.file), baseline=args.baseline)
        )
    except PrintError as error:
        raise Failure(str(error)) from error
    export([pdf], args.output, opened, ".pdf")
    return status.DONE


def show_result(parser: ArgumentParser, argv: list[str]) -> int:
    _add_page_arguments(parser)
    args = parser.parse_args(argv)
    opened = open_merged(args.results)
    if _is_saved(opened) and not args.baseline:
        page = write_saved_page(opened.name)
    else:
        folder = data_home() / "pages" / file_name(opened.name)
        files = page_files(
            opened.file, about(opened.file), logs=opened.folder, baseline=args.baseline
        )
        page = _write_files(folder, files)
    print(page, flush=True)
    _open_in_browser(page)
    return status.DONE


def write_saved_page(name: str) -> Path:
    """Writes the page beside a saved result, and returns its path."""
    folder = result_folder(name)
    file = read_result_file(folder / COMPOSITE)
    return _write_files(folder, page_files(file, about(file), logs=folder, reference=folder.name))


def _add_page_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("results", nargs="+", metavar="RESULT", help="several are merged")
    parser.add_argument("--baseline", metavar="RUN", help="default: the first run")


def _is_saved(opened: Opened) -> bool:
    return opened.name in saved_names() and opened.folder == result_folder(opened.name).resolve()


def _write_files(folder: Path, files: dict[str, bytes]) -> Path:
    for name, content in files.items():
        write_atomically(folder / name, content, durable=False)
    return folder / PAGE


def _open_in_browser(page: Path) -> None:
    import webbrowser

    # Without a desktop, Python would start a text browser, which takes over the terminal.
    signs = os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}
    has_desktop = sys.platform == "darwin" or signs
    if not (has_desktop and webbrowser.open(page.absolute().as_uri())):
        notify("No browser could be started here. Open that file in one.")
