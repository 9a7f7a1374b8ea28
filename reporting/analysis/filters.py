"""Questions about one result, to choose which are shown. None of them changes a verdict."""

import math
from collections.abc import Iterable, Sequence

from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.catalog_info import SuiteInfo

# As on OpenBenchmarking.org.
NOISY_DEVIATION = 0.06
LITTLE_CHANGE = 1.03
MOST_NOTABLE = 10


def in_suite(row: Row, suite: SuiteInfo) -> bool:
    return row.result.test_name in suite.tests


def matches(row: Row, text: str) -> bool:
    """Whether the title or the description holds the text, in any letter case."""
    return text.strip().casefold() in f"{row.result.title} {row.result.description}".casefold()


def faster_than(row: Row, run: str, other: str) -> bool:
    """Whether `run` has the better value, by any margin."""
    ours, theirs = row.cells.get(run), row.cells.get(other)
    if ours is None or theirs is None or ours.value is None or theirs.value is None:
        return False
    return row.direction * (ours.value - theirs.value) > 0


def is_scattered(cell: Cell) -> bool:
    return (cell.deviation or 0) > NOISY_DEVIATION and (cell.n or 0) >= 3


def is_unstable(cell: Cell) -> bool:
    """Its samples scatter widely, or its trials ended before the interval was narrow enough."""
    return is_scattered(cell) or cell.sample.extras.stop not in (None, "stable", "fixed")


def is_noisy(row: Row) -> bool:
    """One entry scatters or, among more than five, over a fifth of them do."""
    count = len(row.cells)
    tolerated = math.ceil(count / 5) if count > 5 else 0
    return sum(map(is_scattered, row.cells.values())) > tolerated


def is_incomplete(row: Row, runs: Iterable[str]) -> bool:
    return any(run not in row.cells or row.cells[run].sample.is_missing for run in runs)


def spread(row: Row) -> float | None:
    """The largest value over the smallest, where there are two or more and all are positive."""
    values = [cell.value for cell in row.cells.values() if cell.value is not None]
    return max(values) / min(values) if len(values) >= 2 and min(values) > 0 else None


def has_little_change(row: Row) -> bool:
    """All runs lie within 3%. One run that stands apart, or has failed, is a change."""
    within = (spread(row) or math.inf) < LITTLE_CHANGE
    return within and not any(cell.failed for cell in row.cells.values())


def notable(rows: Sequence[Row]) -> list[Row]:
    """The quarter of the results, ten at most, in which the runs differ most; noisy ones last."""
    ranked = sorted(
        (row for row in rows if row.direction and (spread(row) or 0) >= LITTLE_CHANGE),
        key=lambda row: (is_noisy(row) or not row.counted, -(spread(row) or 0)),
    )
    return ranked[: min(MOST_NOTABLE, len(rows) // 4)]
