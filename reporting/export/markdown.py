"""A comparison for a pull request: the verdict, then one table with the worst first."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.gate import Gate, GateFinding
from pts_py.reporting.analysis.gate_text import decision_text, secondary_text
from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.analysis.numbers import number, se_text
from pts_py.reporting.analysis.sentences import answer, cosine_text, speed_answer, verdict_text
from pts_py.reporting.export.sections import shown_value
from pts_py.reporting.export.terminal import plain
from pts_py.reporting.results.near_matches import near_matches
from pts_py.reporting.wording import counted

# GitHub refuses a longer comment. Bytes are counted, as there are never fewer of them.
MOST_BYTES = 65_535
_ROOM_FOR_CLOSING = 200
_LONGEST_CELL = 300
_LONGEST_PARAGRAPH = 1000
_MARKUP = re.compile(r"[\\`*_\[\]|~$&<>]|^[#+-]")
# On a pull request these would notify a person or link to an issue.
_REFERENCE = re.compile(r"(?<!\w)[@#](?=\w)")


class _Line(NamedTuple):
    position: int
    run: str
    findings: list[GateFinding]


def comparison_markdown(
    comparison: Comparison, gate: Gate | None = None, caveats: Sequence[str] = ()
) -> Iterator[str]:
    verdict, *sentences = (
        [decision_text(gate), *speed_answer(comparison)] if gate else answer(comparison)
    )
    shared = _shared_parts(comparison.primary_rows)
    notes = [*caveats, *_notes(comparison), secondary_text(gate) if gate else ""]
    text = f"**{_escaped(verdict, _LONGEST_PARAGRAPH)}**\n\n" + "".join(
        f"{_escaped(paragraph, _LONGEST_PARAGRAPH)}\n\n"
        for paragraph in (" ".join(sentences), " ".join(filter(None, notes)))
        if paragraph
    )
    lines = _worst_first(comparison, gate)
    # No line is shorter than ten bytes.
    table = [_cells(comparison, line, shared) for line in lines[: MOST_BYTES // 10]]
    columns = [name for name in (table[0] if table else ()) if any(cells[name] for cells in table)]
    if columns:
        titles = {"Result": " - ".join(shared) or "Result", "Baseline": comparison.baseline}
        if "Run" not in columns:
            titles["Value"] = lines[0].run
        text += _table_line([titles.get(name, name) for name in columns])
        text += "".join("|--:" if n in ("Baseline", "Value") else "|:--" for n in columns) + "|\n"
    yield text
    room = MOST_BYTES - _ROOM_FOR_CLOSING - len(text.encode())
    for shown, cells in enumerate(table):
        line = _table_line([cells[name] for name in columns])
        if (room := room - len(line.encode())) < 0:
            rest = counted(len(lines) - shown, "line")
            yield f"\nLeft out for length: the last {rest}.\n"
            break
        yield line


def _worst_first(comparison: Comparison, gate: Gate | None) -> list[_Line]:
    findings: dict[tuple[int, str], list[GateFinding]] = {}
    for found in (*gate.findings, *gate.left_out) if gate else ():
        findings.setdefault((id(found.row), found.run), []).append(found)
    others = {*comparison.primary_runs} - {comparison.baseline} or {comparison.baseline}
    lines = [
        _Line(position, run, findings.get((id(row), run), []))
        for position, row in enumerate(comparison.rows)
        if row.role == "primary"
        for run in comparison.runs
        if run in others
        or (run != comparison.baseline and run in row.cells)
        or (id(row), run) in findings
    ]

    def rank(line: _Line) -> tuple[bool, bool, float]:
        cell = comparison.rows[line.position].cells.get(line.run)
        ratio = 0 if cell is None or cell.failed else cell.versus.ratio or 1
        return not any(found.is_failure for found in line.findings), not line.findings, ratio

    return sorted(lines, key=rank)


def _cells(comparison: Comparison, line: _Line, shared: list[str]) -> dict[str, str]:
    """By column. A column that stays empty is not shown."""
    row = comparison.rows[line.position]
    cell, tail = (c.rows[line.position].cells.get(line.run) for c in (comparison, comparison.p99))
    is_compared = line.run != comparison.baseline
    name = " - ".join(part for part in _parts(row) if part not in shared)
    unit = row.result.unit
    tail_texts = (
        [f"{number(tail.value or 0, 3)} ms", is_compared * verdict_text(tail.versus)]
        if tail
        else []
    )
    return {
        "Result": f"{name} ({unit})" if name and unit else name or unit or "-",
        "Run": "" if len(comparison.runs) == 1 + is_compared else line.run,
        "Baseline": _value(row, row.cells.get(comparison.baseline)) if is_compared else "",
        "Value": _value(row, cell),
        "Change (95% interval)": verdict_text(cell.versus) if cell and is_compared else "",
        "p99": ", ".join(filter(None, tail_texts)),
        "Note": ". ".join(_line_notes(comparison, row, cell, line.findings)),
    }


def _value(row: Row, cell: Cell | None) -> str:
    if cell is None:
        return "not run"
    value, error = shown_value(row, cell), se_text(cell)
    return f"{value} ({error})" if error else value


def _line_notes(
    comparison: Comparison, row: Row, cell: Cell | None, findings: list[GateFinding]
) -> Iterator[str]:
    for found in findings:
        lead = {"unclear": "Undecided", "left-out": "Left out"}.get(found.kind, "Regression")
        subject = " in p99" if found.subject == "p99" else ""
        yield lead + subject if found.is_interval else f"{lead}: {found.text}"
    yield from (
        f"To settle it, {text}" for text in dict.fromkeys(f.remedy for f in findings) if text
    )
    if cell and not any(found.kind in ("failed", "outputs") for found in findings):
        yield from filter(None, [cell.error])
        yield from (cosine_text(c) for c in comparison.output_checks(row, cell) if c.disagrees)


def _notes(comparison: Comparison) -> Iterator[str]:
    cells = [cell for row in comparison.primary_rows for cell in row.cells.values()]
    if disturbance := next((text for cell in cells for text in cell.extras.disturbances), ""):
        yield f"The measurement was disturbed. {disturbance}"
    if any(cell.versus.paired is False for cell in cells):
        yield "Separate runs drift, and the intervals allow for that."
    if matches := near_matches(comparison.file):
        yield f"--join-near-matches would compare {counted(len(matches), 'more result')}."


def _parts(row: Row) -> list[str]:
    return list(filter(None, [row.result.versioned_title, *row.result.description.split(" - ")]))


def _shared_parts(rows: Sequence[Row]) -> list[str]:
    """What every result's name holds, to be said once in the table's heading."""
    common = set.intersection(*(set(_parts(row)) for row in rows)) if rows else set()
    return [part for part in _parts(rows[0]) if part in common] if common else []


def _table_line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(_escaped(cell, _LONGEST_CELL) for cell in cells)} |\n"


def _escaped(text: str, longest: int) -> str:
    text = plain(text if len(text) <= longest else f"{text[:longest]}...").strip()
    return _REFERENCE.sub(r"\g<0>&#8203;", _MARKUP.sub(r"\\\g<0>", text))
