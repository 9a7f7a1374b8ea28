"""Saved results: `test-results/NAME/composite.xml` in the data folder, with their logs.

Listing them must be instant, so the XML code is imported only when a file is opened.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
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
# Marks a folder whose name keeps all of the name given. Older folders lost its punctuation.
_EXACT_NAME = ".exact-name"


def result_folder(name: str) -> Path:
    """Where a result of this name or title is kept, whether or not it exists."""
    folder, certain = _match(name, _results_in(data_home()))
    if folder and not certain:
        raise InputError(
            f"{name!r} may or may not be the result {folder.name!r}, whose punctuation was not "
            "saved. Give that name, or change it with `pts-py rename-result-file`."
        )
    return folder or _new_folder(name)


def claim_name(stem: str, *, numbered: bool = False) -> str:
    """Reserve the first free name of `STEM`, `STEM-2` ... by making its folder.

    `numbered` starts at `STEM-1`. Commands that start together get different names.
    """
    taken = saved_folders()
    for number in count(1):
        folder = _new_folder(f"{stem}-{number}" if numbered or number > 1 else stem)
        folder.parent.mkdir(parents=True, exist_ok=True)
        if folder.name not in taken:
            with suppress(FileExistsError):
                folder.mkdir()
                break
    return folder.name


def release_name(name: str) -> None:
    """Give up a claimed name, unless something was saved under it."""
    with suppress(OSError):
        _new_folder(name).rmdir()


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
    return _match(name, saved_folders())[0]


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

    is_saved = path.parent.parent == data_home() / "test-results"
    path = path.resolve()
    with _locked(path):
        current = read_result_file(path) if path.exists() else None
        changed = replace(change(current), last_modified=timestamp())
        if keep_previous and current is not None:
            write_atomically(path.with_name(f"{path.stem}.previous.xml"), path.read_bytes())
        write_atomically(path, xml_chunks(changed))
        if is_saved and current is None:
            path.with_name(_EXACT_NAME).touch()
    return changed


def own_folder(name: str) -> Path:
    """The folder of an existing result that is ours to change."""
    folder = find_saved(name)
    if folder is None:
        raise unknown_name("saved result", name, saved_names())
    check_changeable(folder)
    return result_folder(name)


def check_changeable(path: Path) -> None:
    if any(path.resolve().is_relative_to(home.resolve()) for home in _foreign_homes()):
        raise InputError(
            f"{path} belongs to PTS, whose data is only ever read. "
            "`pts-py clone-result` makes a copy that can be changed."
        )


def name_taken(folder: Path) -> InputError:
    return InputError(f"There is already a result named {folder.name!r}. Choose another name.")


def move_result(folder: Path, new_name: str) -> Path:
    target, namesake = _new_folder(new_name), _match(new_name, _results_in(data_home()))
    if namesake[0] not in (None, folder) and namesake[1]:
        raise name_taken(namesake[0] or target)
    with _locked(folder / COMPOSITE, target / COMPOSITE):
        check_idle(folder)
        check_idle(target)
        if target != folder and target.exists() and any(target.iterdir()):
            raise name_taken(target)
        folder.rename(target)
        (target / _EXACT_NAME).touch()
    return target


def trash_folder(name: str) -> Path:
    """A new folder for measurements that a command removes, so that they can be restored."""
    from tempfile import mkdtemp

    trash = data_home() / "removed-results"
    trash.mkdir(parents=True, exist_ok=True)
    return Path(mkdtemp(prefix=time.strftime("%Y-%m-%d-"), dir=trash)) / file_name(name)


def trash_result(folder: Path) -> Path:
    """Take a result out of the saved ones, and give the folder that now holds it."""
    import shutil

    with _locked(folder / COMPOSITE):
        check_idle(folder)
        if not folder.is_symlink():
            return Path(shutil.move(folder, trash_folder(folder.name)))
        target = folder.resolve()
        folder.unlink()
        return target


def remove_result(folder: Path) -> None:
    """Delete a dry run's result for good."""
    import shutil

    with _locked(folder / COMPOSITE):
        shutil.rmtree(folder)


@contextmanager
def being_measured(name: str) -> Iterator[None]:
    """While this is held, the result and its runs cannot be renamed or removed.

    Several commands may hold it at once. It ends with the process.
    """
    from filelock import FileLock

    folder = result_folder(name)
    path = _measuring_locks(folder) / os.urandom(8).hex()
    lock = FileLock(path)
    with _locked(folder / COMPOSITE):
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
        path.unlink(missing_ok=True)


def check_idle(folder: Path) -> None:
    """Refuse a result that is being measured. The caller holds the result's lock."""
    from filelock import FileLock, Timeout

    try:
        for path in _measuring_locks(folder).glob("*"):
            with FileLock(path, blocking=False):
                path.unlink(missing_ok=True)
    except Timeout:
        raise InputError(
            f"{folder.name} is being measured. Wait for that run to end, or interrupt it."
        ) from None


def _measuring_locks(folder: Path) -> Path:
    return data_home() / "locks" / "measuring" / file_name(str(folder.resolve()))


@contextmanager
def _locked(*paths: Path) -> Iterator[None]:
    from filelock import FileLock

    # The locks lie outside the result's folder, which may be moved while they are held.
    locks = data_home() / "locks" / "results"
    with ExitStack() as held:
        for name in sorted({file_name(str(path.resolve())) for path in paths}):
            held.enter_context(FileLock(locks / name))
        yield


def _new_folder(name: str) -> Path:
    return data_home() / "test-results" / result_name(name)


def _match(name: str, folders: dict[str, Path]) -> tuple[Path | None, bool]:
    """The folder that a name stands for, and whether that is certain.

    PTS and pts-py 0.1 dropped punctuation from a folder's name. Such a folder's title is the name
    that it was given, unless it was cloned or retitled.
    """
    if name in folders:
        return folders[name], True
    try:
        wanted = result_name(name)
    except InputError:
        return None, True
    old = folders.get(folder_name(name))
    if wanted in folders or old is None or (old / _EXACT_NAME).exists():
        return folders.get(wanted), True
    from pts_py.reporting.results.headers import read_header

    with suppress(InputError):
        title = read_header(old / COMPOSITE).title
        if folder_name(title) == old.name:
            return (old if result_name(title) == wanted else None), True
    return (None, True) if "/" in name else (old, False)


def _foreign_homes() -> list[Path]:
    return [home for home in pts_data_folders() if home.absolute() != data_home()]


def _results_in(home: Path) -> dict[str, Path]:
    root = home / "test-results"
    # A container's user often cannot enter its HOME, and can still compare files by path.
    folders = sorted(root.glob("*")) if os.access(root, os.R_OK) else []
    return {folder.name: folder for folder in folders if os.access(folder / COMPOSITE, os.F_OK)}
