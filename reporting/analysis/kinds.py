"""What a result measures, and so what may be done with its values."""

import re

from pts_py.reporting.analysis.model import Kind
from pts_py.reporting.results.model import (
    PASS_FAIL_FORMATS,
    SERIES_FORMATS,
    TEXT_FORMATS,
    Entry,
    Result,
)

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(SERIES_FORMATS, "series"),
    **dict.fromkeys(PASS_FAIL_FORMATS, "pass-fail"),
    **dict.fromkeys((*TEXT_FORMATS - PASS_FAIL_FORMATS, "PIE_CHART"), "other"),
}
_SIZE_UNIT = re.compile(r"([kmg]i?b|(kilo|mega|giga)?bytes)", re.IGNORECASE)
_MEMORY = re.compile(r"\b(memory|v?ram|rss)\b", re.IGNORECASE)


def kind_of(result: Result) -> Kind:
    return _KINDS.get(result.display_format.strip().upper(), "bar")


def direction_of(result: Result) -> int:
    return {"HIB": 1, "LIB": -1}.get(result.proportion.strip().upper(), 0)


def is_counted(result: Result) -> bool:
    """Whether a result measures a test's speed, and so may enter means."""
    if not result.profile.strip() or kind_of(result) != "bar":
        return False
    is_memory = _SIZE_UNIT.fullmatch(result.scale.strip()) and _MEMORY.search(
        f"{result.title} {result.description}"
    )
    return direction_of(result) != 0 and not is_memory


def has_failed(entry: Entry, kind: Kind) -> bool:
    """For an entry that has no number."""
    if kind == "pass-fail":
        return entry.failed or "FAIL" in entry.value_text.upper()
    return entry.failed or (kind == "bar" and entry.value_text.strip().upper() != "PASS")
