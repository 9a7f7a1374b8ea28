"""Installs what a case needs, or finds that it is there already."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pts_py.harness.catalog.downloads import read_downloads
from pts_py.harness.catalog.model import Case, Profile
from pts_py.harness.download.hub_names import HubFile
from pts_py.harness.errors import Failure
from pts_py.harness.install import builder
from pts_py.harness.install.environments import PinnedEnvironment, check_pinned_cuda
from pts_py.harness.install.files import provide
from pts_py.harness.install.folders import install_folder, install_lock, installs_root
from pts_py.harness.install.interpreters import (
    check_users_python,
    for_workloads,
    isolated,
    launcher_folder,
    shared_code_folder,
)
from pts_py.harness.install.model import Installation, PythonSetup, Unsupported
from pts_py.harness.install.records import InstallRecord, read_record
from pts_py.harness.install.scripts import check_support
from pts_py.harness.install.system_packages import require_packages
from pts_py.harness.install.variables import first_on_path, script_variables, workload_variables
from pts_py.harness.messages import notify
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.privacy import scrub

__all__ = ["Installation", "Installer", "PythonSetup", "Unsupported", "install", "installed"]

Outcome = TypeVar("Outcome")


class _Python(NamedTuple):
    path: Path
    record: InstallRecord
    log: Path
    pinned: bool

    def apply_to(self, environment: dict[str, str]) -> dict[str, str]:
        if self.pinned:
            return for_workloads(first_on_path(isolated(environment), self.path.parent))
        return for_workloads(first_on_path(environment, launcher_folder(self.path)))


class Installer:
    """Serves one command, and takes each step once for all the cases that share it, even if it
    fails. With `may_install` off, a missing install is bad input; `force` rebuilds it all."""

    def __init__(self, *, may_install: bool = True, force: bool = False) -> None:
        self._may_install, self._force = may_install, force
        self._outcomes: dict[Hashable, Any] = {}

    def __call__(self, case: Case, setup: PythonSetup | None = None) -> Installation:
        profile, setup = case.profile, setup or PythonSetup()
        folder = install_folder(profile.id)
        self._once(("support", profile.id), partial(check_support, profile))
        python = self._once(
            (profile.id, case.requirements, case.unneeded, setup),
            partial(self._python, case, setup),
        )
        record = self._built(profile, python)
        builder.check_executable(profile)
        builder.require_space(profile, profile.testing_mb)
        for file in read_downloads(profile):
            if file.is_chosen_by(case):
                self._once((profile.id, file), partial(provide, file, folder))
        environment = workload_variables() if profile.is_python else script_variables(profile)
        program = [f"./{profile.executable}"]
        if python and profile.is_python:
            program = [str(python.path), str(profile.folder.absolute() / profile.executable)]
        return Installation(
            folder=folder,
            program=program,
            environment=python.apply_to(environment) if python else environment,
            seconds=record.seconds + (python.record.seconds if python else 0),
            packages=python.record.packages if python else {},
            entry_data=_with_hub_origins(record.entry_data, case),
            log=python.log if python and not profile.script("install") else folder / builder.LOG,
            shared_code=shared_code_folder() if python else None,
        )

    def _once(self, key: Hashable, step: Callable[[], Outcome]) -> Outcome:
        key = (installs_root(), key)
        if key not in self._outcomes:
            try:
                self._outcomes[key] = step()
            except Failure as failure:
                self._outcomes[key] = failure
        outcome: Outcome = self._outcomes[key]
        if isinstance(outcome, Failure):
            raise outcome
        return outcome

    def _python(self, case: Case, setup: PythonSetup) -> _Python | None:
        profile = case.profile
        if setup.python and not setup.pip:
            packages, log = check_users_python(case, setup.python)
            return _Python(setup.python, InstallRecord(packages=packages), log, pinned=False)
        if not (profile.is_python or profile.file(case.requirements) or setup.pip):
            return None
        if not setup.pip:
            check_pinned_cuda(case)
        environment = PinnedEnvironment.of(case, setup)
        record = self._current(profile, lambda: environment.record, environment.build)
        return _Python(environment.python, record, environment.log, pinned=True)

    def _built(self, profile: Profile, python: _Python | None) -> InstallRecord:
        if profile.parent:
            self._built(profile.parent, python)

        def existing() -> InstallRecord | None:
            record = read_record(install_folder(profile.id))
            current = record and record.fingerprint == builder.build_fingerprint(profile)
            return record if current else None

        def build() -> InstallRecord:
            environment = script_variables(profile)
            return builder.build(profile, python.apply_to(environment) if python else environment)

        return self._once(("build", profile.id), partial(self._current, profile, existing, build))

    def _current(
        self,
        profile: Profile,
        existing: Callable[[], InstallRecord | None],
        make: Callable[[], InstallRecord],
    ) -> InstallRecord:
        with install_lock(profile.id):
            if not self._force and (record := existing()):
                return record
            if not self._may_install:
                raise InputError(
                    f"{profile.id} is not installed, or its install is out of date. "
                    "Run `pts-py install` with the same arguments, or `pts-py benchmark`."
                )
            require_packages(profile)
            record = make()
        if record.seconds >= 1:
            notify(f"Installed in {record.seconds:.1f} s")
        return record


def _with_hub_origins(entry_data: dict[str, Any], case: Case) -> dict[str, Any]:
    """Add the repository and commit of the case's Hugging Face models to the footnote."""
    models = (Path(c.source or c.files[0]) for c in case.choices if c.files)
    origins = (HubFile.cached_at(path) for path in models)
    notes = [entry_data.get("install-footnote"), *(f"Model: {o}" for o in origins if o)]
    footnote = scrub(" ".join(filter(None, notes)))
    return entry_data | ({"install-footnote": footnote} if footnote else {})


install = Installer()
installed = Installer(may_install=False)
