"""Axes with round ticks. `scripts/numbers.js` draws the same ones, and a test holds it to these."""

import math
from collections.abc import Sequence
from typing import NamedTuple

MOST_STEPS = 5
_ROUND_STEPS = (1, 2, 2.5, 5, 10)
_SUFFIXES = ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "K"))
# Keeps a value that is a tick, but for rounding, from gaining a further step.
_SLACK = 1e-9
# Values that span more than this factor would crowd one end of a linear axis.
_MOST_LINEAR_RATIO = 16


class Axis(NamedTuple):
    """Its ticks are evenly spaced. A logarithmic one may start with an extra tick for zero."""

    ticks: list[float]
    is_logarithmic: bool = False

    @property
    def labels(self) -> list[str]:
        if self.is_logarithmic:
            return [f"{tick:g}".replace("e-0", "e-") for tick in self.ticks]
        return [_tick_text(tick, self.ticks[-1]) for tick in self.ticks]

    def place(self, value: float) -> float:
        """Where a value lies, in percent of the axis."""
        ticks = self.ticks
        if not self.is_logarithmic:
            return 100 * (value - ticks[0]) / (ticks[-1] - ticks[0])
        if value <= 0:
            return 0
        end, step = math.log(ticks[-1]), math.log(ticks[-1] / ticks[-2])
        return 100 * (1 - (end - math.log(value)) / step / (len(ticks) - 1))


def axis_over(least: float, greatest: float, *, whole: bool = False) -> Axis:
    """The shortest axis of round steps that covers both. `whole` keeps to whole numbers."""
    span = min(max(greatest - least, 0) or abs(greatest) or 1, 1e307)
    wanted = max(span / MOST_STEPS, 1 if whole else 1e-300)
    power = 10.0 ** math.floor(math.log10(wanted))
    sizes = (size * power for size in _ROUND_STEPS if not (whole and size * power % 1))
    step = next(size for size in sizes if size >= wanted * (1 - _SLACK))
    first = math.floor(least / step + _SLACK)
    steps = max(math.ceil(min(greatest / step - first, MOST_STEPS + 1) - _SLACK), 1)
    return Axis([(first + count) * step for count in range(steps + 1)])


def logarithmic_axis(least: float, greatest: float, base: int, *, from_zero: bool = False) -> Axis:
    """Over positive values, with ticks at powers of `base`."""
    low, high = (math.log(min(max(end, 1e-30), 1e30), base) for end in (least, greatest))
    first = math.floor(low + _SLACK)
    span = max(math.ceil(high - _SLACK) - first, 1)
    stride = math.ceil(span / MOST_STEPS)
    powers = [float(base) ** (first + stride * n) for n in range(math.ceil(span / stride) + 1)]
    return Axis([0, *powers] if from_zero else powers, is_logarithmic=True)


def fitting_axis(values: Sequence[float]) -> Axis:
    """Linear, or logarithmic where the values lie far apart."""
    least, greatest = min(values), max(values)
    if least > 0 and greatest > _MOST_LINEAR_RATIO * least:
        return logarithmic_axis(least, greatest, 2 if least >= 0.25 and greatest < 1e5 else 10)
    return axis_over(least, greatest, whole=all(value % 1 == 0 for value in values))


def _tick_text(tick: float, last: float) -> str:
    """`30K` on an axis that reaches 10,000."""
    if tick and 1e4 <= last < 1e15:
        size, suffix = next(pair for pair in _SUFFIXES if last >= pair[0])
        return f"{tick / size:.10g}{suffix}"
    return f"{tick:.10f}".rstrip("0").rstrip(".") if 1e-6 <= last < 1e15 else f"{tick:.3g}"
