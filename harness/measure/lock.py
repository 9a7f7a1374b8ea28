"""One measurement at a time, since two would spoil each other's figures."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from pts_py.harness.process.locks import locked
from pts_py.reporting.home import data_home


def lock_path() -> Path:
    # Data folders on one machine can share a lock through PTS_PY_LOCK.
    return Path(os.environ.get("PTS_PY_LOCK") or data_home() / "measuring.lock")


def one_at_a_time() -> AbstractContextManager[None]:
    return locked(lock_path(), "another pts-py command that is measuring here")
