"""Units of time, alone or as part of a result's scale."""

import re
from decimal import Decimal
from functools import cache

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
_PER = re.compile(r"\s*/\s*|\s+per\s+", re.IGNORECASE)
_WORD = re.compile(r"(/?)([^\W\d_]+(?:-[^\W\d_]+)?)")


def seconds_per(unit: str) -> Decimal | None:
    # Case folding also turns the micro sign into the Greek letter.
    return _SECONDS.get(unit.casefold())


@cache
def quantity(scale: str) -> tuple[str, Decimal]:
    """What a scale measures, and its unit's size: `Time (ms)` gives `time (s)` and 0.001."""
    size = Decimal(1)

    def in_seconds(found: re.Match[str]) -> str:
        nonlocal size
        per, word = found.groups()
        if seconds := seconds_per(word):
            size = size / seconds if per else size * seconds
            return f"{per}s"
        # Letter case tells short units apart, such as MB and Mb.
        return per + (word.lower() if len(word) > 3 and word[1:].islower() else word)

    text = _PER.sub("/", re.sub(r"\bFPS\b", "Frames/s", " ".join(scale.split())))
    return _WORD.sub(in_seconds, text), size
