"""Other values for a table: normalized, without outliers, or per core, thread, watt or dollar."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from pts_py.reporting.analysis.columns import Floats, Integers, mean_and_deviation
from pts_py.reporting.analysis.kinds import SampleRow
from pts_py.reporting.analysis.model import Computed, Heading, Sample
from pts_py.reporting.analysis.systems import processor_count
from pts_py.reporting.analysis.table import Table
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.model import Run

Unit = Literal["core", "thread", "watt", "dollar"]

RELATIVE_UNIT = "Relative Performance"
# As on OpenBenchmarking.org. It can remove nothing from four samples or fewer.
OUTLIER_DEVIATIONS = 1.5
_PER_UNIT = re.compile(r" (?:Per|x) (Core|Thread|Watt|Dollar)$")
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
        mean, deviation = mean_and_deviation(table.trials, table.count)
        # The margin keeps a sample that lies exactly on the limit.
        limit = OUTLIER_DEVIATIONS * (1 + 1e-9) * deviation[owner]
        outlying = np.abs(table.trials - mean[owner]) > limit
        removed = np.bincount(owner[outlying], minlength=len(table.count))
        items = np.flatnonzero(removed)
        samples = table.trials[~outlying & (removed[owner] > 0)]
        kept = (table.count - removed)[items]
        mean, deviation = mean_and_deviation(samples, kept)
        return Trimmed(items, mean, deviation / np.sqrt(kept), kept, removed[items], samples)


def without_outliers(table: Table) -> Table:
    """Drop trials more than 1.5 SD from their mean, once, and average again."""
    found, samples = trimmed(table), table.samples.copy()
    stretches = np.split(found.samples, np.cumsum(found.kept))
    for item, value, stretch in zip(found.items, found.value.tolist(), stretches, strict=False):
        old, kept = samples[item], stretch.tolist()
        rounds = [at for at, x in zip(old.rounds, old.trials, strict=False) if x in kept]
        samples[item] = replace(old, value=value, computed=Computed(kept, rounds, old.extremes))
    edges = zip(table.headings, table.starts, table.starts[1:], strict=False)
    return table.with_rows((heading, samples[start:end]) for heading, start, end in edges)


def normalized(table: Table, run: str | None = None) -> Table:
    """Each value relative to the given run's, or to the worst, so that more is always better.

    A result in which that run has no value stays as it is.
    """
    return table.with_rows(_normalized(*row, run) for row in table.rows())


def per(table: Table, unit: Unit) -> Table:
    """Rates divided by, and times multiplied by, each run's cores, threads, watts or price."""
    lacking: dict[str, None] = {}

    def scaled(sample: Sample, direction: int) -> Sample:
        amount = _divisor(table.systems[sample.run], sample, unit)
        if sample.value is not None and not amount:
            lacking[sample.run] = None
        factor = (amount or 1) ** -direction
        return _converted(sample, lambda x: x * factor)

    def row(heading: Heading, samples: list[Sample]) -> SampleRow:
        if not heading.is_speed:
            return heading, samples
        scale = f"{heading.result.unit} {'Per' if heading.direction > 0 else 'x'} {unit.title()}"
        heading = replace(heading, result=replace(heading.result, scale=scale))
        return heading, [scaled(sample, heading.direction) for sample in samples]

    converted = table.with_rows(row(*each) for each in table.rows())
    if lacking:
        raise InputError(f"There is no {_LACKING[unit]} for: {', '.join(lacking)}.")
    return converted


def _divisor(run: Run, sample: Sample, unit: Unit) -> float | None:
    if unit == "watt":
        return max(sample.extras.watts or 0, 0)
    return run.price if unit == "dollar" else processor_count(run, unit)


def _normalized(heading: Heading, samples: list[Sample], reference: str | None) -> SampleRow:
    values = {sample.run: sample.value for sample in samples if sample.value is not None}
    if not heading.direction or min(values.values(), default=0) <= 0:
        return heading, samples
    higher = heading.direction > 0
    base = values.get(reference) if reference else (min if higher else max)(values.values())
    if base is None:
        return heading, samples
    convert: Callable[[float], float] = (lambda x: x / base) if higher else (lambda x: base / x)
    per_unit = "".join(f" per {unit}" for unit in _PER_UNIT.findall(heading.result.unit))
    # The hidden part of the scale keeps a case's metrics apart.
    scale = f"{RELATIVE_UNIT}{per_unit}|{heading.result.scale}"
    result = replace(heading.result, scale=scale, proportion="HIB")
    return replace(heading, result=result, direction=1), [_converted(s, convert) for s in samples]


def _converted(sample: Sample, convert: Callable[[float], float]) -> Sample:
    if sample.value is None:
        return sample
    value, trials = convert(sample.value), sample.trials
    least, greatest = (convert(extreme) if extreme else None for extreme in sample.extremes)
    extremes = (least, greatest) if convert(1) < convert(2) else (greatest, least)
    computed = Computed(list(map(convert, trials)) if all(trials) else [], sample.rounds, extremes)
    return replace(sample, value=value, computed=computed)
