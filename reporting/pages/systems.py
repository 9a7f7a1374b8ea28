"""The table of runs and the table of their systems."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.systems import components_of
from pts_py.reporting.results.model import EXTRAS_KEY, Entry, Run, numbers
from pts_py.reporting.wording import duration_text

# More runs than this do not fit side by side, so a component's values are listed instead.
MOST_COLUMNS = 4
_NOTE_LABELS = {
    "kernel-extra-details": "Kernel notes",
    "kernel-parameters": "Kernel parameters",
    "compiler-configuration": "Compiler notes",
    "cpu-scaling-governor": "Processor governor",
    "cpu-microcode": "Processor microcode",
    "python": "Python notes",
    "security": "Security notes",
}


class Component(NamedTuple):
    label: str
    # Each value with the numbers of the runs that have it.
    values: list[tuple[str, list[int]]]

    @property
    def differs(self) -> bool:
        return len(self.values) > 1


class SystemTable(NamedTuple):
    is_stacked: bool
    components: list[Component]
    notes: list[Component]
    # A run's number, and what changed since the run before it.
    changes: list[tuple[int, str]]


def system_table(runs: Sequence[Run]) -> SystemTable:
    is_stacked = len(runs) > MOST_COLUMNS
    parts = [components_of(run) for run in runs]
    changes = [
        (number, text)
        for number, pair in enumerate(pairwise(parts), 1)
        if (text := _changes(*pair))
    ]
    notes = _merged([_notes(run) for run in runs], _all_equal)
    components = _merged(parts, _all_equal if is_stacked else _equal_neighbours)
    return SystemTable(is_stacked, components, notes, changes)


def durations(comparison: Comparison) -> list[str]:
    """How long each run took. For a file from PTS, that is the sum of its trials' times."""
    # By run and case, because the metrics of one case repeat its times.
    entries: dict[str, dict[tuple[str, str], Entry]] = {run: {} for run in comparison.runs}
    for row in comparison.rows:
        case = row.result.title, row.result.arguments
        for run, cell in row.cells.items():
            entries[run].setdefault(case, cell.sample.entry)
    return [
        duration_text(run.extras.duration_s or trial_seconds(entries[name].values()))
        for name, run in comparison.systems.items()
    ]


def trial_seconds(entries: Iterable[Entry]) -> float:
    times = ":".join(str(note) for entry in entries if (note := entry.note("test-run-times")))
    return max(sum(numbers(times, ":")), 0)


def _notes(run: Run) -> dict[str, str]:
    notes = {"Notes": run.notes.strip()}
    for key, note in run.data.items():
        if key != EXTRAS_KEY:
            notes[_NOTE_LABELS.get(key) or key.replace("-", " ").capitalize()] = str(note)
    for profile, packages in run.extras.packages.items():
        notes[f"Packages of {profile}"] = ", ".join(map(" ".join, packages.items()))
    return {label: note for label, note in notes.items() if note}


def _changes(before: dict[str, str], after: dict[str, str]) -> str:
    if not before:
        return ""
    changed = (label for label, value in after.items() if before.get(label) != value)
    return " ".join(f"Changed {label} to {after[label]}." for label in changed)


def _merged(
    by_run: list[dict[str, str]], merge: Callable[[list[str]], list[tuple[str, list[int]]]]
) -> list[Component]:
    labels = dict.fromkeys(label for values in by_run for label in values)
    return [Component(label, merge([own.get(label, "") for own in by_run])) for label in labels]


def _equal_neighbours(values: list[str]) -> list[tuple[str, list[int]]]:
    stretches = groupby(range(len(values)), values.__getitem__)
    return [(value, list(runs)) for value, runs in stretches]


def _all_equal(values: list[str]) -> list[tuple[str, list[int]]]:
    holders: dict[str, list[int]] = {}
    for run, value in enumerate(values):
        holders.setdefault(value, []).append(run)
    return list(holders.items())
