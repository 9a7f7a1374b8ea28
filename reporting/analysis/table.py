"""Samples as numpy columns with one item each, so that large files stay quick."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pts_py.reporting.analysis.columns import Flags, Floats, Integers, mean_and_deviation
from pts_py.reporting.analysis.kinds import SampleRow
from pts_py.reporting.analysis.model import Heading, Sample
from pts_py.reporting.analysis.rerun import seen_drift
from pts_py.reporting.analysis.systems import may_be_virtual
from pts_py.reporting.analysis.thresholds import DEFAULT_THRESHOLDS, Thresholds
from pts_py.reporting.results.model import Run
from pts_py.reporting.results.repair import repeats


class Variance(NamedTuple):
    """The variance of log values: a part that we assume, and a part estimated from samples."""

    assumed: Floats
    estimated: Floats
    # Of the estimated part.
    freedom: Integers


class Table:
    """Samples in the order of rows, then of runs. NaN stands for what is unknown.

    The trials of a `pooled` run are separate machines, so their drift does average out.
    """

    def __init__(
        self,
        runs: Sequence[Run],
        rows: Iterable[SampleRow],
        thresholds: Thresholds = DEFAULT_THRESHOLDS,
        pooled: frozenset[str] = frozenset(),
    ) -> None:
        self.systems = {run.name: run for run in runs}
        self.run_numbers = numbers = {name: number for number, name in enumerate(self.systems)}
        self.thresholds, self._pooled = thresholds, pooled
        self.headings: list[Heading] = []
        self.samples: list[Sample] = []
        # Row r holds the items from starts[r] up to starts[r + 1].
        self.starts = [0]
        for heading, samples in rows:
            self.headings.append(heading)
            self.samples += sorted(samples, key=lambda sample: numbers[sample.run])
            self.starts.append(len(self.samples))
        # Each item's row number, run number and value.
        self.row: Integers = np.repeat(np.arange(len(self.headings)), np.diff(self.starts))
        self.run: Integers = np.array([numbers[s.run] for s in self.samples], dtype=np.intp)
        self.value: Floats = np.array([s.value for s in self.samples], dtype=np.float64)
        self._read_trials()
        self.repeats = self._sparse_repeats()
        directions = [heading.direction * (heading.role != "info") for heading in self.headings]
        self.direction: Floats = np.array(directions, dtype=np.float64)[self.row]
        # Whether the item can have a ratio, and if so its log value, signed so that more is better.
        self.comparable: Flags = (self.value > 0) & (self.direction != 0)
        self.score: Floats = self.direction * np.log(np.where(self.comparable, self.value, np.nan))

    def rows(self) -> Iterator[SampleRow]:
        for heading, start, end in zip(self.headings, self.starts, self.starts[1:], strict=False):
            yield heading, self.samples[start:end]

    def with_rows(self, rows: Iterable[SampleRow]) -> "Table":
        """Other samples of the same runs."""
        return Table(list(self.systems.values()), rows, self.thresholds, self._pooled)

    def _sparse_repeats(self) -> dict[str, str]:
        """The runs that hold a few repeated entries of another, each with that run's name."""
        counts = np.bincount(self.run, minlength=len(self.systems)).tolist()
        sizes = dict(zip(self.systems, counts, strict=True))
        pairs = repeats(tuple(self.systems.values())).items()
        return {name: original for name, original in pairs if sizes[name] < sizes[original]}

    def _read_trials(self) -> None:
        flat, counts = array("d"), []
        for sample in self.samples:
            flat.fromlist(found := sample.trials)
            counts.append(len(found))
        # Every item's trials end to end, and how many each item has.
        self.trials: Floats = np.frombuffer(flat, dtype=np.float64)
        self.count: Integers = np.array(counts, dtype=np.intp)
        with np.errstate(all="ignore"):
            _, deviation = mean_and_deviation(self.trials, self.count)
            self.se: Floats = deviation / np.sqrt(self.count)
            log_mean, log_deviation = mean_and_deviation(np.log(self.trials), self.count)
            # The SD of the log trials. Trials at or below zero have no log; SD / value stands in.
            has_logs = np.isfinite(log_deviation)
            self.spread: Floats = np.where(has_logs, log_deviation, deviation / self.value)
            self._value_gap: Floats = np.where(has_logs, np.log(self.value) - log_mean, 0)

    def variance(self, items: Integers, probed: Flags | np.bool_ = np.False_) -> Variance:
        """The variance of these log values, were their runs repeated.

        With s the spread of the n trials, and a the drift allowance:
            assumed   = max(a^2, the variance between repeated entries) + that of rounding
            estimated = s^2 / n + max(d^2 - a^2, 0)
        The last term is the drift d that the trials showed beyond the allowance, which more trials
        do not average out. It is dropped where a probe (`probed`) or pooling measures the drift.
        """
        spread, count, limits = self.spread[items], self.count[items], self.thresholds
        sampled = np.isfinite(spread)
        pooled: Flags = np.array([name in self._pooled for name in self.systems], dtype=np.bool_)
        probed = probed | pooled[self.run[items]]
        # Capped only so that its fourth power stays finite.
        scatter = np.where(sampled, np.minimum(spread, 100), 0) ** 2
        virtual = self._virtual[self.run[items]] & ~probed
        floor = np.where(virtual, limits.virtual_allowance, limits.allowance)
        floor = np.where(sampled, floor, limits.blind_allowance) ** 2
        drift = np.fmin(self._seen_drift[items], scatter)
        drift_beyond_floor = np.where(probed, 0, np.maximum(drift - floor, 0))
        return Variance(
            assumed=np.maximum(floor, self._between_repeats[items]) + self._rounding[items],
            estimated=scatter / np.maximum(count, 1) + drift_beyond_floor,
            freedom=np.maximum(count - 1, 1),
        )

    @cached_property
    def _seen_drift(self) -> Floats:
        with np.errstate(all="ignore"):
            return seen_drift(np.log(self.trials), self.count)

    @cached_property
    def _virtual(self) -> Flags:
        return np.array([may_be_virtual(run) for run in self.systems.values()], dtype=np.bool_)

    @cached_property
    def _rounding(self) -> Floats:
        """The variance that a rounded `Value` adds: its gap to the samples, or its last digit."""
        variance = np.nan_to_num(self._value_gap, posinf=0, neginf=0) ** 2
        for item in np.flatnonzero(self.comparable & (self.count < 2)).tolist():
            mantissa = self.samples[item].entry.value_text.lower().partition("e")[0]
            digits = re.sub(r"\D", "", mantissa).lstrip("0")[:9]
            variance[item] = 1 / (12 * max(int(digits or 10**9), 1) ** 2)
        return variance

    @cached_property
    def _between_repeats(self) -> Floats:
        """The variance between a run's several entries in one result, which is drift seen."""
        if not self.repeats:
            return np.zeros(len(self.samples))
        originals = [self.run_numbers[self.repeats.get(name, name)] for name in self.systems]
        owner = self.row * len(self.systems) + np.array(originals)[self.run]
        _, group = np.unique(owner, return_inverse=True)
        items = np.flatnonzero(self.comparable)
        items = items[np.argsort(group[items], kind="stable")]
        sizes = np.bincount(group[items], minlength=int(group.max()) + 1)
        _, deviation = mean_and_deviation(self.score[items], sizes)
        return np.nan_to_num(deviation[group]) ** 2
