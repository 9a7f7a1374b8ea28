"""Where profiles and suites are kept. A collection holds `REPO/NAME-X.Y.Z` folders."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pts_py import profiles, suites
from pts_py.harness.catalog import upstream
from pts_py.harness.catalog.names import BUNDLED, LOCAL, Id, parse_id, split_version
from pts_py.harness.messages import notify
from pts_py.reporting.errors import InputError
from pts_py.reporting.home import data_home, pts_data_folders

BUNDLED_PROFILES = Path(profiles.__file__).resolve().parent
# Written last by an install.
RECORD = "pts-py-install.json"


class Kind(NamedTuple):
    noun: str
    definition: str
    # The collection's name in a data folder.
    collection: str
    bundled: Path


PROFILES = Kind("profile", "test-definition.xml", "test-profiles", BUNDLED_PROFILES)
SUITES = Kind(
    "suite", "suite-definition.xml", "test-suites", Path(suites.__file__).resolve().parent
)


def environments_root() -> Path:
    return data_home() / "environments"


class Location(NamedTuple):
    kind: Kind
    # A bundled folder's name has no version; its definition has.
    id: Id
    folder: Path

    @property
    def full_id(self) -> str | None:
        """The ID, where the folder's place gives all of it."""
        repository = self.id.repository
        return None if repository == BUNDLED else f"{repository}/{self.folder.name}"


def bundled(kind: Kind) -> list[Location]:
    return sorted(_in_repository(kind, kind.bundled, BUNDLED))


def local(kind: Kind) -> list[Location]:
    """The user's own: those that we were given, then those in PTS's data folders."""
    homes = [data_home(), *pts_data_folders()]
    return [
        found for home in homes for found in _in_repository(kind, home / kind.collection / LOCAL)
    ]


def everything(kind: Kind, *, fetch: bool, names: Collection[str] = ()) -> list[Location]:
    """What PTS's data folders and the upstream sources hold, of all names or of some."""
    for failure in upstream.fetch_missing(kind.collection, needed=True) if fetch else ():
        if not upstream.folders(kind.collection):
            raise failure
        notify(str(failure))
    found = _in_all_collections(kind, names)
    return [item for item in found if item.id.repository not in (BUNDLED, LOCAL)]


def in_collection(kind: Kind, folder: Path) -> list[Location]:
    """What a data folder, a collection or a single repository holds."""
    return list(_in_collection(kind, _collection_in(kind, folder))) or list(
        _in_repository(kind, folder)
    )


def newest(found: Iterable[Location]) -> list[Location]:
    """The newest version of each, in the order first seen."""
    best: dict[str, Location] = {}
    for item in found:
        # Only `-X.Y.Z` is a version: `llama-3.1` and `llama-3.2` are two profiles.
        name = str(item.id) if len(item.id.version) == 2 else item.id.unversioned
        if item.id.version > best.setdefault(name, item).id.version:
            best[name] = item
    return list(best.values())


def locate_own(kind: Kind, wanted: Id) -> Location | None:
    """A bundled or local profile or suite. A bundled one's version is for the caller to check."""
    if wanted.repository.casefold() == BUNDLED:
        wanted = wanted._replace(version=())
    return _best(wanted, bundled(kind)) or _best(wanted, local(kind))


def locate_upstream(kind: Kind, wanted: Id, *, fetch: bool) -> Location | None:
    """The newest match in PTS's data folders and the sources. An exact one needs no fetching."""
    if wanted.repository.casefold() in (BUNDLED, LOCAL):
        return None
    found = _best(wanted, _in_all_collections(kind, [wanted.name]))
    if not fetch or (found and found.id.version == wanted.version):
        return found
    failures = upstream.fetch_missing(kind.collection, needed=not found)
    found = _best(wanted, _in_all_collections(kind, [wanted.name]))
    for failure in failures:
        if not found:
            raise failure
        notify(f"{failure}\nUsing {found.id}, which may not be the newest version.")
    return found


def locate_parent(wanted: Id, child: Path, *, fetch: bool) -> Location | None:
    """The profile that another extends: first in the child's own collection or beside it."""
    repository = child.parent.parent / (wanted.repository or "pts")
    return (
        _best(wanted, _in_repository(PROFILES, repository, names=[wanted.name]))
        or _best(wanted, _in_repository(PROFILES, child.parent, LOCAL, [wanted.name]))
        or locate_own(PROFILES, wanted)
        or locate_upstream(PROFILES, wanted, fetch=False)
        or locate_upstream(PROFILES, wanted, fetch=fetch)
    )


def remember(kind: Kind, folder: Path, id: str) -> None:
    """Put a link to a user's folder in our collection, so that its `local/` ID finds it."""
    link, folder = data_home() / kind.collection / id, folder.resolve()
    if link.resolve() == folder:
        return
    if link.exists() and not link.is_symlink():
        raise InputError(f"{id} is already the {kind.noun} in {link}. Rename one of the folders.")
    link.parent.mkdir(parents=True, exist_ok=True)
    fresh = link.with_name(f".{os.getpid()}")
    fresh.unlink(missing_ok=True)
    fresh.symlink_to(folder)
    fresh.replace(link)


def _best(wanted: Id, found: Iterable[Location]) -> Location | None:
    matches = (item for item in found if wanted.covers(item.id))
    return max(
        matches, key=lambda item: (item.id.repository == "pts", item.id.version), default=None
    )


def _in_all_collections(kind: Kind, names: Collection[str]) -> Iterator[Location]:
    """What PTS's data folders hold, then the upstream sources that are here."""
    folders = [home / kind.collection for home in pts_data_folders()]
    folders += (_collection_in(kind, root) for root in upstream.folders(kind.collection))
    return (item for folder in folders for item in _in_collection(kind, folder, names))


def _collection_in(kind: Kind, root: Path) -> Path:
    inner = (root / kind.collection, root / upstream.CURRENT_FOLDER / kind.collection)
    return next((folder for folder in inner if os.access(folder, os.R_OK)), root)


def _in_collection(kind: Kind, collection: Path, names: Collection[str] = ()) -> Iterator[Location]:
    for repository in _names(collection):
        # PTS's collections may hold stubs of the bundled profiles.
        if repository != BUNDLED:
            yield from _in_repository(kind, collection / repository, names=names)


def _in_repository(
    kind: Kind, folder: Path, repository: str = "", names: Collection[str] = ()
) -> Iterator[Location]:
    repository = repository or folder.name
    beginnings = tuple(name.casefold() for name in names) or ""
    for stem in _names(folder):
        if (
            stem.casefold().startswith(beginnings)
            and parse_id(f"{repository}/{stem}")
            and os.access(folder / stem / kind.definition, os.R_OK)
        ):
            yield Location(kind, split_version(repository, stem), folder / stem)


def _names(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208 (there are thousands of names)
    except OSError:
        return []
