"""What is asked of an install, and what it gives."""

import os
from collections.abc import Mapping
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
    # The folder that makes `pts_py.profiles` importable, if the profile has a Python environment.
    shared_code: Path | None = None

    def environment_with(self, variables: Mapping[str, str]) -> dict[str, str]:
        """The environment with a variant's variables, which never hide the shared code."""
        merged = {**self.environment, **variables}
        if self.shared_code and "PYTHONPATH" in variables:
            path = [str(self.shared_code), variables["PYTHONPATH"]]
            merged["PYTHONPATH"] = os.pathsep.join(filter(None, path))
        return merged


class Unsupported(Failure):
    """This machine cannot run the profile. That is a skip, not an error."""
