"""A result file's numbers as columns, one item per entry, so that large files stay quick."""

import re
from array import array
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pts_py.reporting.analysis.columns import Flags, Floats, Integers, mean_and_deviation
from pts_py.reporting.analysis.kinds import has_failed
from pts_py.reporting.analysis.systems import may_be_virtual
from pts_py.reporting.results.model import Entry, ResultFile
from pts_py.reporting.results.repair import repeats

# Drift allowances, as standard deviations of a run's log value. See docs/how-we-measure.md.
ALLOWANCE = 0.02
VIRTUAL_ALLOWANCE = 0.05
# Without samples nothing shows the noise, so assume more than the 13% that a small model has
# shown on a shared machine.
BLIND_ALLOWANCE = 0.20


class Variance(NamedTuple):
    """The variance of log values: a part that we assume, and a part estimated from samples."""

    assumed: Floats
    estimated: Floats
    # Of the estimated part.
    freedom: Integers


class Table:
    """Entries in the order of results, then of runs. NaN stands for what is unknown.

    The samples of a `pooled` run are separate machines, so their drift does average out.
    """

    def __init__(self, file: ResultFile, pooled: frozenset[str] = frozenset()) -> None:
        self.file = file
        self.systems = {run.name: run for run in file.runs}
        self.run_numbers = {name: number for number, name in enumerate(self.systems)}
        self._pooled: Flags = np.array([name in pooled for name in self.systems], dtype=np.bool_)
        sizes = [len(result.entries) for result in file.results]
        self.starts: list[int] = [0, *np.cumsum(sizes, dtype=np.intp).tolist()]
        self.row: Integers = np.repeat(np.arange(len(sizes)), sizes)
        self._read_values()
        self._read_samples()
        self.repeats = self._sparse_repeats()
        directions = [r.direction if r.kind == "bar" else 0 for r in file.results]
        direction = np.array(directions, dtype=np.float64)[self.row]
        self.comparable: Flags = (self.value > 0) & (direction != 0)
        self.direction: Floats = direction
        # The log value, signed so that more is better.
        self.score: Floats = direction * np.log(np.where(self.comparable, self.value, np.nan))

    def _read_values(self) -> None:
        entries = [entry for result in self.file.results for entry in result.entries]
        kinds = [result.kind for result in self.file.results]
        value = np.array([entry.value for entry in entries], dtype=np.float64)
        value[np.array([kind != "bar" for kind in kinds], dtype=np.bool_)[self.row]] = np.nan
        failed = np.zeros(len(entries), dtype=np.bool_)
        for item in np.flatnonzero(np.isnan(value)).tolist():
            failed[item] = has_failed(entries[item], kinds[self.row[item]])
        run = np.array([self.run_numbers[entry.run] for entry in entries], dtype=np.intp)
        order = np.lexsort((run, self.row))
        self.entries: list[Entry] = [entries[item] for item in order.tolist()]
        self.run: Integers = run[order]
        self.value: Floats = value[order]
        self.failed: Flags = failed[order]

    def _sparse_repeats(self) -> dict[str, str]:
        """The runs that hold a few repeated entries of another, each with that run's name."""
        counts = np.bincount(self.run, minlength=len(self.systems)).tolist()
        sizes = dict(zip(self.systems, counts, strict=True))
        pairs = repeats(self.file.runs).items()
        return {name: original for name, original in pairs if sizes[name] < sizes[original]}

    def _read_samples(self) -> None:
        flat, counts = array("d"), []
        for entry, has_value in zip(self.entries, (~np.isnan(self.value)).tolist(), strict=True):
            found = entry.samples if has_value else []
            flat.fromlist(found)
            counts.append(len(found))
        self.count: Integers = np.array(counts, dtype=np.intp)
        samples = np.frombuffer(flat, dtype=np.float64)
        # Every entry's, end to end.
        self.samples: Floats = samples
        with np.errstate(all="ignore"):
            _, deviation = mean_and_deviation(samples, self.count)
            self.se: Floats = deviation / np.sqrt(self.count)
            log_mean, log_deviation = mean_and_deviation(np.log(samples), self.count)
            # Samples at or below zero have no logarithm.
            has_logs = np.isfinite(log_deviation)
            self.spread: Floats = np.where(has_logs, log_deviation, deviation / self.value)
            self._value_gap: Floats = np.where(has_logs, np.log(self.value) - log_mean, 0)

    def variance(self, items: Integers, probed: Flags | np.bool_ = np.False_) -> Variance:
        """Of these values, were their runs repeated. `probed`: a probe shows the drift."""
        spread, count = self.spread[items], self.count[items]
        sampled = np.isfinite(spread)
        probed = probed | self._pooled[self.run[items]]
        # Capped only so that its fourth power stays finite.
        scatter = np.where(sampled, np.minimum(spread, 100), 0) ** 2
        floor = np.where(self._virtual[self.run[items]] & ~probed, VIRTUAL_ALLOWANCE, ALLOWANCE)
        floor = np.where(sampled, floor, BLIND_ALLOWANCE) ** 2
        # Drift does not average out, so its share is not divided by the number of trials.
        drift_beyond_floor = np.where(probed, 0, np.maximum(scatter - floor, 0))
        return Variance(
            assumed=np.maximum(floor, self._between_repeats[items]) + self._rounding[items],
            estimated=scatter / np.maximum(count, 1) + drift_beyond_floor,
            freedom=np.maximum(count - 1, 1),
        )

    @cached_property
    def _virtual(self) -> Flags:
        return np.array([may_be_virtual(run) for run in self.systems.values()], dtype=np.bool_)

    @cached_property
    def _rounding(self) -> Floats:
        """The variance that a rounded `Value` adds: its gap to the samples, or its last digit."""
        variance = np.nan_to_num(self._value_gap, posinf=0, neginf=0) ** 2
        for item in np.flatnonzero(self.comparable & (self.count < 2)).tolist():
            mantissa = self.entries[item].value_text.lower().partition("e")[0]
            digits = re.sub(r"\D", "", mantissa).lstrip("0")[:9]
            variance[item] = 1 / (12 * max(int(digits or 1), 1) ** 2)
        return variance

    @cached_property
    def _between_repeats(self) -> Floats:
        """The variance between a run's several entries in one result, which is drift seen."""
        if not self.repeats:
            return np.zeros(len(self.entries))
        originals = [self.run_numbers[self.repeats.get(name, name)] for name in self.systems]
        owner = self.row * len(self.systems) + np.array(originals)[self.run]
        _, group = np.unique(owner, return_inverse=True)
        items = np.flatnonzero(self.comparable)
        items = items[np.argsort(group[items], kind="stable")]
        sizes = np.bincount(group[items], minlength=int(group.max()) + 1)
        _, deviation = mean_and_deviation(self.score[items], sizes)
        return np.nan_to_num(deviation[group]) ** 2
