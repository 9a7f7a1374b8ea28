"""The summary in a terminal, for `benchmark` and `compare`. The answer comes last."""

from collections.abc import Iterator, Sequence

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.gate import Gate
from pts_py.reporting.analysis.gate_text import gate_lines
from pts_py.reporting.analysis.summary import Summary, narrowed, summary
from pts_py.reporting.export import sections
from pts_py.reporting.export.blocks import Block, as_text
from pts_py.reporting.export.terminal import plain, wrapped
from pts_py.reporting.export.text_tables import table_block

# Columns that are not essential get a second table only if the whole still fits on one screen.
_SCREEN_LINES = 23


def run_summary(
    comparison: Comparison, runs: Sequence[str], gate: Gate | None = None, *, colour: bool = False
) -> str:
    """The runs just made."""
    further = [sections.differences_block(narrowed(comparison, runs))]
    return "".join(_text(summary(comparison, runs), further, gate, (), colour)).rstrip("\n")


def summary_text(found: Summary, *, colour: bool = False) -> str:
    return "".join(_text(found, [], None, (), colour)).rstrip("\n")


def comparison_text(
    comparison: Comparison,
    gate: Gate | None = None,
    caveats: Sequence[str] = (),
    *,
    colour: bool = False,
) -> Iterator[str]:
    further = [
        sections.per_test_block(comparison),
        # With one other run, the answer gives its mean.
        sections.overall_block(comparison) if len(comparison.runs) > 2 else Block(),
        sections.fleet_block(comparison),
        sections.differences_block(comparison),
        sections.near_matches_block(comparison),
    ]
    return _text(summary(comparison), further, gate, caveats, colour)


def _text(
    found: Summary, further: list[Block], gate: Gate | None, caveats: Sequence[str], colour: bool
) -> Iterator[str]:
    closing = Block(lines=_closing_lines(found, gate, caveats))

    def blocks(every_column: bool) -> Iterator[Block]:
        yield Block(sentences=[", ".join([found.title, *found.constants])])
        yield from (table_block(table, colour, every_column) for table in found.tables)
        yield from (*further, Block(lines=list(map(plain, found.snippet.splitlines()))), closing)

    if sum(len(table.lines) for table in found.tables) < _SCREEN_LINES:
        whole = "".join(as_text(blocks(every_column=True)))
        if whole.count("\n") <= _SCREEN_LINES:
            return iter([whole])
    return as_text(blocks(every_column=False))


def _closing_lines(found: Summary, gate: Gate | None, caveats: Sequence[str]) -> list[str]:
    advice = " ".join(note.text for note in found.notes if note.kind == "advice")
    texts = [
        *(f"! {note.text}" for note in found.notes if note.changes_answer),
        *(note.text for note in found.notes if note.kind in ("skip", "remark")),
        *caveats,
        advice,
        found.answer,
    ]
    lines = [line for text in texts if text for line in wrapped(text)]
    if gate:
        decision, *reasons = gate_lines(gate)
        lines += ["", *(line for text in (*reasons, decision) for line in wrapped(text))]
    return lines
