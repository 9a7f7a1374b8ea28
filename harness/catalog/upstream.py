"""The sources of PTS's own profiles and suites: folders, archives and git repositories."""

import os
from collections.abc import Iterator
from pathlib import Path

from pts_py.harness.catalog.names import existing_path
from pts_py.reporting.errors import InputError
from pts_py.reporting.home import data_home

SETTING = "PTS_PY_UPSTREAM"
_PUBLIC = "https://github.com/phoronix-test-suite/{shelf}/archive/HEAD.tar.gz"


def is_configured() -> bool:
    return SETTING in os.environ


def sources(shelf: str) -> list[str]:
    """The user's sources in order, or else the public repository of `test-profiles` or suites."""
    listed = os.environ.get(SETTING, _PUBLIC.format(shelf=shelf)).split(",")
    return [source.strip() for source in listed if source.strip()]


def folders(shelf: str, *, fetch: bool) -> Iterator[Path]:
    """Each source as a folder. One that is not here yet is fetched when reached, or passed over."""
    for source in sources(shelf):
        if folder := _plain_folder(source):
            yield folder
            continue
        copy = _copy_of(source)
        if fetch and not copy.is_dir():
            _fetch(source, copy)
        if copy.is_dir():
            yield copy


def refresh(source: str) -> Path:
    """Fetch a source again, and return its folder."""
    return _plain_folder(source) or _fetch(source, _copy_of(source))


def _plain_folder(source: str) -> Path | None:
    path = existing_path(source)
    if path is None or not path.is_dir():
        return None
    is_bare_repository = (path / "HEAD").is_file() and (path / "objects").is_dir()
    return None if is_bare_repository else path


def _copy_of(source: str) -> Path:
    import hashlib

    path = existing_path(source)
    # A local archive that was replaced is unpacked again.
    key = f"{path.resolve()} {path.stat().st_mtime_ns}" if path else source
    return data_home() / "upstream" / hashlib.sha256(os.fsencode(key)).hexdigest()[:16]


def _fetch(source: str, copy: Path) -> Path:
    from pts_py.harness.catalog.archives import fetch_source

    path = existing_path(source)
    if path is None and ":" not in source:
        raise InputError(f"{SETTING} names {source!r}, which does not exist.")
    fetch_source(path or source, copy)
    return copy
