"""What is asked of an install, and what it gives."""

from pathlib import Path
from typing import Any, NamedTuple

from pts_py.harness.errors import Failure


class PythonSetup(NamedTuple):
    """How a variant's Python environment differs from the profile's pinned one."""

    # Alone: measure in this interpreter's environment. With `pip`: build the new one from it.
    python: Path | None = None
    # Requirements that take the place of the pins for the same packages.
    pip: tuple[str, ...] = ()


class Installation(NamedTuple):
    # The working directory of trials and scripts.
    folder: Path
    # The start of a trial's command.
    program: list[str]
    environment: dict[str, str]
    seconds: float
    packages: dict[str, str]
    # PTS's `install-footnote` and `compiler-options`.
    entry_data: dict[str, Any]
    log: Path


class Unsupported(Failure):
    """This machine cannot run the profile. That is a skip, not an error."""
