"""Gives each value of an odd file a place of its own, so that no later step loses or mixes one."""

import re
from collections import Counter
from operator import attrgetter

from msgspec.structs import replace

from pts_py.reporting.errors import InputError
from pts_py.reporting.results.extras import FORMAT
from pts_py.reporting.results.model import Entry, Noted, Result, ResultFile, Run, stored_extras
from pts_py.reporting.results.names import distinct_name

# Tables have a cell for every run of every result, however few of them the file fills.
MAX_RUNS = 2_000
MAX_CELLS = 5_000_000

_run_of = attrgetter("run")


def settle_oddities(file: ResultFile, label: str) -> Noted:
    """Establish the model's rules: unique names and keys, and one entry a run in each result."""
    runs = _Runs(file.runs, label)
    results = tuple(runs.place(result) for result in _join_equal_keys(_with_our_parents(file)))
    settled = replace(file, runs=tuple(runs.by_name.values()), results=results)
    check_table_size(len(settled.runs), len(results), label)
    messages = [*runs.messages(), *_unreadable_values(results), *_newer_formats(settled.runs)]
    return Noted(settled, [f"{label}: {message}" for message in messages])


def repeats(runs: tuple[Run, ...]) -> dict[str, str]:
    """The runs that only hold another run's repeated entries, each with that run's name."""
    first: dict[tuple[str, ...], str] = {}
    found = {}
    for run in runs:
        system = (run.timestamp, run.hardware_text, run.software_text, run.json_text)
        stem = re.sub(r" #\d+", "", run.name)
        if (original := first.setdefault((stem, *system), run.name)) != run.name:
            found[run.name] = original
    return found


def apart_from(result: Result, first: Result) -> Result:
    """The result under a key of its own, if it has the key of `first` and the opposite direction.

    The key leaves the direction out, as in PTS, so the description has to name it.
    """
    direction = result.proportion.strip().upper()
    if {direction, first.proportion.strip().upper()} != {"HIB", "LIB"}:
        return result
    words = "higher is better" if direction == "HIB" else "lower is better"
    return replace(result, description=f"{result.description.strip()} ({words})".strip())


def check_table_size(runs: int, results: int, label: str) -> None:
    if runs > MAX_RUNS or runs * results > MAX_CELLS:
        raise InputError(
            f"{label} is too large: the limits are {MAX_RUNS:,} runs, "
            f"and {MAX_CELLS:,} for runs times results."
        )


def _with_our_parents(file: ResultFile) -> tuple[Result, ...]:
    """A parent is named by its key. Older files name it by PTS's hash, which can differ."""
    if not any(result.parent for result in file.results):
        return file.results
    keys: dict[str, str] = {}
    results = []
    for result in file.results:
        keys[result.pts_hash] = keys[result.key] = result.key
        results.append(replace(result, parent=keys.get(result.parent, result.parent)))
    return tuple(results)


def _join_equal_keys(results: tuple[Result, ...]) -> list[Result]:
    by_key: dict[str, list[Result]] = {}
    for result in results:
        if (key := result.key) in by_key:
            result = apart_from(result, by_key[key][0])
            key = result.key
        by_key.setdefault(key, []).append(result)
    return [
        replace(first, entries=tuple(e for r in (first, *others) for e in r.entries))
        if others
        else first
        for first, *others in by_key.values()
    ]


class _Runs:
    """Hands the nth entry of a name to the nth run of that name, adding runs as needed."""

    def __init__(self, runs: tuple[Run, ...], label: str) -> None:
        self.by_name: dict[str, Run] = {}
        self._label = label
        self._systems = Counter(run.name for run in runs)
        self._taken = set(self._systems)
        self._namesakes: dict[str, list[Run]] = {}
        # Names that stand for exactly one run, under that very name.
        self._plain: set[str] = set()
        self._doubtful: Counter[str] = Counter()
        for run in runs:
            self._add(run)

    def place(self, result: Result) -> Result:
        names = set(map(_run_of, result.entries))
        if len(names) == len(result.entries) and names <= self._plain:
            return result
        seen: Counter[str] = Counter()
        entries = []
        for entry in result.entries:
            entries.append(self._placed(entry, seen[entry.run]))
            seen[entry.run] += 1
        self._doubtful.update(name for name in seen if seen[name] < self._systems[name])
        return replace(result, entries=tuple(entries))

    def messages(self) -> list[str]:
        messages = []
        for name, runs in self._namesakes.items():
            names = ", ".join(repr(run.name) for run in runs)
            if not self._systems[name]:
                messages.append(f"no System describes the run {runs[0].name!r}.")
            if self._systems[name] > 1:
                messages.append(f"several runs are named {name!r}; they are shown as {names}.")
            elif len(runs) > 1:
                messages.append(f"{name!r} has repeated entries; they are shown as {names}.")
            if count := self._doubtful[name]:
                messages.append(
                    f"in {count} of the results the file does not say which {name!r} gave the "
                    "value. It is shown under the first, which may be wrong."
                )
        return messages

    def _placed(self, entry: Entry, position: int) -> Entry:
        namesakes = self._namesakes.setdefault(entry.run, [])
        if position == len(namesakes):
            model = namesakes[0] if namesakes else Run(name="")
            self._add(replace(model, name=entry.run))
        return replace(entry, run=namesakes[position].name)

    def _add(self, run: Run) -> None:
        check_table_size(len(self.by_name) + 1, 0, self._label)
        namesakes = self._namesakes.setdefault(run.name, [])
        name = run.name
        if not name or name in self.by_name:
            name = distinct_name(name or "unnamed", self._taken)
        if name == run.name and not namesakes:
            self._plain.add(name)
        else:
            self._plain.discard(run.name)
        self._taken.add(name)
        namesakes.append(replace(run, name=name))
        self.by_name[name] = namesakes[-1]


def _unreadable_values(results: tuple[Result, ...]) -> list[str]:
    unreadable = [
        (result, entry)
        for result in results
        if result.is_bar and None in result.values
        for entry in result.entries
        if not entry.failed and entry.value is None
    ]
    if not unreadable:
        return []
    result, entry = unreadable[0]
    advice = " Write a decimal point, and no separator." if "," in entry.value_text else ""
    return [
        f"values that are not numbers stay out of comparisons ({len(unreadable)}), such as "
        f"{entry.value_text[:30]!r} for {entry.run!r} in {result.label!r}.{advice}"
    ]


def _newer_formats(runs: tuple[Run, ...]) -> list[str]:
    return [
        f"{run.name!r} was recorded by a newer pts-py. Its values are read, but not its details."
        for run in runs
        if stored_extras(run.json_text).get("format", FORMAT) not in range(1, FORMAT + 1)
    ]
