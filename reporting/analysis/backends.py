"""Tables of a paired option's choices, such as runtimes, each against the baseline choice."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from pts_py.reporting.analysis.comparison import Comparison, compare
from pts_py.reporting.analysis.model import Cell
from pts_py.reporting.results.model import Result, ResultFile, Run, json_text

# This option's choices are a table's lines; every other option makes a table of its own.
_LINE_OPTION = "Device"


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
    headers: dict[tuple[str, str, str], Result] = {}
    lines: dict[tuple[str, str, str], dict[tuple[str, str], BackendLine]] = defaultdict(dict)
    for row in comparison.rows:
        for run, cell in row.cells.items():
            extras = cell.entry.extras if '"paired_option"' in cell.entry.json_text else None
            if not (extras and extras.paired_option and row.counted):
                continue
            paired, result = extras.paired_option, row.result
            options = {c.label: c.name for c in extras.choices if c.listed and not c.varied}
            choice, device = options.pop(paired.name, ""), options.pop(_LINE_OPTION, "")
            description = " - ".join(f"{label}: {name}" for label, name in options.items())
            key = (result.profile.rpartition(".")[0], description, result.scale)
            heading = (result.title, description, result.unit, paired.name, paired.baseline)
            table = tables.setdefault(key, BackendTable(*heading, [], []))
            headers.setdefault(key, result)
            if choice not in table.columns:
                table.columns.append(choice)
            lines[key].setdefault((run, device), BackendLine(run, device, {})).cells[choice] = cell
    order = comparison.table.run_numbers
    for key, table in tables.items():
        table.lines.extend(sorted(lines[key].values(), key=lambda line: order[line.run]))
    kept = {key: _with_baseline(table) for key, table in tables.items() if len(table.columns) > 1}
    _judge(comparison, [(table, headers[key]) for key, table in kept.items()])
    return list(kept.values())


def _with_baseline(table: BackendTable) -> BackendTable:
    """If the profile's baseline gave no value, the first choice that did stands in for it."""
    measured = [
        choice
        for choice in table.columns
        if any(choice in line.cells and line.cells[choice].value for line in table.lines)
    ]
    baseline = table.baseline if table.baseline in measured else (measured or table.columns)[0]
    columns = sorted(table.columns, key=lambda choice: choice != baseline)
    return table._replace(baseline=baseline, columns=columns)


def _judge(comparison: Comparison, tables: list[tuple[BackendTable, Result]]) -> None:
    """Within a run the choices shared their rounds, so they are compared as its variants."""
    families: dict[tuple[str, str], list[tuple[BackendLine, Result]]] = defaultdict(list)
    for table, header in tables:
        for line in table.lines:
            entries = tuple(replace(cell.entry, run=choice) for choice, cell in line.cells.items())
            families[line.run, table.baseline].append((line, replace(header, entries=entries)))
    for (run, baseline), members in families.items():
        choices = dict.fromkeys([baseline, *(c for line, _ in members for c in line.cells)])
        text = json_text({}, replace(comparison.systems[run].extras, pairing="choices"))
        runs = tuple(Run(name=choice, json_text=text) for choice in choices)
        judged = compare(ResultFile(runs=runs, results=tuple(r for _, r in members)), baseline)
        for (line, _), row in zip(members, judged.rows, strict=True):
            for choice, cell in row.cells.items():
                line.cells[choice] = replace(line.cells[choice], versus=cell.versus)
