"""Combines choices into cases."""

import math
import re
import shlex
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import islice, product

from pts_py.harness.catalog.choices import (
    also_accepted,
    choose,
    default_entry,
    entry_choice,
    find_entry,
    offered,
)
from pts_py.harness.catalog.machine import machine_variables
from pts_py.harness.catalog.model import Case, Choice, MenuEntry, Option, OptionPairs, Profile
from pts_py.harness.catalog.own_batch import with_own_batch
from pts_py.harness.catalog.support import profile_skip
from pts_py.reporting.errors import InputError, unknown_name
from pts_py.reporting.results.names import without_patch_version

MOST_CASES = 10_000
VARIABLE = re.compile(r"\$([A-Z_]+)")
_KEPT_IN_ARGUMENTS = ("NUM_CPU_CORES", "NUM_CPU_JOBS", "VIDEO_MEMORY")

# The choices for the options that were named, by option identifier.
Chosen = Mapping[str, Sequence[Choice]]


class Mode(Enum):
    """What an option that was not named takes."""

    # Its default entry; with no option named at all, the profile's default cases.
    USUAL = auto()
    # PTS's defaults mode: the same, but both entries of a two-entry menu.
    DEFAULTS = auto()
    # PTS's batch mode: every entry, unless the profile marks default cases.
    BATCH = auto()
    # Every entry.
    ALL = auto()


def cases_of(profile: Profile, chosen: Chosen | None = None, mode: Mode = Mode.USUAL) -> list[Case]:
    """A profile's cases, the last option varying fastest."""
    if profile.default_cases and mode is not Mode.ALL:
        mode = Mode.USUAL
    if chosen or mode is not Mode.USUAL or not profile.default_cases:
        return _combinations(profile, chosen or {}, mode)
    defaults = (resolve(profile, settings) for settings in profile.default_cases)
    return distinct(case for named in defaults for case in _combinations(profile, named, mode))


def resolve(profile: Profile, settings: OptionPairs) -> dict[str, list[Choice]]:
    """The choices that pairs of option and text name. An option may be named several times."""
    chosen: dict[str, list[Choice]] = {}
    for key, text in settings:
        option = require_option(profile, key)
        chosen.setdefault(option.id, []).extend(choose(profile, option, text))
    return chosen


def require_option(profile: Profile, key: str) -> Option:
    if option := profile.option(key):
        return option
    raise InputError(
        f"{profile.name}: {unknown_name('option', key, (o.id for o in profile.options))}"
    )


def make_case(profile: Profile, choices: tuple[Choice, ...]) -> Case:
    choices = _spelt_out(profile, choices)
    given = _joined(profile, (choice.argument for choice in choices))
    line = filter(None, (profile.default_arguments, given, profile.post_arguments))
    skip = profile_skip(profile) or next((choice.skip for choice in choices if choice.skip), "")
    return Case(profile, choices, *_strings(profile, choices), " ".join(line), skip)


def written_case(profile: Profile, arguments: str, description: str) -> Case:
    """A case whose strings a suite gives, unchecked against the menus."""
    case = make_case(profile, (Choice("", "", "", arguments, arguments),))
    return case._replace(choices=(), description=_expanded(description or profile.subtitle))


def distinct(cases: Iterable[Case]) -> list[Case]:
    """The cases without those that would share a graph with an earlier one."""
    first: dict[tuple[str, str, str], Case] = {}
    for case in cases:
        test = without_patch_version(case.profile.id)
        first.setdefault((test, case.arguments, case.description), case)
    return list(first.values())


def has_option(case: Case, key: str) -> bool:
    return bool(case.choices) and case.profile.option(key) is not None


def with_option(case: Case, key: str, value: str) -> Case:
    """The case with another choice for one option."""
    option = require_option(case.profile, key)
    chosen = choose(case.profile, option, value)
    if len(chosen) != 1:
        raise InputError(f"A variant takes one value of {option.id}, not {value!r}.")
    changed = _with_choice(case, chosen[0])
    if _is_excluded(changed):
        return changed._replace(skip="the profile excludes this combination")
    # A skip that the user asked for does not come from the choices.
    asked = case.skip if case.skip != make_case(case.profile, case.choices).skip else ""
    return changed._replace(skip=asked or changed.skip)


def without_options(case: Case, option_ids: Collection[str]) -> tuple[str, str]:
    """A case's `Arguments` and `Description` with some options left out."""
    dropped = {option.id for key in option_ids if (option := case.profile.option(key))}
    kept = [choice for choice in case.choices if dropped.isdisjoint((choice.option, choice.via))]
    if len(kept) == len(case.choices):
        return case.arguments, case.description
    return _strings(case.profile, kept)


def _strings(profile: Profile, choices: Sequence[Choice]) -> tuple[str, str]:
    listed = [choice for choice in choices if choice.listed]
    description = " - ".join(f"{choice.label}: {choice.name}" for choice in listed)
    arguments = _joined(profile, (choice.recorded_argument for choice in listed))
    description = description or profile.subtitle
    if profile.is_python:
        return arguments, description
    return _expanded(arguments, kept=_KEPT_IN_ARGUMENTS), _expanded(description)


