"""Fills a profile's install folder: its downloads, and whatever `install.sh` makes of them."""

import os
import shutil
import time
from functools import cache
from pathlib import Path
from typing import Any

from pts_py.harness.catalog.downloads import read_downloads
from pts_py.harness.catalog.locations import RECORD
from pts_py.harness.catalog.model import RUN_SCRIPTS, Profile
from pts_py.harness.catalog.names import LOCAL
from pts_py.harness.catalog.shell_scripts import script_command
from pts_py.harness.errors import Failure
from pts_py.harness.install.compilers import compiler_options, logged_compilers
from pts_py.harness.install.files import provide
from pts_py.harness.install.folders import download_cache, install_folder, remove
from pts_py.harness.install.records import InstallRecord, fingerprint_of, stamp, write_record
from pts_py.harness.install.scripts import take_note, take_status, with_ancestors_on_path
from pts_py.harness.install.steps import Steps
from pts_py.harness.messages import notify
from pts_py.harness.system import cpu, facts, software
from pts_py.reporting.home import data_home
from pts_py.reporting.results.privacy import scrub

LOG = "install.log"

_STATUS_FILE = "install-exit-status"
_BUILD_VARIABLES = ("CC", "CXX", "CFLAGS", "CPPFLAGS", "CXXFLAGS", "LDFLAGS")


def build_fingerprint(profile: Profile) -> str:
    parts: list[object] = [
        str(install_folder(profile.id)),
        profile.version,
        profile.executable,
        [(file.name, file.hash) for file in read_downloads(profile) if not file.for_options],
        profile.parent and build_fingerprint(profile.parent),
    ]
    if script := profile.script("install"):
        variables = [os.environ.get(name, "") for name in _BUILD_VARIABLES]
        parts += [script.read_bytes(), _toolchain(), variables, _authors_files(profile)]
    return fingerprint_of(*parts)


def build(profile: Profile, environment: dict[str, str]) -> InstallRecord:
    folder = install_folder(profile.id)
    started = time.monotonic()
    _show(profile.pre_install_message)
    _empty(folder, profile)
    require_space(profile, profile.install_mb)
    for file in read_downloads(profile):
        if not file.for_options:
            provide(file, folder)
    entry_data = _run_install_script(profile, folder, environment)
    _show(profile.post_install_message)
    seconds = time.monotonic() - started
    record = InstallRecord(
        build_fingerprint(profile), seconds, profile.title, entry_data=entry_data
    )
    write_record(folder, record)
    return record


def check_executable(profile: Profile) -> None:
    """Fail unless the program is there, and make it executable, as many scripts forget to."""
    if profile.is_python:
        return
    folder = install_folder(profile.id)
    program = folder / profile.executable
    if not program.is_file():
        (folder / RECORD).unlink(missing_ok=True)
        steps = Steps(f"The install of {profile.id}", folder / LOG, folder, {})
        raise steps.failure(f"it left no file named {profile.executable} to run")
    if not os.access(program, os.X_OK):
        program.chmod(program.stat().st_mode | 0o111)


def require_space(profile: Profile, megabytes: float) -> None:
    folder = install_folder(profile.id)
    free = shutil.disk_usage(folder).free / 2**20
    if free < megabytes:
        raise Failure(
            f"{profile.id} needs {megabytes:.0f} MB of disk space, and {folder} has {free:.0f} MB "
            "free. PTS_PY_HOME moves the data folder."
        )


@cache
def _toolchain() -> tuple[object, ...]:
    return cpu.processor().name, facts.operating_system(), software.compilers()


def _authors_files(profile: Profile) -> list[object]:
    """The files in a local profile's folder, which `install.sh` may copy or compile."""
    if profile.repository != LOCAL:
        return []
    top, home, files = profile.folder.resolve(), data_home().resolve(), list[Path]()
    for parent, folders, names in os.walk(top):
        folders[:] = [f for f in folders if f[0] != "." and f != "__pycache__"]
        folders[:] = [f for f in folders if Path(parent, f) != home]
        files += (Path(parent, name) for name in names if name[0] != ".")

    def is_read_in_place(path: Path) -> bool:
        is_script = path.stem.partition("_")[0] in ("install", *RUN_SCRIPTS)
        return path.parent == top and (is_script or path.suffix == ".xml")

    return [stamp(path) for path in sorted(files) if path.is_file() and not is_read_in_place(path)]


def _empty(folder: Path, profile: Profile) -> None:
    """Remove an earlier install, but not its downloads, whole or in part."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in (RECORD, LOG, _STATUS_FILE):
        remove(folder / name)
    if profile.keeps_install_folder:
        return
    names = [file.name for file in read_downloads(profile)]
    kept = {form for name in names for form in (name, f"{name}.part", f".{name}.etag")}
    for path in list(folder.iterdir()):
        if path.name not in kept:
            remove(path)


def _run_install_script(
    profile: Profile, folder: Path, environment: dict[str, str]
) -> dict[str, Any]:
    script = profile.script("install")
    if script is None:
        return {}
    notify(f"Installing {profile.id}; the log is {folder / LOG}")
    footnote = folder / "install-footnote"
    environment = with_ancestors_on_path(environment, profile) | {"INSTALL_FOOTNOTE": str(footnote)}
    with logged_compilers(folder, environment) as logged:
        steps = Steps(f"The install of {profile.id}", folder / LOG, folder, logged)
        problem = steps.attempt([*script_command(script), f"{folder}/"])
    _show(take_note(folder / "install-message"))
    if status := take_status(folder, _STATUS_FILE):
        problem = f"wrote status {status} to {_STATUS_FILE}"
    if problem:
        raise steps.failure(f"{script.name} {problem}")
    entry_data = {
        "install-footnote": scrub(take_note(footnote)),
        "compiler-options": compiler_options(folder),
    }
    return {key: value for key, value in entry_data.items() if value}


def _show(message: str) -> None:
    if message:
        notify(message.replace("$DOWNLOAD_CACHE", f"{download_cache()}/"))
