"""The variants with which a result is repeated.

Options are replayed where the profile's menus and checks accept them. Code (a variable, a package,
an interpreter, a prefix) never is: the user has to name it.
"""

import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from pts_py.harness.catalog.cases import Chosen
from pts_py.harness.catalog.choices import default_entry, entry_choice
from pts_py.harness.catalog.from_result import accepted_choice, variant_options
from pts_py.harness.catalog.model import Profile
from pts_py.reporting.errors import InputError
from pts_py.reporting.export.terminal import plain
from pts_py.reporting.results.model import Run

OPTION_VARIANT = re.compile(r"([^:]+):\s*option\s*=([^=]+)=(.+)", re.IGNORECASE)

# Each profile of the result, and what `--option` chose for it.
Given = Sequence[tuple[Profile, Chosen]]


class Recorded(NamedTuple):
    """One variant of a result."""

    name: str
    # Pairs of an option's identifier and its choice's name.
    options: tuple[tuple[str, str], ...]
    # Its other settings, as `KIND=VALUE`.
    code: tuple[str, ...]

    @property
    def flags(self) -> str:
        options = (f"option={key}={name}" for key, name in self.options)
        specs = [f"{self.name}:{setting}" for setting in (*options, *self.code)] or [self.name]
        return " ".join(f"--variant {shlex.quote(spec)}" for spec in specs)


def recorded_variants(runs: Sequence[Run]) -> list[Recorded]:
    """Those with different settings, each under the name of its first run."""
    found: dict[object, Recorded] = {}
    for run in runs:
        options = tuple(variant_options(run))
        code = tuple(text for text in run.extras.variant if not text.startswith("option="))
        # A run that was measured alone is another system, however it was set up.
        code = code if run.extras.pairing else ()
        found.setdefault((options, code), Recorded(re.sub("[:=]", " ", run.name), options, code))
    return list(found.values())


def replayed_variants(recorded: list[Recorded], chosen: Given, specs: Sequence[str]) -> list[str]:
    """The `--variant` arguments of a repeat. `specs` and `chosen` are what the user gave."""
    if specs:
        _check_no_default(recorded, chosen, specs)
        return list(specs)
    wanted = [variant for variant in recorded if _is_chosen(variant, chosen)]
    if len({variant.code for variant in wanted}) > 1:
        raise _refusal("differ in code, which a result file is not trusted to name", recorded)
    if recorded and not wanted:
        raise _refusal("set options to other values than --option gives", recorded)
    for profile, _ in chosen:
        # Variants apply to every case, so they would override the rows of the other runs.
        keys = {frozenset(key for key, _ in v.options if profile.option(key)) for v in wanted}
        if len(keys) > 1:
            raise _refusal("and its other runs do not all set the same options", recorded)
    replayed = []
    for variant in wanted:
        for key, name in variant.options:
            choices = [
                accepted_choice(profile, option, name, given)
                for profile, given in chosen
                if (option := profile.option(key))
            ]
            if None in choices or len(dict(variant.options)) < len(variant.options):
                raise _refusal(f"set {key} to {name!r}, which has to be given again", recorded)
            texts = {choice.source or name for choice in choices if choice}
            replayed += [f"{variant.name}:option={key}={text}" for text in texts]
    return replayed


def _is_chosen(variant: Recorded, chosen: Given) -> bool:
    """`--option` narrows the variants, as it does the cases."""
    return all(
        name in (choice.name for choice in given[option.id])
        for profile, given in chosen
        for key, name in variant.options
        if (option := profile.option(key)) and option.id in given
    )


def _check_no_default(recorded: list[Recorded], chosen: Given, specs: Sequence[str]) -> None:
    """Refuse a variant that would take a default which none of the result's had."""
    names = {spec.partition(":")[0].strip() for spec in specs}
    settings = list(filter(None, map(OPTION_VARIANT.fullmatch, specs)))
    pairs = {pair for variant in recorded for pair in variant.options}
    for profile, given in chosen:
        for option in profile.options:
            had = {name for key, name in pairs if key == option.id}
            default = default_entry(profile, option)
            if not had or not default or option.id in given:
                continue
            setters = {found[1].strip() for found in settings if option.is_called(found[2].strip())}
            if names - setters and entry_choice(profile, option, default).name not in had:
                raise _refusal(f"set {option.id}, and {min(names - setters)!r} does not", recorded)


def _refusal(reason: str, recorded: list[Recorded]) -> InputError:
    lines = [
        f"The result's variants {reason}. Check these flags, and give them or your own:",
        *(f"  {variant.flags}" for variant in recorded),
    ]
    if any("@" in name for variant in recorded for _, name in variant.options):
        lines.append("In place of NAME@HASH, give the file's path.")
    return InputError("\n".join(plain(line[:1000]) for line in lines))
