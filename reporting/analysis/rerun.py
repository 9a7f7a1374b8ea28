"""How far a run's mean moves from one run to the next, however many trials each has."""

import math
from collections.abc import Sequence

import numpy as np

from pts_py.reporting.analysis.columns import Floats, Integers, mean_and_deviation
from pts_py.reporting.analysis.thresholds import DEFAULT_THRESHOLDS

_FEWEST_TO_TELL_FROM_NOISE = 6
# Pure noise leaves a rest too, with an SD of its variance over the root of the count. This many
# of those are put down to chance.
_CHANCE = 2


def seen_drift(logs: Floats, counts: Integers) -> Floats:
    """For each stretch of log samples in time order, the variance that is drift and not noise.

    Noise shows in the steps from one sample to the next, and drift is the rest. A few samples
    cannot tell the two apart, so all of their variance counts.
    """
    _, deviation = mean_and_deviation(logs, counts)
    owner = np.repeat(np.arange(len(counts)), counts)
    steps = np.where(np.diff(owner) == 0, np.diff(logs), 0)
    noise = np.bincount(owner[1:], steps**2, len(counts)) / (2 * np.maximum(counts - 1, 1))
    noise = noise * (1 + _CHANCE / np.sqrt(np.maximum(counts, 1)))
    return np.maximum(deviation**2 - np.where(counts < _FEWEST_TO_TELL_FROM_NOISE, 0, noise), 0)


def drift_of(logs: Sequence[float], virtual: bool) -> float:
    """The SD of the machine's level: what one run showed of it, or the allowance if more."""
    least = DEFAULT_THRESHOLDS.virtual_allowance if virtual else DEFAULT_THRESHOLDS.allowance
    return max(least, math.sqrt(seen_drift(np.array(logs), np.array([len(logs)]))[0]))
