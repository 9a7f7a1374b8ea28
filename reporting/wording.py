"""Counts, lists and durations in words, for every layer."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def first_few(names: Sequence[str], most: int) -> str:
    """`a, b and 3 more`."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def duration_text(seconds: float) -> str:
    """`1.5 s`, `12 min` or `1 h 7 min`; empty for what can be no duration."""
    if not 0 < seconds < 1e9:
        return ""
    if seconds < 100:
        return f"{float(f'{seconds:.2g}'):g} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return " ".join(f"{count} {unit}" for count, unit in ((hours, "h"), (minutes, "min")) if count)
