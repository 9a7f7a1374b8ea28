"""Several real requests, which calls take in turn."""

import random
from collections.abc import Sequence
from typing import Any, Protocol


class Request(Protocol):
    def __call__(self) -> object:
        """Run one inference to its end."""

    def outputs(self) -> Sequence[Any]:
        """What the latest inference gave."""


class Cycle:
    def __init__(self, requests: Sequence[Request]) -> None:
        self.requests = requests
        # A trial may end before the last request, so no two trials should favour the same ones.
        self.place = random.SystemRandom().randrange(len(requests))

    def reset(self) -> None:
        self.place = (self.place + 1) % len(self.requests)
        if reset := getattr(self.requests[self.place], "reset", None):
            reset()

    def __call__(self) -> None:
        self.requests[self.place]()

    def outputs(self) -> Sequence[Any]:
        return self.requests[self.place].outputs()


def in_turn(requests: Sequence[Request]) -> Request:
    return Cycle(requests) if requests[1:] else requests[0]
