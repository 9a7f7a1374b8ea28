"""Facts of a Mac, from one call of `sysctl`."""

from functools import cache

from pts_py.harness.system.sysfs import program_output, split_fields

_KEYS = (
    "machdep.cpu.brand_string",
    "hw.logicalcpu",
    "hw.physicalcpu",
    "hw.packages",
    "hw.cpufrequency_max",
    "hw.memsize",
    "hw.model",
    "kern.osproductversion",
    "kern.hv_vmm_present",
    "sysctl.proc_translated",
)


@cache
def sysctl() -> dict[str, str]:
    # `-i` passes over the keys that this kind of Mac lacks.
    return split_fields(program_output("/usr/sbin/sysctl", "-i", *_KEYS), ":")


def count(values: dict[str, str], key: str) -> int:
    text = values.get(key, "")
    return int(text) if text.isdigit() else 0


def has_developer_tools() -> bool:
    return bool(program_output("/usr/bin/xcode-select", "--print-path"))
