"""Makes a folder of an upstream source that is an archive or a git repository."""

import os
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from pts_py.harness.catalog.upstream import CURRENT_FOLDER
from pts_py.harness.download.mirrors import download
from pts_py.harness.errors import Failure
from pts_py.harness.messages import notify
from pts_py.harness.process.locks import locked
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.privacy import scrub

_ARCHIVE_ENDINGS = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2")
# The public repository is about 30 MB in 15,000 files.
_MOST_BYTES = 1 << 30
_MOST_FILES = 200_000
_CLONE_SECONDS = 900


class _Member(NamedTuple):
    name: str
    size: int
    executable: bool
    content: IO[bytes]


def fetch_source(source: Path | str, target: Path) -> None:
    """Fill `target` with a local or remote source. It appears whole or not at all."""
    lock = locked(target.with_suffix(".lock"), "another fetch of the upstream profiles")
    notify(f"Fetching upstream profiles from {scrub(str(source))}")
    with lock, tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        tree = Path(scratch, "tree")
        if isinstance(source, Path) and source.is_file():
            _unpack(source, tree)
        elif isinstance(source, str) and _is_archive_url(source):
            _unpack(_download(source, Path(scratch, "archive")), tree)
        else:
            _clone(str(source), tree)
        top = _top(tree, source)
        if target.exists():
            target.rename(Path(scratch, "previous"))
        top.rename(target)


def _is_archive_url(source: str) -> bool:
    is_web = source.lower().startswith(("http://", "https://"))
    return is_web and source.partition("?")[0].lower().endswith(_ARCHIVE_ENDINGS)


def _download(url: str, target: Path) -> Path:
    try:
        download([url], target)
    except Failure as error:
        raise Failure(
            f"{error}\nSet PTS_PY_UPSTREAM to a folder, archive or git URL of the profiles."
        ) from None
    return target


def _clone(url: str, tree: Path) -> None:
    if shutil.which("git") is None:
        raise Failure("Cloning the upstream profiles needs git. Install it, or use an archive.")
    try:
        # With no terminal of its own, neither git nor ssh can ask for a password.
        done = subprocess.run(
            ["git", "clone", "--quiet", "--depth=1", "--", url, tree],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            env={**os.environ, "GIT_TERMINAL_PROMPT": "0"},
            start_new_session=True,
            timeout=_CLONE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Failure(scrub(f"Cloning {url} took over {_CLONE_SECONDS} seconds.")) from None
    if done.returncode:
        raise Failure(scrub(f"Cloning {url} failed: {done.stderr.strip()}"))


def _unpack(archive: Path, tree: Path) -> None:
    """Write an archive's plain files, and never a link or a path that leads outside."""
    total = 0
    try:
        for count, member in enumerate(_members(archive)):
            total += member.size
            if total > _MOST_BYTES or count >= _MOST_FILES:
                raise InputError(f"The archive holds over 1 GiB or {_MOST_FILES:,} files.")
            name = PurePosixPath(member.name)
            if name.is_absolute() or ".." in name.parts:
                raise InputError(f"The archive holds a path outside itself: {member.name!r}.")
            path = tree / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as output:
                shutil.copyfileobj(member.content, output)
            path.chmod(0o755 if member.executable else 0o644)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError("The upstream source is not a readable zip or tar archive.") from None


def _members(archive: Path) -> Iterator[_Member]:
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            for item in tar:
                if item.isfile() and (content := tar.extractfile(item)):
                    yield _Member(item.name, item.size, bool(item.mode & 0o100), content)
        return
    with zipfile.ZipFile(archive) as files:
        for info in files.infolist():
            if not info.is_dir():
                executable = bool(info.external_attr >> 16 & 0o100)
                with files.open(info) as content:
                    yield _Member(info.filename, info.file_size, executable, content)


def _top(tree: Path, source: Path | str) -> Path:
    """The folder that holds the definitions. An archive usually wraps it in one more."""
    roots = (tree, *tree.glob("*"))
    for top in (*(root / CURRENT_FOLDER for root in roots), *roots):
        for pattern in ("test-profiles/*/*", "test-suites/*/*", "*/*"):
            if any(top.glob(f"{pattern}/*-definition.xml")):
                return top
    raise InputError(f"{scrub(str(source))} holds no REPO/NAME-X.Y.Z folders of definitions.")
