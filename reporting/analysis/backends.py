"""Tables of a paired option's choices, such as runtimes, each against the baseline choice."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import Cell, Row, Versus
from pts_py.reporting.analysis.verdicts import compare_samples
from pts_py.reporting.results.names import without_patch_version

# The identifier of the option whose choices are a table's lines. Any other option makes a table.
_LINE_OPTION = "device"


class BackendLine(NamedTuple):
    run: str
    device: str
    # By choice, each with its verdict against the line's baseline.
    cells: dict[str, Cell]


class BackendTable(NamedTuple):
    title: str
    description: str
    scale: str
    option: str
    baseline: str
    columns: list[str]
    lines: list[BackendLine]


def backend_tables(comparison: Comparison) -> list[BackendTable]:
    tables: dict[tuple[str, str, str], BackendTable] = {}
    headers: dict[tuple[str, str, str], Row] = {}
    lines: dict[tuple[str, str, str], dict[tuple[str, str], BackendLine]] = defaultdict(dict)
    for row in comparison.rows:
        for run, cell in row.cells.items():
            if not ((paired := cell.sample.extras.paired_option) and row.counted):
                continue
            result = row.result
            choice, device, others = cell.extras.set_up, "", []
            for option in cell.extras.choices:
                if option.label in (paired.name, *paired.joined):
                    continue
                if option.id == _LINE_OPTION and not option.varied:
                    device = option.name
                elif option.listed and not option.varied:
                    others.append(f"{option.label}: {option.name}")
            description = " - ".join(others)
            key = (without_patch_version(result.profile), description, result.scale)
            heading = (result.title, description, result.unit, paired.name, paired.baseline)
            table = tables.setdefault(key, BackendTable(*heading, [], []))
            headers.setdefault(key, row)
            if choice not in table.columns:
                table.columns.append(choice)
            lines[key].setdefault((run, device), BackendLine(run, device, {})).cells[choice] = cell
    order = comparison.table.run_numbers
    for key, table in tables.items():
        table.lines.extend(sorted(lines[key].values(), key=lambda line: order[line.run]))
    kept = {key: _with_baseline(table) for key, table in tables.items() if len(table.columns) > 1}
    _judge(comparison, [(table, headers[key]) for key, table in kept.items()])
    return list(kept.values())


def speed_ups(comparison: Comparison) -> dict[int, Versus]:
    """By the identity of a sample: its verdict against the baseline choice."""
    return {
        id(cell.sample): cell.versus
        for table in backend_tables(comparison)
        for line in table.lines
        for cell in line.cells.values()
    }


def _with_baseline(table: BackendTable) -> BackendTable:
    """If the profile's baseline gave no value, the one that outputs were compared with does."""
    measured = [
        choice
        for choice in table.columns
        if any(choice in line.cells and line.cells[choice].value for line in table.lines)
    ]
    agreements = (c.extras.agreement for line in table.lines for c in line.cells.values())
    wanted = [table.baseline, *(each.against for each in agreements if each), *measured]
    baseline = next((choice for choice in wanted if choice in measured), table.columns[0])
    columns = sorted(table.columns, key=lambda choice: choice != baseline)
    return table._replace(baseline=baseline, columns=columns)


def _judge(comparison: Comparison, tables: list[tuple[BackendTable, Row]]) -> None:
    """Within a run the choices shared their rounds, so they are compared as its variants."""
    families: dict[tuple[str, str], list[tuple[dict[str, Cell], Row]]] = defaultdict(list)
    for table, header in tables:
        for line in table.lines:
            families[line.run, table.baseline].append((line.cells, header))
    for (run, baseline), members in families.items():
        choices = dict.fromkeys([baseline, *(choice for cells, _ in members for choice in cells)])
        runs = [replace(comparison.systems[run], name=choice) for choice in choices]
        rows = (
            (header, [replace(cell.sample, run=choice) for choice, cell in cells.items()])
            for cells, header in members
        )
        judged = compare_samples(runs, rows, comparison.table.thresholds, paired=True)
        for (cells, _), verdicts in zip(members, judged, strict=True):
            cells.update({c: replace(cells[c], versus=versus) for c, versus in verdicts.items()})
