"""The text reports of PTS's comparison commands."""

from collections.abc import Iterator, Sequence

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.drift import probe_notes
from pts_py.reporting.analysis.filters import notable
from pts_py.reporting.analysis.model import NOT_COMPARED
from pts_py.reporting.analysis.sentences import answer, method_notes, verdict_text
from pts_py.reporting.catalog_info import SuiteInfo
from pts_py.reporting.export import sections
from pts_py.reporting.export.blocks import Block, as_text


def statistics_text(comparison: Comparison, suites: Sequence[SuiteInfo]) -> Iterator[str]:
    """The means, the standings, and the results in which the runs differ most."""
    standing_out = [sections.result_block(comparison, r) for r in notable(comparison.rows)]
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


def _notes(comparison: Comparison) -> Block:
    return Block("Notes", [*method_notes(comparison), *probe_notes(comparison)])
