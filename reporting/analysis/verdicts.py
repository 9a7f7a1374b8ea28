"""Ratios, intervals and verdicts against a baseline. docs/how-we-measure.md has the reasons."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pts_py.reporting.analysis import probe
from pts_py.reporting.analysis.columns import Flags, Floats, Integers
from pts_py.reporting.analysis.kinds import SampleRow
from pts_py.reporting.analysis.model import (
    BASELINE,
    FAILED,
    LARGEST_LOG_RATIO,
    NOT_COMPARED,
    Verdict,
    Versus,
)
from pts_py.reporting.analysis.paired import (
    FEWEST_ROUNDS,
    LogRatios,
    paired_log_ratios,
    paired_mean,
)
from pts_py.reporting.analysis.t_distribution import (
    MOST_FREEDOM,
    critical_value,
    critical_values,
    p_values,
)
from pts_py.reporting.analysis.table import Table, Variance
from pts_py.reporting.analysis.thresholds import DEFAULT_THRESHOLDS, Thresholds
from pts_py.reporting.results.model import Run

_VERDICTS: tuple[Verdict, ...] = ("unclear", "same", "faster", "slower")


class Estimates(NamedTuple):
    """Log ratios, as columns. `stretch` lengthens the interval upwards or, if negative, down."""

    centre: Floats
    se: Floats
    freedom: Integers
    stretch: Floats
    paired: Flags

    def bounds(self, significance: float) -> tuple[Floats, Floats]:
        half = critical_values(self.freedom, significance) * self.se
        return (
            self.centre - half + np.minimum(self.stretch, 0),
            self.centre + half + np.maximum(self.stretch, 0),
        )

    def p_values(self) -> Floats:
        """Of the part of each difference that the machine's own shift cannot explain."""
        explained = np.maximum(-np.sign(self.centre) * self.stretch, 0)
        unexplained = np.maximum(np.abs(self.centre) - explained, 0)
        return p_values(unexplained / np.maximum(self.se, 1e-12), self.freedom)


def discoveries(p: Floats, family: Integers, significance: float) -> Flags:
    """Which p-values stay significant after Benjamini and Hochberg's correction in each family."""
    sizes = np.bincount(family)
    order = np.lexsort((p, family))
    ranked, owner = p[order], family[order]
    rank = np.arange(1, len(p) + 1) - (np.cumsum(sizes) - sizes)[owner]
    passing = ranked <= significance * rank / sizes[owner]
    largest = np.full(len(sizes), -1.0)
    np.maximum.at(largest, owner[passing], ranked[passing])
    return p <= largest[family]


