"""Shows how far a download is: one line that is redrawn on a terminal, a few lines in a log."""

import sys
import time
from typing import Self

from pts_py.harness.messages import notify

_REDRAW_SECONDS, _LOG_SECONDS = 0.2, 10


class DownloadProgress:
    def __init__(self, name: str, done: int, total: int | None) -> None:
        self._name, self._start, self._done, self._total = name, done, done, total
        self._on_terminal = sys.stderr.isatty()
        self._began = self._shown = time.monotonic()
        self._drawn = False

    def __enter__(self) -> Self:
        size = f" ({_size(self._total)})" if self._total else ""
        resumed = f", resuming at {_size(self._start)}" if self._start else ""
        notify(f"Downloading {self._name}{size}{resumed}")
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            _redraw("")

    def advance(self, count: int) -> None:
        self._done += count
        now = time.monotonic()
        if now - self._shown < (_REDRAW_SECONDS if self._on_terminal else _LOG_SECONDS):
            return
        self._shown = now
        rate = (self._done - self._start) / (now - self._began)
        line = f"  {_size(self._done)} at {_size(rate)}/s"
        if self._total and self._done <= self._total and rate:
            left = (self._total - self._done) / rate
            line += f", {self._done / self._total:.0%}, {left:.0f} s left"
        self._drawn = self._on_terminal
        (_redraw if self._on_terminal else notify)(line)


def _redraw(line: str) -> None:
    print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)


def _size(count: float) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 1e5 else f"{count / 1e3:.1f} kB"
