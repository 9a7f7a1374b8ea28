"""A fleet's hosts in groups of identical hardware, where each host is one sample."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median, stdev
from typing import NamedTuple

from msgspec.structs import replace

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import LARGEST_LOG_RATIO, Computed, Row, Sample, Versus
from pts_py.reporting.analysis.numbers import percent
from pts_py.reporting.analysis.systems import hardware_key, may_be_virtual, processor_name
from pts_py.reporting.analysis.table import Table
from pts_py.reporting.results.extras import EntryExtras, RunExtras
from pts_py.reporting.results.model import EXTRAS_KEY, Entry, Run, json_text
from pts_py.reporting.results.names import distinct_name
from pts_py.reporting.wording import counted

# Fewer hosts than this are clearer one by one.
FEWEST_HOSTS = 6
_FEWEST_PEERS = 3
# Iglewicz and Hoaglin's outlier rule, on the median absolute deviation scaled to an SD.
_OUTLIER_DEVIATIONS = 3.5 * 1.4826
_MOST_NAMED = 5


class HostGroup(NamedTuple):
    name: str
    # Each host's speed over the group's median; None for one without a value.
    hosts: dict[str, float | None]
    # The SD of those speeds, as a share.
    spread: float | None
    versus: Versus


class Straggler(NamedTuple):
    host: str
    group: str
    ratio: float


class Fleet(NamedTuple):
    groups: list[HostGroup]
    # Slowest first.
    stragglers: list[Straggler]
    # With one run for each group.
    comparison: Comparison


def host_groups(comparison: Comparison) -> Fleet | None:
    """None unless the runs are many hosts of a fleet, some of them alike."""
    members = _members(list(comparison.systems.values()))
    if not members:
        return None
    names = {group: [run.name for run in runs] for group, runs in members.items()}
    pooled = frozenset(group for group, hosts in names.items() if len(hosts) > 1)
    rows = (
        (row, list(filter(None, (_group_sample(row, *group) for group in names.items()))))
        for row in comparison.rows
    )
    runs = tuple(_group_run(group, hosts) for group, hosts in members.items())
    baseline = next(group for group, hosts in names.items() if comparison.baseline in hosts)
    limits = comparison.table.thresholds
    grouped = Comparison(comparison.file, Table(runs, rows, limits, pooled), baseline)
    groups, stragglers = [], []
    for group, hosts in names.items():
        logs = _log_speeds(comparison.rows, hosts)
        speeds = {host: math.exp(logs[host]) if host in logs else None for host in hosts}
        spread = stdev(logs.values()) if len(logs) > 1 else None
        groups.append(HostGroup(group, speeds, spread, grouped.overall[group]))
        virtual = may_be_virtual(members[group][0])
        slow = _stragglers(logs, limits.virtual_allowance if virtual else limits.allowance)
        stragglers += [Straggler(host, group, math.exp(logs[host])) for host in slow]
    return Fleet(groups, sorted(stragglers, key=lambda found: found.ratio), grouped)


def fleet_notes(fleet: Fleet) -> list[str]:
    notes = [
        f"{found.host} is {percent(1 - found.ratio)} slower than its peers in {found.group}."
        for found in fleet.stragglers[:_MOST_NAMED]
    ]
    if (more := len(fleet.stragglers) - _MOST_NAMED) > 0:
        notes.append(f"{counted(more, 'more host')} lag behind their peers.")
    notes.append(
        "Hosts with identical hardware form a group. Its N counts hosts, and its intervals come "
        "from the spread between them."
    )
    return notes


def _members(runs: list[Run]) -> dict[str, list[Run]]:
    alike: dict[object, list[Run]] = {}
    hosts = 0
    for run in runs:
        extras = run.extras
        hardware = hardware_key(run) if extras.fleet else None
        hosts += hardware is not None
        key = (extras.fleet, hardware, *extras.variant) if hardware else run.name
        alike.setdefault(key, []).append(run)
    if hosts < FEWEST_HOSTS or len(alike) == len(runs):
        return {}
    members: dict[str, list[Run]] = {}
    for first, *others in alike.values():
        label = " ".join([processor_name(first), *first.extras.variant])
        name = f"{label} ({1 + len(others)} hosts)" if others else first.name
        members[distinct_name(name, set(members))] = [first, *others]
    return members


def _group_run(name: str, hosts: list[Run]) -> Run:
    first = hosts[0]
    if len(hosts) == 1:
        return replace(first, name=name)
    notes = {key: note for key, note in first.data.items() if key != EXTRAS_KEY}
    own = first.extras
    extras = RunExtras(variant=own.variant, virtual=own.virtual, skipped=own.skipped)
    software = Counter(host.software_text for host in hosts).most_common(1)[0][0]
    return replace(first, name=name, software_text=software, json_text=json_text(notes, extras))


def _group_sample(row: Row, group: str, hosts: Sequence[str]) -> Sample | None:
    """The hosts' values as trials. A host's number is its round, so its backends are paired."""
    cells = {at: row.cells[host] for at, host in enumerate(hosts) if host in row.cells}
    values = {at: cell.value for at, cell in cells.items() if cell.value is not None}
    if len(hosts) == 1 or not values:
        shown = max(cells.values(), key=lambda cell: cell.failed, default=None)
        return replace(shown.sample, run=group) if shown else None
    first = cells[next(iter(values))].extras
    extras = EntryExtras(
        failures=[f"{cell.run}: {cell.error}" for cell in cells.values() if cell.failed],
        version=" / ".join(dict.fromkeys(cells[at].extras.version for at in values)),
        choices=first.choices,
        paired_option=first.paired_option,
        facts=first.facts,
        settings=first.settings,
    )
    computed = Computed(list(values.values()), list(values) if first.paired_option else [])
    return Sample(group, Entry(group), extras, fmean(values.values()), computed=computed)


def _log_speeds(rows: Sequence[Row], hosts: Sequence[str]) -> dict[str, float]:
    """Each host's mean log ratio to the median host, over the results that it has."""
    ratios: dict[str, list[float]] = {}
    for row in rows:
        values = {h: row.cells[h].value or 0 for h in hosts if row.counted and h in row.cells}
        scores = {h: row.direction * math.log(value) for h, value in values.items() if value > 0}
        centre = median(scores.values()) if scores else 0
        for host, score in scores.items():
            ratios.setdefault(host, []).append(score - centre)
    return {
        host: max(-LARGEST_LOG_RATIO, min(fmean(each), LARGEST_LOG_RATIO))
        for host, each in ratios.items()
    }


def _stragglers(logs: dict[str, float], allowance: float) -> list[str]:
    if len(logs) < _FEWEST_PEERS:
        return []
    # A few hosts can agree closely by luck, and one host can lag by its drift alone.
    limit = max(_OUTLIER_DEVIATIONS * median(map(abs, logs.values())), 2 * allowance)
    return [host for host, log in logs.items() if log < -limit]
