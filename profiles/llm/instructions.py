"""Whether a build of llama.cpp uses the processor's vector instructions."""

import re
from collections.abc import Collection
from pathlib import Path

# llama.cpp's name for each of Linux's flags that changes its speed a lot.
_SETS = {
    "avx": "AVX",
    "avx2": "AVX2",
    "fma": "FMA",
    "f16c": "F16C",
    "avx512f": "AVX512",
    "avx512_vnni": "AVX512_VNNI",
    "amx_int8": "AMX_INT8",
    "asimd": "NEON",
    "asimddp": "DOTPROD",
    "i8mm": "MATMUL_INT8",
}
_CPU_INFO = Path("/proc/cpuinfo")


def built_sets(system_info: str) -> list[str]:
    return re.findall(r"(\w+) = 1\b", system_info)


def processor_flags() -> list[str]:
    """Empty on macOS."""
    text = _CPU_INFO.read_text() if _CPU_INFO.exists() else ""
    found = re.search(r"^(?:flags|Features)\s*:(.*)", text, re.MULTILINE)
    return found[1].split() if found else []


def missing_sets(built: Collection[str], flags: Collection[str]) -> list[str]:
    return [name for flag, name in _SETS.items() if flag in flags and name not in built]
