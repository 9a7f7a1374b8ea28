"""The environment that a profile's scripts and trials get."""

import os
import re
import shutil
import socket
import sys
import time
from functools import cache
from pathlib import Path

from pts_py.harness.catalog.machine import machine_variables
from pts_py.harness.catalog.model import Profile
from pts_py.harness.install.folders import install_folder
from pts_py.profiles.common.workload import NO_TELEMETRY
from pts_py.reporting.version import VERSION

_FIXED = {
    "LANG": "en_US.utf8",
    "LC_ALL": "",
    "LC_NUMERIC": "",
    "LC_CTYPE": "",
    "LC_MESSAGES": "",
    "CCACHE_DISABLE": "1",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "vblank_mode": "0",
    "__GL_SYNC_TO_VBLANK": "0",
    "MESA_VK_WSI_PRESENT_MODE": "immediate",
    "C_CXX_FLAGS_DEFAULT": "-O3 -march=native",
    # Scripts say `pip install --user`, which lands in the install folder, and Debian refuses it.
    "PIP_BREAK_SYSTEM_PACKAGES": "1",
}


def inherited_variables() -> dict[str, str]:
    """The caller's environment, with bytecode caching on, so that trials do not recompile."""
    inherited = {**os.environ, **NO_TELEMETRY}
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)
    inherited.pop("LOG_FILE", None)
    inherited.setdefault("PATH", os.defpath)
    return inherited


def script_variables(profile: Profile) -> dict[str, str]:
    """The whole environment of the profile's scripts, with its install folder as the home."""
    home = f"{install_folder(profile.id)}/"
    ancestors = {_variable_for(a): str(install_folder(a.id)) for a in profile.lineage[1:]}
    if profile.parent:
        ancestors["TEST_EXTENDS"] = str(install_folder(profile.lineage[-1].id))
    return inherited_variables() | pts_variables() | ancestors | {"HOME": home, "DEBUG_HOME": home}


def workload_variables() -> dict[str, str]:
    """The whole environment of a Python workload, which keeps the home and picks its threads."""
    return machine_variables() | inherited_variables()


def pts_variables() -> dict[str, str]:
    """What PTS adds for every profile. The user's own CPU counts are kept."""
    machine = machine_variables()
    counts = {"OMP_NUM_THREADS": machine["NUM_CPU_CORES"]}
    counts |= {name: value for name, value in machine.items() if name.startswith("NUM_CPU_")}
    variables = machine | {name: os.environ.get(name) or value for name, value in counts.items()}
    if not shutil.which("cc") and (compiler := shutil.which("gcc") or shutil.which("clang")):
        variables["CC"] = os.environ.get("CC") or compiler
    return (
        variables
        | _FIXED
        | {
            "DEBUG_REAL_HOME": f"{Path.home()}/",
            "DEBUG_PATH": os.environ.get("PATH", os.defpath),
            "PHP_BIN": os.environ.get("PHP_BIN") or shutil.which("php") or "php",
            "THIS_RUN_TIME": str(int(time.time())),
            "RANDOM_AVAILABLE_PORT": str(_free_port()),
            "PTS_VERSION": VERSION,
            "PTS_DIR": f"{Path(__file__).parents[2]}/",
            "PTS_LAUNCHER": str(Path(sys.argv[0]).absolute()),
            "SYSTEM_TYPE": "Unknown",
            "SYSTEM_TYPE_ID": "U",
            "TERMINAL_WIDTH": str(shutil.get_terminal_size().columns),
        }
    )


def first_on_path(environment: dict[str, str], *folders: Path) -> dict[str, str]:
    return environment | {"PATH": os.pathsep.join([*map(str, folders), environment["PATH"]])}


def _variable_for(ancestor: Profile) -> str:
    return "TEST_" + re.sub(r"\W", "_", ancestor.name.upper())


@cache
def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("", 0))
        port: int = probe.getsockname()[1]
    return port
