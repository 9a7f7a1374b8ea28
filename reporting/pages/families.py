"""Results that differ only in their options, which the script can draw as one graph."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from pts_py.reporting.analysis.model import Row
from pts_py.reporting.results.options import choices_of

_NUMBER = re.compile(r"\d{1,15}(\.\d+)?")


class Family(Struct):
    id: str
    title: str
    description: str
    # Positions in the file.
    results: list[int]
    # For a sweep: the option that varies, and its value in each result.
    option: str = ""
    labels: list[str] = []


class _FamilyKey(NamedTuple):
    profile: str
    title: str
    scale: str
    direction: int


def families(rows: Sequence[Row]) -> list[Family]:
    """The results of one test in one unit."""
    return [
        Family(f"condensed-{rows[members[0]].result.key[:10]}", key.title, "", members)
        for key, members in _by_family(rows).items()
        if len(members) > 1
    ]


def sweeps(rows: Sequence[Row]) -> list[Family]:
    """The results that differ in one numeric option, such as the batch size, in its order."""
    found: dict[tuple[_FamilyKey, str, str], dict[str, int]] = {}
    for key, members in _by_family(rows).items():
        for position in members:
            choices = choices_of(rows[position].result)
            parts = rows[position].result.description.split(" - ")
            for choice in choices:
                if _NUMBER.fullmatch(choice.name):
                    others = " - ".join(p for p in parts if p != f"{choice.label}: {choice.name}")
                    found.setdefault((key, choice.label, others), {})[choice.name] = position
    made: list[Family] = []
    for (key, option, others), by_label in found.items():
        if len(by_label) > 1:
            labels = sorted(by_label, key=float)
            members = [by_label[label] for label in labels]
            made.append(Family(f"sweep-{len(made)}", key.title, others, members, option, labels))
    return made


def _by_family(rows: Sequence[Row]) -> dict[_FamilyKey, list[int]]:
    groups: dict[_FamilyKey, list[int]] = {}
    for position, row in enumerate(rows):
        if row.is_speed:
            result = row.result
            key = _FamilyKey(result.profile, result.versioned_title, result.scale, row.direction)
            groups.setdefault(key, []).append(position)
    return groups
