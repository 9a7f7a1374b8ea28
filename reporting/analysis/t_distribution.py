"""Student's t distribution. scipy is slow to import, so it waits until a verdict needs it."""

from functools import cache

import numpy as np

from pts_py.reporting.analysis.columns import Floats, Integers
from pts_py.reporting.analysis.thresholds import DEFAULT_THRESHOLDS

# More degrees of freedom are treated as this many, which widens an interval by at most 1%.
MOST_FREEDOM = 120


def p_values(t: Floats, freedom: Integers) -> Floats:
    """The two-sided p-value of each t."""
    if not len(t):
        return t
    from scipy.special import stdtr

    tail: Floats = stdtr(np.minimum(freedom, MOST_FREEDOM).astype(np.float64), -np.abs(t))
    return 2 * tail


@cache
def critical_value(freedom: int, significance: float = DEFAULT_THRESHOLDS.significance) -> float:
    """The t whose two-sided p-value is `significance`."""
    from scipy.special import stdtrit

    return float(stdtrit(min(freedom, MOST_FREEDOM), 1 - significance / 2))


def critical_values(freedom: Integers, significance: float) -> Floats:
    capped = np.minimum(freedom, MOST_FREEDOM)
    by_freedom = np.zeros(MOST_FREEDOM + 1)
    for degrees in set(capped.tolist()):
        by_freedom[degrees] = critical_value(degrees, significance)
    return by_freedom[capped]
