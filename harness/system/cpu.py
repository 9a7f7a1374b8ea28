"""The processor: its name, its counts and what it can do."""

import os
import re
import sys
from collections import Counter
from functools import cache
from typing import NamedTuple

from pts_py.harness.system import macos
from pts_py.harness.system.cpu_models import arm_name, core_family, tidy_name
from pts_py.harness.system.sysfs import THIS_MACHINE, Tree, split_fields
from pts_py.reporting.wording import counted

CPUS = "sys/devices/system/cpu"

# The instruction sets that inference libraries choose their kernels by.
_EXTENSIONS = {
    "sse4_2": "SSE 4.2",
    "avx": "AVX",
    "avx2": "AVX2",
    "avx_vnni": "AVX-VNNI",
    "avx512f": "AVX-512",
    "avx512_vnni": "AVX-512 VNNI",
    "avx512_bf16": "AVX-512 BF16",
    "avx512_fp16": "AVX-512 FP16",
    "amx_int8": "AMX INT8",
    "amx_bf16": "AMX BF16",
    "asimd": "NEON",
    "asimddp": "DotProd",
    "i8mm": "I8MM",
    "bf16": "BF16",
    "sve": "SVE",
    "sve2": "SVE2",
    "sme": "SME",
}


class Processor(NamedTuple):
    """The whole machine's processors, whatever share of them this process may use."""

    name: str
    cores: int
    threads: int
    sockets: int = 1
    nodes: int = 1
    gigahertz: float | None = None
    family: str = ""
    microcode: str = ""
    flags: frozenset[str] = frozenset()

    @property
    def extensions(self) -> list[str]:
        return [name for flag, name in _EXTENSIONS.items() if flag in self.flags]

    @property
    def component(self) -> str:
        """PTS's form, which readers parse the counts and the clock back out of."""
        sockets = f"{self.sockets} x " if self.sockets > 1 else ""
        clock = f" @ {self.gigahertz:.2f}GHz" if self.gigahertz else ""
        cores = counted(self.cores, "Core")
        threads = f" / {self.threads} Threads" if self.threads > self.cores else ""
        return f"{sockets}{self.name}{clock} ({cores}{threads})"


@cache
def processor() -> Processor:
    if sys.platform == "darwin":
        return mac_processor(macos.sysctl())
    return linux_processor(THIS_MACHINE)


def allowed_cpus() -> list[int]:
    """The logical CPUs that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(processor().threads))


def mac_processor(sysctl: dict[str, str]) -> Processor:
    threads = macos.count(sysctl, "hw.logicalcpu") or os.cpu_count() or 1
    return Processor(
        name=tidy_name(sysctl.get("machdep.cpu.brand_string", "")) or os.uname().machine,
        cores=macos.count(sysctl, "hw.physicalcpu") or threads,
        threads=threads,
        sockets=macos.count(sysctl, "hw.packages") or 1,
        gigahertz=macos.count(sysctl, "hw.cpufrequency_max") / 1e9 or None,
    )


def linux_processor(tree: Tree) -> Processor:
    blocks = [split_fields(block, ":") for block in tree.text("proc/cpuinfo").split("\n\n")]
    cpus = [block for block in blocks if block.get("processor", "").isdigit()]
    first = cpus[0] if cpus else {}
    threads = len(cpus) or os.cpu_count() or 1
    places = [_place(tree, cpu) for cpu in cpus]
    name = _name(cpus) or os.uname().machine
    return Processor(
        name=name,
        cores=len(set(places)) or threads,
        threads=threads,
        # Older Arm kernels report each cluster of one chip as a package.
        sockets=1 if " + " in name else len({package for package, _ in places}) or 1,
        nodes=len(tree.glob("sys/devices/system/node/node[0-9]*")) or 1,
        gigahertz=_gigahertz(tree, first),
        family=core_family(first),
        microcode=first.get("microcode", ""),
        flags=frozenset((first.get("flags") or first.get("Features", "")).split()),
    )


def _place(tree: Tree, cpu: dict[str, str]) -> tuple[str, str]:
    """The package and the core that a logical CPU belongs to."""
    topology = f"{CPUS}/cpu{cpu['processor']}/topology"
    package = cpu.get("physical id") or tree.text(f"{topology}/physical_package_id")
    core = tree.text(f"{topology}/thread_siblings_list") or cpu.get("core id")
    return package, core or cpu["processor"]


def _name(cpus: list[dict[str, str]]) -> str:
    names = Counter(
        arm_name(cpu) or tidy_name(cpu.get("model name") or cpu.get("cpu") or cpu.get("uarch", ""))
        for cpu in cpus
    )
    return " + ".join(filter(None, names))


def _gigahertz(tree: Tree, cpu: dict[str, str]) -> float | None:
    """The highest rated clock. The current one would make one machine look like many."""
    limits = [tree.number(path) or 0 for path in tree.glob(f"{CPUS}/cpufreq/*/cpuinfo_max_freq")]
    if kilohertz := max(limits, default=0):
        return kilohertz / 1e6
    rated = re.search(r"@ (\d+\.\d+) ?GHz", cpu.get("model name", ""))
    return float(rated[1]) if rated else None
