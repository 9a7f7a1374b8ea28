"""The parts that reports of a comparison are made of."""

from collections.abc import Iterator, Mapping, Sequence

from pts_py.reporting.analysis import means
from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.differences import differences
from pts_py.reporting.analysis.fleet import fleet_notes, host_groups
from pts_py.reporting.analysis.model import Cell, Means, Row
from pts_py.reporting.analysis.numbers import number, se_text, value_text
from pts_py.reporting.analysis.sentences import (
    agreement_text,
    answer,
    verdict_text,
)
from pts_py.reporting.catalog_info import SuiteInfo
from pts_py.reporting.export.blocks import Block
from pts_py.reporting.export.pts_text import words_for
from pts_py.reporting.results.extras import NO_EXTRAS
from pts_py.reporting.results.near_matches import near_matches
from pts_py.reporting.wording import counted

_DIRECTIONS = {1: "higher is better", -1: "lower is better", 0: ""}


def row_heading(row: Row) -> str:
    result = row.result
    name = " - ".join(filter(None, (result.versioned_title, result.description.strip())))
    return f"{name} ({unit})" if (unit := row_unit(row)) else name


def row_unit(row: Row) -> str:
    direction = _DIRECTIONS[row.direction * (row.kind == "bar")]
    return ", ".join(filter(None, (row.result.unit, direction)))


def shown_value(row: Row, cell: Cell) -> str:
    if cell.value is not None or cell.error or cell.entry.failed:
        return value_text(cell)
    return words_for(row.result, cell.entry)


def row_notes(row: Row) -> list[str]:
    """Whatever qualifies the row's numbers: failures, changed outputs and disturbances."""
    notes = [row.result.annotation] if row.result.annotation.strip() else []
    for run, cell in row.cells.items():
        if cell.failed or cell.extras is not NO_EXTRAS:
            notes += (f"{run}: {note}" for note in cell_notes(cell))
    return notes


def cell_notes(cell: Cell) -> list[str]:
    extras = cell.extras
    notes = [cell.error] if cell.failed else []
    if extras.failures and not cell.failed:
        reasons = "; ".join(dict.fromkeys(extras.failures))
        notes.append(f"{counted(len(extras.failures), 'failed trial')} left out: {reasons}")
    return [note for note in (*notes, agreement_text(cell), *extras.disturbances) if note]


def result_block(comparison: Comparison, row: Row) -> Block:
    rows, runs = [], comparison.runs
    for run in runs:
        if cell := row.cells.get(run):
            verdict = "" if cell.failed or len(runs) == 1 else verdict_text(cell.versus)
            rows.append((run, shown_value(row, cell), se_text(cell), verdict))
        else:
            rows.append((run, "-", "not run", ""))
    numeric = (1,) if row.kind == "bar" else ()
    return Block(row_heading(row), row_notes(row), rows=rows, numeric=numeric)


def overall_block(comparison: Comparison) -> Block:
    found = comparison.means
    if len(found.values) < 2 or len(comparison.primary_rows) < 2:
        return Block()
    rows = [
        (run, f"{mean:.3f}", verdict_text(comparison.overall[run]))
        for run, mean in found.values.items()
    ]
    heading = f"Geometric mean of {counted(found.count, comparison.noun)} (slowest run = 1)"
    return Block(heading, (), ("Run", "Mean", "Verdict"), rows, (1,))


def per_test_block(comparison: Comparison) -> Block:
    by_title = means.per_test(comparison.rows, comparison.primary_runs)
    if len(by_title) < 2 or len(comparison.primary_runs) < 2:
        return Block()
    return _means_block("Geometric mean by test (slowest run = 1)", by_title, comparison.noun)


def further_means_blocks(comparison: Comparison, suites: Sequence[SuiteInfo]) -> Iterator[Block]:
    rows, runs = comparison.rows, comparison.primary_runs
    if len(runs) > 1:
        by_suite = means.per_suite(rows, runs, suites)
        yield _means_block("Geometric mean by suite (slowest run = 1)", by_suite, comparison.noun)
    yield _means_block("Harmonic mean by unit", means.harmonic_means(rows, runs), comparison.noun)


def standings_block(comparison: Comparison) -> Block:
    found = means.standings(comparison.rows, comparison.primary_runs)
    rows = [
        (run, *(f"{n} ({n / found.count:.0%})" for n in (found.wins[run], found.losses[run])))
        for run in sorted(found.wins, key=lambda run: -found.wins[run])
        if found.count
    ]
    note = (
        f"{found.count} of {counted(len(comparison.primary_rows), comparison.noun)} counted. "
        "A tie is neither a win nor a loss; any other margin counts, however noisy."
    )
    return Block("Wins and losses", [note], ("Run", "Wins", "Losses"), rows, (1, 2))


def differences_block(comparison: Comparison) -> Block:
    rows = []
    for difference in differences(comparison):
        runs_by_value: dict[str, list[str]] = {}
        for run, value in difference.values.items():
            runs_by_value.setdefault(value or "none", []).append(run)
        rows += [
            ("" if index else difference.label, f"{', '.join(runs)}: {value}")
            for index, (value, runs) in enumerate(runs_by_value.items())
        ]
    return Block("What differs between the runs", rows=rows)


def fleet_block(comparison: Comparison) -> Block:
    fleet = host_groups(comparison)
    sentences = [*answer(fleet.comparison), *fleet_notes(fleet)] if fleet else []
    return Block("Hosts grouped by hardware", sentences)


def near_matches_block(comparison: Comparison) -> Block:
    sentences = [str(match) for match in near_matches(comparison.file)]
    return Block("Rows that nearly match (--join-near-matches compares them)", sentences)


def _means_block(heading: str, by_name: Mapping[str, Means], noun: str) -> Block:
    rows = [
        (f"{name} ({counted(found.count, noun)})" if not index else "", run, number(mean))
        for name, found in by_name.items()
        for index, (run, mean) in enumerate(found.values.items())
    ]
    return Block(heading, rows=rows, numeric=(2,))
