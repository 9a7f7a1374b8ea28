"""Joins result files. No value is lost, and none is credited to another run."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from pts_py.reporting.errors import InputError
from pts_py.reporting.results.edits import rename_runs
from pts_py.reporting.results.model import Entry, Result, ResultFile, Run
from pts_py.reporting.results.names import distinct_name
from pts_py.reporting.results.repair import apart_from, check_table_size


class Merged(NamedTuple):
    file: ResultFile
    messages: list[str]
    # For each file given, the name that each of its runs has now.
    run_names: list[dict[str, str]]


def merge(files: Sequence[ResultFile], labels: Sequence[str] = ()) -> Merged:
    """The first file gives the title. `labels` name the files, in messages and in renamed runs."""
    if not files:
        raise InputError("There is no result to merge.")
    if len(files) == 1:
        return Merged(files[0], [], [{run.name: run.name for run in files[0].runs}])
    merger = _Merger({run.name for file in files for run in file.runs})
    labels = labels or [""] * len(files)
    run_names = [merger.add(file, label) for file, label in zip(files, labels, strict=True)]
    results = (
        replace(result, entries=tuple(merger.entries[key].values()))
        for key, result in merger.results.items()
    )
    merged = replace(files[0], runs=tuple(merger.runs.values()), results=tuple(results))
    return Merged(merged, merger.messages, run_names)


class _Merger:
    def __init__(self, names: set[str]) -> None:
        self.runs: dict[str, Run] = {}
        self.results: dict[str, Result] = {}
        # By result key, then by run name.
        self.entries: dict[str, dict[str, Entry]] = {}
        self.messages: list[str] = []
        # A new name must not be one that a later file brings.
        self._taken = names
        self._by_identity: dict[object, list[str]] = {}

    def add(self, file: ResultFile, label: str) -> dict[str, str]:
        names: dict[str, str] = {}
        known = _entries_by_run(file, [r for r in file.runs if _identity(r) in self._by_identity])
        claimed: set[str] = set()
        for run in file.runs:
            copy = run.name in known and self._earlier_copy(run, known[run.name], claimed)
            names[run.name] = copy or self._add_run(run, label)
            claimed.add(names[run.name])
        moved: dict[str, str] = {}
        for result in rename_runs(file, names).results:
            self._add_result(replace(result, parent=moved.get(result.parent, result.parent)), moved)
        check_table_size(len(self.runs), len(self.results), "The merged result")
        return names

    def _earlier_copy(self, run: Run, own: dict[str, Entry], claimed: set[str]) -> str:
        """The name under which this very run is already here, if it is."""
        twins = (name for name in self._by_identity[_identity(run)] if name not in claimed)
        for name in sorted(twins, key=lambda twin: twin != run.name):
            pairs = [(own[key], e) for key in own if (e := self.entries.get(key, {}).get(name))]
            if _is_same_run(run, pairs, len(own)):
                self.messages.append(f"The run {name!r} was given twice and counts once.")
                price = self.runs[name].price_text or run.price_text
                self.runs[name] = replace(self.runs[name], price_text=price)
                return name
        return ""

    def _add_run(self, run: Run, label: str) -> str:
        name = run.name
        if name in self.runs:
            name = distinct_name(f"{name} ({label})" if label else name, self._taken)
            origin = f"that of {label}" if label else "the later one"
            self.messages.append(f"Two runs are named {run.name!r}; {origin} is now {name!r}.")
            self._taken.add(name)
        self.runs[name] = replace(run, name=name)
        self._by_identity.setdefault(_identity(run), []).append(name)
        return name

    def _add_result(self, result: Result, moved: dict[str, str]) -> None:
        """`moved` gains the old and new key of a result that needs a row of its own."""
        key = result.key
        if (apart := apart_from(result, self.results.get(key, result))) is not result:
            self.messages.append(
                f"The files disagree on whether more is better in {result.label!r}, "
                f"so the later one's row is {apart.label!r}."
            )
            moved[key] = apart.key
            result, key = apart, apart.key
        self.results[key] = self._joined_header(self.results.get(key, result), result)
        entries = self.entries.setdefault(key, {})
        for entry in result.entries:
            if entry.run not in entries or _supersedes(entry, entries[entry.run]):
                entries[entry.run] = entry

    def _joined_header(self, first: Result, later: Result) -> Result:
        notes = dict.fromkeys(filter(None, (first.annotation, later.annotation)))
        return replace(
            first,
            proportion=first.proportion if first.proportion.strip() else later.proportion,
            annotation=first.annotation
            if later.annotation in first.annotation
            else " ".join(notes),
            unknown_xml=first.unknown_xml or later.unknown_xml,
        )


def _identity(run: Run) -> object:
    """What two copies of a run share. Ours have an ID, which outlasts renaming."""
    return run.extras.id or (run.name, run.timestamp, run.hardware_text, run.software_text)


def _entries_by_run(file: ResultFile, runs: list[Run]) -> dict[str, dict[str, Entry]]:
    by_run: dict[str, dict[str, Entry]] = {run.name: {} for run in runs}
    for result in file.results if runs else ():
        key = result.key
        for entry in result.entries:
            if entry.run in by_run:
                by_run[entry.run][key] = entry
    return by_run


def _is_same_run(run: Run, pairs: list[tuple[Entry, Entry]], entry_count: int) -> bool:
    """Whether the entries bear out an equal identity. One copy may predate `finish-run`."""
    changed = [(a, b) for a, b in pairs if _numbers_of(a) != _numbers_of(b)]
    if not all(_supersedes(a, b) or _supersedes(b, a) for a, b in changed):
        return False
    if run.extras.id or any(not a.failed and _numbers_of(a) == _numbers_of(b) for a, b in pairs):
        return True
    return not changed and (bool(run.timestamp) or len(pairs) == entry_count)


def _numbers_of(entry: Entry) -> tuple[str, str]:
    return entry.value_text, entry.samples_text


def _supersedes(later: Entry, earlier: Entry) -> bool:
    if earlier.failed:
        return not later.failed
    grown = later.samples_text.startswith(f"{earlier.samples_text}:")
    return grown and earlier.extras.stop == "interrupted"
