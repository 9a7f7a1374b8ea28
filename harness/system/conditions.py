"""What else the machine was doing during a trial, from counters read before and after it."""

import os
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psutil

from pts_py.harness.system.cpu import CPUS, allowed_cpus
from pts_py.harness.system.sysfs import THIS_MACHINE, Tree
from pts_py.profiles.common.threads import cpu_groups

OTHER_CPU = "Other processes' CPU (%)"
STEAL = "Steal (%)"
QUOTA_THROTTLING = "Quota throttling (%)"
HEAT_THROTTLING = "Heat throttling (events)"
SWAP = "Swapped (MB)"
BATTERY = "On battery"

# The kernel counts CPU time in hundredths of a second, so each CPU's reading may be off by two.
_TICK_ERROR_SECONDS = 0.02


class Disturbance(NamedTuple):
    threshold: float
    sentence: str


# The shares are set where they could move a value by about the 2% that a verdict needs.
DISTURBANCES = {
    OTHER_CPU: Disturbance(5, "Other processes used up to {worst:.0f}% of the CPUs in {trials}."),
    STEAL: Disturbance(2, "The hypervisor withheld up to {worst:.0f}% of CPU time in {trials}."),
    QUOTA_THROTTLING: Disturbance(5, "The container's CPU quota held back {trials}."),
    HEAT_THROTTLING: Disturbance(1, "The processor slowed down to stay cool in {trials}."),
    SWAP: Disturbance(10, "The machine swapped up to {worst:.0f} MB in {trials}."),
    BATTERY: Disturbance(1, "The machine ran on battery in {trials}."),
}


class Snapshot(NamedTuple):
    """Counters at one moment. None stands for one that this machine does not keep."""

    seconds: float
    cpus: int
    busy_seconds: float | None
    harness_seconds: float
    stolen_seconds: float | None = None
    throttled_seconds: float | None = None
    heat_events: int | None = None
    swapped_mb: float | None = None
    on_battery: bool | None = None


def snapshot(tree: Tree = THIS_MACHINE) -> Snapshot:
    cpus = allowed_cpus()
    busy, stolen = _cpu_seconds(tree, cpus)
    heat = [count for path in _heat_counters(tree) if (count := tree.number(path)) is not None]
    return Snapshot(
        seconds=time.monotonic(),
        cpus=len(cpus),
        busy_seconds=busy,
        harness_seconds=time.process_time(),
        stolen_seconds=stolen,
        throttled_seconds=_throttled_seconds(tree),
        heat_events=sum(heat) if heat else None,
        swapped_mb=_swapped_mb(tree),
        on_battery=on_battery(),
    )


def conditions_since(before: Snapshot, own_cpu_seconds: float) -> dict[str, float]:
    return conditions_between(before, snapshot(), own_cpu_seconds)


def watch_idle_machine(seconds: float) -> dict[str, float]:
    """The conditions while nothing of ours runs."""
    before = snapshot()
    time.sleep(seconds)
    return conditions_since(before, own_cpu_seconds=0)


def conditions_between(
    before: Snapshot, after: Snapshot, own_cpu_seconds: float
) -> dict[str, float]:
    def growth(counter: str) -> float | None:
        first, last = getattr(before, counter), getattr(after, counter)
        return None if first is None or last is None else max(0.0, float(last - first))

    def share(seconds: float | None, cpus: int, ours: float = 0) -> float | None:
        if seconds is None:
            return None
        if seconds - ours <= _TICK_ERROR_SECONDS * (cpus + 1):
            return 0.0
        return min(100.0, 100 * (seconds - ours) / (cpus * (after.seconds - before.seconds)))

    ours = own_cpu_seconds + after.harness_seconds - before.harness_seconds
    readings = {
        OTHER_CPU: share(growth("busy_seconds"), after.cpus, ours),
        STEAL: share(growth("stolen_seconds"), after.cpus),
        QUOTA_THROTTLING: share(growth("throttled_seconds"), 1),
        HEAT_THROTTLING: growth("heat_events"),
        SWAP: growth("swapped_mb"),
        BATTERY: None if after.on_battery is None else float(before.on_battery or after.on_battery),
    }
    return {name: round(value, 1) for name, value in readings.items() if value is not None}


