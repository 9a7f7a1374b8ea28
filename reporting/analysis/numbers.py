"""Numbers as text, the same in the terminal and on pages."""

import math

from pts_py.reporting.analysis.model import Cell

# Looking a format up is quicker than building it, and a large page formats a million numbers.
_DECIMALS = [f".{count}f" for count in range(24)]


def number(value: float, digits: int = 4) -> str:
    """At least `digits` significant digits, and no exponent for everyday sizes."""
    size = abs(value)
    if not 1e-6 <= size < 1e15:
        return f"{value:.{digits}g}"
    decimals = digits - 1 - math.floor(math.log10(size))
    return format(value, _DECIMALS[decimals if decimals > 0 else 0])


def three_digits(value: float) -> str:
    """`0.0202`, `41.7` or `47700`."""
    text = f"{value:#.3g}"
    if "e" not in text:
        return text.removesuffix(".")
    return str(int(float(text))) if 1 < abs(value) < 1e14 else number(float(text), 3)


def error_beside(error: float, shown: str) -> str:
    """An SE with the decimals of its value's text, or more if it would read as zero."""
    decimals = len(shown.partition(".")[2])
    text = format(error, _DECIMALS[decimals if decimals < 12 else 12])
    return number(error, 1) if (0 < error < 1 and not float(text)) or error >= 1e15 else text


def percent(share: float, *, signed: bool = False) -> str:
    """`5.1%` for 0.051; whole numbers from 10% on."""
    return percentage(share, signed) + "%"


def percentage(share: float, signed: bool = False) -> str:
    """`percent` without its symbol."""
    size = abs(share) * 100
    text = f"{size:.1f}" if size < 9.95 else str(round(size)) if size < 1e15 else f"{size:.1g}"
    if size < 0.05:
        return text
    return "-" + text if share < 0 else "+" + text if signed else text


def value_text(cell: Cell) -> str:
    """The stored value as it stands, unless it has more digits than anyone reads."""
    sample, value = cell.sample, cell.value
    stored = sample.entry.value_text.strip()
    if value is None:
        return "failed" if cell.error or not stored else stored
    if sample.computed or (len(stored) > 7 and len(stored.lstrip("-0.")) > 7):
        return number(value, 5)
    return stored


def se_number(cell: Cell, shown: str = "") -> str:
    """The SE with the decimals of the value, or more if it would read as zero.

    `shown` is the value's text, if the caller has it already.
    """
    if cell.se is None:
        return ""
    decimals = len((shown or value_text(cell)).partition(".")[2])
    text = format(cell.se, _DECIMALS[2 if decimals < 2 else 12 if decimals > 12 else decimals])
    return (
        number(cell.se, 1) if (0 < cell.se < 0.01 and not float(text)) or cell.se >= 1e15 else text
    )


def se_text(cell: Cell, shown: str = "") -> str:
    """`SE +/- 0.29, N = 15`, as far as it is known."""
    if cell.n is None:
        return ""
    return f"N = {cell.n}" if cell.se is None else f"SE +/- {se_number(cell, shown)}, N = {cell.n}"


def extremes_text(cell: Cell) -> str:
    """`MIN: 3.29 / MAX: 4.32`, as far as it is known."""
    least, greatest = cell.sample.extremes
    if least is None:
        return "" if greatest is None else f"MAX: {_short(greatest)}"
    return f"MIN: {_short(least)}" + ("" if greatest is None else f" / MAX: {_short(greatest)}")


def _short(value: float) -> str:
    exact = f"{value:.12g}"
    return exact if len(exact) <= 8 else number(value, 5)
