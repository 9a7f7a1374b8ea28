"""Saved results: `test-results/NAME/composite.xml` in the data folder, with their logs.

Listing them must be instant, so the XML code is imported only when a file is opened.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from pts_py.reporting.errors import InputError, unknown_name
from pts_py.reporting.home import data_home, pts_data_folders
from pts_py.reporting.results.atomic import write_atomically
from pts_py.reporting.results.names import file_name, folder_name, result_name

if TYPE_CHECKING:
    from pts_py.reporting.results.model import ResultFile

    Change = Callable[[ResultFile | None], ResultFile]


COMPOSITE = "composite.xml"
PAGE = "index.html"


def result_folder(name: str) -> Path:
    """Where a result of this name or title is kept, whether or not it exists."""
    return _results_in(data_home()).get(name) or data_home() / "test-results" / result_name(name)


def saved_names() -> list[str]:
    """The results in our own data folder."""
    return list(_results_in(data_home()))


def saved_folders() -> dict[str, Path]:
    """Our results, then those of PTS that ours do not hide, by name."""
    folders = _results_in(data_home())
    for home in pts_data_folders():
        folders |= {n: path for n, path in _results_in(home).items() if n not in folders}
    return folders


def find_saved(name: str) -> Path | None:
    """The folder of a result of ours or of PTS, by name or title."""
    folders = saved_folders()
    return folders.get(name) or (None if "/" in name else folders.get(folder_name(name)))


def log_path(folder: Path, result_key: str, run_name: str) -> Path:
    return folder / "test-logs" / result_key / f"{file_name(run_name)}.log"


def timestamp() -> str:
    """The present, as PTS writes it."""
    return time.strftime("%Y-%m-%d %H:%M:%S")


def update_result(name: str, change: "Change") -> "ResultFile":
    return update_file(result_folder(name) / COMPOSITE, change)


def update_file(path: Path, change: "Change", *, keep_previous: bool = False) -> "ResultFile":
    """Read, change and replace a result file while no other process does.

    `change` gets None if there is no file yet. A file that cannot be read stays as it is.
    """
    from msgspec.structs import replace

    from pts_py.reporting.results.reader import read_result_file
    from pts_py.reporting.results.writer import xml_chunks

    path = path.resolve()
    with _locked(path):
        current = read_result_file(path) if path.exists() else None
        changed = replace(change(current), last_modified=timestamp())
        if keep_previous and current is not None:
            write_atomically(path.with_name(f"{path.stem}.previous.xml"), path.read_bytes())
        write_atomically(path, xml_chunks(changed))
    return changed


def own_folder(name: str) -> Path:
    """The folder of an existing result that is ours to change."""
    folder = find_saved(name)
    if folder is None:
        raise unknown_name("saved result", name, saved_names())
    check_changeable(folder)
    return folder


def check_changeable(path: Path) -> None:
    if any(path.resolve().is_relative_to(home.resolve()) for home in _foreign_homes()):
        raise InputError(
            f"{path} belongs to PTS, whose data is only ever read. "
            "`pts-py clone-result` makes a copy that can be changed."
        )


def free_folder(name: str) -> Path:
    folder = result_folder(name)
    if folder.exists():
        raise InputError(f"There is already a result named {folder.name!r}. Choose another name.")
    return folder


def move_result(folder: Path, new_name: str) -> Path:
    if result_folder(new_name) == folder:
        return folder
    with _locked(folder / COMPOSITE):
        return folder.rename(free_folder(new_name))


def remove_result(folder: Path) -> None:
    import shutil

    with _locked(folder / COMPOSITE):
        if folder.is_symlink():
            folder.unlink()
        else:
            shutil.rmtree(folder)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    # Outside the result's folder, which may be moved or removed while the lock is held.
    lock = data_home() / "locks" / "results" / file_name(str(path.resolve()))
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("a") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        yield


def _foreign_homes() -> list[Path]:
    return [home for home in pts_data_folders() if home.absolute() != data_home()]


def _results_in(home: Path) -> dict[str, Path]:
    shelf = home / "test-results"
    # A container's user often cannot enter its HOME, and can still compare files by path.
    folders = sorted(shelf.glob("*")) if os.access(shelf, os.R_OK) else []
    return {folder.name: folder for folder in folders if os.access(folder / COMPOSITE, os.F_OK)}