def disturbances(per_trial: dict[str, list[float]]) -> list[str]:
    """A sentence for each condition that was bad enough, often enough, to move the result."""
    sentences = []
    for name, (threshold, sentence) in DISTURBANCES.items():
        readings = per_trial.get(name, [])
        disturbed = sum(reading >= threshold for reading in readings)
        # One slightly disturbed trial among many is ordinary noise, and the SE shows it.
        if disturbed and (disturbed >= len(readings) / 4 or max(readings) >= 5 * threshold):
            trials = f"{disturbed} of {len(readings)} trials" if readings[1:] else "the trial"
            sentences.append(sentence.format(worst=max(readings), trials=trials))
    return sentences


def available_memory_mb(tree: Tree = THIS_MACHINE) -> float:
    """What the machine has free, or the container if that is less."""
    room = [psutil.virtual_memory().available]
    for group in cpu_groups(tree.root):
        if limit := tree.number(group / "memory.max"):
            room.append(limit - int(tree.fields(group / "memory.stat", " ").get("anon", 0)))
    if limit := tree.number("sys/fs/cgroup/memory/memory.limit_in_bytes"):
        used = tree.fields("sys/fs/cgroup/memory/memory.stat", " ").get("total_rss", 0)
        room.append(limit - int(used))
    return min(room) / 2**20


def on_battery() -> bool | None:
    with suppress(OSError):
        if battery := psutil.sensors_battery():
            return battery.power_plugged is False
    return None


def _cpu_seconds(tree: Tree, cpus: list[int]) -> tuple[float | None, float | None]:
    """The time that these CPUs spent on processes, and the time that a hypervisor withheld."""
    if psutil.MACOS:
        times = psutil.cpu_times()
        return times.user + times.nice + times.system, None
    names = {f"cpu{cpu}" for cpu in cpus}
    lines = (line.split(maxsplit=9) for line in tree.text("proc/stat").splitlines())
    rows = [row for row in lines if len(row) > 8 and row[0] in names]
    if not rows:
        return None, None
    # Interrupt time is left out: most of it is the trial's own doing.
    busy = sum(int(user) + int(nice) + int(system) for _, user, nice, system, *_ in rows)
    ticks = os.sysconf("SC_CLK_TCK")
    return busy / ticks, sum(int(row[8]) for row in rows) / ticks


def _swapped_mb(tree: Tree) -> float | None:
    counts = tree.fields("proc/vmstat", " ")
    if "pswpout" not in counts:
        return None
    return (int(counts["pswpin"]) + int(counts["pswpout"])) * os.sysconf("SC_PAGE_SIZE") / 2**20


def _throttled_seconds(tree: Tree) -> float | None:
    seconds = []
    for path in _quota_statistics(tree):
        counts = tree.fields(path, " ")
        if "throttled_usec" in counts:
            seconds.append(int(counts["throttled_usec"]) / 1e6)
        elif "throttled_time" in counts:
            seconds.append(int(counts["throttled_time"]) / 1e9)
    return sum(seconds) if seconds else None


@cache
def _quota_statistics(tree: Tree) -> list[Path]:
    return [folder / "cpu.stat" for folder in cpu_groups(tree.root)]


@cache
def _heat_counters(tree: Tree) -> list[Path]:
    """One counter for each package, as reading every CPU's would take milliseconds."""
    counters = tree.glob(f"{CPUS}/cpu[0-9]*/thermal_throttle/package_throttle_count")
    packages = {tree.text(p.parent.parent / "topology/physical_package_id"): p for p in counters}
    return list(packages.values())
