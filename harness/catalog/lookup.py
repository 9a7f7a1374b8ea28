"""Resolves what a user calls a test into a profile, a suite or a result."""

import os
import shlex
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pts_py.harness.catalog import locations, upstream
from pts_py.harness.catalog.locations import PROFILES, SUITES, Location
from pts_py.harness.catalog.model import Profile
from pts_py.harness.catalog.names import BUNDLED, LOCAL, Id, existing_path, parse_id
from pts_py.harness.catalog.profiles import load_profile
from pts_py.harness.catalog.suites import Member, Suite, load_suite
from pts_py.harness.messages import notify
from pts_py.reporting.errors import InputError, unknown_name

if TYPE_CHECKING:
    from pts_py.reporting.results.sources import Source

KINDS = (PROFILES, SUITES)
_DEEPEST_NESTING = 32

Test = TypeVar("Test", Profile, Suite)


def find(reference: str, *, remember: bool = False) -> "Profile | Suite | Source":
    """What a TEST argument names. With `remember`, a folder is known by its ID from now on."""
    reference = reference.strip()
    wanted = parse_id(reference)
    if wanted and not wanted.repository and (own := _own(wanted, BUNDLED)):
        return own
    if in_folder := _folder(reference):
        return _in_folder(*in_folder, remember)
    if wanted and (test := _own(wanted) or (_kinds_here(wanted) and _upstream(wanted))):
        return test

    from pts_py.reporting.results.sources import is_result, open_result

    if is_result(reference):
        try:
            return open_result(reference)
        except InputError as error:
            raise InputError(f"{error}{_model_advice(reference)}") from error
    if wanted and (test := find_by_id(wanted) or _virtual_suite(wanted)):
        return test
    raise _not_found(reference, wanted)


def find_by_id(wanted: Id) -> Profile | Suite | None:
    """A profile or suite by ID alone, never by path: such names come from files."""
    return _own(wanted) or _upstream(wanted)


def find_member(member: Member) -> Profile | Suite | None:
    wanted = parse_id(member.test)
    return (find_by_id(wanted) or _virtual_suite(wanted)) if wanted else None


def _load(found: Location) -> Profile | Suite:
    return (load_profile if found.kind is PROFILES else load_suite)(found.folder, found.full_id)


def flattened(suite: Suite) -> Iterator[tuple[Member, Profile | None]]:
    """A suite's blocks with their profiles, or None for an unknown one. Nested suites are
    flattened in place, each once."""
    seen = {suite.id}

    def walk(current: Suite, depth: int) -> Iterator[tuple[Member, Profile | None]]:
        if depth > _DEEPEST_NESTING:
            raise InputError(f"{suite.id} nests suites more than {_DEEPEST_NESTING} deep.")
        for member in current.members:
            found = find_member(member)
            if not isinstance(found, Suite):
                yield member, found
            elif found.id not in seen:
                seen.add(found.id)
                yield from walk(found, depth + 1)

    return walk(suite, 0)


def definition_folder(reference: str) -> Path:
    """The folder of a profile or suite, found without reading it."""
    if in_folder := _folder(reference):
        return in_folder[1]
    if wanted := parse_id(reference):
        own = (locations.locate_own(kind, wanted) for kind in KINDS)
        if located := next(filter(None, own), None) or _locate_upstream(wanted):
            return located.folder
    raise _not_found(reference, wanted)


def readable_profiles(found: list[Location]) -> list[Profile]:
    return _readable(found, partial(load_profile, fetch=False))


def readable_suites(found: list[Location]) -> list[Suite]:
    return _readable(found, load_suite)


def _readable(found: list[Location], read: Callable[[Path, str | None], Test]) -> list[Test]:
    """Those that load. One broken definition must not spoil a listing."""
    tests = []
    for item in found:
        try:
            tests.append(read(item.folder, item.full_id))
        except InputError as error:
            notify(f"Passed over {item.id}: {error}")
    return tests


def _folder(reference: str) -> tuple[locations.Kind, Path] | None:
    if path := existing_path(reference):
        for kind in KINDS:
            folder = path.parent if path.name == kind.definition else path
            if os.access(folder / kind.definition, os.F_OK):
                return kind, folder
    return None


