"""A system that was measured repeatedly: each configuration over time, and its real changes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

from msgspec.structs import replace

from pts_py.reporting.analysis.model import Versus
from pts_py.reporting.analysis.systems import hardware_key, processor_name
from pts_py.reporting.analysis.verdicts import compare_samples
from pts_py.reporting.pages.axis import Axis
from pts_py.reporting.pages.site.rankings import value_axis
from pts_py.reporting.pages.site.uploads import Measurement, by_configuration, day, slug_of
from pts_py.reporting.pages.systems import system_table
from pts_py.reporting.results.model import Run


class Change(NamedTuple):
    # Its place in the line.
    position: int
    since: Measurement
    versus: Versus
    # What else differs between the two runs, such as `Changed Kernel to 6.8.`
    context: str


class Line(NamedTuple):
    # Oldest first.
    points: list[Measurement]
    axis: Axis
    changes: list[Change]


class History(NamedTuple):
    folder: str
    title: str
    hardware: str
    # One measurement of each run, oldest first.
    runs: list[Measurement]
    # Those with changes first.
    lines: list[Line]

    @property
    def change_count(self) -> int:
        return sum(len(line.changes) for line in self.lines)


def histories(measured: Iterable[Measurement]) -> list[History]:
    systems: dict[object, list[Measurement]] = {}
    keys: dict[int, object] = {}
    for one in sorted(measured, key=lambda one: one.run.timestamp.strip()):
        if id(one.run) not in keys:
            keys[id(one.run)] = _system_key(one.run)
        if key := keys[id(one.run)]:
            systems.setdefault(key, []).append(one)
    found = list(filter(None, (_history(key, own) for key, own in systems.items())))
    titled = (history._replace(title=_distinct_title(history, found)) for history in found)
    return sorted(titled, key=lambda history: (history.title, history.folder))


def _distinct_title(history: History, found: Sequence[History]) -> str:
    """Systems with one processor are told apart by the hardware that differs."""
    namesakes = [other.hardware.split(", ") for other in found if other.title == history.title]
    own = [p for p in history.hardware.split(", ") if not all(p in parts for parts in namesakes)]
    return ", ".join([history.title, *own])


def _system_key(run: Run) -> object:
    """Results name no host, so equal hardware stands for one system, except within a fleet."""
    hardware, extras = hardware_key(run), run.extras
    if hardware is None or not day(run.timestamp):
        return None
    return hardware, tuple(extras.variant), run.name if extras.fleet else ""


def _history(key: object, measured: list[Measurement]) -> History | None:
    lines = [
        Line(points, value_axis([point.value for point in points]), [])
        for points in by_configuration(measured)
        if points[0].run.timestamp != points[-1].run.timestamp
    ]
    if not lines:
        return None
    _mark_changes(lines, measured)
    run = measured[-1].run
    details = [run.name] * bool(run.extras.fleet) + run.extras.variant
    title = processor_name(run) + (f" ({', '.join(details)})" if details else "")
    return History(
        folder=f"systems/{slug_of(title)}-{crc32(repr(key).encode()):08x}",
        title=title,
        hardware=", ".join(filter(None, hardware_key(run) or ())),
        runs=list({(one.identity, one.run.name): one for one in measured}.values()),
        lines=sorted(lines, key=lambda line: not line.changes),
    )


def _mark_changes(lines: Sequence[Line], measured: Sequence[Measurement]) -> None:
    """Judge each run against the start of the present level, so that a slow slide shows too."""
    by_run: dict[int, list[tuple[Line, int]]] = {id(one.run): [] for one in measured}
    for line in lines:
        for position, point in enumerate(line.points[1:], 1):
            by_run[id(point.run)].append((line, position))
    for steps in by_run.values():
        by_reference: dict[int, list[tuple[Line, int]]] = {}
        for line, position in steps:
            by_reference.setdefault(id(_level_start(line).run), []).append((line, position))
        for family in by_reference.values():
            pairs = [(_level_start(line), line.points[position]) for line, position in family]
            for (line, position), versus in zip(family, _verdicts(pairs), strict=True):
                if versus.verdict in ("faster", "slower"):
                    since = _level_start(line)
                    context = _context(since, line.points[position])
                    line.changes.append(Change(position, since, versus, context))


def _level_start(line: Line) -> Measurement:
    return line.points[line.changes[-1].position if line.changes else 0]


def _verdicts(pairs: Sequence[tuple[Measurement, Measurement]]) -> list[Versus]:
    """What `compare` says of two runs, given their measurements pair by pair."""
    names = "before", "after"
    runs = [replace(one.run, name=name) for one, name in zip(pairs[0], names, strict=True)]
    rows = (
        (new.row, [replace(old.cell.sample, run="before"), replace(new.cell.sample, run="after")])
        for old, new in pairs
    )
    return [verdicts["after"] for verdicts in compare_samples(runs, rows)]


def _context(before: Measurement, after: Measurement) -> str:
    changes = [text for _, text in system_table([before.run, after.run]).changes]
    old, new = (one.cell.extras.version for one in (before, after))
    if old and new and old != new:
        changes.append(f"Changed {after.result.title} to {new}.")
    return " ".join(changes)
