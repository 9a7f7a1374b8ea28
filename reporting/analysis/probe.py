"""Reads the reference probe, a fixed workload that shows how the machine itself moved."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pts_py.reporting.analysis.systems import hardware_key
from pts_py.reporting.results.model import Run

# The kernel that follows the models' drift best. It swings at least twice as far as they do.
LEADING_KERNEL = "sync"


def readings(run: Run) -> list[float]:
    """Log milliseconds by round; empty when there is no usable probe."""
    probe = run.extras.probe
    times = probe.kernels.get(LEADING_KERNEL, []) if probe else []
    return [math.log(time) for time in times] if all(0 < t < math.inf for t in times) else []


def probe_key(run: Run) -> object | None:
    """Equal for runs whose probes can be compared: same hardware, probe, threads and numpy."""
    probe, hardware = run.extras.probe, hardware_key(run)
    if probe is None or hardware is None or not readings(run):
        return None
    return hardware, probe.version, probe.threads, probe.library


class Level(NamedTuple):
    mean: float
    # What the jumps between single readings leave uncertain in the mean.
    error: float


def level(logs: Sequence[float], rounds: Sequence[int] = ()) -> Level:
    """Of the readings in the rounds in which a case ran, or else in the whole run."""
    chosen = [logs[at] for at in rounds if 0 <= at < len(logs)] or logs
    # Quick rounds repeat a reading.
    steps = [b - a for a, b in pairwise(chosen) if a != b]
    error = math.hypot(*steps) / math.sqrt(2 * len(steps) * (len(steps) + 1)) if steps else 0
    return Level(math.fsum(chosen) / len(chosen), error)


def shift(now: Level, then: Level) -> float:
    """How much slower the machine was, beyond the probe's own noise. The SE covers such noise."""
    gap = now.mean - then.mean
    return math.copysign(max(abs(gap) - math.hypot(now.error, then.error), 0), gap)
