"""A workload's end of the pipes by which the harness lets it take turns with its siblings."""

import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

VARIABLE = "PTS_PY_TURNS"
ORDERS, ANSWERS = "orders", "answers"


class Order(NamedTuple):
    # The length of the next slice, or 0 when there is none.
    seconds: float
    # With the last order: the slices that do not count, numbered from 0.
    leave_out: Sequence[int] = ()


class Turns:
    def __init__(self, folder: Path) -> None:
        self._orders = (folder / ORDERS).open("rb")
        self._answers = (folder / ANSWERS).open("wb", buffering=0)

    def ready(self, seconds: float, call_seconds: float) -> Order:
        """The step is warm, and is to be timed for `seconds` in all."""
        return self._ask([seconds, call_seconds])

    def done(self, seconds: float, calls: int, waiting_seconds: float, cpu_seconds: float) -> Order:
        return self._ask([seconds, calls, waiting_seconds, cpu_seconds])

    def _ask(self, answer: list[float]) -> Order:
        self._answers.write(json.dumps(answer).encode() + b"\n")
        return Order(*json.loads(self._orders.readline()))


@cache
def connect() -> Turns | None:
    """None if this trial runs whole."""
    # Removed, so that no child process takes this one's turns.
    folder = os.environ.pop(VARIABLE, "")
    return Turns(Path(folder)) if folder else None
