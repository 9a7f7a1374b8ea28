"""How much of a collection of profiles pts-py can run."""

from pathlib import Path
from typing import NamedTuple

from pts_py.harness.catalog import locations
from pts_py.harness.catalog.profiles import load_profile
from pts_py.harness.catalog.support import refusals
from pts_py.reporting.errors import InputError


class Survey(NamedTuple):
    """Counts over the newest version of each profile."""

    total: int
    # The errors of those that do not load, by ID.
    unreadable: dict[str, str]
    # How many are for Linux and need no display.
    headless: int
    # The features that we refuse in those, by ID.
    refused: dict[str, list[str]]


def survey(folder: Path) -> Survey | None:
    """The survey of a folder of profiles or of repositories, if it holds any."""
    found = locations.newest(locations.in_collection(locations.PROFILES, folder))
    unreadable, headless = {}, {}
    for item in found:
        try:
            profile = load_profile(item.folder, item.full_id, fetch=False)
            refused = refusals(profile)
        except InputError as error:
            unreadable[str(item.id)] = str(error)
            continue
        if "Linux" in (profile.platforms or ("Linux",)) and not profile.needs_display:
            headless[profile.id] = refused
    refused_by_id = {id: features for id, features in headless.items() if features}
    return Survey(len(found), unreadable, len(headless), refused_by_id) if found else None
