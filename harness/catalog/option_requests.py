"""The options that a user asks for, by `--option` and by PTS's preset variables."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pts_py.harness.catalog.cases import require_option
from pts_py.harness.catalog.choices import choose, entry_choice, find_entry, literal_choice, offered
from pts_py.harness.catalog.model import Choice, Option, Profile
from pts_py.harness.catalog.names import parse_id
from pts_py.harness.pts_variables import PRESET_VALUES, PRESETS, items
from pts_py.reporting.errors import InputError, unknown_name

FLAG = "--option"


class OptionRequest(NamedTuple):
    source: str
    # `OPTION`, or `TEST.OPTION` for one profile only.
    key: str
    text: str

    def option_of(self, profile: Profile) -> Option | None:
        """The option that this wish sets in a profile, if it concerns that profile."""
        if self.source == FLAG and (option := profile.option(self.key)):
            return option
        test, _, key = self.key.rpartition(".")
        return require_option(profile, key) if names_profile(test, profile) else None


def read_wishes(flags: Sequence[str]) -> list[OptionRequest]:
    wishes = [_wish(FLAG, flag, "KEY=VALUE") for flag in flags]
    for variable in (PRESETS, PRESET_VALUES):
        for part in items(variable, ";"):
            wish = _wish(variable, part, "TEST.OPTION=VALUE")
            if "." not in wish.key:
                raise InputError(f"{variable} takes TEST.OPTION=VALUE, not {part!r}.")
            wishes.append(wish)
    return wishes


def chosen_for(profile: Profile, wishes: Sequence[OptionRequest]) -> dict[str, list[Choice]]:
    """The wished choices by option. A flag overrides a variable."""
    chosen: dict[str, list[Choice]] = {}
    sources: dict[str, str] = {}
    for wish in wishes:
        option = wish.option_of(profile)
        if option and sources.setdefault(option.id, wish.source) == wish.source:
            chosen.setdefault(option.id, []).extend(_choices(profile, option, wish))
    return chosen


def require_used(wishes: Sequence[OptionRequest], profiles: Sequence[Profile]) -> None:
    """Refuse a flag that no profile understands. A variable may serve other commands too."""
    for wish in wishes:
        if wish.source == FLAG and not any(wish.option_of(profile) for profile in profiles):
            known = [option.id for profile in profiles for option in profile.options]
            ending = "" if known else " These tests have no options."
            raise InputError(f"{unknown_name('option', wish.key, known)}{ending}")


def names_profile(text: str, profile: Profile) -> bool:
    wanted, actual = parse_id(text), parse_id(profile.id)
    return bool(wanted and actual and wanted.covers(actual))


def _wish(source: str, text: str, form: str) -> OptionRequest:
    key, _, value = text.partition("=")
    if not key.strip() or not value.strip():
        raise InputError(f"{source} takes {form}, not {text!r}.")
    return OptionRequest(source, key.strip(), value.strip())


def _choices(profile: Profile, option: Option, wish: OptionRequest) -> Iterable[Choice]:
    if wish.source == PRESETS and option.entries:
        return _preset_choices(profile, option, wish.text)
    if wish.source == PRESET_VALUES and not option.omits_empty:
        return [literal_choice(option, text.strip()) for text in wish.text.split(",")]
    return choose(profile, option, wish.text)


def _preset_choices(profile: Profile, option: Option, text: str) -> list[Choice]:
    """Entries by 0-based index, or else by name. The index after the last means all of them."""
    entries = offered(profile, option)
    by_index = {"Test All Options": entries}
    # PTS reads a number as an index even if an entry has that name. Our own counts are no menus
    # that a script for PTS could know, and `threads=1` must not come to mean something else.
    if not (profile.is_python and "count" in option.accepts):
        by_index |= {str(index): [entry] for index, entry in enumerate(entries)}
        by_index[str(len(entries))] = entries
    pieces = [piece.strip() for piece in text.split(",")]
    if (len(pieces) > 1 and find_entry(option, text)) or not by_index.keys() & set(pieces):
        return choose(profile, option, text)
    choices = []
    for piece in pieces:
        if piece in by_index:
            choices += [entry_choice(profile, option, entry) for entry in by_index[piece]]
        else:
            choices += choose(profile, option, piece)
    return choices
