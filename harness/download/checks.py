"""The hash or size that a file should have."""

import hashlib
from pathlib import Path
from typing import NamedTuple

_REPACKING_SHARE = 0.25


class FileCheck(NamedTuple):
    algorithm: str = ""
    hash: str = ""
    # Checked only without a hash, which proves more.
    size: int = 0

    def mismatch(self, path: Path) -> str:
        """How the file differs from the expected one, or nothing."""
        if self.hash:
            with path.open("rb") as file:
                empty = hashlib.new(self.algorithm, usedforsecurity=False)
                actual = hashlib.file_digest(file, lambda: empty).hexdigest()
            if actual != self.hash:
                return f"the {self.algorithm.upper()} is {actual}, not {self.hash}"
        elif not (size := path.stat().st_size):
            return "the file is empty"
        elif self.size and size != self.size and not self._is_repacked(path, size):
            return f"the size is {size:,} bytes, not {self.size:,}"
        return ""

    def _is_repacked(self, path: Path, size: int) -> bool:
        """Whether it is an archive of about the size. Profiles keep the size of older packings."""
        import tarfile
        import zipfile

        is_near = abs(size - self.size) <= _REPACKING_SHARE * self.size
        return is_near and (zipfile.is_zipfile(path) or tarfile.is_tarfile(path))
