"""Where installs, environments and cached downloads lie."""

import os
import shutil
import stat
from contextlib import AbstractContextManager
from pathlib import Path

from pts_py.harness.catalog.locations import environments_root
from pts_py.harness.pts_variables import is_switched_on
from pts_py.reporting.home import data_home, pts_data_folders, typed_path

_PTS_SYSTEM_CACHE = Path("/var/cache/phoronix-test-suite/download-cache")


def installs_root() -> Path:
    return data_home() / "installed-tests"


def install_folder(profile_id: str) -> Path:
    return installs_root() / profile_id


def environments_folder(profile_id: str) -> Path:
    return environments_root() / profile_id


def install_lock(profile_id: str) -> AbstractContextManager[None]:
    from pts_py.harness.process.locks import locked

    path = data_home() / "locks" / f"{profile_id.replace('/', '_')}.lock"
    return locked(path, f"another install of {profile_id}")


def workload_cache() -> Path:
    """Generated models and compile caches, which profiles share."""
    return data_home() / "cache"


def download_cache() -> Path:
    """The one cache that pts-py writes to."""
    return data_home() / "download-cache"


def download_caches() -> list[Path]:
    """Every cache that is searched."""
    if is_switched_on("NO_DOWNLOAD_CACHE"):
        return []
    named = filter(None, os.environ.get("PTS_DOWNLOAD_CACHE", "").split(":"))
    return [
        download_cache(),
        *(typed_path(folder).absolute() for folder in named),
        *(folder / "download-cache" for folder in pts_data_folders()),
        _PTS_SYSTEM_CACHE,
    ]


def remove(path: Path) -> None:
    """Delete a file, a link or a tree, even one with read-only folders such as Go's."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():
        path.chmod(stat.S_IRWXU)
        for child in list(path.iterdir()):
            remove(child)
        path.rmdir()
