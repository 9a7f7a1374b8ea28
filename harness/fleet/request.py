"""Turns a `benchmark` command into one that means the same on a host, with the files it needs.

Hosts choose their cases themselves, since what is skipped depends on the machine.
"""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pts_py.harness.catalog import locations
from pts_py.harness.catalog.cases import require_option
from pts_py.harness.catalog.choices import USER_KINDS, choose
from pts_py.harness.catalog.lookup import find, find_by_id
from pts_py.harness.catalog.model import Choice, Profile
from pts_py.harness.catalog.names import BUNDLED, parse_id
from pts_py.harness.catalog.option_requests import FLAG, OptionRequest, read_wishes
from pts_py.harness.catalog.replay import OPTION_VARIANT
from pts_py.harness.catalog.selection import Selection
from pts_py.harness.catalog.suites import Suite
from pts_py.harness.download.hub_names import HubFile
from pts_py.harness.fleet.bundles import Contents, folder_contents, own_requirements, pack
from pts_py.harness.fleet.host_agent import REQUEST
from pts_py.harness.pts_variables import RUN_VARIABLE
from pts_py.reporting.results.writer import result_xml

REPEATED = "repeated.xml"


class FleetRequest(NamedTuple):
    """What the user asked of every host."""

    tests: list[str]
    options: list[str]
    variants: list[str]
    # The other flags of `benchmark`, which name nothing on this machine.
    flags: list[str]
    selection: Selection
    idle_seconds: float


def pack_request(order: FleetRequest, outbox: Path) -> tuple[str, list[str]]:
    """The names of the request's bundle and of the models' bundles."""
    profiles = list({case.profile.id: case.profile for case in order.selection.cases}.values())
    models = _Models(profiles, outbox)
    tests = [find(test) for test in order.tests]
    arguments = [
        *(test.id if isinstance(test, Profile | Suite) else f"./{REPEATED}" for test in tests),
        *(
            f"--option={text}"
            for wish in read_wishes(order.options)
            for text in models.option(wish)
        ),
        *(f"--variant={models.variant(spec)}" for spec in order.variants),
        *order.flags,
    ]
    request = {
        "arguments": arguments,
        "variables": {k: v for k, v in sorted(os.environ.items()) if RUN_VARIABLE.fullmatch(k)},
        "models": list(models.bundles.values()),
        "requirements": own_requirements(),
        "idle_seconds": order.idle_seconds,
    }
    contents = _definitions(profiles, [test for test in tests if isinstance(test, Suite)])
    contents[REQUEST] = json.dumps(request).encode()
    if order.selection.repeated:
        contents[REPEATED] = result_xml(order.selection.repeated.file)
    return pack(contents, outbox), list(models.bundles.values())


class _Models:
    """Packs the files that options name, and points the options at the hosts' copies."""

    def __init__(self, profiles: list[Profile], outbox: Path) -> None:
        self.bundles: dict[tuple[str, ...], str] = {}
        self._profiles = profiles
        self._outbox = outbox

    def option(self, wish: OptionRequest) -> list[str]:
        for profile in self._profiles:
            option = wish.option_of(profile)
            if option and USER_KINDS.intersection(option.accepts):
                # A preset variable may give menu positions, which name no file.
                if wish.source != FLAG and not re.search(r"[./]", wish.text):
                    break
                choices = choose(profile, option, wish.text)
                if any(choice.files for choice in choices):
                    return [f"{wish.key}={self._on_host(choice)}" for choice in choices]
        return [f"{wish.key}={wish.text}"] if wish.source == FLAG else []

    def variant(self, spec: str) -> str:
        found = OPTION_VARIANT.fullmatch(spec)
        if not found:
            return spec
        name, key, text = (part.strip() for part in found.groups())
        if not any(profile.option(key) for profile in self._profiles):
            require_option(self._profiles[0], key)
        first, *others = self.option(OptionRequest(FLAG, key, text))
        return spec if others else f"{name}:option={first}"

    def _on_host(self, choice: Choice) -> str:
        if not choice.files:
            return choice.name
        model = Path(choice.files[0])
        # A hub model keeps the cache's layout, from which the host reads its repository and commit.
        origin = HubFile.cached_at(model)
        folder = choice.name.rpartition("@")[0] if choice.kind == "folder" else ""
        place = Path(origin.cache_path) if origin else Path(folder, model.name)
        if choice.files not in self.bundles:
            files: Contents = {
                str(place.parent / path.relative_to(model.parent)): path
                for path in map(Path, choice.files)
            }
            self.bundles[choice.files] = pack(files, self._outbox)
        # The command runs in the request's unpacked folder, beside the other bundles'.
        there = str(Path("..", self.bundles[choice.files], place.parent))
        return there + choice.source.removeprefix(str(model.parent))


def _definitions(profiles: list[Profile], suites: list[Suite]) -> Contents:
    """Every profile and suite that is not bundled, laid out as a PTS data folder."""
    folders = {
        f"{locations.PROFILES.collection}/{profile.id}": profile.folder
        for child in profiles
        for profile in child.lineage
        if profile.repository != BUNDLED
    }
    for id in _nested(suites, set()):
        wanted, kind = parse_id(id), locations.SUITES
        located = wanted and (
            locations.locate_own(kind, wanted)
            or locations.locate_upstream(kind, wanted, fetch=False)
        )
        if located and located.id.repository != BUNDLED:
            folders[f"{kind.collection}/{id}"] = located.folder
    return {
        name: path
        for place, folder in folders.items()
        for name, path in folder_contents(folder, place)
    }


def _nested(suites: list[Suite], seen: set[str]) -> Iterator[str]:
    for suite in suites:
        if suite.id not in seen:
            seen.add(suite.id)
            yield suite.id
            ids = filter(None, (parse_id(member.test) for member in suite.members))
            yield from _nested([m for m in map(find_by_id, ids) if isinstance(m, Suite)], seen)
