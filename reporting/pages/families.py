"""Results that differ only in their options, which the script can draw as one graph."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from pts_py.reporting.analysis.model import Row

_NUMERIC_OPTION = re.compile(r"([^:]+): (\d{1,15}(?:\.\d+)?)")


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
        Family(f"condensed-{rows[members[0]].result.key[:10]}", kin.title, "", members)
        for kin, members in _by_kin(rows).items()
        if len(members) > 1
    ]


def sweeps(rows: Sequence[Row]) -> list[Family]:
    """The results that differ in one numeric option, such as the batch size, in its order."""
    found: dict[tuple[_FamilyKey, str, str], dict[str, int]] = {}
    for kin, members in _by_kin(rows).items():
        for position in members:
            options = rows[position].result.description.split(" - ")
            for numeric in filter(None, map(_NUMERIC_OPTION.fullmatch, options)):
                others = " - ".join(option for option in options if option != numeric[0])
                found.setdefault((kin, numeric[1], others), {})[numeric[2]] = position
    made: list[Family] = []
    for (kin, option, others), by_label in found.items():
        if len(by_label) > 1:
            labels = sorted(by_label, key=float)
            members = [by_label[label] for label in labels]
            made.append(Family(f"sweep-{len(made)}", kin.title, others, members, option, labels))
    return made


def _by_kin(rows: Sequence[Row]) -> dict[_FamilyKey, list[int]]:
    groups: dict[_FamilyKey, list[int]] = {}
    for position, row in enumerate(rows):
        if row.counted:
            result = row.result
            kin = _FamilyKey(result.profile, result.versioned_title, result.scale, row.direction)
            groups.setdefault(kin, []).append(position)
    return groups
