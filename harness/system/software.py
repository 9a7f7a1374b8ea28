"""The operating system, the compilers and the file system."""

import os
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from pts_py.harness.system.sysfs import Tree, program_output

_COMPILERS = {"gcc": "GCC", "clang": "Clang", "nvcc": "CUDA"}
# Other options may hold paths, addresses and passwords.
_MOUNT_OPTION = re.compile(r"r[ow]|\w*atime|sync|discard|nobarrier|(?:data|compress)=[\w:]+")


class OperatingSystem(NamedTuple):
    id: str
    name: str
    version: str


class Mount(NamedTuple):
    file_system: str = ""
    options: str = ""
    scheduler: str = ""


def distribution(tree: Tree) -> OperatingSystem:
    fields = tree.fields("etc/os-release", "=") or tree.fields("usr/lib/os-release", "=")
    identifier, name, version = (
        fields.get(key, "").strip("\"'") for key in ("ID", "NAME", "VERSION_ID")
    )
    return OperatingSystem(identifier, name.removesuffix(" GNU/Linux"), version)


def compilers() -> str:
    found = []
    for program, name in _COMPILERS.items():
        output = program_output(program, "--version") if shutil.which(program) else ""
        version = re.search(r"(?:release |version |\) )(\d+\.\d+(?:\.\d+)?)", output)
        # On a Mac, `gcc` is Clang.
        if version and not (name == "GCC" and "clang" in output):
            found.append(f"{name} {version[1]}")
    return " + ".join(found)


def desktop() -> str:
    return os.environ.get("XDG_CURRENT_DESKTOP", "").rpartition(":")[2]


def mount_of(tree: Tree, folder: Path) -> Mount:
    rows = (line.split() for line in tree.text("proc/self/mounts").splitlines())
    holding = [
        row for row in rows if len(row) >= 4 and folder.is_relative_to(row[1].replace("\\040", " "))
    ]
    if not holding:
        return Mount()
    # Of two mounts at one place, the later hides the earlier.
    device, _, kind, options, *_ = max(reversed(holding), key=lambda row: len(row[1]))
    return Mount(
        "overlayfs" if kind == "overlay" else kind,
        ",".join(sorted(filter(_MOUNT_OPTION.fullmatch, options.split(",")))),
        _scheduler(tree, Path(device).name),
    )


def chosen_setting(menu: str) -> str:
    """The kernel marks the setting in force with brackets: `always [madvise] never`."""
    chosen = re.search(r"\[(.*)\]", menu)
    return chosen[1] if chosen else menu


def _scheduler(tree: Tree, device: str) -> str:
    block = f"sys/class/block/{device}"
    menu = tree.text(f"{block}/queue/scheduler") or tree.text(f"{block}/../queue/scheduler")
    return chosen_setting(menu).upper()