class Verdicts:
    """Every entry of a table against one run. Each run's results are corrected as one family.

    Runs are paired if they were measured as variants or, with `paired`, all of them.
    """

    def __init__(self, table: Table, baseline: str, *, paired: bool = False) -> None:
        self.table = table
        self._significance = table.thresholds.significance
        # Less a hair, so that a difference of exactly that size counts.
        self._least = math.log1p(table.thresholds.smallest_difference) - 1e-12
        self._baseline = baseline
        own = table.comparable & (table.run == table.run_numbers.get(baseline, -1))
        self._own = np.flatnonzero(own)
        by_row = np.full(len(table.headings), -1)
        by_row[table.row[own]] = self._own
        # The compared entries, and the baseline's entry for each.
        self.items = np.flatnonzero(table.comparable & ~own & (by_row[table.row] >= 0))
        self._bases = by_row[table.row[self.items]]
        self._log_ratios: dict[int, LogRatios] = {}
        self.estimates = self._separate()
        self._pair(paired)
        self._low, self._high = self.estimates.bounds(self._significance)

    def by_entry(self) -> list[Versus]:
        table, estimates = self.table, self.estimates
        found = [FAILED if sample.failed else NOT_COMPARED for sample in table.samples]
        for item in self._own.tolist():
            found[item] = BASELINE
        significant = discoveries(estimates.p_values(), table.run[self.items], self._significance)
        records = self._judged(
            estimates.centre, self._low, self._high, significant, estimates.paired
        )
        for item, versus in zip(self.items.tolist(), records, strict=True):
            found[item] = versus
        return found

    def mean_by_run(self, rows: Sequence[int]) -> dict[str, Versus]:
        """Each run's geometric mean over the given results, against the baseline's."""
        table, estimates = self.table, self.estimates
        wanted = np.zeros(len(table.headings), dtype=np.bool_)
        wanted[list(rows)] = True
        chosen = np.flatnonzero(wanted[table.row[self.items]])
        chosen = chosen[np.argsort(table.run[self.items[chosen]], kind="stable")]
        edges = np.flatnonzero(np.diff(table.run[self.items[chosen]])) + 1
        found = {}
        for places in np.split(chosen, edges) if len(chosen) else []:
            run = table.samples[self.items[places[0]]].run
            is_paired = estimates.paired[places].all()
            if is_paired and all(place in self._log_ratios for place in places.tolist()):
                mean = paired_mean([self._log_ratios[place] for place in places.tolist()])
                half = critical_value(mean.freedom, self._significance) * mean.se
                logs = [mean.centre, mean.centre - half, mean.centre + half]
            else:
                # Cases drift together, so their intervals are averaged and not narrowed.
                logs = [each[places].mean() for each in (estimates.centre, self._low, self._high)]
            centre, low, high = (np.array([log]) for log in logs)
            (found[run],) = self._judged(
                centre, low, high, (low > 0) | (high < 0), np.array([is_paired])
            )
        return found

    def detectable_losses(self) -> Floats:
        """For each compared entry, the least loss that would be `slower` were it the only one."""
        estimates, runs = self.estimates, self.table.run[self.items]
        family_size = np.bincount(runs)[runs]
        needed = np.maximum(estimates.stretch, 0)
        for size in set(family_size.tolist()):
            chosen = family_size == size
            critical = critical_values(estimates.freedom[chosen], self._significance / size)
            needed[chosen] += critical * estimates.se[chosen]
        return -np.expm1(-np.maximum(needed, self._least))

    def _separate(self) -> Estimates:
        table, items, bases = self.table, self.items, self._bases
        probed, stretch = self._probe_stretch()
        se, freedom = combined_error(table.variance(items, probed), table.variance(bases, probed))
        centre = table.score[items] - table.score[bases]
        return Estimates(centre, se, freedom, stretch, np.zeros(len(items), dtype=np.bool_))

    def _probe_stretch(self) -> tuple[Flags, Floats]:
        """Where both runs have comparable probes, and how much of a loss the machine explains."""
        table = self.table
        probed, stretch = np.zeros(len(self.items), dtype=np.bool_), np.zeros(len(self.items))
        key = probe.probe_key(table.systems[self._baseline]) if len(self.items) else None
        if key is None:
            return probed, stretch
        logs = {
            name: probe.readings(run)
            for name, run in table.systems.items()
            if probe.probe_key(run) == key
        }
        base_levels = {
            item: probe.level(logs[self._baseline], table.samples[item].rounds)
            for item in self._own.tolist()
        }
        pairs = zip(self.items.tolist(), self._bases.tolist(), strict=True)
        for place, (item, base) in enumerate(pairs):
            sample = table.samples[item]
            if sample.run in logs:
                shift = probe.level(logs[sample.run], sample.rounds) - base_levels[base]
                probed[place], stretch[place] = True, table.thresholds.probe_share * shift
        return probed, stretch

    def _pair(self, all_runs: bool) -> None:
        """Replace the separate estimates wherever the samples share their rounds."""
        table, estimates = self.table, self.estimates
        pairing = table.systems[self._baseline].extras.pairing if len(self.items) else ""
        if not (pairing or all_runs):
            return
        siblings = np.array([run.extras.pairing == pairing for run in table.systems.values()])
        candidates = siblings[table.run[self.items]] | all_runs
        for place in np.flatnonzero(candidates).tolist():
            item, base = self.items[place], self._bases[place]
            direction = float(table.direction[item])
            log_ratios = paired_log_ratios(table.samples[item], table.samples[base], direction)
            estimates.paired[place] = bool(log_ratios.by_round)
            if len(log_ratios.by_round) >= FEWEST_ROUNDS:
                self._log_ratios[place] = log_ratios
                centre, se, freedom = paired_mean([log_ratios])
                estimates.centre[place], estimates.se[place] = centre, se
                estimates.freedom[place], estimates.stretch[place] = freedom, 0

    def _judged(
        self, centre: Floats, low: Floats, high: Floats, significant: Flags, paired: Flags
    ) -> list[Versus]:
        same = (low > -self._least) & (high < self._least)
        faster, slower = (significant & (sign * centre >= self._least) for sign in (1, -1))
        verdicts = [
            _VERDICTS[code] for code in np.select([faster, slower, same], [2, 3, 1]).tolist()
        ]
        ratios = (
            np.exp(np.clip(logs, -LARGEST_LOG_RATIO, LARGEST_LOG_RATIO)).tolist()
            for logs in (centre, low, high)
        )
        return list(map(Versus, *ratios, verdicts, paired.tolist()))


def compare_samples(
    runs: Sequence[Run],
    rows: Iterable[SampleRow],
    thresholds: Thresholds = DEFAULT_THRESHOLDS,
    *,
    paired: bool = False,
) -> list[dict[str, Versus]]:
    """For each row, its samples' verdicts against the first run's, by run."""
    table = Table(runs, rows, thresholds)
    found = iter(Verdicts(table, runs[0].name, paired=paired).by_entry())
    return [{sample.run: next(found) for sample in samples} for _, samples in table.rows()]


def combined_error(*sides: Variance) -> tuple[Floats, Integers]:
    """The standard error of a difference, and Welch's degrees of freedom for it."""
    total = np.sum([side.assumed + side.estimated for side in sides], axis=0)
    doubt = np.sum([side.estimated**2 / side.freedom for side in sides], axis=0)
    freedom = total**2 / np.maximum(doubt, 1e-30)
    return np.sqrt(total), np.clip(freedom, 1, MOST_FREEDOM).astype(np.intp)
