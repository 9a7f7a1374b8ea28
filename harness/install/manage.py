"""Lists and removes installs, and fills the download cache."""

from typing import NamedTuple

from pts_py.harness.catalog.locations import RECORD
from pts_py.harness.catalog.model import Case
from pts_py.harness.catalog.names import parse_id, split_version
from pts_py.harness.install.folders import (
    download_cache,
    environments_folder,
    install_folder,
    install_lock,
    remove,
)
from pts_py.harness.install.records import begun_installs, read_record
from pts_py.reporting.errors import InputError, unknown_name


class InstalledProfile(NamedTuple):
    id: str
    title: str
    date: str
    seconds: float


def installed_profiles() -> list[InstalledProfile]:
    found = []
    for profile_id in begun_installs():
        if record := read_record(install_folder(profile_id)):
            environments = map(read_record, environments_folder(profile_id).glob("*/"))
            seconds = record.seconds + sum(each.seconds for each in environments if each)
            found.append(InstalledProfile(profile_id, record.title, record.date, seconds))
    return found


def installs_named(reference: str) -> list[str]:
    """The IDs of the installs, whole or not, that an ID or a part of one names."""
    begun, wanted = begun_installs(), parse_id(reference)
    ids = {id: split_version(*id.split("/")) for id in begun}
    named = [id for id in begun if wanted and wanted.covers(ids[id])]
    if not named:
        raise unknown_name("installed test", reference, begun)
    if len({ids[id].repository for id in named}) > 1:
        raise InputError(f"{reference} could be any of {', '.join(named)}. Give the repository.")
    return named


def uninstall(profile_id: str) -> None:
    with install_lock(profile_id):
        # The records go first, so that an interrupted removal leaves nothing that looks whole.
        remove(install_folder(profile_id) / RECORD)
        for record in list(environments_folder(profile_id).glob(f"*/{RECORD}")):
            remove(record)
        remove(install_folder(profile_id))
        remove(environments_folder(profile_id))


def cache_downloads(cases: list[Case]) -> None:
    """Put the files and wheels that one profile's cases need into the download cache."""
    from pts_py.harness.catalog.downloads import read_downloads
    from pts_py.harness.install.environments import PinnedEnvironment
    from pts_py.harness.install.files import provide
    from pts_py.harness.install.model import PythonSetup

    profile = cases[0].profile
    for owner in profile.lineage:
        for file in read_downloads(owner):
            if not file.for_options or any(map(file.is_chosen_by, cases)):
                provide(file, download_cache())
    with install_lock(profile.id):
        for case in {(case.requirements, case.unneeded): case for case in cases}.values():
            PinnedEnvironment.of(case, PythonSetup()).cache_wheels()
