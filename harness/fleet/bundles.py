"""Zip files for the hosts, named by their content so that none is sent twice."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from importlib import import_module, metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from pts_py.harness.fleet import host_agent
from pts_py.reporting.errors import InputError

Contents = dict[str, Path | bytes]

_PACKAGES = ("pts_py.harness", "pts_py.reporting", "pts_py.profiles", "pts_py.suites", "pip")
_LEFT_BEHIND = {".git", ".venv", "__pycache__"}
# Larger files are mostly weights, which do not compress.
_LARGEST_COMPRESSED_BYTES = 2**22


def code_contents() -> Contents:
    """The code that is running now, whether it came from a wheel or a checkout, and pip."""
    contents: Contents = {"__main__.py": Path(host_agent.__file__)}
    for name in _PACKAGES:
        contents.update(
            folder_contents(Path(import_module(name).__path__[0]), name.replace(".", "/"))
        )
    return {name: source for name, source in contents.items() if not name.endswith(".exe")}


def own_requirements() -> list[str]:
    return [line for line in metadata.requires("pts-py") or [] if "extra ==" not in line]


def folder_contents(folder: Path, place: str) -> Iterator[tuple[str, Path]]:
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = set(folders) - _LEFT_BEHIND
        for path in (Path(parent, name) for name in files):
            if path.is_file():
                yield f"{place}/{path.relative_to(folder)}", path


def pack(contents: Contents, outbox: Path) -> str:
    """Write a bundle, and give its name."""
    outbox.mkdir(parents=True, exist_ok=True)
    fresh = outbox / "packing"
    with ZipFile(fresh, "w") as archive:
        for name, source in sorted(contents.items()):
            _add(archive, name, source)
    with fresh.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:20]
    fresh.replace(outbox / f"{digest}.zip")
    return digest


def _add(archive: ZipFile, name: str, source: Path | bytes) -> None:
    # A member made this way has no date, which would change the hash.
    member = ZipInfo(name)
    executable = isinstance(source, Path) and source.stat().st_mode & 0o100
    member.external_attr = (0o755 if executable else 0o644) << 16
    if isinstance(source, bytes):
        archive.writestr(member, source)
        return
    member.file_size = source.stat().st_size
    small = member.file_size <= _LARGEST_COMPRESSED_BYTES
    member.compress_type = ZIP_DEFLATED if small else ZIP_STORED
    try:
        original = source.open("rb")
    except OSError as error:
        raise InputError(f"{source} cannot be sent to the hosts: {error.strerror}.") from error
    with original, archive.open(member, "w") as packed:
        shutil.copyfileobj(original, packed)