def _in_folder(kind: locations.Kind, folder: Path, remember: bool) -> Profile | Suite:
    found = load_profile(folder) if kind is PROFILES else load_suite(folder)
    if remember and found.id.startswith(f"{LOCAL}/"):
        locations.remember(kind, folder, found.id)
    return found


def _own(wanted: Id, repository: str = "") -> Profile | Suite | None:
    wanted = wanted._replace(repository=repository or wanted.repository)
    located = next(filter(None, (locations.locate_own(kind, wanted) for kind in KINDS)), None)
    found = _load(located) if located else None
    if isinstance(found, Profile) and found.repository == BUNDLED:
        # Only one version is bundled, and versions that differ in the last part share graphs.
        bundled = parse_id(found.id)
        return (
            found
            if bundled and wanted._replace(version=wanted.version[:2]).covers(bundled)
            else None
        )
    return found


def _upstream(wanted: Id) -> Profile | Suite | None:
    located = _locate_upstream(wanted)
    return _load(located) if located else None


def _locate_upstream(wanted: Id) -> Location | None:
    # A mistyped bare name must not reach for the network unasked.
    fetch = bool(wanted.repository) or upstream.is_configured()
    kinds = _kinds_here(wanted) or KINDS
    matches = (locations.locate_upstream(kind, wanted, fetch=fetch) for kind in kinds)
    return next(filter(None, matches), None)


def _kinds_here(wanted: Id) -> list[locations.Kind]:
    return [kind for kind in KINDS if locations.locate_upstream(kind, wanted, fetch=False)]


def _virtual_suite(wanted: Id) -> Suite | None:
    """PTS's `REPO/all`, and `REPO/WORD` for a system, type, tag or dependency."""
    word = wanted.name.lower()
    if not wanted.repository or wanted.version:
        return None
    located = available_offline(PROFILES)
    profiles = readable_profiles([f for f in located if f.id.repository == wanted.repository])

    def belongs(profile: Profile) -> bool:
        words = (profile.test_type, profile.software_type, *profile.tags, *profile.platforms)
        wanted_words = {"all", *map(str.lower, words), *profile.external_dependencies}
        in_good_order = profile.status in ("Verified", "") and profile.display_format == "BAR_GRAPH"
        return word == "everything" or (in_good_order and word in wanted_words)

    members = tuple(Member(profile.id, "BATCH") for profile in profiles if belongs(profile))
    return (
        Suite(str(wanted), f"Profiles of {wanted.repository}: {word}", members=members)
        if members
        else None
    )


def available_offline(kind: locations.Kind) -> list[Location]:
    """The newest version of all that is here without fetching."""
    own = [*locations.bundled(kind), *locations.local(kind)]
    return locations.newest([*own, *locations.everything(kind, fetch=False)])


def _model_advice(reference: str) -> str:
    """The commands that would measure a file as a model, for one that is no result."""
    path = existing_path(reference)
    if not path or not path.is_file() or path.suffix.lower() in (".xml", ".zip"):
        return ""
    commands = [
        f"\n  pts-py benchmark {profile.name} --option {option.id}={shlex.quote(reference)}"
        for profile in readable_profiles(locations.bundled(PROFILES))
        for option in profile.options
        if "hub-file" in option.accepts
    ]
    return f"\nIt is no result. If it is a model, give it to a profile:{''.join(commands)}"


def _not_found(reference: str, wanted: Id | None) -> InputError:
    from pts_py.reporting.results.store import saved_names

    if path := existing_path(reference):
        return InputError(f"{path} holds no test-definition.xml, suite-definition.xml or result.")
    if wanted and wanted.version and (other := find_by_id(wanted._replace(version=()))):
        return InputError(f"There is no {reference}. The newest version here is {other.id}.")
    ids = [found.id for kind in KINDS for found in available_offline(kind)]
    qualified = "/" in reference
    names = [id.unversioned if qualified else id.name for id in ids]
    message = str(unknown_name("profile, suite or result", reference, [*names, *saved_names()]))
    if wanted and not qualified and not upstream.is_configured():
        message += f" To fetch one of PTS's profiles, write pts/{reference}."
    return InputError(message)
