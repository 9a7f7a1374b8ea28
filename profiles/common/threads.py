"""How many threads a workload uses when the user leaves it to the machine."""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def auto_threads() -> int:
    """The physical cores that the affinity and the container's quota allow."""
    if sys.platform == "darwin":
        # Level 0 is the performance cores, to which Torch keeps too.
        return int(subprocess.check_output(["/usr/sbin/sysctl", "-n", "hw.perflevel0.physicalcpu"]))
    return usable_cores(os.sched_getaffinity(0), Path("/"))


def set_thread_variables(threads: int) -> None:
    """Size the OpenMP and BLAS pools. They read these once, so call this before importing them."""
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(threads)))


def usable_cores(cpus: Iterable[int], root: Path) -> int:
    """Count the cores behind these logical CPUs, from the `proc` and `sys` under `root`."""
    # Rounded down: a thread beyond the quota gets the whole process throttled.
    return max(1, int(min([len(by_core(cpus, root)), *cpu_quotas(root)])))


def allowed_cores() -> list[list[int]]:
    """The logical CPUs of each core in the affinity. Empty where threads cannot be bound."""
    return [] if sys.platform == "darwin" else by_core(os.sched_getaffinity(0), Path("/"))


def by_core(cpus: Iterable[int], root: Path) -> list[list[int]]:
    cores: dict[str | int, list[int]] = {}
    for cpu in sorted(cpus):
        siblings = _read(root / f"sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        cores.setdefault(siblings or cpu, []).append(cpu)
    return list(cores.values())


def cpu_groups(root: Path) -> Iterator[Path]:
    """The folders of this process's control group and of each group above it."""
    for line in _read(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            group = Path(path.lstrip("/"))
            for level in (group, *group.parents):
                yield root / "sys/fs/cgroup" / controllers / level


def cpu_quotas(root: Path) -> Iterator[float]:
    """The limits that the control groups set, in CPUs."""
    for folder in cpu_groups(root):
        limit = _read(folder / "cpu.max").split() or [
            _read(folder / "cpu.cfs_quota_us"),
            _read(folder / "cpu.cfs_period_us"),
        ]
        if all(number.isdigit() for number in limit):
            yield int(limit[0]) / int(limit[1])


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
