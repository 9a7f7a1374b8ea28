"""The sources of PTS's own profiles and suites: folders, archives and git repositories."""

import os
import time
from pathlib import Path

from pts_py.harness.catalog.names import existing_path
from pts_py.harness.errors import Failure
from pts_py.reporting.errors import InputError
from pts_py.reporting.home import data_home

SETTING = "PTS_PY_UPSTREAM"
_PUBLIC = "https://github.com/phoronix-test-suite/{repository}/archive/HEAD.tar.gz"
# PTS's own repository has the current versions in this folder, but only some of the old ones.
CURRENT_FOLDER = "ob-cache"
_RETRY_SECONDS = 24 * 60 * 60


def is_configured() -> bool:
    return SETTING in os.environ


def sources(collection: str) -> list[str]:
    """The user's sources of `test-profiles` or `test-suites`, or else the public ones."""
    public = (_PUBLIC.format(repository=name) for name in ("phoronix-test-suite", collection))
    listed = os.environ.get(SETTING, ",".join(public)).split(",")
    return [source.strip() for source in listed if source.strip()]


def folders(collection: str) -> list[Path]:
    """The sources that are here, as folders."""
    found = (_plain_folder(source) or _copy_of(source) for source in sources(collection))
    return [folder for folder in found if folder.is_dir()]


def fetch_missing(collection: str, *, needed: bool) -> list[Failure]:
    """Fetch the sources that are not here, and give the failures.

    Unless `needed`, one that failed lately is passed over, so that offline commands do not wait.
    """
    failures = []
    for source in sources(collection):
        if _plain_folder(source) or (copy := _copy_of(source)).is_dir():
            continue
        failed = copy.with_suffix(".failed")
        if needed or not failed.exists() or time.time() - failed.stat().st_mtime > _RETRY_SECONDS:
            try:
                _fetch(source, copy)
            except Failure as failure:
                failed.touch()
                failures.append(failure)
    return failures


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
