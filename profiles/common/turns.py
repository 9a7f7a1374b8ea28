"""A workload's end of the pipes by which the harness lets it take turns with its siblings."""

import json
import os
from functools import cache
from pathlib import Path

VARIABLE = "PTS_PY_TURNS"
ORDERS, ANSWERS = "orders", "answers"


class Turns:
    """Each answer is followed by the seconds of the next slice, or by 0 when there is none."""

    def __init__(self, folder: Path) -> None:
        self._orders = (folder / ORDERS).open("rb")
        self._answers = (folder / ANSWERS).open("wb", buffering=0)

    def ready(self, seconds: float, call_seconds: float) -> float:
        """The step is warm, and is to be timed for `seconds` in all."""
        return self._ask([seconds, call_seconds])

    def done(self, seconds: float, calls: int, waiting_seconds: float) -> float:
        return self._ask([seconds, calls, waiting_seconds])

    def _ask(self, answer: list[float]) -> float:
        self._answers.write(json.dumps(answer).encode() + b"\n")
        return float(self._orders.readline())


@cache
def connect() -> Turns | None:
    """None if this trial runs whole."""
    # Removed, so that no child process takes this one's turns.
    folder = os.environ.pop(VARIABLE, "")
    return Turns(Path(folder)) if folder else None
