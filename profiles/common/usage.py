"""What the kernel counted for this process while it was timed, to tell why a trial stalled."""

import os
import resource
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

CPU = "CPU use (%)"
WAITING = "Waiting for a CPU (%)"
PAGE_FAULTS = "Page faults a second"
HUGE_PAGES = "Huge pages (MB)"


class Usage(NamedTuple):
    """Counters, summed over all threads."""

    seconds: float = 0
    cpu_s: float = 0
    # Ready to run, while something else had the CPU.
    waiting_s: float = 0
    page_faults: float = 0

    def since(self, before: "Usage") -> "Usage":
        # A thread that has ended takes its waiting time with it.
        return Usage(*(max(now - then, 0) for now, then in zip(self, before, strict=True)))

    def plus(self, other: "Usage") -> "Usage":
        return Usage(*map(sum, zip(self, other, strict=True)))


def usage() -> Usage:
    waiting_ns = 0
    # Only Linux has these files. Path would cost more than reading them does.
    with suppress(OSError):
        for thread in os.listdir("/proc/self/task"):  # noqa: PTH208
            with open(f"/proc/self/task/{thread}/schedstat", "rb", 0) as file:  # noqa: PTH123
                waiting_ns += int(file.read(100).split()[1])
    own = resource.getrusage(resource.RUSAGE_SELF)
    faults = own.ru_minflt + own.ru_majflt
    return Usage(time.perf_counter(), time.process_time(), waiting_ns / 1e9, faults)


def conditions(used: Usage) -> dict[str, float]:
    """The counters as rates. Shares are of one CPU, so two busy threads use 200%."""
    seconds = used.seconds or 1
    found = {
        CPU: 100 * used.cpu_s / seconds,
        WAITING: 100 * used.waiting_s / seconds,
        PAGE_FAULTS: used.page_faults / seconds,
    }
    with suppress(OSError, IndexError):
        memory = Path("/proc/self/smaps_rollup").read_text()
        found[HUGE_PAGES] = int(memory.partition("AnonHugePages:")[2].split()[0]) / 1024
    return {name: round(value, 1) for name, value in found.items()}
