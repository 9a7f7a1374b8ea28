"""Units of time. Programs choose them by the size of the figure, so they change between runs."""

import re
from decimal import Decimal

_SPELLINGS = {
    "1e-12": "ps psec picosecond",
    "1e-9": "ns nsec nanosec nanosecond",
    "1e-6": "us usec \u03bcs \u03bcsec microsec microsecond",
    "1e-3": "ms msec millisec millisecond milli-second",
    "1": "s sec second",
    "60": "min minute",
    "3600": "h hr hour",
}
_SECONDS = {
    name + plural: Decimal(seconds)
    for seconds, names in _SPELLINGS.items()
    for name in names.split()
    for plural in ("", "s")
    if not (plural and (name.endswith("s") or name == "h"))
}
# `min:` labels the next figure and is no unit.
_UNIT = re.compile(r"\[?([^\W\d_]+(?:-[^\W\d_]+)?)(?:[/.,;)\]].*)?")


def unit_in(word: str) -> str:
    """The unit that a word such as `ms,` or `ns/op` starts with, known or not."""
    match = _UNIT.fullmatch(word)
    return match[1] if match else ""


def seconds_per(unit: str) -> Decimal | None:
    # Case folding also turns the micro sign into the Greek letter.
    return _SECONDS.get(unit.casefold())
