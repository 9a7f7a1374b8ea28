"""Whether two runs of a model gave the same outputs."""

import math
from collections.abc import Sequence

from pts_py.reporting.results.extras import OutputFingerprint

_FINGERPRINT_SIZE = 64


def fingerprint(inputs_digest: str, trials: Sequence[Sequence[float]]) -> OutputFingerprint | None:
    """Of the output values that each trial reported for the same inputs."""
    if not (inputs_digest and trials and trials[0]):
        return None
    first, *others = map(evenly_spaced, trials)
    scatter = max((relative_error(first, other) for other in others), default=0)
    values = [float(f"{value:.6g}") for value in first]
    return OutputFingerprint(inputs_digest, values, float(f"{scatter:.2g}"))


def relative_error(a: Sequence[float], b: Sequence[float]) -> float:
    """The distance between two vectors over the longer one's length; 1 if their sizes differ."""
    if len(a) != len(b):
        return 1
    return math.dist(a, b) / (max(math.hypot(*a), math.hypot(*b)) or 1)


def evenly_spaced(values: Sequence[float]) -> list[float]:
    count = min(len(values), _FINGERPRINT_SIZE)
    return [values[step * (len(values) - 1) // max(count - 1, 1)] for step in range(count)]
