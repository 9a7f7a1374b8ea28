"""What a result measures, and so what may be done with its values."""

import re

from pts_py.reporting.results.model import Entry, Kind, Result

_SIZE_UNIT = re.compile(r"([kmg]i?b|(kilo|mega|giga)?bytes)", re.IGNORECASE)
_MEMORY = re.compile(r"\b(memory|v?ram|rss)\b", re.IGNORECASE)


def is_counted(result: Result) -> bool:
    """Whether a result measures a test's speed, and so may enter means."""
    if not result.profile.strip() or result.kind != "bar":
        return False
    is_memory = _SIZE_UNIT.fullmatch(result.scale.strip()) and _MEMORY.search(
        f"{result.title} {result.description}"
    )
    return result.direction != 0 and not is_memory


def has_failed(entry: Entry, kind: Kind) -> bool:
    """For an entry that has no number."""
    if kind == "pass-fail":
        return entry.failed or "FAIL" in entry.value_text.upper()
    return entry.failed or (kind == "bar" and entry.value_text.strip().upper() != "PASS")
