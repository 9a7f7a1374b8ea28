"""Sets up a Python interpreter for workloads, and checks that their imports work."""

import json
import os
import shlex
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from packaging.utils import canonicalize_name

from pts_py.harness.catalog.model import Case
from pts_py.harness.catalog.requirements import package_of, pinned_lines
from pts_py.harness.install.folders import environments_folder, workload_cache
from pts_py.harness.install.records import fingerprint_of
from pts_py.harness.install.steps import Steps
from pts_py.harness.install.variables import inherited_variables
from pts_py.reporting.home import data_home
from pts_py.reporting.results.atomic import write_atomically

# Runs in the environment under test, which has none of the harness.
_IMPORT_CHECK = """
import importlib.metadata, importlib.util, json, platform, sys
report, required, likely = json.loads(sys.argv[1])
for module in required or filter(importlib.util.find_spec, likely):
    importlib.import_module(module)
found = reversed(list(importlib.metadata.distributions()))
versions = {each.metadata["Name"]: each.version for each in found if each.metadata["Name"]}
with open(report, "w") as file:
    json.dump({**versions, "python": platform.python_version()}, file)
"""


def check_imports(
    steps: Steps, python: Path, modules: Sequence[str], packages: Iterable[str]
) -> dict[str, str]:
    """Import the modules, or else those named like the packages. Gives the installed versions."""
    likely = [package.replace("-", "_") for package in packages]
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "versions.json")
        request = json.dumps([str(report), modules, likely])
        name = f"importing {', '.join(modules) or 'its packages'}"
        steps.run(name, [python, "-c", _IMPORT_CHECK, request])
        if not report.exists():
            raise steps.failure(f"{python} is not a Python interpreter")
        versions: dict[str, str] = json.loads(report.read_bytes())
    return dict(sorted((canonicalize_name(name), version) for name, version in versions.items()))


def check_users_python(case: Case, python: Path) -> tuple[dict[str, str], Path]:
    """Check a user's environment. Gives the versions of the profile's packages, and the log."""
    profile = case.profile
    log = environments_folder(profile.id) / f"{fingerprint_of(str(python))}.log"
    write_atomically(log, b"", durable=False)
    steps = Steps(f"The check of {python} for {profile.id}", log, log.parent, inherited_variables())
    pinned = {package_of(line) for line in pinned_lines(profile, case.requirements)} - {""}
    versions = check_imports(steps, python, profile.python_imports, pinned)
    relevant = {"python", *pinned}
    return {
        name: version
        for name, version in versions.items()
        if name in relevant or name.partition("-")[0] in profile.python_imports
    }, log


def isolated(environment: dict[str, str]) -> dict[str, str]:
    """Without the variables that would let other packages in beside the pinned ones."""
    outside = ("PYTHONPATH", "PYTHONHOME", "PIP_TARGET", "PIP_PREFIX", "PIP_ROOT")
    return {name: value for name, value in environment.items() if name not in outside}


def for_workloads(environment: dict[str, str]) -> dict[str, str]:
    """With the workloads' shared code on the module path, and their cache."""
    path = [str(shared_code_folder()), environment.get("PYTHONPATH", "")]
    return environment | {
        "PYTHONPATH": os.pathsep.join(filter(None, path)),
        "PTS_PY_CACHE": environment.get("PTS_PY_CACHE") or str(workload_cache()),
    }


def launcher_folder(python: Path) -> Path:
    """A folder for the PATH, in which `python` and `python3` start this interpreter."""
    folder = data_home() / "links" / fingerprint_of(str(python))
    for launcher in (folder / "python", folder / "python3"):
        if not os.access(launcher, os.X_OK):
            # A link would lose the virtual environment, which Python finds by its own path.
            write_atomically(
                launcher, f'#!/bin/sh\nexec {shlex.quote(str(python))} "$@"\n'.encode()
            )
            launcher.chmod(0o755)
    return folder


def shared_code_folder() -> Path:
    """A folder that holds `pts_py.profiles` and none of the harness's other packages."""
    profiles = Path(str(files("pts_py.profiles"))).resolve()
    folder = data_home() / "links" / fingerprint_of(str(profiles))
    (folder / "pts_py").mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        (folder / "pts_py" / "profiles").symlink_to(profiles)
    return folder
