"""Names of runs, saved results and log files."""

import re
import unicodedata
from collections.abc import Container
from itertools import count
from zlib import crc32

from pts_py.reporting.errors import InputError

# PTS's own limits.
MAX_RUN_NAME = 128
MAX_TITLE = 126

_VERSIONED_ID = re.compile(r"(.+-\d+\.\d+)\.\d+")


def distinct_name(name: str, taken: Container[str]) -> str:
    """The name itself if it is free, else the first free one of `NAME #2`, `NAME #3` ..."""
    if name not in taken:
        return name
    return next(other for number in count(2) if (other := f"{name} #{number}") not in taken)


def checked_run_name(name: str) -> str:
    """A run name as the user typed it, with its white space tidied."""
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_RUN_NAME or not name.isprintable():
        raise InputError(f"A run name has 1 to {MAX_RUN_NAME} printable characters: {name!r}.")
    return name


def result_name(title: str) -> str:
    """A result's folder name. Only letter case, and a hyphen for a space, make no difference."""
    spelled = re.sub(" - | ", "-", " ".join(unicodedata.normalize("NFC", title.lower()).split()))
    name = "".join(c for c in spelled if c in "-._+" or unicodedata.category(c)[0] in "LMN")
    # A name must not read as a flag, a hidden folder or a result file.
    name = re.sub(r"\.(?=(xml|zip|toml)$)", "-", name.lstrip("-."))
    if name != spelled:
        name = f"{name[: MAX_TITLE - 9]}-{_checksum(spelled)}"
    if not folder_name(title) or len(title) > MAX_TITLE or len(name.encode()) > 255:
        raise InputError(
            f"A result's name needs a letter or digit, and has at most {MAX_TITLE} characters: "
            f"{title[:MAX_TITLE]!r}."
        )
    return name


def folder_name(title: str) -> str:
    """The folder name that PTS and pts-py 0.1 give a title. Many titles share one."""
    kept = "".join(c for c in "-".join(title.lower().split()) if c.isalnum() or c == "-")
    return re.sub("-+", "-", kept).strip("-")


def without_patch_version(profile_id: str) -> str:
    """`pts/onnx-1.19` for `pts/onnx-1.19.0`. An ID that does not end in `-X.Y.Z` stays whole."""
    found = _VERSIONED_ID.fullmatch(profile_id)
    return found[1] if found else profile_id


def file_name(text: str) -> str:
    """Any text as one part of a path: PTS's name where that loses nothing, else made unique."""
    kept = re.sub(r"[^\w .,@+;=-]", "", re.sub(r"[/\\]", "_", text))
    if kept == text and kept.strip(".") and len(kept.encode()) <= 200:
        return kept
    return f"{kept[:50]}-{_checksum(text)}"


def _checksum(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"
