"""The spelling of IDs, paths, options and entries."""

import re
from pathlib import Path
from typing import NamedTuple

from pts_py.reporting.home import typed_path

BUNDLED = "py"
LOCAL = "local"

_WORD = r"\w[\w.+-]{0,199}"
_ID = re.compile(rf"(?:(?P<repository>{_WORD})/)?(?P<stem>{_WORD})")
_VERSIONED = re.compile(r"(?P<name>.+)-(?P<version>[0-9]{1,9}\.[0-9]{1,9}(?:\.[0-9]{1,9})?)")


class Id(NamedTuple):
    """`repo/name-X.Y.Z`, of which only the name must be given."""

    repository: str
    name: str
    version: tuple[int, ...]

    def covers(self, other: "Id") -> bool:
        """Whether the other ID agrees with every part that this one gives."""
        return (
            self.name.casefold() == other.name.casefold()
            and self.repository.casefold() in ("", other.repository.casefold())
            and self.version == other.version[: len(self.version)]
        )

    @property
    def unversioned(self) -> str:
        return f"{self.repository}/{self.name}" if self.repository else self.name

    def __str__(self) -> str:
        version = ".".join(map(str, self.version))
        return f"{self.unversioned}-{version}" if version else self.unversioned


def parse_id(text: str) -> Id | None:
    """The parts of an ID. Whatever could lead out of a folder is not one."""
    match = _ID.fullmatch(text.strip())
    return split_version(match["repository"] or "", match["stem"]) if match else None


def split_version(repository: str, stem: str) -> Id:
    if match := _VERSIONED.fullmatch(stem):
        return Id(repository, match["name"], tuple(map(int, match["version"].split("."))))
    return Id(repository, stem, ())


def local_id(folder_name: str) -> str:
    """The ID that a profile's folder is known by."""
    stem = re.sub(r"[^\w.+-]+", "-", folder_name).strip(".+-")
    return f"{LOCAL}/{stem[:200] or 'profile'}"


def existing_path(text: str) -> Path | None:
    """The absolute path that a text names, if it is one and something is there."""
    try:
        path = typed_path(text).absolute()
        return path if text and path.exists() else None
    except OSError:
        # Too long to be a path.
        return None


def same_name(first: str, second: str) -> bool:
    """Equality as people type names: in any letter case, with or without separators."""
    return _folded(first) == _folded(second)


def _folded(name: str) -> str:
    # A separator between digits is kept: `1-6` is not `16`.
    return re.sub(r"(?<![0-9])[-_ ]|[-_ ](?![0-9])", "", " ".join(name.casefold().split()))
