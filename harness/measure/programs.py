"""Digests of a user's own profile and the programs that it starts, by which edits are noticed."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from pts_py.harness.catalog.model import Profile

_PROFILE_FILES = ("*.sh", "*.py", "results-definition.xml", "downloads.xml")
_SCRIPT_ENDINGS = (".py", ".sh", ".js", ".rb", ".pl", ".lua", ".jl", ".R", ".jar")
_WORD = re.compile(r"""'([^'\n]*)'|"([^"\n]*)"|([^\s'";|&<>()]+)""")


def profile_digest(profile: Profile) -> str:
    """Of the files that decide what it measures. Empty for a profile whose version is fixed."""
    if profile.repository != "local":
        return ""
    files = [path for pattern in _PROFILE_FILES for path in sorted(profile.folder.glob(pattern))]
    content = b"".join(b"".join(path.read_bytes().splitlines()) for path in files)
    return hashlib.sha256(content).hexdigest()[:12]


def named_programs(profiles: Iterable[Profile]) -> dict[str, str]:
    """The digest of each script or executable that an install script names."""
    digests = {}
    for script in (p.script("install") for p in profiles if p.repository == "local"):
        text = script.read_text(errors="surrogateescape") if script else ""
        folder, previous = Path(os.devnull), ""
        for word in map("".join, _WORD.findall(re.sub(r"(?m)^\s*#.*", "", text))):
            folder, previous = (folder / word if previous == "cd" else folder), word
            path = folder / word
            # Unlike Path's own method, this takes an overlong word for no file.
            is_file = os.path.isfile(path) and os.access(path, os.R_OK)  # noqa: PTH113
            if is_file and (path.suffix in _SCRIPT_ENDINGS or os.access(path, os.X_OK)):
                with path.open("rb") as file:
                    digests[str(path)] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests
