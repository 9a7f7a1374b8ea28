"""Turns what a user typed for an option into choices."""

import re
import shlex
from pathlib import Path

from pts_py.harness.catalog.hub import fetch_hub_model, parse_hub_file
from pts_py.harness.catalog.model import Choice, MenuEntry, Option, Profile
from pts_py.harness.catalog.names import existing_path, same_name
from pts_py.harness.catalog.support import entry_skip, hidden_because
from pts_py.harness.errors import Failure
from pts_py.reporting.errors import InputError, unknown_name

LONGEST_VALUE = 4096
_CODE = (".py", ".pt2")
_KINDS = {
    "count": "a whole number above 0",
    "file": "the path of a file",
    "folder": "a model's folder",
    "function": "a function as FILE.py:FUNCTION or MODULE:FUNCTION",
    "hub-file": "a Hugging Face file as hf:OWNER/REPO/PATH",
    "hub-repository": "a transformers model as hf:OWNER/REPO",
}
# What only the user can name: a result file cannot.
USER_KINDS = frozenset(_KINDS) - {"count"}


def offered(profile: Profile, option: Option) -> list[MenuEntry]:
    """The menu as PTS would show it here; all of it, if that would leave nothing."""
    shown = [entry for entry in option.entries if not hidden_because(profile, entry)]
    return shown or list(option.entries)


def default_entry(profile: Profile, option: Option) -> MenuEntry | None:
    entries = offered(profile, option)
    if not entries:
        return None
    default = option.entries[min(option.default_entry, len(option.entries)) - 1]
    return default if default in entries else entries[0]


def entry_choice(profile: Profile, option: Option, entry: MenuEntry) -> Choice:
    return _choice(option, short_name(entry.name), entry.value)._replace(
        listed=not (option.unlisted and entry == default_entry(profile, option)),
        requirements=entry.requirements,
        skip=entry_skip(profile, entry),
    )


def literal_choice(option: Option, text: str) -> Choice:
    """A value that reaches the shell as it is, for `PRESET_OPTIONS_VALUES`."""
    return _choice(option, text, text)


def choose(profile: Profile, option: Option, text: str) -> list[Choice]:
    """The choices in `A[,B]`. Commas inside an entry's name or a whole value do not split it."""
    text = text.strip()
    if len(text) > LONGEST_VALUE or not text.replace("\t", " ").isprintable():
        raise InputError(f"The value of {option.id} must be one line of up to 4,096 characters.")
    if text.casefold() == "all" and option.entries and not find_entry(option, text):
        return [entry_choice(profile, option, entry) for entry in offered(profile, option)]
    return list(dict.fromkeys(_choose_one(profile, option, part) for part in _split(option, text)))


def checked_choice(option: Option, text: str) -> Choice | None:
    """A value outside the menu that passes the option's own check. It touches no file."""
    if len(text) > LONGEST_VALUE or not text.isprintable():
        return None
    if "count" in option.accepts and re.fullmatch(r"0*[1-9][0-9]{0,8}", text):
        return _choice(option, text.lstrip("0"), text.lstrip("0"))
    if text and option.pattern and re.fullmatch(option.pattern, text):
        return _choice(option, text, shlex.quote(text))
    return None


def find_entry(option: Option, text: str) -> MenuEntry | None:
    """The entry of that name: exactly, else in another letter case, else with other separators."""
    for matches in (str.__eq__, lambda a, b: a.casefold() == b.casefold(), same_name):
        for spelling in (str, short_name):
            for entry in option.entries:
                if matches(spelling(entry.name), text):
                    return entry
    return None


def short_name(name: str) -> str:
    """An entry's name as results have it: PTS drops a remark in brackets."""
    bracket = name.find("(")
    return name[:bracket].strip() if bracket >= 2 and ")" in name[bracket:] else name


def also_accepted(option: Option) -> list[str]:
    """In words, what an option takes besides its menu."""
    kinds = [_KINDS[kind] for kind in option.accepts if kind in _KINDS]
    if option.id == "positive-number":
        kinds.append("a number above 0")
    elif option.pattern:
        kinds.append(
            "text in the form described" if option.message else f"text like {option.pattern}"
        )
    return kinds or ([] if option.entries else ["any text"])


def _choice(option: Option, name: str, value: str) -> Choice:
    argument = "" if option.omits_empty and not value else option.prefix + value + option.postfix
    return Choice(
        option.id, option.label, name, argument, argument, paired_baseline=option.paired_baseline
    )


def _spelt_one_way(option: Option, text: str) -> str:
    """The spelling under which results know a value of several items. Other text is unchanged."""
    if "rate" in option.accepts and re.fullmatch(r"(\d+\.?\d*|\.\d+)(/s)?", text):
        return f"{float(text.removesuffix('/s')):f}".rstrip("0").rstrip(".")
    if not (kinds := {"shapes", "settings", "values"}.intersection(option.accepts)):
        return text
    from pts_py.profiles.common.option_text import canonical
    from pts_py.profiles.common.workload import BadInput

    try:
        return canonical(kinds.pop(), text)
    except BadInput:
        return text


def _is_free_text(option: Option) -> bool:
    return not (option.entries or option.accepts or option.pattern)


def _split(option: Option, text: str) -> list[str]:
    whole_file = USER_KINDS.intersection(option.accepts) and existing_path(text)
    if whole_file or checked_choice(option, _spelt_one_way(option, text)) or _is_free_text(option):
        return [text]
    pieces = text.split(",")
    longest = 1 + max((entry.name.count(",") for entry in option.entries), default=0)
    parts, start = [], 0
    while start < len(pieces):
        ends = range(min(start + longest, len(pieces)), start + 1, -1)
        named = (end for end in ends if find_entry(option, ",".join(pieces[start:end]).strip()))
        end = next(named, start + 1)
        parts.append(",".join(pieces[start:end]).strip())
        start = end
    return [part for part in parts if part] or [""]


def _choose_one(profile: Profile, option: Option, text: str) -> Choice:
    if entry := find_entry(option, text):
        return entry_choice(profile, option, entry)
    if choice := checked_choice(option, _spelt_one_way(option, text)):
        # `08` is the entry `8`, which may be the unlisted default.
        entry = find_entry(option, choice.name)
        return entry_choice(profile, option, entry) if entry else choice
    if path := _user_file(option, text):
        return _file_choice(option, path)
    if "function" in option.accepts and (choice := _function_choice(option, text)):
        return choice
    if text and _is_free_text(option):
        return _choice(option, text, shlex.quote(text))
    if entry := _abbreviated_entry(option, text):
        return entry_choice(profile, option, entry)
    raise _refusal(profile, option, text)


def _abbreviated_entry(option: Option, text: str) -> MenuEntry | None:
    """The one entry that has the text as its value, or as the first words of its name."""
    if not any(map(str.isalpha, text)) or _looks_like_path(text):
        return None
    by_value = [entry for entry in option.entries if same_name(entry.value, text)]
    by_start = [e for e in option.entries if e.name.casefold().startswith(f"{text.casefold()} ")]
    matches = by_value or by_start
    return matches[0] if len(matches) == 1 else None


def _looks_like_path(text: str) -> bool:
    return re.search(r"/|\.py:|\.(pt2|[A-Za-z]+)$", text) is not None


def _user_file(option: Option, text: str) -> Path | None:
    kinds = USER_KINDS.intersection(option.accepts)
    if kinds & {"file", "folder"} and (path := existing_path(text)):
        if not (("file" in kinds and path.is_file()) or ("folder" in kinds and path.is_dir())):
            wanted = "file" if "file" in kinds else "folder"
            raise InputError(f"{option.id} needs a {wanted}, and {text} is not one.")
        if "function" in kinds and path.suffix == ".py":
            raise InputError(f"Name the function that makes the {option.id}: {text}:FUNCTION.")
        return path
    if not kinds & {"hub-file", "hub-repository"} or not (hub_file := parse_hub_file(text)):
        return None
    if text.startswith(("hf:", "http:", "https:")):
        return fetch_hub_model(hub_file, option.accepts)
    # A mistyped path below a folder that is here must not be sent to the hub, nor one of code.
    if existing_path(text.partition("/")[0]) or hub_file.path.endswith(_CODE):
        return None
    try:
        return fetch_hub_model(hub_file, option.accepts)
    except Failure as error:
        raise InputError(f"There is no file {text} here, nor on Hugging Face: {error}") from None


def _function_choice(option: Option, text: str) -> Choice | None:
    place, _, function = (part.strip() for part in text.rpartition(":"))
    if not function.isidentifier():
        return None
    if place.endswith(".py"):
        path = existing_path(place)
        return _file_choice(option, path, f":{function}") if path and path.is_file() else None
    if not all(map(str.isidentifier, place.split("."))):
        return None
    # As for `python -m`, the module is looked for in the current folder first.
    name = f"{place}:{function}"
    return _user_choice(option, name, f"{Path.cwd()}/{name}")._replace(kind="function", source=name)


def _file_choice(option: Option, path: Path, function: str = "") -> Choice:
    from pts_py.harness.catalog.user_files import hash_of, own_name, with_companions

    try:
        files = with_companions(path)
        name = f"{own_name(path)}{function}@{hash_of(files)}"
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
    return _user_choice(option, name, f"{path}{function}")._replace(
        files=tuple(map(str, files)),
        kind="function" if function else "folder" if path.is_dir() else path.suffix.lower(),
        source=f"{path}{function}",
    )


def _user_choice(option: Option, name: str, value: str) -> Choice:
    recorded = _choice(option, name, shlex.quote(name)).argument
    return _choice(option, name, shlex.quote(value))._replace(recorded_argument=recorded)


def _refusal(profile: Profile, option: Option, text: str) -> InputError:
    if USER_KINDS.intersection(option.accepts) and _looks_like_path(text):
        forms = [_KINDS[kind] for kind in option.accepts if kind.startswith("hub-")]
        hub = f" It also takes {', or '.join(forms)}." if forms else ""
        return InputError(f"There is no file {text} for the {option.id} of {profile.name}.{hub}")
    if option.pattern and option.message and len(option.entries) <= 1:
        form = option.message.rstrip(".")
        return InputError(f"{profile.name}: There is no {option.id} {text!r}. It takes: {form}.")
    names = (entry.name for entry in option.entries)
    message = f"{profile.name}: {unknown_name(option.id, text, names)}"
    if others := also_accepted(option):
        message += f" It {'also ' if option.entries else ''}takes {', or '.join(others)}."
    return InputError(f"{message} `pts-py info {profile.id}` lists the options.")
