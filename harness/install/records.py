"""The record of a finished install. It is written last, so a broken install has none."""

import hashlib
import time
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from pts_py.harness.catalog.locations import RECORD, environments_root
from pts_py.harness.install.folders import installs_root
from pts_py.reporting.results.atomic import write_atomically


class InstallRecord(Struct, frozen=True, omit_defaults=True):
    # A hash of all that went into the install, which is repeated when this changes.
    fingerprint: str = ""
    seconds: float = 0
    title: str = ""
    date: str = field(default_factory=lambda: time.strftime("%Y-%m-%d %H:%M"))
    packages: dict[str, str] = {}
    # What each of the profile's entries gets in its JSON.
    entry_data: dict[str, Any] = {}


def fingerprint_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def stamp(path: Path) -> tuple[str, int, int]:
    """A file's path, size and time, for noticing an edit."""
    status = path.stat()
    return str(path), status.st_size, status.st_mtime_ns


def read_record(folder: Path) -> InstallRecord | None:
    try:
        return msgspec.json.decode((folder / RECORD).read_bytes(), type=InstallRecord)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return None


def write_record(folder: Path, record: InstallRecord) -> None:
    write_atomically(folder / RECORD, msgspec.json.format(msgspec.json.encode(record)))


def begun_installs() -> list[str]:
    """The ID of every profile whose install was begun, finished or not."""
    folders = [*installs_root().glob("*/*/"), *environments_root().glob("*/*/")]
    return sorted({f"{folder.parent.name}/{folder.name}" for folder in folders})
