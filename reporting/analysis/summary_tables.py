"""The summary's tables: one for each test and unit, with a line for each case and run."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from pts_py.reporting.analysis.case_labels import (
    case_names,
    default_labels,
    labels_of,
    lead_cell,
    split_labels,
)
from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import Cell, Row, Verdict, Versus
from pts_py.reporting.analysis.numbers import error_beside, percent, three_digits
from pts_py.reporting.analysis.sentences import speed_up_text, verdict_text
from pts_py.reporting.results.extras import LATENCY, NO_EXTRAS
from pts_py.reporting.results.units import quantity

# Where room is short, `extra` columns are left out first, and `essential` ones never.
Need = Literal["essential", "wanted", "extra"]
# A cell with its case's verdict against the baseline backend, by the identity of its sample.
SpeedUps = Mapping[int, Versus]

_MOST_METRICS = 4
_MOST_DETAILS = 6
_PER_SECOND = re.compile(r" per second$", re.IGNORECASE)
_SECONDS_AN_HOUR = 3600


class Column(NamedTuple):
    title: str
    # One for each line; "-" or empty where it has none.
    cells: Sequence[str]
    kind: Literal["label", "number", "verdict"] = "number"
    need: Need = "essential"
    # The essential columns of one metric belong together.
    metric: int = 0
    # For a verdict column, each cell's verdict, or None. No other cell may be coloured.
    verdicts: Sequence[Verdict | None] = ()


class SummaryTable(NamedTuple):
    # The test and its constants. Empty for an only table, of which the title says them.
    heading: str
    # Labels come first, and `Run` is the last of them.
    columns: list[Column]
    # What each line shows: a row of the comparison, and a run.
    lines: list[tuple[Row, str]]


class CaseGroup:
    """The cases of one table. Each is a row, and the rows of its further metrics by title."""

    def __init__(self, runs: Sequence[str], repeats: Mapping[str, str]) -> None:
        self.rows: list[Row] = []
        self.further: dict[str, dict[int, Row]] = {}
        self._runs, self._repeats = runs, repeats

    @cached_property
    def lines(self) -> list[tuple[Row, str]]:
        return [
            (row, run)
            for row in self.rows
            for run in self._runs
            if run in row.cells or run not in self._repeats
        ]

    @cached_property
    def cells(self) -> list[Cell | None]:
        return [row.cells.get(run) for row, run in self.lines]

    @cached_property
    def labelled(self) -> tuple[list[str], dict[str, list[str]]]:
        return split_labels(list(map(labels_of, self.rows)), map(default_labels, self.rows))

    @cached_property
    def names(self) -> list[str]:
        """For each row, what sets it apart."""
        return case_names(self.labelled[1], len(self.rows))

    @cached_property
    def recorded(self) -> list[Cell]:
        """The cells with a value that pts-py measured."""
        return [c for c in self.cells if c and c.sample.extras is not NO_EXTRAS and not c.failed]

    @property
    def subject(self) -> str:
        """The test, with its version if all cases ran the same."""
        versions = {row.result.app_version.strip() for row in self.rows}
        if self.recorded:
            if any(cell.extras.paired_option for cell in self.recorded):
                return self.rows[0].result.title
            versions = {cell.extras.version for cell in self.recorded} - {""} or versions
        return f"{self.rows[0].result.title} {min(versions) if len(versions) == 1 else ''}".strip()

    @property
    def constants(self) -> list[str]:
        lead = self.rows[0]
        better = {1: "higher is better", -1: "lower is better"}.get(lead.direction, "")
        is_obvious = lead.direction > 0 and unit_title(lead).endswith(("/s", "FPS", "QPS"))
        return [*self.labelled[0], *([better] * bool(better and not is_obvious))]

    @property
    def counts_items(self) -> bool:
        """Whether items per second differ from the value, and so need a column."""
        return any(
            (c.extras.facts.batch or 1) > 1
            and c.extras.items_per_second
            and abs(c.extras.items_per_second - (c.value or 0)) > 0.01 * c.extras.items_per_second
            for c in self.recorded
        )


def case_groups(comparison: Comparison) -> list[CaseGroup]:
    cases: dict[object, list[Row]] = {}
    for row in comparison.rows:
        cell, result = lead_cell(row), row.result
        is_ours = cell and cell.extras is not NO_EXTRAS and row.kind == "bar"
        key = (result.profile, result.arguments) if is_ours else id(row)
        cases.setdefault(key, []).append(row)
    groups: dict[object, CaseGroup] = {}

    def group_of(row: Row) -> CaseGroup:
        cell, result = lead_cell(row), row.result
        version = "" if cell and cell.extras.paired_option else result.app_version
        key = (result.title, version, result.unit, row.direction, row.kind)
        group = groups.setdefault(key, CaseGroup(comparison.runs, comparison.table.repeats))
        group.rows.append(row)
        return group

    for lead, *others in cases.values():
        group = group_of(lead)
        for place, row in enumerate(r for r in others if not _is_reciprocal(lead, r)):
            if row.result.unit == lead.result.unit or place + 1 >= _MOST_METRICS:
                group_of(row)
            else:
                group.further.setdefault(_metric_title(lead, row), {})[id(lead)] = row
    return list(groups.values())


def unit_title(row: Row) -> str:
    return _PER_SECOND.sub("/s", row.result.unit) or "Value"


def summary_table(
    comparison: Comparison,
    group: CaseGroup,
    speed_ups: SpeedUps,
) -> SummaryTable:
    numbers = {id(row): number for number, row in enumerate(group.rows)}
    places = [numbers[id(row)] for row, _ in group.lines]
    columns = [
        Column("" if label.isdecimal() else label, [names[place] for place in places], "label")
        for label, names in group.labelled[1].items()
    ]
    if len(comparison.runs) > 1:
        columns.append(Column("Run", [run for _, run in group.lines], "label"))
    lines: list[tuple[Row | None, str]] = [*group.lines]
    values, verdicts = _metric_columns(comparison, unit_title(group.rows[0]), lines, 0, speed_ups)
    columns += values
    if group.recorded:
        columns += _figure_columns(comparison, group, has_verdicts=bool(verdicts))
    columns += verdicts
    for metric, (title, by_lead) in enumerate(group.further.items(), 1):
        lines = [(by_lead.get(id(row)), run) for row, run in group.lines]
        values, verdicts = _metric_columns(comparison, title, lines, metric, speed_ups)
        columns += [*values[:2], *verdicts]
    shown = [column for column in columns if not {"", "-"}.issuperset(column.cells)]
    return SummaryTable(", ".join([group.subject, *group.constants]), shown, group.lines)


def _is_reciprocal(lead: Row, row: Row) -> bool:
    """Whether a secondary metric only says the primary one again, as time does a rate."""
    size = float(quantity(lead.result.unit)[1] * quantity(row.result.unit)[1])
    pairs = ((cell, lead.cells.get(run)) for run, cell in row.cells.items())
    return (
        row.role != "primary"
        and row.direction == -lead.direction
        and all(
            abs(a.value * b.value * size - 1) < 0.15 for a, b in pairs if a.value and b and b.value
        )
    )


def _metric_title(lead: Row, row: Row) -> str:
    own = row.result.description.removeprefix(lead.result.description).removeprefix(" - ")
    is_suffix = own and own != row.result.description
    return f"{own} ({unit_title(row)})" if is_suffix else unit_title(row)


def _metric_columns(
    comparison: Comparison,
    title: str,
    lines: list[tuple[Row | None, str]],
    metric: int,
    speed_ups: SpeedUps,
) -> tuple[list[Column], list[Column]]:
    """The value with its SE and N, and its verdicts."""
    cells = [row.cells.get(run) if row else None for row, run in lines]
    values = [
        three_digits(cell.value) if cell and cell.value is not None else _in_words(row, cell)
        for (row, _), cell in zip(lines, cells, strict=True)
    ]
    errors = [
        error_beside(c.se, value) if c and c.se is not None else ""
        for c, value in zip(cells, values, strict=True)
    ]
    columns = [
        Column(title, values, metric=metric),
        Column("SE", errors, metric=metric),
        Column("N", [str(cell.n) if cell and cell.n else "" for cell in cells], metric=metric),
    ]
    verdicts = []
    if speed_ups:
        judged = [speed_ups.get(id(cell.sample)) if cell else None for cell in cells]
        verdicts.append(_verdict_column("Speed-up (95%)", judged, speed_up_text, metric))
    if len(comparison.runs) > 1:
        judged = [cell.versus if cell else None for cell in cells]
        verdicts.append(_verdict_column("Verdict (95%)", judged, verdict_text, metric))
    return columns, [column for column in verdicts if any(column.cells)]


def _verdict_column(
    title: str, judged: Sequence[Versus | None], words: Callable[[Versus], str], metric: int
) -> Column:
    texts: list[str] = []
    verdicts: list[Verdict | None] = []
    for found in judged:
        verdict = found.verdict if found else None
        if found is None or verdict in (None, "failed", "baseline"):
            texts.append("baseline" if verdict == "baseline" else "")
            verdicts.append(None)
        else:
            texts.append(words(found))
            verdicts.append(verdict)
    return Column(title, texts, "verdict", metric=metric, verdicts=verdicts)


def _in_words(row: Row | None, cell: Cell | None) -> str:
    if row is None or cell is None:
        return "not run" if row else "-"
    if cell.error or cell.entry.failed:
        return "failed"
    if row.kind == "series" and (series := cell.entry.series):
        least, mean, most = (
            three_digits(each) for each in (min(series), cell.entry.series_mean or 0, max(series))
        )
        return f"mean {mean} ({least} to {most})"
    is_image = row.result.display_format == "IMAGE_COMPARISON"
    return "an image" if is_image else cell.entry.value_text.strip()


def _figure_columns(
    comparison: Comparison, group: CaseGroup, has_verdicts: bool
) -> Iterator[Column]:
    """What pts-py records beside a value."""
    rows = {id(cell): row for (row, _), cell in zip(group.lines, group.cells, strict=True)}
    recorded = group.recorded

    def column(
        title: str,
        need: Need,
        figure: Callable[[Cell], float | None],
        text: Callable[[float], str] = three_digits,
    ) -> Column:
        found = {id(cell): figure(cell) for cell in recorded}
        values = (found.get(id(cell)) for cell in group.cells)
        return Column(title, ["-" if v is None else text(v) for v in values], need=need)

    def percentile(name: str, rank: str) -> Column:
        return column(
            f"{'' if name == LATENCY else name} {rank} ms".strip(),
            "wanted",
            lambda cell: getattr(cell.extras.distributions.get(name), rank, None),
        )

    def detail(name: str) -> Column:
        return column(name, "extra", lambda cell: cell.extras.details.get(name))

    def rate(cell: Cell) -> float | None:
        is_rate = rows[id(cell)].direction > 0 and unit_title(rows[id(cell)]).endswith("/s")
        return cell.extras.items_per_second or (cell.value if is_rate else None)

    def cost(cell: Cell) -> float | None:
        price = comparison.systems[cell.run].extras.hourly_price
        items = rate(cell)
        return 1e6 * price / (_SECONDS_AN_HOUR * items) if price and items else None

    def cosine(cell: Cell) -> float | None:
        return next((c.cosine for c in comparison.output_checks(rows[id(cell)], cell)), None)

    def per_watt(cell: Cell) -> float | None:
        watts, is_rate = cell.extras.watts, rows[id(cell)].direction > 0
        return cell.value / watts if watts and cell.value and is_rate else None

    if group.counts_items:
        yield column("Items/s", "essential", lambda cell: cell.extras.items_per_second)
    for name in dict.fromkeys(name for cell in recorded for name in cell.extras.distributions):
        yield from (percentile(name, "p50"), percentile(name, "p99"))
    yield column("Cosine", "wanted", cosine, lambda value: f"{value:.4f}")
    yield column(
        "Top-1", "wanted", lambda c: getattr(c.extras.agreement, "top_1", None), "{:.1%}".format
    )
    yield column("$/million", "essential", cost)
    yield column("Watts", "essential", lambda cell: cell.extras.watts)
    yield column("Per watt", "wanted", per_watt)
    yield column("Memory", "extra", lambda c: c.extras.peak_memory_mb or None, "{:.0f} MB".format)
    if not has_verdicts:
        yield column("Rerun within", "extra", comparison.rerun_allowance, _allowance_text)
    details = dict.fromkeys(name for cell in recorded for name in cell.extras.details)
    # Such as start-up costs, which matter when choosing between set-ups.
    if any(cell.extras.paired_option for cell in recorded) and len(details) <= _MOST_DETAILS:
        yield from map(detail, details)


def _allowance_text(share: float) -> str:
    return percent(share) if share < 1 else "2x or more"
