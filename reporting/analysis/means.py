"""Means and standings over many results. A mean covers only results that every run has."""

import math
import re
from collections.abc import Callable, Iterable, Sequence

from pts_py.reporting.analysis.filters import in_suite
from pts_py.reporting.analysis.model import LARGEST_LOG_RATIO, Means, Row, Standings
from pts_py.reporting.catalog_info import SuiteInfo

_RATE = re.compile(r"/| per |fps|qps|bps|iops", re.IGNORECASE)
FEWEST_FOR_HARMONIC_MEAN = 4


def positive_value(row: Row, run: str) -> float | None:
    cell = row.cells.get(run)
    return cell.value if cell and cell.value and cell.value > 0 else None


def measured_runs(rows: Sequence[Row], runs: Sequence[str]) -> Sequence[str]:
    """The runs that means compare: one that has no value at all would leave nothing to average."""
    counted = [row for row in rows if row.counted]
    measured = [run for run in runs if any(positive_value(row, run) for row in counted)]
    return measured if len(measured) >= 2 else runs


def common_values(row: Row, runs: Sequence[str]) -> list[float] | None:
    """The runs' values, if the result may enter their means."""
    if not row.counted or len(row.cells) < len(runs):
        return None
    values = [value for run in runs if (value := positive_value(row, run))]
    return values if values and len(values) == len(runs) else None


def geometric_means(rows: Sequence[Row], runs: Sequence[str]) -> Means:
    """Relative to the slowest run, with every result weighing the same."""
    return _geometric(rows, measured_runs(rows, runs))


def per_test(rows: Sequence[Row], runs: Sequence[str]) -> dict[str, Means]:
    """Geometric means by title, for the tests that have a result in common."""
    groups = _grouped(rows, lambda row: row.result.title)
    return _geometric_by_group(groups, measured_runs(rows, runs))


def per_suite(
    rows: Sequence[Row], runs: Sequence[str], suites: Iterable[SuiteInfo]
) -> dict[str, Means]:
    """Geometric means by the suite's title."""
    groups = {suite.title: [row for row in rows if in_suite(row, suite)] for suite in suites}
    return _geometric_by_group(groups, measured_runs(rows, runs))


def is_rate(row: Row) -> bool:
    return row.counted and row.direction > 0 and bool(_RATE.search(row.result.scale))


def harmonic_means(rows: Sequence[Row], runs: Sequence[str]) -> dict[str, Means]:
    """By rate unit, and in that unit, where at least four results are common to the runs."""
    runs = measured_runs(rows, runs)
    found = {}
    for scale, group in _grouped(filter(is_rate, rows), lambda row: row.result.scale).items():
        common = [values for row in group if (values := common_values(row, runs))]
        if len(common) >= FEWEST_FOR_HARMONIC_MEAN:
            columns = zip(*common, strict=True)
            means = [len(common) / sum(1 / value for value in column) for column in columns]
            by_run = dict(zip(runs, means, strict=True))
            found[scale] = Means(by_run, len(common), len(group) - len(common))
    return found


def best_and_worst(row: Row, runs: Iterable[str]) -> tuple[str | None, str | None]:
    """The run that is alone in first place and the one alone in last. A failure takes neither."""
    scores = {
        run: row.direction * cell.value
        for run in runs
        if (cell := row.cells.get(run)) and cell.value is not None
    }
    if len(scores) < 2:
        return None, None

    def alone_at(score: float) -> str | None:
        holders = [run for run, own in scores.items() if own == score]
        return holders[0] if len(holders) == 1 else None

    return alone_at(max(scores.values())), alone_at(min(scores.values()))


def standings(rows: Sequence[Row], runs: Sequence[str]) -> Standings:
    """Over the results in which at least two runs, and half of all, have a value."""
    wins, losses, count = dict.fromkeys(runs, 0), dict.fromkeys(runs, 0), 0
    for row in rows:
        entrants = [run for run in runs if positive_value(row, run)] if row.counted else []
        if len(entrants) >= max(2, len(runs) // 2):
            count += 1
            for places, run in zip((wins, losses), best_and_worst(row, entrants), strict=True):
                if run is not None:
                    places[run] += 1
    return Standings(wins, losses, count)


def _geometric(rows: Sequence[Row], runs: Sequence[str]) -> Means:
    logs = [
        [row.direction * log for log in map(math.log, values)]
        for row in rows
        if (values := common_values(row, runs))
    ]
    left_out = sum(row.counted for row in rows) - len(logs)
    if not logs:
        return Means({}, 0, left_out)
    centres = [math.fsum(column) / len(logs) for column in zip(*logs, strict=True)]
    slowest = min(centres)
    relative = [math.exp(min(centre - slowest, LARGEST_LOG_RATIO)) for centre in centres]
    return Means(dict(zip(runs, relative, strict=True)), len(logs), left_out)


def _geometric_by_group(groups: dict[str, list[Row]], runs: Sequence[str]) -> dict[str, Means]:
    return {name: means for name, rows in groups.items() if (means := _geometric(rows, runs)).count}


def _grouped(rows: Iterable[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups
