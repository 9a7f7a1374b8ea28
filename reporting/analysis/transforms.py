"""Other views of a file: normalised, without outliers, or per core, thread, watt or dollar."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from pts_py.reporting.analysis.columns import Floats, Integers, mean_and_deviation
from pts_py.reporting.analysis.model import extremes_of
from pts_py.reporting.analysis.systems import processor_count
from pts_py.reporting.analysis.table import Table
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.edits import find_run
from pts_py.reporting.results.model import Entry, Result, ResultFile, Run, json_text

Unit = Literal["core", "thread", "watt", "dollar"]

RELATIVE_UNIT = "Relative Performance"
# As on OpenBenchmarking.org. It can remove nothing from four samples or fewer.
OUTLIER_DEVIATIONS = 1.5
_LACKING: dict[Unit, str] = {
    "core": "core count",
    "thread": "thread count",
    "watt": "power reading (measure with --monitor)",
    "dollar": "price (set one with edit-result-file --price)",
}


class Trimmed(NamedTuple):
    """The items of a table that have outliers, as columns of their figures without them."""

    items: Integers
    value: Floats
    se: Floats
    kept: Integers
    removed: Integers
    # Those that are kept, end to end.
    samples: Floats


def trimmed(table: Table) -> Trimmed:
    owner = np.repeat(np.arange(len(table.count)), table.count)
    with np.errstate(all="ignore"):
        mean, deviation = mean_and_deviation(table.samples, table.count)
        # The margin keeps a sample that lies exactly on the limit.
        limit = OUTLIER_DEVIATIONS * (1 + 1e-9) * deviation[owner]
        outlying = np.abs(table.samples - mean[owner]) > limit
        removed = np.bincount(owner[outlying], minlength=len(table.count))
        items = np.flatnonzero(removed)
        samples = table.samples[~outlying & (removed[owner] > 0)]
        kept = (table.count - removed)[items]
        mean, deviation = mean_and_deviation(samples, kept)
        return Trimmed(items, mean, deviation / np.sqrt(kept), kept, removed[items], samples)


def remove_outliers(file: ResultFile) -> ResultFile:
    """Drop samples more than 1.5 SD from their mean, once, and average again."""
    table = Table(file)
    found = trimmed(table)
    stretches = np.split(found.samples, np.cumsum(found.kept))
    changed = {
        id(table.entries[item]): (value, samples.tolist())
        for item, value, samples in zip(found.items, found.value.tolist(), stretches, strict=False)
    }

    def without(entry: Entry) -> Entry:
        if id(entry) not in changed:
            return entry
        value, samples = changed[id(entry)]
        extras, kept = entry.extras, set(samples)
        rounds = [at for at, x in zip(extras.rounds, entry.samples, strict=False) if x in kept]
        text = json_text(entry.data, replace(extras, rounds=rounds)) if rounds else entry.json_text
        return Entry(entry.run, repr(value), ":".join(map(repr, samples)), text)

    results = (replace(r, entries=tuple(map(without, r.entries))) for r in file.results)
    return replace(file, results=tuple(results))


def normalize(file: ResultFile, run: str | None = None) -> ResultFile:
    """Each value relative to the given run's, or to the worst, so that more is always better.

    A result in which that run has no value stays as it is.
    """
    reference = run and find_run(file, run)
    return replace(file, results=tuple(_normalized(r, reference) for r in file.results))


def per_unit(file: ResultFile, unit: Unit) -> ResultFile:
    """Rates divided by, and times multiplied by, each run's cores, threads, watts or price."""
    runs = {run.name: run for run in file.runs}
    results, lacking = [], dict[str, None]()
    for result in filter(_is_convertible, file.results):
        entries = []
        for entry in result.entries:
            amount = divisor(runs.get(entry.run, Run(name="")), entry, unit)
            if entry.value is not None and not amount:
                lacking[entry.run] = None
            entries.append(_scaled(entry, (amount or 1) ** -result.direction))
        joint = "Per" if result.direction > 0 else "x"
        scale = f"{result.unit} {joint} {unit.title()}"
        results.append(replace(result, scale=scale, entries=tuple(entries)))
    if lacking:
        raise InputError(f"There is no {_LACKING[unit]} for: {', '.join(lacking)}.")
    return replace(file, results=tuple(results))


def divisor(run: Run, entry: Entry, unit: Unit) -> float | None:
    if unit == "watt":
        watts = entry.extras.watts
        return watts if watts and watts > 0 else None
    return run.price if unit == "dollar" else processor_count(run, unit)


def _is_convertible(result: Result) -> bool:
    return result.is_bar and result.direction != 0


def _normalized(result: Result, reference: str | None) -> Result:
    values = {entry.run: value for entry in result.entries if (value := entry.value) is not None}
    if not _is_convertible(result) or min(values.values(), default=0) <= 0:
        return result
    higher = result.direction > 0
    base = values.get(reference) if reference else (min if higher else max)(values.values())
    if base is None:
        return result
    convert: Callable[[float], float] = (lambda x: x / base) if higher else (lambda x: base / x)
    return replace(
        result,
        # The hidden part keeps a case's metrics apart.
        scale=f"{RELATIVE_UNIT}|{result.scale}",
        proportion="HIB",
        entries=tuple(_converted(entry, convert) for entry in result.entries),
    )


def _scaled(entry: Entry, factor: float) -> Entry:
    return _converted(entry, lambda x: x * factor)


def _converted(entry: Entry, convert: Callable[[float], float]) -> Entry:
    if entry.value is None:
        return entry
    samples = [convert(sample) for sample in entry.samples] if all(entry.samples) else []
    text = entry.json_text
    if extremes := [convert(extreme) for extreme in extremes_of(entry) if extreme]:
        value = convert(entry.value)
        data = {key: item for key, item in entry.data.items() if not key.endswith("-result")}
        data |= {"min-result" if x < value else "max-result": x for x in extremes}
        text = json_text(data, entry.extras)
    return Entry(entry.run, repr(convert(entry.value)), ":".join(map(repr, samples)), text)
