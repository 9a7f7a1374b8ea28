"""Merges, copies and edits results. An edit keeps the previous version beside the file."""

import shlex
import shutil
import zipfile
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from pts_py.harness.cli import status
from pts_py.harness.cli.result_arguments import RESULT_HELP, Opened, open_merged
from pts_py.harness.messages import notify
from pts_py.reporting.errors import InputError
from pts_py.reporting.results import edits, store
from pts_py.reporting.results.logs import copy_logs, move_logs
from pts_py.reporting.results.model import ResultFile
from pts_py.reporting.results.names import checked_run_name
from pts_py.reporting.results.remote import is_remote
from pts_py.reporting.results.sources import result_path

# Above this, drawing the page would take longer than the edit, so it waits until it is wanted.
_MOST_ENTRIES_DRAWN = 20_000


def merge_results(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("results", nargs="+", metavar="RESULT", help=RESULT_HELP)
    parser.add_argument("--name", help="default: merge-N; an existing result gains the runs")
    arguments = parser.parse_args(argv)
    name = arguments.name or store.claim_name("merge", numbered=True)
    folder = store.result_folder(name)
    path, merged = folder / store.COMPOSITE, []

    def merge_into(current: ResultFile | None) -> ResultFile:
        merged.append(open_merged(arguments.results, into=current))
        file = merged[0].file
        return replace(file, title=arguments.name) if arguments.name and not current else file

    try:
        file = store.update_file(path, merge_into, keep_previous=True)
    finally:
        store.release_name(name)
    _finish_copy(merged[0], file, folder)
    print(f"Merged Results Saved To: {path}")
    return status.DONE


def clone_result(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("result", metavar="RESULT", help=RESULT_HELP)
    parser.add_argument("--name", help="default: the name of the source")
    arguments = parser.parse_args(argv)
    opened = open_merged([arguments.result])
    return _save_copy(opened, opened.file, arguments.name or opened.name)


def extract(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("result", metavar="RESULT", help=RESULT_HELP)
    parser.add_argument("runs", nargs="+", metavar="RUN")
    parser.add_argument("--name", help="of the new result; default: extract-N")
    arguments = parser.parse_args(argv)
    opened = open_merged([arguments.result])
    file = edits.keep_runs(opened.file, arguments.runs)
    name = arguments.name or store.claim_name("extract", numbered=True)
    return _save_copy(opened, replace(file, title=arguments.name or file.title), name)


def edit(parser: ArgumentParser, argv: list[str]) -> int:
    _add_target(parser)
    fields = ("title", "description", "notes")
    for field in fields:
        parser.add_argument(f"--{field}", metavar="TEXT")
    parser.add_argument(
        "--price", action="append", default=[], metavar="RUN=PRICE", help="repeatable"
    )
    arguments = parser.parse_args(argv)
    texts = {field: text for field in fields if (text := getattr(arguments, field)) is not None}
    if not texts and not arguments.price:
        raise InputError("Give --title, --description, --notes or --price.")
    _edit(arguments.result, lambda f: replace(edits.set_prices(f, arguments.price), **texts))
    return status.DONE


def rename_result(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("result", metavar="RESULT", help="a saved name")
    parser.add_argument("name", metavar="NEW", help="the new name, which is also the new title")
    arguments = parser.parse_args(argv)
    old = store.own_folder(arguments.result)
    # Whatever is wrong with the file must show before the folder has moved.
    open_merged([str(old)])
    folder = store.move_result(old, arguments.name)
    _edit(str(folder), lambda file: replace(file, title=arguments.name))
    return status.DONE


def rename_run(parser: ArgumentParser, argv: list[str]) -> int:
    _add_target(parser)
    parser.add_argument("old", metavar="RUN")
    parser.add_argument("new", metavar="NEW")
    arguments = parser.parse_args(argv)
    path, old_names = _editable_path(arguments.result), []

    def rename(file: ResultFile) -> ResultFile:
        store.check_idle(path.parent)
        old_names.append(edits.find_run(file, arguments.old))
        return edits.rename_run(file, arguments.old, arguments.new)

    file = _change(path, rename)
    if path.name == store.COMPOSITE:
        move_logs(path.parent, path.parent, {old_names[0]: checked_run_name(arguments.new)})
    _refresh_page(path, file)
    return status.DONE


def remove_run(parser: ArgumentParser, argv: list[str]) -> int:
    _add_target(parser)
    parser.add_argument("runs", nargs="+", metavar="RUN")
    arguments = parser.parse_args(argv)
    path = _editable_path(arguments.result)

    def remove(file: ResultFile) -> ResultFile:
        store.check_idle(path.parent)
        trash = _trash_runs(edits.keep_runs(file, arguments.runs), path)
        notify(f"`pts-py merge-results` restores the runs from {shlex.quote(str(trash))}")
        return edits.remove_runs(file, arguments.runs)

    _refresh_page(path, _change(path, remove))
    return status.DONE


def reorder(parser: ArgumentParser, argv: list[str]) -> int:
    _add_target(parser)
    parser.add_argument("runs", nargs="+", metavar="RUN", help="in order; the others follow them")
    arguments = parser.parse_args(argv)
    _edit(arguments.result, lambda file: edits.reorder_runs(file, arguments.runs))
    return status.DONE


def _trash_runs(removed: ResultFile, path: Path) -> Path:
    """Keep the runs as a result of their own, with their logs and journals.

    Without its journal, `finish-run` cannot bring a run back.
    """
    is_folder = path.name == store.COMPOSITE
    trash = store.trash_folder(path.resolve().parent.name if is_folder else path.stem)
    store.update_file(trash / store.COMPOSITE, lambda _: removed)
    if is_folder:
        move_logs(path.parent, trash, {run.name: run.name for run in removed.runs})
        # A run's ID is its journal's name and the number of its variant.
        names = {run.extras.id.rpartition("-")[0] for run in removed.runs}
        for journal in list(path.parent.glob("journal/*")):
            if journal.stem in names:
                shutil.move(journal, trash)
    return trash


def _add_target(parser: ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT", help="a saved name, a folder or an XML file")


def _edit(reference: str, change: Callable[[ResultFile], ResultFile]) -> None:
    path = _editable_path(reference)
    _refresh_page(path, _change(path, change))


def _editable_path(reference: str) -> Path:
    if is_remote(reference) or zipfile.is_zipfile(path := result_path(reference)):
        raise InputError("A zip or URL cannot be changed. `pts-py clone-result` saves a copy.")
    store.check_changeable(path)
    return path


def _change(path: Path, change: Callable[[ResultFile], ResultFile]) -> ResultFile:
    def change_existing(current: ResultFile | None) -> ResultFile:
        if current is None:
            raise InputError(f"{path} was removed meanwhile.")
        return change(current)

    file = store.update_file(path, change_existing, keep_previous=True)
    notify(f"Changed {path}, and kept the previous version beside it.")
    return file


def _save_copy(opened: Opened, file: ResultFile, name: str) -> int:
    folder = store.result_folder(name)

    def create(current: ResultFile | None) -> ResultFile:
        if current is not None:
            raise store.name_taken(folder)
        return file

    store.update_file(folder / store.COMPOSITE, create)
    _finish_copy(opened, file, folder)
    print(f"Saved To: {folder / store.COMPOSITE}")
    return status.DONE


def _finish_copy(opened: Opened, file: ResultFile, folder: Path) -> None:
    kept = {run.name for run in file.runs}
    for source, names in zip(opened.sources, opened.run_names, strict=True):
        if source.folder:
            copy_logs(source.folder, folder, {a: b for a, b in names.items() if b in kept})
    _refresh_page(folder / store.COMPOSITE, file)


def _refresh_page(path: Path, file: ResultFile) -> None:
    name = path.absolute().parent.name
    if name not in store.saved_names() or not path.samefile(
        store.result_folder(name) / store.COMPOSITE
    ):
        return
    if file.entry_count > _MOST_ENTRIES_DRAWN:
        path.with_name(store.PAGE).unlink(missing_ok=True)
        notify(f"This result is large, so its page is left to `pts-py show-result {name}`.")
        return
    from pts_py.harness.cli.pages import write_saved_page

    write_saved_page(name)
