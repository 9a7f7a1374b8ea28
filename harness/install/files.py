"""Brings a profile's files into a folder: from a cache if one has them, else from their mirrors."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from pts_py.harness.catalog.downloads import ProfileFile
from pts_py.harness.download.checks import FileCheck
from pts_py.harness.errors import Failure
from pts_py.harness.install.folders import (
    download_cache,
    download_caches,
    install_folder,
)
from pts_py.harness.install.records import begun_installs
from pts_py.harness.messages import notify
from pts_py.harness.pts_variables import is_switched_on


def provide(file: ProfileFile, folder: Path) -> None:
    """Make sure that the folder has the file, with the right bytes."""
    target = folder / file.name
    check = FileCheck(file.algorithm, file.hash, file.size)
    if is_switched_on("NO_FILE_HASH_CHECKS"):
        check = FileCheck()
    rejected = ""
    for copy in _copies(target, check):
        if not (mismatch := check.mismatch(copy)):
            _copy(copy, target)
            return
        rejected += f"\n  {copy}: {mismatch}"
    # Imported here, because the HTTP library is slow to import and most commands fetch nothing.
    from pts_py.harness.download.mirrors import download

    try:
        if not file.urls:
            raise Failure(f"{file.name} has no address to download it from.")
        download(file.urls, target, check)
    except Failure as failure:
        if file.optional:
            notify(f"Going on without the optional file {file.name}.")
            return
        advice = f"To use a copy of your own, save it as {download_cache() / file.name}"
        raise Failure(f"{failure}{rejected}\n{advice}") from failure


def _copies(target: Path, check: FileCheck) -> Iterator[Path]:
    caches = download_caches()
    # Another profile's file of the same name is trusted only by its hash.
    others = map(install_folder, begun_installs()) if check.hash and caches else ()
    for folder in dict.fromkeys([target.parent, *caches, *others]):
        copy = folder / target.name
        if os.access(copy, os.R_OK) and copy.is_file() and copy.stat().st_size:
            yield copy


def _copy(source: Path, target: Path) -> None:
    """Copy the file. A link would let an install script change the cache."""
    if source != target:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target.with_name(f".{target.name}.copy")).replace(target)
