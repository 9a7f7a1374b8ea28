"""Finds rows that different runs would share but for a version or a wording, and joins them."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from pts_py.reporting.results.model import Entry, Result, ResultFile, finite_number, tagless_json
from pts_py.reporting.results.names import without_patch_version
from pts_py.reporting.results.units import quantity
from pts_py.reporting.wording import first_few

_FIELDS = {
    "profile": "profile version",
    "app_version": "program version",
    "arguments": "arguments",
    "description": "description",
    "scale": "unit",
}
# Release 0.1.0 recorded a shape as it was typed, such as `b=2, a:1X8` for `a:1x8+b:2`.
_SHAPE_SPELLINGS = (
    (re.compile(r" ?[=:] ?(?=\d)"), ":"),
    (re.compile(r"(?<=\d) ?[X\u00d7x] ?(?=\d)"), "x"),
    (re.compile(r"(?<=\d) ?[+,;] ?"), "+"),
    (re.compile("'"), ""),
)
# A user's file is recorded as `NAME@HASH`, so a new version of it changes both strings.
_FILE_HASH = re.compile(r"@[0-9a-f]{12}\b")
# Besides the test and its unit, what rows must have in common. The first that pairs rows wins.
_IN_COMMON: tuple[Callable[[Result], object], ...] = (
    lambda result: result.description.strip(),
    lambda result: result.arguments.strip(),
    lambda result: (result.description.strip(), result.arguments.strip()),
    lambda result: _FILE_HASH.sub("", f"{result.description}\n{result.arguments}"),
)


class NearMatch(NamedTuple):
    """Rows of one test, no two of which have a run in common."""

    results: tuple[Result, ...]

    def __str__(self) -> str:
        return f"{self.results[0].label} ({self.results[0].unit}): {self.differences}"

    @property
    def differences(self) -> str:
        return "; ".join(
            f"{name} is " + " but ".join(_value_and_runs(result, field) for result in self.results)
            for field, name in _FIELDS.items()
            if len({getattr(result, field).strip() for result in self.results}) > 1
        )


def near_matches(file: ResultFile) -> list[NearMatch]:
    return _matches(file, _IN_COMMON)


def join_near_matches(file: ResultFile, matches: list[NearMatch]) -> ResultFile:
    """Each match becomes one row, whose annotation says what differed."""
    return _join(file, [(match, f"Joined on request: {match.differences}.") for match in matches])


def join_spellings(file: ResultFile) -> ResultFile:
    """Rows of one case and quantity become one, however its unit or its shapes are written."""
    matches = _matches(file, [_case])
    return _join(file, [(match, "") for match in matches]) if matches else file


def _matches(file: ResultFile, tests: Iterable[Callable[[Result], object]]) -> list[NearMatch]:
    partial = [result for result in file.results if 0 < len(result.entries) < len(file.runs)]
    found = []
    for in_common in tests:
        groups: dict[object, list[Result]] = {}
        for result in partial:
            groups.setdefault((_measure(result), in_common(result)), []).append(result)
        matches = [group for group in groups.values() if len(group) > 1 and _disjoint(group)]
        matched = {id(result) for group in matches for result in group}
        partial = [result for result in partial if id(result) not in matched]
        found += [NearMatch(tuple(group)) for group in matches]
    return found


def _join(file: ResultFile, noted: list[tuple[NearMatch, str]]) -> ResultFile:
    joined: dict[int, Result] = {}
    for match, note in noted:
        joined |= dict.fromkeys(map(id, match.results), _joined(match, note))
    keys = {old.key: joined[id(old)].key for match, _ in noted for old in match.results}
    rows = {id(row): row for row in (joined.get(id(result), result) for result in file.results)}
    results = (replace(row, parent=keys.get(row.parent, row.parent)) for row in rows.values())
    return replace(file, results=tuple(results))


def _measure(result: Result) -> object:
    # Only a bar's value is converted to another unit.
    measured = quantity(result.scale)[0] if result.is_bar else quantity(result.scale)
    return result.test or result.title, measured, result.direction, result.kind


def _case(result: Result) -> object:
    texts = [result.arguments.strip(), result.description.strip()]
    if result.profile.startswith("py/"):
        for pattern, spelling in _SHAPE_SPELLINGS:
            texts = [pattern.sub(spelling, text) for text in texts]
        texts = [" ".join("+".join(sorted(w.split("+"))) for w in text.split()) for text in texts]
    return without_patch_version(result.profile.strip()), result.app_version.strip(), *texts


def _disjoint(results: list[Result]) -> bool:
    runs = [entry.run for result in results for entry in result.entries]
    return len(set(runs)) == len(runs)


def _value_and_runs(result: Result, field: str) -> str:
    runs = [entry.run for entry in result.entries]
    return f"{getattr(result, field).strip()!r} for {first_few(runs, 3)}"


def _joined(match: NearMatch, note: str) -> Result:
    # A row of failures alone often lacks its description.
    first = min(match.results, key=lambda result: all(entry.failed for entry in result.entries))
    versions = dict.fromkeys(result.app_version.strip() for result in match.results)
    notes = dict.fromkeys(result.annotation for result in match.results)
    return replace(
        first,
        app_version=" / ".join(filter(None, versions)),
        annotation=" ".join(filter(None, [*notes, note])),
        entries=tuple(
            _scaled(entry, float(quantity(result.scale)[1] / quantity(first.scale)[1]))
            for result in match.results
            for entry in result.entries
        ),
    )


def _scaled(entry: Entry, factor: float) -> Entry:
    if factor == 1 or entry.value is None:
        return entry
    data = entry.data
    for key in ("min-result", "max-result"):
        if extreme := finite_number(str(data.get(key))):
            data[key] = extreme * factor
    value, *samples = (f"{number * factor:.12g}" for number in (entry.value, *entry.samples))
    return Entry(entry.run, value, ":".join(samples), tagless_json(data), entry.unknown_xml)
