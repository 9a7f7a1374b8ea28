"""How many digits a figure keeps: PTS's number, unless that would lose the figure."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal

# Wide enough for any double written out in full.
_EXACT = Context(prec=800, rounding=ROUND_HALF_UP)
# PTS counts the decimals of a computed number as PHP prints it.
_PRINTED = Context(prec=14, rounding=ROUND_HALF_UP)


def exact(number: float) -> Decimal:
    return Decimal(repr(number))


def printed(number: Decimal) -> Decimal:
    """A computed number without the digits that are only the arithmetic's residue."""
    return number.normalize(_PRINTED)


def most_decimals(numbers: Iterable[Decimal]) -> int:
    return max(max(-int(number.as_tuple().exponent), 0) for number in numbers)


def decimals_for(number: Decimal, figures: int) -> int:
    """The decimals that give a number so many significant figures."""
    return max(figures - 1 - number.adjusted(), 0)


def rounded(number: Decimal, decimals: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-decimals), context=_EXACT)


def plain(number: Decimal) -> str:
    """The digits with no exponent and no trailing zeros."""
    return f"{number.normalize(_EXACT):f}"
