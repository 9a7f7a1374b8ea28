"""Signals that ask a run to stop. Each is taken as Ctrl-C, so that the run is saved first."""

import math
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

# A closing terminal, `timeout` and an impatient hand all send the signal more than once.
_ECHO_SECONDS = 1.0


class _Handler:
    deaf_until = 0.0

    def __call__(self, *_: object) -> None:
        if (now := time.monotonic()) >= self.deaf_until:
            self.deaf_until = now + _ECHO_SECONDS
            raise KeyboardInterrupt


_handler = _Handler()


def catch_interrupts() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # `nohup` asks for the hang-up to be ignored.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _handler)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For the last saving, after which the run stops in any case."""
    before, _handler.deaf_until = _handler.deaf_until, math.inf
    try:
        yield
    finally:
        _handler.deaf_until = before
