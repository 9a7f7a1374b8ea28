"""Reads the reference probe, a fixed workload that shows how the machine itself moved."""

import math
from collections.abc import Sequence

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


def level(logs: Sequence[float], rounds: Sequence[int] = ()) -> float:
    """The mean reading in the rounds in which a case ran, or else in the whole run."""
    chosen = [logs[at] for at in rounds if 0 <= at < len(logs)] or logs
    return math.fsum(chosen) / len(chosen)
