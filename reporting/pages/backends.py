"""A table of devices by backends, in words."""

from typing import NamedTuple

from pts_py.reporting.analysis.backends import BackendTable
from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.filters import is_unstable
from pts_py.reporting.analysis.model import Cell
from pts_py.reporting.analysis.numbers import number, value_text
from pts_py.reporting.analysis.sentences import TOO_FEW, agreement_text
from pts_py.reporting.pages.graphs import verdict_parts


class CellView(NamedTuple):
    value: str
    speed_up: str = ""
    kind: str = ""
    verdict: str = ""
    notes: tuple[str, ...] = ()


class LineView(NamedTuple):
    run: int
    device: str
    cells: list[CellView]


class TableView(NamedTuple):
    title: str
    caption: str
    columns: list[str]
    lines: list[LineView]


def backend_view(table: BackendTable, comparison: Comparison) -> TableView:
    lines = [
        LineView(
            comparison.table.run_numbers[line.run],
            line.device,
            [_cell_view(line.cells.get(choice)) for choice in table.columns],
        )
        for line in table.lines
    ]
    cells = (cell for line in table.lines for cell in line.cells.values())
    shapes = dict.fromkeys(cell.extras.facts.input_shape for cell in cells)
    caption = f"{table.scale}, and the speed-up over {table.baseline} with its 95% interval."
    if shape := ", ".join(filter(None, shapes)):
        caption += f" Input shape: {shape}."
    return TableView(table.description or table.title, caption, table.columns, lines)


def _cell_view(cell: Cell | None) -> CellView:
    if cell is None:
        return CellView("", verdict="not run")
    if cell.failed:
        return CellView("failed", kind="failed", verdict=cell.error)
    ratio = cell.versus.ratio if cell.versus.verdict != "baseline" else None
    notes = filter(None, (agreement_text(cell), "⚠ unstable" if is_unstable(cell) else ""))
    kind, words = verdict_parts(cell.versus)
    speed_up = f"{number(ratio, 3)}x" if ratio and words != TOO_FEW else ""
    return CellView(value_text(cell), speed_up, kind, words, tuple(notes))
