"""A fleet's hosts, group by group, each placed against its peers."""

from typing import NamedTuple

from pts_py.reporting.analysis.fleet import Fleet
from pts_py.reporting.analysis.numbers import percent
from pts_py.reporting.pages.axis import axis_over

# The axis reaches at least this far each way, so that a tight group looks tight.
LEAST_REACH_PERCENT = 5


class HostMark(NamedTuple):
    name: str
    # Its speed against the group's median.
    words: str
    # In percent of the axis; None for a host without a value.
    place: float | None
    is_slow: bool


class HostRow(NamedTuple):
    run: int
    spread: str
    # Slowest first.
    hosts: list[HostMark]


class HostChart(NamedTuple):
    labels: list[str]
    groups: list[HostRow]


def host_chart(fleet: Fleet) -> HostChart:
    speeds = [speed for group in fleet.groups for speed in group.hosts.values() if speed]
    percents = [100 * (speed - 1) for speed in speeds] + [-LEAST_REACH_PERCENT, LEAST_REACH_PERCENT]
    axis = axis_over(min(percents), max(percents))
    slow = {straggler.host for straggler in fleet.stragglers}

    def host(name: str, speed: float | None) -> HostMark:
        if speed is None:
            return HostMark(name, "no value", None, False)
        place = round(axis.place(100 * (speed - 1)), 1)
        return HostMark(name, percent(speed - 1, signed=True), place, name in slow)

    groups = [
        HostRow(
            fleet.comparison.table.run_numbers[group.name],
            "" if group.spread is None else f"SD between hosts: {percent(group.spread)}",
            [host(*pair) for pair in sorted(group.hosts.items(), key=lambda pair: pair[1] or 0)],
        )
        for group in fleet.groups
        if len(group.hosts) > 1
    ]
    return HostChart([f"{label}%" for label in axis.labels], groups)
