"""A lock between processes, which says so when it has to wait."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from pts_py.harness.messages import notify


@contextmanager
def locked(path: Path, holder: str) -> Iterator[None]:
    """Hold the lock at `path`. `holder` describes whatever else may have it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        notify(f"Waiting for {holder} to finish.")
        # Rare polls, so that waiting disturbs no measurement.
        lock.acquire(poll_interval=1)
    try:
        yield
    finally:
        lock.release()
