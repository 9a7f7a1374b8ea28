"""What reports need to know of profiles and suites. Nothing is fetched for it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from pts_py.harness.catalog import locations
from pts_py.harness.catalog.locations import PROFILES, SUITES, Location
from pts_py.harness.catalog.model import Profile
from pts_py.harness.catalog.names import BUNDLED, Id, parse_id, split_version
from pts_py.harness.catalog.profiles import load_profile
from pts_py.harness.catalog.suites import Suite, load_suite
from pts_py.harness.catalog.xml_fields import read_definition
from pts_py.reporting.catalog_info import About, ProfileInfo, Revision, SuiteInfo
from pts_py.reporting.errors import InputError

if TYPE_CHECKING:
    from pts_py.reporting.results.model import ResultFile


def about(*files: "ResultFile") -> About:
    """The bundled profiles, those at hand that the files name, and the bundled and local suites."""
    ids = {result.profile for file in files for result in file.results}
    profiles = {}
    for found in (
        *locations.bundled(PROFILES),
        *_at_hand(filter(None, map(parse_id, sorted(ids)))),
    ):
        # A broken profile must not keep a result from being shown.
        with suppress(InputError):
            profile = load_profile(found.folder, found.full_id, fetch=False)
            profiles[found.id.unversioned] = _profile_info(profile)
    return About(profiles, _suite_infos())


def revisions(profile: Profile) -> tuple[Revision, ...]:
    """A profile's `changelog.xml`, newest first."""
    path = profile.folder / "changelog.xml"
    changes = read_definition(path).all("Change") if path.is_file() else []
    found = (
        Revision(node.text("Version"), node.text("Date"), " ".join(node.text("Text").split()))
        for node in changes
    )
    return tuple(
        sorted(found, key=lambda r: split_version("", f"v-{r.version}").version, reverse=True)
    )


def _at_hand(ids: Iterable[Id]) -> Iterator[Location]:
    wanted = [id for id in ids if id.repository not in ("", BUNDLED)]
    if not wanted:
        return
    by_name: dict[str, list[Location]] = {}
    names = {id.name for id in wanted}
    for found in (
        *locations.local(PROFILES),
        *locations.everything(PROFILES, fetch=False, names=names),
    ):
        by_name.setdefault(found.id.unversioned, []).append(found)
    for id in wanted:
        versions = by_name.get(id.unversioned, [])
        yield from locations.newest([f for f in versions if id.covers(f.id)] or versions)


def _profile_info(profile: Profile) -> ProfileInfo:
    return ProfileInfo(
        id=profile.id,
        title=profile.title,
        description=profile.description,
        project_url=profile.project_url,
        test_type=profile.test_type,
        maintainer=profile.maintainer,
        platforms=profile.platforms,
        revisions=revisions(profile),
    )


def _suite_infos() -> tuple[SuiteInfo, ...]:
    suites: dict[str, Suite] = {}
    for found in locations.newest([*locations.bundled(SUITES), *locations.local(SUITES)]):
        with suppress(InputError):
            suites.setdefault(found.id.name, load_suite(found.folder, found.full_id))
    return tuple(
        SuiteInfo(name, suite.title, _test_names(name, suites)) for name, suite in suites.items()
    )


def _test_names(name: str, suites: dict[str, Suite]) -> frozenset[str]:
    reached, waiting = {name}, [name]
    while waiting:
        ids = filter(None, (parse_id(member.test) for member in suites[waiting.pop()].members))
        new = {id.name for id in ids} - reached
        reached |= new
        waiting += new & suites.keys()
    return frozenset(reached - suites.keys())
