"""Shows how far a download is: a bar on a terminal, a plain line now and then in a log."""

import sys
import time
from collections.abc import Iterator

from rich import progress
from rich.console import Console
from rich.filesize import decimal

from pts_py.harness.messages import notify

_LOG_SECONDS = 10


def with_progress(
    chunks: Iterator[bytes], name: str, done: int, total: int | None
) -> Iterator[bytes]:
    size = f" ({decimal(total)})" if total else ""
    notify(f"Downloading {name}{size}" + (f", resuming at {decimal(done)}" if done else ""))
    columns = (progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn())
    console, logged = Console(stderr=True, quiet=not sys.stderr.isatty()), time.monotonic()
    with progress.Progress(*columns, console=console, transient=True, disable=console.quiet) as bar:
        task = bar.add_task("", total=total, completed=done)
        for chunk in chunks:
            yield chunk
            done += len(chunk)
            bar.update(task, completed=done)
            if bar.disable and time.monotonic() - logged >= _LOG_SECONDS:
                notify(f"  {decimal(done)} so far")
                logged = time.monotonic()
