"""The results of one test in one unit, as graphs of several cases show them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pts_py.reporting.analysis.case_labels import (
    Labels,
    case_names,
    default_labels,
    labels_of,
    split_labels,
)
from pts_py.reporting.analysis.intervals import half_width
from pts_py.reporting.analysis.model import Cell, Row

ITEMS_UNIT = "Items Per Second"


class Family(NamedTuple):
    id: str
    title: str
    # Positions in the file.
    results: list[int]


class Scale(NamedTuple):
    """How a family's values are shown side by side."""

    unit: str
    direction: int
    # Calls of different batch sizes do different amounts of work, so their items are counted.
    counts_items: bool

    def factor(self, cell: Cell) -> float:
        items = cell.extras.items_per_second
        return items / cell.value if self.counts_items and items and cell.value else 1

    def value(self, cell: Cell) -> float | None:
        return None if cell.value is None else cell.value * self.factor(cell)

    def margin(self, cell: Cell) -> float:
        """Half the 95% interval of the mean of its trials; 0 if it has none."""
        return 0 if cell.se is None else half_width(cell.sample.trials) * self.factor(cell)


def families(rows: Sequence[Row]) -> list[Family]:
    """Those with at least two measures of speed."""
    groups: dict[tuple[str, str, str, int], list[int]] = {}
    for position, row in enumerate(rows):
        if row.is_speed:
            result = row.result
            key = result.profile, result.versioned_title, result.scale, row.direction
            groups.setdefault(key, []).append(position)
    return [
        Family(rows[members[0]].result.key[:10], title, members)
        for (_, title, *_), members in groups.items()
        if len(members) > 1
    ]


def shared_scale(rows: Sequence[Row]) -> Scale:
    first = rows[0]
    measured = [cell.extras for row in rows for cell in row.cells.values() if cell.value]
    has_batches = len({extras.facts.batch for extras in measured}) > 1
    is_rate = first.counted and first.direction > 0
    if is_rate and has_batches and all(extras.items_per_second for extras in measured):
        return Scale(ITEMS_UNIT, 1, counts_items=True)
    return Scale(first.result.unit, first.direction, counts_items=False)


def short_names(cases: Sequence[Labels], defaults: Iterable[Labels] = ()) -> tuple[str, list[str]]:
    """What all cases share, and a name for each from what sets it apart."""
    constants, columns = split_labels(cases, defaults)
    return ", ".join(constants), case_names(columns, len(cases))


def row_names(rows: Sequence[Row]) -> tuple[str, list[str]]:
    cases = [{"Test": row.result.title} | labels_of(row) for row in rows]
    if len({row.result.title for row in rows}) == 1:
        cases = list(map(labels_of, rows))
    return short_names(cases, map(default_labels, rows))
