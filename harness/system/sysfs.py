"""Reads the kernel's files, where any may be missing, forbidden or empty."""

import subprocess
from pathlib import Path
from typing import NamedTuple


class Tree(NamedTuple):
    """A machine's files. Paths are relative to `root`, so that tests can make up a machine."""

    root: Path = Path("/")

    def text(self, path: str | Path) -> str:
        try:
            return (self.root / path).read_bytes().decode(errors="replace").strip("\0 \t\r\n")
        except OSError:
            return ""

    def number(self, path: str | Path) -> int | None:
        try:
            return int(self.text(path))
        except ValueError:
            return None

    def fields(self, path: str | Path, separator: str) -> dict[str, str]:
        return split_fields(self.text(path), separator)

    def glob(self, pattern: str) -> list[Path]:
        try:
            return sorted(self.root.glob(pattern))
        except OSError:
            return []

    def has(self, path: str | Path) -> bool:
        try:
            return (self.root / path).exists()
        except OSError:
            return False


THIS_MACHINE = Tree()


def split_fields(text: str, separator: str) -> dict[str, str]:
    pairs = (line.partition(separator) for line in text.splitlines())
    return {key.strip(): value.strip() for key, found, value in pairs if found}


def program_output(*argv: str) -> str:
    """What a program prints, or nothing if it is missing or stuck."""
    try:
        done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace").strip()
