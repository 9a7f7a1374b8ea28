"""What every process of a run is started with: its supervisor, and a folder for its output."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pts_py.harness.process.supervisor import Supervisor


class ProcessContext(NamedTuple):
    supervisor: Supervisor
    scratch: Path


@contextmanager
def process_context() -> Iterator[ProcessContext]:
    with tempfile.TemporaryDirectory(prefix="pts-py-") as scratch, Supervisor() as supervisor:
        yield ProcessContext(supervisor, Path(scratch))
