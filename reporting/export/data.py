"""A comparison for programs to read: JSON, and CSV with one line an entry."""

from collections.abc import Iterator

from msgspec import json, structs

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.figures import Figures, figures_by_row
from pts_py.reporting.analysis.model import Row
from pts_py.reporting.analysis.tuning import recommendation
from pts_py.reporting.errors import InputError
from pts_py.reporting.export.cells import cell as csv_cell
from pts_py.reporting.export.json_stream import json_object

_RESULT_COLUMNS = ("title", "description", "scale", "proportion", "profile")
# All but `operators`, the last, which is not flat.
_FIGURES = Figures.__struct_fields__[:-1]
# `error` keeps the place that it had when `paired` was the last figure.
_BEFORE_ERROR = _FIGURES.index("paired") + 1
_COLUMNS = (
    *(*_RESULT_COLUMNS, "app_version", "run", *_FIGURES[:_BEFORE_ERROR]),
    *("error", *_FIGURES[_BEFORE_ERROR:], "role"),
)
MOST_OPTION_COLUMNS = 1000


def comparison_json(comparison: Comparison) -> Iterator[bytes]:
    head = {
        "runs": comparison.runs,
        "baseline": comparison.baseline or None,
        "geometric_mean": comparison.geometric_mean,
        "per_test": comparison.per_test,
        "overall": comparison.overall,
        "left_out": comparison.left_out,
        "recommendation": recommendation(comparison),
    }
    items = (json.encode([_result(*pair)]) for pair in figures_by_row(comparison))
    return json_object(head, "results", items, b"[]")


def comparison_csv(comparison: Comparison) -> Iterator[str]:
    ids = _option_ids(comparison)
    names = (csv_cell(f"option_{id}" if id in _COLUMNS else id) for id in ids)
    yield ",".join([*_COLUMNS, *names]) + "\n"
    runs = {run: csv_cell(run) for run in comparison.runs}
    for row, by_run in figures_by_row(comparison):
        result = ",".join(csv_cell(getattr(row.result, name)) for name in _RESULT_COLUMNS)
        version, shared = csv_cell(row.result.app_version), _option_cells(row.options, ids)
        lines = []
        for run, cell in row.cells.items():
            extras = cell.sample.extras
            own = extras.choices and _option_cells({c.id: c.name for c in extras.choices}, ids)
            figures = _csv_figures(by_run[run], cell.error if cell.sample.failed else "")
            ran = version or (extras.version and csv_cell(extras.version))
            lines.append(f"{result},{ran},{runs[run]},{figures},{row.role}{own or shared}\n")
        yield "".join(lines)


def _result(row: Row, by_run: dict[str, Figures]) -> dict[str, object]:
    return {
        "title": row.result.title,
        "description": row.result.description,
        "scale": row.result.scale,
        "proportion": row.result.proportion.strip() or None,
        "options": row.options,
        "role": row.role,
        "entries": by_run,
    }


def _option_ids(comparison: Comparison) -> list[str]:
    """Of the options that the runs share, and of those in which variants differ."""
    ids = dict.fromkeys(id for row in comparison.rows for id in row.options)
    cells = (cell for row in comparison.rows for cell in row.cells.values())
    ids |= dict.fromkeys(choice.id for cell in cells for choice in cell.sample.extras.choices)
    if len(ids) > MOST_OPTION_COLUMNS:
        raise InputError(
            f"The results have {len(ids):,} options, and a CSV has room for "
            f"{MOST_OPTION_COLUMNS:,}. Narrow them with --title, or use --format json."
        )
    return list(ids)


def _option_cells(options: dict[str, str], ids: list[str]) -> str:
    return "".join(f",{csv_cell(options[id])}" if id in options else "," for id in ids)


def _csv_figures(figures: Figures, error: str) -> str:
    fields = structs.astuple(figures)
    if not error and not isinstance(figures.value, str):
        return _plain_cells((*fields[:_BEFORE_ERROR], None, *fields[_BEFORE_ERROR:-1]))
    value = csv_cell("" if figures.value is None else str(figures.value))
    before, after = _plain_cells(fields[1:_BEFORE_ERROR]), _plain_cells(fields[_BEFORE_ERROR:-1])
    return f"{value},{before},{csv_cell(error)},{after}"


def _plain_cells(figures: tuple[object, ...]) -> str:
    """Numbers and our own words, which JSON spells as a CSV reader expects."""
    return json.encode(figures).decode()[1:-1].replace("null", "").replace('"', "")
