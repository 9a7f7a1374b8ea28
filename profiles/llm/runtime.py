"""What a backend is given, and what it must do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pts_py.profiles.common.workload import WorkloadError
from pts_py.profiles.llm.architecture import Architecture, Floats
from pts_py.profiles.llm.reference import PROMPT, TOKENS, Answer, Ids

# The error that a backend's own arithmetic explains, as a share of the logits' deviation.
# Integer weights come with int8 activations or an int8 cache.
TOLERANCES = {"f32": 0.005, "f16": 0.02, "bf16": 0.1, "int8": 0.1}


class Setup(NamedTuple):
    architecture: Architecture
    weights: str
    prompt: int
    tokens: int
    batch: int = 1
    threads: int = 1
    device: str = "cpu"

    @property
    def length(self) -> int:
        """The most positions that a sequence needs, in a timed request or in the check."""
        return max(self.prompt + self.tokens, PROMPT + TOKENS)


class Runtime(ABC):
    """A loaded model. It serves one request at a time: a batch of prompts of one length."""

    name: str
    version: str
    # The type that the matrices multiply, and that of the cached keys and values.
    activations: str
    cache: str
    # What a block of integer weights stores besides them.
    block_bytes = 2.0

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.device = "CPU"
        self.settings: dict[str, str] = {}

    @abstractmethod
    def clear(self) -> None:
        """Drop the last request, and all that was cached of it."""

    @abstractmethod
    def start(self, prompts: Ids) -> Sequence[int]:
        """Read the prompts, and give the first token of each."""

    @abstractmethod
    def step(self) -> Sequence[int]:
        """The next token of each sequence that has not ended."""

    @abstractmethod
    def error(self, answer: Answer) -> float:
        """Answer the reference's prompt. The root mean square difference of the logits."""

    def check(self, answer: Answer) -> float:
        """The error as a share of the logits' deviation, if it is small enough."""
        error = self.error(answer) / float(answer.logits.std(axis=-1).mean())
        allowed = max(TOLERANCES.get(kind, 0.1) for kind in (self.activations, self.cache))
        if not error <= allowed:
            raise WorkloadError(
                f"{self.name}'s logits differ from the reference's by {error:.1%}, and its "
                f"arithmetic explains {allowed:.1%}, so its time does not count"
            )
        return error


def logits_error(runtime: Runtime, answer: Answer, logits: Callable[[], Floats]) -> float:
    """For a runtime that shows its logits: the worst step, up to the first other token."""
    runtime.clear()
    errors = []
    for place, expected in enumerate(answer.logits):
        prompts = np.tile(answer.prompt, (runtime.setup.batch, 1))
        tokens = list(runtime.step() if place else runtime.start(prompts))
        # The token must be the greedy one, and a runtime may have masked the end token.
        found = logits()
        found = np.where(found > -1e30, found, expected)
        # Adding one number to all logits changes nothing, so their mean is left out.
        errors.append(np.std(found - expected, axis=-1).max())
        if any(row[token] < row.max() for row, token in zip(found, tokens, strict=True)):
            raise WorkloadError(f"{runtime.name} chose another token than the likeliest")
        if set(tokens) != {answer.tokens[place]}:
            break
    return float(np.max(errors))
