"""A profile's pinned Python environment: built with venv and pip, and checked by an import."""

import os
import shutil
import sys
import sysconfig
import time
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import NamedTuple, Self

from pts_py.harness.catalog.model import REQUIREMENTS, Case, Profile
from pts_py.harness.catalog.names import BUNDLED
from pts_py.harness.catalog.requirements import package_of, pinned_lines, without_packages
from pts_py.harness.errors import Failure
from pts_py.harness.install.folders import (
    download_cache,
    download_caches,
    environments_folder,
    remove,
)
from pts_py.harness.install.interpreters import check_imports, isolated
from pts_py.harness.install.model import PythonSetup, Unsupported
from pts_py.harness.install.pip import Pip
from pts_py.harness.install.records import (
    InstallRecord,
    fingerprint_of,
    read_record,
    stamp,
    write_record,
)
from pts_py.harness.install.steps import Steps, compile_progress
from pts_py.harness.install.variables import inherited_variables
from pts_py.harness.messages import notify
from pts_py.harness.pts_variables import is_switched_on
from pts_py.reporting.home import typed_path

_WHEELS = "wheels"
# The Python versions for which the bundled pins have wheels, newest first. visit.yml has them too.
_PINNED_PYTHONS = ("3.14", "3.13", "3.12", "3.11")


class PinnedEnvironment(NamedTuple):
    """Each set of pins has a folder of its own, so variants never disturb one another."""

    profile: Profile
    folder: Path
    base_python: Path
    pins: list[str]
    overrides: list[str]
    # The index of CPU builds. Empty if CUDA packages are allowed.
    cpu_index: str
    compiles: bool

    @classmethod
    def of(cls, case: Case, setup: PythonSetup) -> Self:
        profile = case.profile
        pins = without_packages(pinned_lines(profile, case.requirements), case.unneeded)
        base_python = setup.python or _base_python(profile, pins)
        files = [typed_path(text).absolute() for text in setup.pip]
        local = {text: path for text, path in zip(setup.pip, files, strict=True) if _is_local(text)}
        parent = environments_folder(profile.id)
        name = fingerprint_of(
            str(parent),
            stamp(base_python.resolve()),
            pins,
            setup.pip,
            [stamp(path) for path in local.values()],
            profile.python_imports,
        )
        overrides = [str(local.get(text, text)) for text in setup.pip]
        cpu_index = profile.cpu_index if case.requirements == REQUIREMENTS else ""
        compiles = any(
            entry.needs == "compiling" and case.chooses(option.id, entry.name)
            for option in profile.options
            for entry in option.entries
        )
        return cls(profile, parent / name, base_python, pins, overrides, cpu_index, compiles)

    @property
    def python(self) -> Path:
        return self.folder / "bin" / "python"

    @property
    def log(self) -> Path:
        return self.folder.with_suffix(".log")

    @property
    def record(self) -> InstallRecord | None:
        return read_record(self.folder) if self.python.exists() else None

    def build(self) -> InstallRecord:
        started = time.monotonic()
        changes = f" with {' '.join(self.overrides)}" if self.overrides else ""
        notify(f"Installing the Python environment of {self.profile.id}{changes}")
        try:
            pip = self._create("The install")
            if self.pins or self.overrides:
                with compile_progress(self.log) if self.compiles else nullcontext():
                    self._fill(pip)
            named = filter(None, map(package_of, [*self.pins, *self.overrides]))
            steps = pip.steps._replace(cwd=self.folder)
            packages = check_imports(steps, self.python, self.profile.python_imports, named)
        except Failure:
            remove(self.folder)
            raise
        record = InstallRecord(self.folder.name, time.monotonic() - started, packages=packages)
        write_record(self.folder, record)
        return record

    def cache_wheels(self) -> None:
        """Put all that `build` needs into the download cache."""
        if not self.pins:
            return
        scratch = self._replace(folder=self.folder.with_name("wheels"))
        try:
            pip = scratch._create("Fetching the wheels")
            wanted = scratch._wanted(pip)
            wheels = download_cache() / _WHEELS
            pip.run("wheel", "--wheel-dir", wheels, *wanted, *self._sources(pip, wanted))
        finally:
            remove(scratch.folder)

    def _create(self, task: str) -> Pip:
        remove(self.folder)
        remove(self.log)
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        # Run in the profile's folder, as relative paths in its requirements start there.
        steps = Steps(
            f"{task} of {self.profile.id}",
            self.log,
            self.profile.folder,
            isolated(inherited_variables()),
        )
        steps.run("venv", [self.base_python, "-I", "-m", "venv", "--without-pip", self.folder])
        return Pip(steps, self.python)

    def _fill(self, pip: Pip) -> None:
        wanted = self._wanted(pip)
        # Skip compiling if the profile prepares: that step compiles just the modules in use.
        install = ["install", "--no-user", *(["--no-compile"] if self.profile.prepares else [])]
        if self.compiles:
            notify("It is compiled once for this processor, which can take 15 minutes of one core.")
            # Only then does pip pass on the build's count of files.
            install.append("--verbose")
        caches = [cache / _WHEELS for cache in download_caches()]
        links = [f"--find-links={wheels}" for wheels in caches if os.access(wheels, os.R_OK)]
        # An override such as `numpy` asks for the newest release, which only an index knows.
        if links and not self.overrides:
            offline = [*wanted, "--no-index", *links]
            with suppress(Failure):
                pip.run(*install, *offline, *self._sources(pip, offline))
                return
        pip.run(*install, *wanted, *links, *self._sources(pip, [*wanted, *links]))

    def _wanted(self, pip: Pip) -> list[str]:
        """pip's arguments for the pins that are left, and for the overrides."""
        replaced = {package_of(override) for override in self.overrides} - {""}
        if any(not package_of(text) and not text.startswith("-") for text in self.overrides):
            replaced = pip.resolve("--no-deps", *self.overrides).packages
        path = self.folder / REQUIREMENTS
        path.write_text("\n".join([*without_packages(self.pins, replaced), ""]), "utf-8")
        return ["--requirement", str(path), *self.overrides]

    def _sources(self, pip: Pip, wanted: list[str]) -> list[str]:
        return pip.cpu_sources(wanted, self.cpu_index) if self.cpu_index else []


