"""The hash that a file should have."""

import hashlib
from pathlib import Path
from typing import NamedTuple


class Digest(NamedTuple):
    algorithm: str
    hex: str

    def of(self, path: Path) -> str:
        """A file's hash by the same algorithm."""
        with path.open("rb") as file:
            empty = hashlib.new(self.algorithm, usedforsecurity=False)
            return hashlib.file_digest(file, lambda: empty).hexdigest()
