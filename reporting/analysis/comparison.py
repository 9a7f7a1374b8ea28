"""A result file with its statistics. Each is computed on first use, and only here."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import cast

import numpy as np

from pts_py.reporting.analysis import means
from pts_py.reporting.analysis.columns import Floats
from pts_py.reporting.analysis.kinds import read_result
from pts_py.reporting.analysis.model import (
    BASELINE,
    FAILED,
    LARGEST_LOG_RATIO,
    NOT_COMPARED,
    Cell,
    Means,
    Row,
    Versus,
)
from pts_py.reporting.analysis.outputs import OutputCheck, output_checks
from pts_py.reporting.analysis.t_distribution import critical_values
from pts_py.reporting.analysis.table import Table
from pts_py.reporting.analysis.tail import p99_table
from pts_py.reporting.analysis.thresholds import DEFAULT_THRESHOLDS, Thresholds
from pts_py.reporting.analysis.verdicts import Verdicts, combined_error
from pts_py.reporting.results.edits import find_run
from pts_py.reporting.results.extras import NO_EXTRAS
from pts_py.reporting.results.model import ResultFile
from pts_py.reporting.results.near_matches import join_spellings


def compare(
    file: ResultFile, baseline: str | None = None, thresholds: Thresholds = DEFAULT_THRESHOLDS
) -> "Comparison":
    """Compare every run with `baseline`, by default the first run that has an entry."""
    file = join_spellings(file)
    table = Table(file.runs, map(read_result, file.results), thresholds)
    return Comparison(file, table, baseline)


class Comparison:
    def __init__(self, file: ResultFile, table: Table, baseline: str | None = None) -> None:
        # As stored. The table's values may be transformed, and its runs groups of the file's.
        self.file = file
        self.table = table
        self.systems = table.systems
        self.runs = tuple(table.systems)
        # Those that means cover: a run that only holds a few repeated entries would empty them.
        self.primary_runs = tuple(run for run in self.runs if run not in table.repeats)
        self.baseline = _choose_baseline(file, table, baseline)
        self.row_numbers: Sequence[int] = range(len(table.headings))

    def against(self, baseline: str) -> "Comparison":
        """The same results with another baseline."""
        return self._with(self.table, baseline)

    def transformed(self, transform: Callable[[Table], Table]) -> "Comparison":
        """The same results with other values; see `transforms.py`."""
        return self._with(transform(self.table), self.baseline)

    def _with(self, table: Table, baseline: str) -> "Comparison":
        other = Comparison(self.file, table, baseline if self.runs else None)
        other.row_numbers = self.row_numbers
        return other

    def where(self, keep: Callable[[Row], bool]) -> "Comparison":
        """Only some results. Their verdicts stay as they are; the means cover only them."""
        kept = [(n, row) for n, row in zip(self.row_numbers, self.rows, strict=True) if keep(row)]
        other = self._with(self.table, self.baseline)
        other._verdicts = self._verdicts
        other.row_numbers = [number for number, _ in kept]
        other.rows = [row for _, row in kept]
        return other

    @cached_property
    def rows(self) -> list[Row]:
        """One for each result, in the file's order."""
        table = self.table
        counts = [count or None for count in table.count.tolist()]
        versus = self._verdicts.by_entry()
        with np.errstate(all="ignore"):
            deviations = _known(table.se * np.sqrt(table.count) / np.abs(table.value))
        figures = [sample.value for sample in table.samples], _known(table.se), counts, deviations
        cells = list(map(Cell, table.samples, *figures, versus))
        rows = []
        for number in self.row_numbers:
            stretch = cells[table.starts[number] : table.starts[number + 1]]
            own = {cell.sample.run: cell for cell in stretch}
            rows.append(table.headings[number].row(own))
        return rows

    @cached_property
    def primary_rows(self) -> list[Row]:
        """Those that answers count."""
        return [row for row in self.rows if row.role == "primary"]

    @cached_property
    def noun(self) -> str:
        """What answers call a primary row: `case` if pts-py measured each as a case of its own."""
        rows = self.primary_rows
        cases = {
            (row.result.profile, row.result.arguments)
            for row in rows
            if any(cell.extras is not NO_EXTRAS for cell in row.cells.values())
        }
        return "case" if rows and len(cases) == len(rows) else "result"

    @cached_property
    def means(self) -> Means:
        return means.geometric_means(self.rows, self.primary_runs)

    @property
    def geometric_mean(self) -> dict[str, float]:
        """By run, relative to the slowest."""
        return self.means.values

    @property
    def left_out(self) -> int:
        """How many results the means leave out because a run lacks them."""
        return self.means.left_out

    @cached_property
    def per_test(self) -> dict[str, dict[str, float]]:
        """Geometric means by title and run, relative to the slowest run."""
        return {
            title: mean.values
            for title, mean in means.per_test(self.rows, self.primary_runs).items()
        }

    @cached_property
    def overall(self) -> dict[str, Versus]:
        """Each run's geometric mean against the baseline's."""
        measured = means.measured_runs(self.rows, self.primary_runs)
        numbered = zip(self.row_numbers, self.rows, strict=True)
        common = [number for number, row in numbered if means.common_values(row, measured)]
        found = self._verdicts.mean_by_run(common) | {self.baseline: BASELINE}
        return {run: found.get(run) or self._without_mean(run) for run in self.runs}

    @cached_property
    def p99(self) -> "Comparison":
        """The same rows, in which a cell's value is its p99. Runs that have none have no cell."""
        return self.transformed(p99_table)

    def output_checks(self, row: Row, cell: Cell) -> list[OutputCheck]:
        if cell.sample.extras is NO_EXTRAS:
            return []
        return output_checks(cell, row.cells.get(self.baseline), self.table.thresholds)

    def rerun_allowance(self, cell: Cell) -> float | None:
        """How far, as a share, a later run of the same set-up may lie from this value (95%)."""
        return self._rerun_allowances.get(id(cell.sample))

    def rerun_allowances(self, position: int) -> list[float | None]:
        """Those of all cells of `rows[position]`, which is much quicker than one by one."""
        number, starts = self.row_numbers[position], self.table.starts
        return _known(self._rerun_shares[starts[number] : starts[number + 1]])

    def detectable_losses(self) -> list[float]:
        """For each compared entry, the smallest loss that would have been called `slower`."""
        verdicts, shown = self._verdicts, set(self.row_numbers)
        rows = self.table.row[verdicts.items].tolist()
        losses = verdicts.detectable_losses().tolist()
        return [loss for row, loss in zip(rows, losses, strict=True) if row in shown]

    @cached_property
    def _verdicts(self) -> Verdicts:
        return Verdicts(self.table, self.baseline)

    @cached_property
    def _rerun_allowances(self) -> dict[int, float | None]:
        return dict(zip(map(id, self.table.samples), _known(self._rerun_shares), strict=True))

    @cached_property
    def _rerun_shares(self) -> Floats:
        items = np.flatnonzero(self.table.value > 0)
        variance = self.table.variance(items)
        # Both runs would be judged by the same samples, which adds no degree of freedom.
        se, freedom = combined_error(variance)
        critical = critical_values(freedom, self.table.thresholds.significance)
        shares = np.full(len(self.table.samples), np.nan)
        shares[items] = np.expm1(np.minimum(math.sqrt(2) * critical * se, LARGEST_LOG_RATIO))
        return shares

    def _without_mean(self, run: str) -> Versus:
        failures = [row.cells[run].failed for row in self.rows if run in row.cells]
        return FAILED if failures and all(failures) else NOT_COMPARED


def _choose_baseline(file: ResultFile, table: Table, name: str | None) -> str:
    if name is not None:
        return name if name in table.systems else find_run(file, name)
    runs = list(table.systems)
    return runs[int(table.run.min())] if table.samples else next(iter(runs), "")


def _known(column: Floats) -> list[float | None]:
    known = column.astype(object)
    known[~np.isfinite(column)] = None
    return cast("list[float | None]", known.tolist())
