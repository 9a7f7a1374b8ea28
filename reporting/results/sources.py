"""Opens a result given by saved name, folder, XML file, zip, URL or OpenBenchmarking.org ID."""

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from pts_py.reporting.errors import InputError, unknown_name
from pts_py.reporting.home import typed_path
from pts_py.reporting.results.model import Noted, ResultFile
from pts_py.reporting.results.reader import read_stream
from pts_py.reporting.results.remote import download, is_remote, remote_name
from pts_py.reporting.results.store import COMPOSITE, find_saved, saved_folders
from pts_py.reporting.results.xml import check_size, open_xml

# Results shrink to about a tenth in a zip.
_MOST_EXPANSION = 100


class Source(NamedTuple):
    file: ResultFile
    # The saved name, or the nearest thing to one. It is safe as a file name.
    name: str
    # Where the logs are, if the result has a folder.
    folder: Path | None
    # On the file's oddities. Commands print them.
    messages: tuple[str, ...] = ()
    # The file that was read, unless it was downloaded.
    path: Path | None = None


def is_result(reference: str) -> bool:
    """Whether the reference names a result, without opening it."""
    return is_remote(reference) or _locate(reference) is not None


def open_result(reference: str | os.PathLike[str]) -> Source:
    reference = os.fspath(reference)
    if not is_remote(reference) or _locate(reference):
        return _open_path(result_path(reference))
    name = remote_name(reference)
    with download(reference) as stream:
        file, messages = _read(stream, name)
    return Source(file, name, None, tuple(messages))


def result_path(reference: str) -> Path:
    """The XML file or zip that a saved name or a path stands for."""
    if path := _locate(reference):
        return path
    if os.path.isdir(reference):  # noqa: PTH112 (unlike Path's, it takes over-long names)
        raise InputError(f"The folder {reference} has no {COMPOSITE}.")
    if re.search(r"/|\.(xml|zip)$", reference, re.IGNORECASE):
        raise InputError(f"There is no file or folder {reference}.")
    raise unknown_name("saved result", reference, saved_folders())


def source_labels(sources: Sequence[Source]) -> list[str]:
    """A short name for each source: its own, or its folder's where those are what differs."""
    names = [source.name for source in sources]
    parents = [(s.folder or s.path or Path()).absolute().parent.name for s in sources]
    return parents if len(set(names)) < len(set(parents)) and all(parents) else names


def _locate(reference: str) -> Path | None:
    """An exact saved name wins over a path, and a path over a title."""
    if not reference.strip():
        return None
    if saved := saved_folders().get(reference):
        return saved / COMPOSITE
    path = typed_path(reference)
    if os.access(path / COMPOSITE, os.F_OK):
        return path / COMPOSITE
    if os.access(path, os.F_OK) and not path.is_dir():
        return path
    if saved := find_saved(reference):
        return saved / COMPOSITE
    return None


def _open_path(path: Path) -> Source:
    with open_xml(path, str(path)) as stream:
        file, messages = _read(stream, str(path))
    folder = path.resolve().parent if path.name == COMPOSITE else None
    name = folder.name if folder else path.stem
    return Source(file, name or "result", folder, tuple(messages), path)


def _read(stream: IO[bytes], label: str) -> Noted:
    if stream.seekable():
        is_zip = stream.read(2) == b"PK"
        stream.seek(0)
        if is_zip:
            return _read_zip(stream, label)
    return read_stream(stream, label)


def _read_zip(stream: IO[bytes], label: str) -> Noted:
    """Reads the one member that is needed, in memory. Nothing is ever unpacked."""
    import lzma
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(stream) as archive:
            member = archive.getinfo(_result_member(archive.namelist(), label))
            # The zipfile module yields no more than the size that a member declares.
            check_size(member.file_size, f"{member.filename} in {label}")
            if member.file_size > max(_MOST_EXPANSION * member.compress_size, 2**22):
                raise InputError(
                    f"{label} unpacks to over {_MOST_EXPANSION} times its size, which no result "
                    "does. If you trust it, unpack it and give the XML file."
                )
            with archive.open(member) as xml:
                return read_stream(xml, f"{member.filename} in {label}")
    except (
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
    ) as error:
        raise InputError(f"{label} is not a zip that can be read: {error}") from error


def _result_member(names: list[str], label: str) -> str:
    by_name = {name: PurePosixPath(name.replace("\\", "/")).name.lower() for name in names}
    found = [name for name, last in by_name.items() if last == COMPOSITE] or [
        name for name, last in by_name.items() if last.endswith(".xml") and last[0] != "."
    ]
    if not found:
        raise InputError(f"{label} holds no {COMPOSITE}.")
    if len(found) > 1:
        raise InputError(
            f"{label} holds several results ({', '.join(found[:5])}). Unpack it and name them."
        )
    return found[0]
