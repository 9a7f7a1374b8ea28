"""A comparison for programs to read: JSON, and CSV with one line an entry."""

from collections.abc import Iterator

from msgspec import Struct, json, structs

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.export.cells import cell as csv_cell
from pts_py.reporting.export.json_stream import json_object

_RESULT_COLUMNS = ("title", "description", "scale", "proportion", "profile", "app_version")


class _Figures(Struct, gc=False):
    """Scripts rely on these names."""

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


def comparison_json(comparison: Comparison) -> Iterator[bytes]:
    head = {
        "runs": comparison.runs,
        "baseline": comparison.baseline or None,
        "geometric_mean": comparison.geometric_mean,
        "per_test": comparison.per_test,
        "overall": comparison.overall,
        "left_out": comparison.left_out,
    }
    items = (json.encode([_result(row)]) for row in comparison.rows)
    return json_object(head, "results", items, b"[]")


def comparison_csv(comparison: Comparison) -> Iterator[str]:
    yield ",".join([*_RESULT_COLUMNS, "run", *_Figures.__struct_fields__, "error"]) + "\n"
    runs = {run: csv_cell(run) for run in comparison.runs}
    for row in comparison.rows:
        result = ",".join(csv_cell(getattr(row.result, name)) for name in _RESULT_COLUMNS)
        yield "".join(
            f"{result},{runs[cell.run]},{_csv_figures(row, cell)},"
            f"{csv_cell(cell.error) if cell.failed else ''}\n"
            for cell in row.cells.values()
        )


def _result(row: Row) -> dict[str, object]:
    return {
        "title": row.result.title,
        "description": row.result.description,
        "scale": row.result.scale,
        "proportion": row.result.proportion.strip() or None,
        "entries": {run: _figures(row, cell) for run, cell in row.cells.items()},
    }


def _figures(row: Row, cell: Cell) -> _Figures:
    """A series is given by its mean and extremes, and a pass/fail test by its word."""
    value: float | str | None = cell.value
    low, high = cell.extremes
    if row.kind == "series" and not cell.failed and (series := cell.entry.series):
        value, low, high = cell.entry.series_mean, min(series), max(series)
    elif row.kind == "pass-fail":
        value = cell.entry.value_text.strip() or None
    return _Figures(value, cell.se, cell.n, low, high, cell.stop, *structs.astuple(cell.versus))


def _csv_figures(row: Row, cell: Cell) -> str:
    value, *others = structs.astuple(_figures(row, cell))
    # The others are numbers and our own words, which JSON spells as a CSV reader expects.
    rest = json.encode(others).decode()[1:-1].replace("null", "").replace('"', "")
    return f"{'' if value is None else csv_cell(str(value))},{rest}"
