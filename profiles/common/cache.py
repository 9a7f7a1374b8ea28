"""The lasting folder for generated models and compile caches, which profiles share."""

import fcntl
import hashlib
import json
import os
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pts_py.profiles.common.workload import preparing

_COSTS = "costs.json"


class Made(NamedTuple):
    path: Path
    # The milliseconds that each step of making it took.
    costs: dict[str, float]


def cache_folder() -> Path:
    return Path(os.environ.get("PTS_PY_CACHE") or "cache").absolute()


def cached(name: str, build: Callable[[Path], object]) -> Path:
    """The cache's file or folder of this name, which `build` writes once. It is whole or absent.

    Preparing builds a damaged file again. Trials do not spend the time to check.
    """
    target = cache_folder() / name
    if target.exists() and not preparing():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.with_name(f".{target.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_intact(target):
            _build_aside(target, build)
    return target


def made(name: str, key: object, build: Callable[[Path], object]) -> Made:
    """A file that is built once for each key, in a folder that takes its companions too."""

    def build_folder(folder: Path) -> None:
        folder.mkdir()
        (folder / _COSTS).write_text("{}")
        build(folder / name)

    folder = cached(f"made/{short_hash((name, key))}", build_folder)
    return Made(folder / name, json.loads((folder / _COSTS).read_bytes()))


@contextmanager
def timed(target: Path, step: str) -> Iterator[None]:
    """Keep the time of a step with the file that `made` is building."""
    start, file = time.perf_counter(), target.with_name(_COSTS)
    yield
    cost = {step: (time.perf_counter() - start) * 1000}
    file.write_text(json.dumps(json.loads(file.read_bytes()) | cost))


def short_hash(key: object) -> str:
    return hashlib.sha256(repr(key).encode()).hexdigest()[:16]


def _build_aside(target: Path, build: Callable[[Path], object]) -> None:
    # A fixed name, so that the next attempt clears what a killed one left.
    draft = target.with_name(f".{target.name}.partial") / target.name
    shutil.rmtree(draft.parent, ignore_errors=True)
    draft.parent.mkdir()
    try:
        build(draft)
        for file in _files(draft):
            with file.open("rb") as written:
                os.fsync(written.fileno())
        _checksum_file(target).write_bytes(_checksum(draft))
        shutil.rmtree(target, ignore_errors=True)
        draft.replace(target)
    finally:
        shutil.rmtree(draft.parent)


def _is_intact(target: Path) -> bool:
    try:
        return _checksum_file(target).read_bytes() == _checksum(target)
    except FileNotFoundError:
        return False


def _checksum_file(target: Path) -> Path:
    return target.with_name(f".{target.name}.crc32")


def _checksum(path: Path) -> bytes:
    checksum = 0
    for each in _files(path):
        with each.open("rb") as file:
            while chunk := file.read(2**20):
                checksum = zlib.crc32(chunk, checksum)
    return b"%08x" % checksum


def _files(path: Path) -> list[Path]:
    return sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
