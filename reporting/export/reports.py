"""A comparison for people to read. Every report leads with the answer."""

from collections.abc import Iterator, Sequence

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.drift import probe_notes
from pts_py.reporting.analysis.filters import notable
from pts_py.reporting.analysis.gate import Gate, gate_lines
from pts_py.reporting.analysis.model import NOT_COMPARED, Row
from pts_py.reporting.analysis.numbers import se_text
from pts_py.reporting.analysis.sentences import answer, method_notes, verdict_text
from pts_py.reporting.catalog_info import SuiteInfo
from pts_py.reporting.export import sections
from pts_py.reporting.export.blocks import Block, as_markdown, as_text


def comparison_text(
    comparison: Comparison, gate: Gate | None = None, caveats: Sequence[str] = ()
) -> Iterator[str]:
    results = (sections.result_block(row, comparison.runs) for row in comparison.rows)
    return as_text(_report(comparison, gate, caveats, results))


def comparison_markdown(
    comparison: Comparison, gate: Gate | None = None, caveats: Sequence[str] = ()
) -> Iterator[str]:
    return as_markdown(_report(comparison, gate, caveats, iter([_wide_table(comparison)])))


def statistics_text(comparison: Comparison, suites: Sequence[SuiteInfo]) -> Iterator[str]:
    """The means, the standings, and the results in which the runs differ most."""
    standing_out = [sections.result_block(r, comparison.runs) for r in notable(comparison.rows)]
    return as_text(
        [
            Block(sentences=answer(comparison)),
            sections.overall_block(comparison),
            sections.per_test_block(comparison),
            *sections.further_means_blocks(comparison, suites),
            sections.standings_block(comparison),
            *(block._replace(heading=f"Notable: {block.heading}") for block in standing_out),
            _notes(comparison),
        ]
    )


def standings_text(comparison: Comparison) -> Iterator[str]:
    return as_text([sections.standings_block(comparison)])


def relative_text(comparison: Comparison, run: str) -> Iterator[str]:
    """One line a result, with the run's speed as a multiple of the baseline's."""
    rows = []
    for row in comparison.rows:
        versus = row.cells[run].versus if run in row.cells else NOT_COMPARED
        relative = "-" if versus.ratio is None else f"{versus.ratio:.3f}"
        rows.append((sections.row_heading(row), relative, verdict_text(versus)))
    return as_text(
        [
            Block(sentences=answer(comparison)),
            Block(header=("Test - Configuration", "Relative", "Verdict"), rows=rows, numeric=(1,)),
            sections.near_matches_block(comparison),
            _notes(comparison),
        ]
    )


def _report(
    comparison: Comparison, gate: Gate | None, caveats: Sequence[str], results: Iterator[Block]
) -> Iterator[Block]:
    yield Block(sentences=[*answer(comparison), *caveats])
    if gate:
        yield Block("Regression check", gate_lines(gate))
    yield sections.fleet_block(comparison)
    yield sections.overall_block(comparison)
    yield sections.per_test_block(comparison)
    yield sections.differences_block(comparison)
    yield from results
    yield from sections.backend_blocks(comparison, comparison.runs)
    yield sections.skipped_block(comparison, comparison.runs)
    yield sections.near_matches_block(comparison)
    yield _notes(comparison)


def _notes(comparison: Comparison) -> Block:
    return Block("Notes", [*method_notes(comparison), *probe_notes(comparison)])


def _wide_table(comparison: Comparison) -> Block:
    """A line for each result: the values, then a verdict for each run but the baseline."""
    runs, rows = comparison.runs, comparison.rows
    others = [run for run in runs if run != comparison.baseline]
    header = ["Result", *runs, *(f"{run} against {comparison.baseline}" for run in others)]
    lines = [
        [
            sections.row_heading(row),
            *(_value_and_error(row, run) for run in runs),
            *(verdict_text(row.cells[run].versus) if run in row.cells else "" for run in others),
        ]
        for row in rows
    ]
    notes = (f"{row.result.label}: {note}" for row in rows for note in sections.row_notes(row))
    # The metrics of one case share a label, and most of their notes.
    return Block("Results", list(dict.fromkeys(notes)), header, lines, range(1, len(runs) + 1))


def _value_and_error(row: Row, run: str) -> str:
    if (cell := row.cells.get(run)) is None:
        return "not run"
    value, error = sections.shown_value(row, cell), se_text(cell)
    return f"{value} ({error})" if error else value