def _expanded(text: str, kept: Collection[str] = ()) -> str:
    """The text with the machine's variables filled in, as PTS saves it."""

    def value(found: re.Match[str]) -> str:
        return found[0] if found[1] in kept else machine_variables().get(found[1], found[0])

    return VARIABLE.sub(value, text)


def _joined(profile: Profile, arguments: Iterable[str]) -> str:
    # PTS leaves a space for an empty argument, and that space is part of a result's identity.
    return " ".join(filter(None, arguments) if profile.is_python else arguments).strip()


def _combinations(profile: Profile, chosen: Chosen, mode: Mode) -> list[Case]:
    menus = [chosen.get(option.id) or _unnamed(profile, option, mode) for option in profile.options]
    if (count := math.prod(map(len, menus))) > MOST_CASES:
        raise InputError(
            f"{profile.name} would have {count:,} cases, and the limit is {MOST_CASES:,}. "
            "Narrow them with --option."
        )
    combinations = list(product(*menus))
    for option in profile.options:
        if "batch" in option.accepts and option.id not in chosen:
            combinations = [with_own_batch(profile, each, option.id) for each in combinations]
    usual = [choices for choices in combinations if _is_wanted(profile, choices, chosen)]
    cases = [make_case(profile, choices) for choices in usual or combinations]
    if allowed := [case for case in cases if not _is_excluded(case)]:
        return distinct(allowed)
    ways_out = " or ".join(islice(_ways_out(cases[0], chosen), 3))
    advice = f" Add {ways_out}." if ways_out else ""
    raise InputError(f"{profile.name} excludes the combination {cases[0].description!r}.{advice}")


def _ways_out(case: Case, chosen: Chosen) -> Iterator[str]:
    """Flags for options that were not named, each of which makes an excluded case a case."""
    profile = case.profile
    for option in profile.options:
        for entry in offered(profile, option) if option.id not in chosen else ():
            choice = entry_choice(profile, option, entry)
            if not _is_excluded(_with_choice(case, choice)):
                yield f"--option {shlex.quote(f'{option.id}={choice.name}')}"


def _with_choice(case: Case, choice: Choice) -> Case:
    def replaced(old: Choice) -> Choice:
        if old.option == choice.option:
            return choice
        if old.via == choice.option:
            return _unnamed(case.profile, require_option(case.profile, old.option), Mode.USUAL)[0]
        return old

    return make_case(case.profile, tuple(map(replaced, case.choices)))


def _meant(profile: Profile, choices: tuple[Choice, ...]) -> dict[str, Choice]:
    """By option, the choices that the shorthands among these stand for."""
    meant = {}
    for choice in choices:
        option = next((each for each in profile.options if each.id == choice.option), None)
        has_shorthands = option and any(entry.means for entry in option.entries)
        entry = find_entry(option, choice.name) if option and has_shorthands else None
        for key, (own, *_) in resolve(profile, entry.means if entry else ()).items():
            is_side_effect = key != choice.option and own.listed
            meant[key] = own._replace(via=choice.option) if is_side_effect else own
    return meant


def _spelt_out(profile: Profile, choices: tuple[Choice, ...]) -> tuple[Choice, ...]:
    meant = _meant(profile, choices)
    return tuple(meant.get(choice.option, choice) for choice in choices)


def _is_wanted(profile: Profile, choices: tuple[Choice, ...], chosen: Chosen) -> bool:
    """False for what runs only on request, and for a shorthand that nobody named if the user has
    named an option that it sets."""
    as_given = Case(profile, choices, "", "", "")
    for pairs in profile.on_request:
        if as_given.fits(pairs) and require_option(profile, pairs[-1][0]).id not in chosen:
            return False
    unnamed = tuple(choice for choice in choices if choice.option not in chosen)
    return chosen.keys().isdisjoint(_meant(profile, unnamed))


def _unnamed(profile: Profile, option: Option, mode: Mode) -> list[Choice]:
    default = default_entry(profile, option)
    if default is None:
        wanted = ", or ".join(also_accepted(option))
        raise InputError(
            f"{profile.name} needs --option {option.id}=VALUE ({option.label}: {wanted})."
        )
    entries = offered(profile, option)
    takes_all = mode in (Mode.ALL, Mode.BATCH) or (mode is Mode.DEFAULTS and len(entries) == 2)
    # The other entries only override what the workload would choose, and multiply the cases.
    takes_all &= not (option.unlisted and default.name == "Auto")
    if not (takes_all or (option.paired_baseline and not option.unlisted)):
        entries = [default]
    elif mode is not Mode.ALL:
        entries = [entry for entry in entries if entry == default or _is_at_hand(profile, entry)]
    return [entry_choice(profile, option, entry) for entry in entries]


def _is_at_hand(profile: Profile, entry: MenuEntry) -> bool:
    if entry.needs != "compiling":
        return True
    from pts_py.harness.catalog.requirements import is_installed

    return is_installed(profile, entry.requirements)


def _is_excluded(case: Case) -> bool:
    return any(map(case.fits, case.profile.exclusions))
