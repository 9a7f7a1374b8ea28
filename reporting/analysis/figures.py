"""Every figure of a cell, by the names that scripts rely on."""

from collections.abc import Iterator

from msgspec import Struct, structs

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.results.extras import LATENCY, NO_EXTRAS


class Figures(Struct, gc=False):
    """What is unknown is None. docs/comparing.md gives the meanings."""

    # A series is given by its mean and extremes, and a pass/fail test by its word.
    value: float | str | None
    se: float | None
    n: int | None
    min: float | None
    max: float | None
    stop: str | None
    ratio: float | None
    low: float | None
    high: float | None
    verdict: str | None
    paired: bool | None
    p50_ms: float | None = None
    p90_ms: float | None = None
    p99_ms: float | None = None
    p99_ratio: float | None = None
    p99_ratio_low: float | None = None
    p99_ratio_high: float | None = None
    p99_verdict: str | None = None
    items_per_second: float | None = None
    peak_memory_mb: float | None = None
    cosine: float | None = None
    rerun_low: float | None = None
    rerun_high: float | None = None
    # No operator times are stored yet. It is the only field that is not flat.
    operators: None = None


def figures_by_row(comparison: Comparison) -> Iterator[tuple[Row, dict[str, Figures]]]:
    """Each row with its cells' figures by run."""
    for position, row in enumerate(comparison.rows):
        by_run = {}
        shares = comparison.rerun_allowances(position)
        for (run, cell), share in zip(row.cells.items(), shares, strict=True):
            sample, value, versus = cell.sample, cell.value, structs.astuple(cell.versus)
            found = Figures(value, cell.se, cell.n, *sample.extremes, sample.extras.stop, *versus)
            if value and share is not None:
                found.rerun_low, found.rerun_high = value / (1 + share), value * (1 + share)
            if value is None:
                _describe_other_kinds(found, row, cell)
            elif sample.extras is not NO_EXTRAS:
                _add_serving_figures(found, comparison, position, cell)
            by_run[run] = found
        yield row, by_run


def _describe_other_kinds(found: Figures, row: Row, cell: Cell) -> None:
    if row.kind == "series" and not cell.failed and (series := cell.entry.series):
        found.value, found.min, found.max = cell.entry.series_mean, min(series), max(series)
    elif row.kind == "pass-fail":
        found.value = cell.entry.value_text.strip() or None


def _add_serving_figures(found: Figures, comparison: Comparison, position: int, cell: Cell) -> None:
    row, extras = comparison.rows[position], cell.extras
    found.items_per_second, found.peak_memory_mb = extras.items_per_second, extras.peak_memory_mb
    found.cosine = next((check.cosine for check in comparison.output_checks(row, cell)), None)
    if latency := extras.distributions.get(LATENCY):
        found.p50_ms, found.p90_ms, found.p99_ms = latency.p50, latency.p90, latency.p99
        if tail := comparison.p99.rows[position].cells.get(cell.run):
            found.p99_ratio, found.p99_verdict = tail.versus.ratio, tail.versus.verdict
            found.p99_ratio_low, found.p99_ratio_high = tail.versus.low, tail.versus.high