def check_pinned_cuda(case: Case) -> None:
    """Skip a bundled CUDA case that cannot run here, before gigabytes are downloaded."""
    needs_gpu = any(
        entry.needs == "nvidia-gpu" and entry.requirements == case.requirements
        for option in case.profile.options
        for entry in option.entries
    )
    is_checked = case.profile.repository == BUNDLED and needs_gpu
    if is_checked and not is_switched_on("SKIP_TEST_SUPPORT_CHECKS"):
        from pts_py.harness.system.gpu import pinned_cuda_obstacle

        if obstacle := pinned_cuda_obstacle():
            raise Unsupported(f"the pinned build needs {obstacle}; --python takes your own build")


def _base_python(profile: Profile, pins: list[str]) -> Path:
    """The running Python or, if the bundled pins have no wheels for it, one from the PATH."""
    running = sysconfig.get_python_version()
    if running in _PINNED_PYTHONS or profile.repository != BUNDLED or not pins:
        return Path(sys.executable)
    for version in _PINNED_PYTHONS:
        if found := shutil.which(f"python{version}"):
            return Path(found)
    raise Failure(
        f"The packages of {profile.id} need Python {_PINNED_PYTHONS[-1]} to {_PINNED_PYTHONS[0]}, "
        f"and this is {running}. Put python{_PINNED_PYTHONS[0]} on the PATH, or use --python with "
        "an environment of your own."
    )


def _is_local(requirement: str) -> bool:
    return not package_of(requirement) and os.access(typed_path(requirement), os.R_OK)
