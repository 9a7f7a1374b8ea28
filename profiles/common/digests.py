"""Hashes of files. Those of large files are remembered, as a model takes seconds to read."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

_REMEMBERED_BYTES = 2**24
_DIGITS = 64


def content_hash(files: Sequence[Path], cache: Path) -> str:
    """Twelve digits. For a lone file, they are the start of its SHA-256."""
    digests = [_digest(file, cache) for file in files]
    digest = hashlib.sha256("".join(digests).encode()).hexdigest() if files[1:] else digests[0]
    return digest[:12]


def _digest(file: Path, cache: Path) -> str:
    status = file.stat()
    # Unlike the time of modification, that of the last change cannot be set back.
    stamp = (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    note = cache / "digests" / "-".join(map(str, stamp))
    with suppress(OSError):
        if len(remembered := note.read_text("ascii", "ignore")) == _DIGITS:
            return remembered
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    if status.st_size >= _REMEMBERED_BYTES:
        with suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(digest, "ascii")
    return digest
