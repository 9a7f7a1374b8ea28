"""The summary that ends a benchmark."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.drift import probe_notes, trend_note
from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.analysis.numbers import extremes_text, number, se_text
from pts_py.reporting.analysis.sentences import (
    agreement_text,
    answer,
    method_notes,
    percentiles_ms,
    rerun_text,
    stop_text,
    throughput_text,
    verdict_sentence,
)
from pts_py.reporting.export import sections
from pts_py.reporting.export.blocks import Block, as_text
from pts_py.reporting.results.extras import LATENCY


def run_summary(comparison: Comparison, run_names: Sequence[str]) -> str:
    """The runs just made. Variants are judged against the first of them."""
    runs = [run for run in run_names if run in comparison.systems]
    if len(runs) > 1:
        comparison = comparison.against(runs[0])
    return "".join(as_text(_blocks(comparison, runs))).rstrip("\n")


def _blocks(comparison: Comparison, runs: Sequence[str]) -> Iterator[Block]:
    ours = comparison.where(lambda row: any(run in row.cells for run in runs))
    cases = [list(rows) for _, rows in groupby(ours.rows, key=lambda row: row.result.label)]
    for rows in cases:
        yield from _case_blocks(comparison, rows, runs)
    yield from sections.backend_blocks(ours, runs)
    yield sections.skipped_block(comparison, runs)
    notes = probe_notes(comparison)
    if len(comparison.runs) > 1:
        notes = [*answer(comparison), *notes, *method_notes(comparison)]
    yield Block(sentences=notes)
    if len(runs) > 1:
        yield from (_verdict_block(rows, runs) for rows in cases)


def _case_blocks(comparison: Comparison, rows: list[Row], runs: Sequence[str]) -> Iterator[Block]:
    """A table for each of a case's metrics. What holds for all of them is said once."""
    said: set[str] = set()
    for row in rows:
        cells = [row.cells[run] for run in runs if run in row.cells]
        remarks = [
            f"{cell.run}: {remark}" if len(runs) > 1 else remark
            for cell in cells
            for remark in _remarks(comparison, row, cell)
        ]
        yield Block(
            sections.row_heading(row) if row is rows[0] else sections.row_unit(row),
            [remark for remark in remarks if remark not in said],
            rows=[
                (c.run, sections.shown_value(row, c), se_text(c), extremes_text(c)) for c in cells
            ],
            numeric=(1,) if row.kind == "bar" else (),
            follows=row is not rows[0],
        )
        said.update(remarks)


def _verdict_block(rows: list[Row], runs: Sequence[str]) -> Block:
    """One line for each variant, unless the case's metrics disagree."""
    lines: list[str] = []
    for run in runs[1:]:
        cells = {row.result.unit: row.cells[run] for row in rows if run in row.cells}
        units: dict[str, str] = {}
        for unit, cell in cells.items():
            if cell.versus.verdict:
                units.setdefault(verdict_sentence(run, cell.versus), unit)
        lines += (f"{text} in {unit}" if len(units) > 1 else text for text, unit in units.items())
        lines += filter(None, dict.fromkeys(map(agreement_text, cells.values())))
    return Block(rows[0].result.label, lines)


def _remarks(comparison: Comparison, row: Row, cell: Cell) -> list[str]:
    extras = cell.extras
    facts = []
    if cell.value is not None and row.role == "primary":
        facts = [stop_text(extras), rerun_text(comparison, cell), throughput_text(extras)]
        facts += (
            f"{name} {rank} {number(ms, 3)} ms".removeprefix(f"{LATENCY} ")
            for name, ranks in percentiles_ms(extras).items()
            for rank, ms in ranks.items()
        )
        if extras.peak_memory_mb:
            facts.append(f"peak memory {extras.peak_memory_mb:.0f} MB")
        if extras.watts:
            per_watt = f", so {number(cell.value / extras.watts)} per watt" * (row.direction > 0)
            facts.append(f"{number(extras.watts, 3)} W{per_watt}")
    trend = trend_note(cell, comparison.table.thresholds) if row.role == "primary" else ""
    # A variant's agreement stands beside its verdict.
    beside_verdict = extras.agreement and extras.agreement.against in row.cells
    notes = [
        n for n in sections.cell_notes(cell) if not (beside_verdict and n == agreement_text(cell))
    ]
    return [remark for remark in ("; ".join(filter(None, facts)), trend, *notes) if remark]
