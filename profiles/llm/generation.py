"""Times requests' prompts, then their tokens. A token is one call, so that turns stay short."""

import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from statistics import fmean
from typing import NamedTuple

import numpy as np

from pts_py.profiles.common.seeded import uniform
from pts_py.profiles.common.timing import Timing, measure, trial_seconds
from pts_py.profiles.common.workload import WorkloadError
from pts_py.profiles.llm.architecture import END
from pts_py.profiles.llm.reference import Ids
from pts_py.profiles.llm.runtime import Runtime

# Of a trial's seconds, for each step. Decoding gets at least the time of one whole request.
_SHARE = 0.3
_TOKENS_TO_ESTIMATE = 3


class Figures(NamedTuple):
    first_token_ms: float
    # The mean over a request's positions, and each timed gap.
    gap_ms: float
    gaps_ms: list[float]
    timings: list[Timing]


class Prompts:
    """The step that hands over fresh ids, and ends with the first token."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self._requests = 0

    def reset(self) -> None:
        self.runtime.clear()
        self._ids = self.fresh_ids()

    def __call__(self) -> None:
        _count(self.runtime, self.runtime.start(self._ids), 0)

    def fresh_ids(self) -> Ids:
        """The same on every backend. First ids count up, so no two prompts share a prefix."""
        setup, words = self.runtime.setup, self.runtime.setup.architecture.vocabulary - 1
        ids = uniform(f"prompt {self._requests}", (setup.batch, setup.prompt), 0, words)
        ids[:, 0] = self._requests * setup.batch + np.arange(setup.batch)
        self._requests += 1
        return ids.astype(np.int32) % words + END + 1


class Tokens:
    """The step that makes a request's next token. After the last, another starts untimed."""

    def __init__(self, prompts: Prompts) -> None:
        self._prompts, self._runtime = prompts, prompts.runtime
        # The prompts' last request is still open.
        self._made = 1
        # For each call, the tokens made before it and its milliseconds.
        self.calls: list[tuple[int, float]] = []

    def reset(self) -> None:
        if self._made == self._runtime.setup.tokens:
            self._prompts.reset()
            self._prompts()
            self._made = 1

    def __call__(self) -> None:
        started = time.perf_counter()
        tokens = self._runtime.step()
        self.calls.append((self._made, (time.perf_counter() - started) * 1000))
        _count(self._runtime, tokens, self._made)
        self._made += 1


def time_requests(runtime: Runtime) -> Figures:
    prompts, gaps = Prompts(runtime), runtime.setup.tokens - 1
    reading = measure(prompts, trial_seconds() * _SHARE)
    tokens = Tokens(prompts)
    for _ in range(_TOKENS_TO_ESTIMATE):
        tokens.reset()
        tokens()
    request_seconds = gaps * min(ms for _, ms in tokens.calls) / 1000
    tokens.calls.clear()
    decoding = measure(tokens, max(trial_seconds() * _SHARE, request_seconds))
    runtime.clear()
    timed = [tokens.calls[number] for number in chain(*decoding.counted)]
    gaps_ms = [ms for _, ms in timed]
    return Figures(reading.mean_ms, mean_gap(timed, gaps), gaps_ms, [reading, decoding])


def mean_gap(timed: Sequence[tuple[int, float]], gaps: int) -> float:
    """Each position counts once, however often it was timed: later ones are slower.

    A position that only untimed calls reached takes the line between its neighbours.
    """
    by_position = defaultdict(list)
    for position, ms in sorted(timed):
        by_position[position].append(ms)
    means = list(map(fmean, by_position.values()))
    return float(np.interp(np.arange(1, gaps + 1), list(by_position), means).mean())


def _count(runtime: Runtime, tokens: Sequence[int], made: int) -> None:
    if len(tokens) != runtime.setup.batch:
        raise WorkloadError(
            f"{runtime.name} ended a sequence after {made} of {runtime.setup.tokens} tokens"
        )
