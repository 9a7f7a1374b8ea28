"""95% intervals of one case's trials, as the stopping rule needs them."""

import math
from collections.abc import Sequence
from typing import Literal

from pts_py.reporting.analysis.t_distribution import critical_value


def standard_error(samples: Sequence[float]) -> float:
    """The standard error of the mean; infinite for fewer than two samples."""
    count = len(samples)
    if count < 2:
        return math.inf
    return math.dist(samples, [math.fsum(samples) / count] * count) / math.sqrt(count * (count - 1))


def half_width(samples: Sequence[float]) -> float:
    """Half the 95% interval of the mean, t x SE."""
    return critical_value(max(len(samples) - 1, 1)) * standard_error(samples)


def relative_half_width(samples: Sequence[float]) -> float:
    """t x SE / mean, so 0.02 is 2%; infinite where there is no interval."""
    total = abs(math.fsum(samples))
    return half_width(samples) * len(samples) / total if total else math.inf


def check_limit(low: float, high: float, limit: float) -> Literal["pass", "fail", "undecided"]:
    """Whether an interval of the log speed ratio shows a loss within `limit`, or one beyond it.

    `limit` is a share of the baseline's speed, so 0.05 is 5%.
    """
    least = math.log1p(-limit)
    return "pass" if low >= least else "fail" if high < least else "undecided"
