"""The figures and verdicts that the page's script selects from. `scripts/prepared.js` reads them.

Whatever is given for entries is in the order of the comparison's rows and their cells.
"""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from pts_py.reporting.analysis import filters, means, transforms
from pts_py.reporting.analysis.columns import five_numbers
from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import NOT_COMPARED, Row
from pts_py.reporting.analysis.systems import processor_count
from pts_py.reporting.analysis.table import Table
from pts_py.reporting.pages.cases import Family
from pts_py.reporting.pages.chart import COLOURS
from pts_py.reporting.pages.contents import SuiteGroup
from pts_py.reporting.pages.graphs import DIRECTIONS, LEAST_BRACKET, RELATIVE_UNIT, verdict_parts
from pts_py.reporting.pages.series import series_summary
from pts_py.reporting.results.model import tagless_json

# Verdicts against every run grow with the square of the runs. Above this many, only those
# against the page's own baseline are given.
MOST_VERDICTS = 30_000
MOST_ENTRIES_WITH_SAMPLES = 10_000


class Verdicts(msgspec.Struct):
    """Against one baseline: each verdict's style and words, by run and by entry."""

    overall: list[tuple[str, str]]
    entries: list[tuple[str, str]] | None = None


def other_baselines(comparison: Comparison) -> dict[int, Comparison]:
    """The comparison against each further run that the page offers verdicts for, by its number."""
    is_small = len(comparison.table.samples) * len(comparison.runs) <= MOST_VERDICTS
    return {
        number: comparison.against(run)
        for number, run in enumerate(comparison.runs)
        if is_small and len(comparison.primary_runs) > 1 and run != comparison.baseline
    }


def prepared_json(
    comparison: Comparison,
    others: Mapping[int, Comparison],
    suites: Sequence[SuiteGroup],
    families: Sequence[Family],
) -> Markup:
    rows = comparison.rows
    baseline = comparison.table.run_numbers.get(comparison.baseline, 0)
    data = {
        "runs": _runs(comparison),
        "baseline": baseline,
        "baselines": {baseline: Verdicts(_overall(comparison))}
        | {n: _verdicts(c) for n, c in others.items()},
        "results": [_result(row, position, suites) for position, row in enumerate(rows)],
        "noun": comparison.noun,
        "suites": [(suite.name, suite.title) for suite in suites],
        "families": [family._asdict() for family in families],
        "colours": COLOURS,
        "directions": DIRECTIONS,
        "relativeUnit": RELATIVE_UNIT,
        "leastBracket": LEAST_BRACKET,
        "normalizedUnit": transforms.RELATIVE_UNIT,
        "littleChange": filters.LITTLE_CHANGE,
        "fewestForHarmonicMean": means.FEWEST_FOR_HARMONIC_MEAN,
        **_entries(comparison),
    }
    # Without `<`, no text in the data can end the element that holds it.
    return Markup(tagless_json(data))


def _runs(comparison: Comparison) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "cores": processor_count(run, "core"),
            "threads": processor_count(run, "thread"),
            "isRepeat": name in comparison.table.repeats,
        }
        for name, run in comparison.systems.items()
    ]


def _result(row: Row, position: int, suites: Sequence[SuiteGroup]) -> dict[str, Any]:
    flags = {
        "isBar": row.kind == "bar",
        "isSpeed": row.is_speed,
        "counted": row.counted,
        "isRate": means.is_rate(row),
        "isNoisy": filters.is_noisy(row),
    }
    return {
        "title": row.result.title,
        "description": row.result.description,
        "unit": row.result.unit,
        "direction": row.direction,
        "size": len(row.cells),
        "suites": [suite.name for suite in suites if position in suite.positions],
        **{flag: True for flag, holds in flags.items() if holds},
    }


def _entries(comparison: Comparison) -> dict[str, Any]:
    table = comparison.table
    if len(comparison.rows) < len(table.headings):
        table = table.with_rows(
            (row, [c.sample for c in row.cells.values()]) for row in comparison.rows
        )
    values, samples = table.value.copy(), table.samples
    for row, start in zip(comparison.rows, table.starts, strict=False):
        if row.kind == "series":
            summaries = map(series_summary, row.cells.values())
            values[start : start + len(row.cells)] = [s.mean if s else np.nan for s in summaries]
    has_samples = len(samples) <= MOST_ENTRIES_WITH_SAMPLES
    return {
        "owners": _packed(table.run, "<i4"),
        "values": _packed(values, "<f8"),
        "errors": _packed(table.se, "<f4"),
        "boxes": _packed(five_numbers(table.trials, table.count), "<f4"),
        "failed": [item for item, sample in enumerate(samples) if sample.is_missing],
        "samples": [sample.trials for sample in samples] if has_samples else [],
        "trimmed": _trimmed(table),
        "watts": {item: s.extras.watts for item, s in enumerate(samples) if s.extras.watts},
    }


def _trimmed(table: Table) -> dict[str, str]:
    """The entries that have outliers, with their figures once those are removed."""
    found = transforms.trimmed(table)
    figures = np.column_stack((found.value, found.se, found.kept, found.removed))
    return {"entries": _packed(found.items, "<i4"), "figures": _packed(figures, "<f4")}


def _overall(comparison: Comparison) -> list[tuple[str, str]]:
    return [verdict_parts(comparison.overall.get(run, NOT_COMPARED)) for run in comparison.runs]


def _verdicts(comparison: Comparison) -> Verdicts:
    entries = [verdict_parts(cell.versus) for row in comparison.rows for cell in row.cells.values()]
    return Verdicts(_overall(comparison), entries)


def _packed(numbers: NDArray[Any], layout: str) -> str:
    with np.errstate(over="ignore"):
        return b64encode(numbers.astype(layout).tobytes()).decode()
