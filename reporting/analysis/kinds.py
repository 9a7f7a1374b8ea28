"""Reads a stored result: what it measures, and its entries as samples."""

import re

from pts_py.reporting.analysis.model import Heading, Sample
from pts_py.reporting.results.extras import NO_EXTRAS, Role
from pts_py.reporting.results.model import Entry, Kind, Result

_SIZE_UNIT = re.compile(r"([kmg]i?b|(kilo|mega|giga)?bytes)", re.IGNORECASE)
_MEMORY = re.compile(r"\b(memory|v?ram|rss)\b", re.IGNORECASE)

SampleRow = tuple[Heading, list[Sample]]


def read_result(result: Result) -> SampleRow:
    kind, direction, is_test = result.kind, result.direction, bool(result.profile.strip())
    extras = [entry.extras for entry in result.entries]
    role = _role(result, [own.role for own in extras if own is not NO_EXTRAS])
    is_ranked = kind == "bar" and direction != 0 and role != "info"
    is_speed = is_ranked and (is_test or not result.parent) and not _is_memory(result)
    counted = is_speed and is_test and role == "primary"
    values = result.values if kind == "bar" else [None] * len(extras)
    samples = [
        Sample(entry.run, entry, own, None, value is not None or _has_failed(entry, kind))
        if value is None or (value == 0 and is_speed) or entry.note("error")
        else Sample(entry.run, entry, own, value)
        for entry, own, value in zip(result.entries, extras, values, strict=True)
    ]
    return Heading(result, kind, direction, role, is_speed, counted), samples


def _role(result: Result, stored: list[Role | None]) -> Role:
    """`stored` has an item for each entry that pts-py recorded; format 1 stored no role.

    A test's results from PTS are all primary, as they are in OpenBenchmarking.org's means.
    """
    if role := next(filter(None, stored), None):
        return role
    is_test = bool(result.profile.strip())
    if result.kind == "series" and not is_test:
        return "info"
    return "secondary" if result.parent.strip() and (stored or not is_test) else "primary"


def _is_memory(result: Result) -> bool:
    # A normalized result keeps its own unit after the bar.
    is_size = any(_SIZE_UNIT.fullmatch(unit.strip()) for unit in result.scale.split("|"))
    return is_size and bool(_MEMORY.search(f"{result.title} {result.description}"))


def _has_failed(entry: Entry, kind: Kind) -> bool:
    """For an entry that has no number."""
    if kind == "pass-fail":
        return entry.failed or "FAIL" in entry.value_text.upper()
    return entry.failed or (kind == "bar" and entry.value_text.strip().upper() != "PASS")
