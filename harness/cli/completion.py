"""Shell completion. The scripts ask `pts-py completion --line`, so they never go stale."""

from argparse import SUPPRESS, Action, ArgumentParser
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from pts_py.harness.cli import status
from pts_py.harness.cli.commands import COMMANDS
from pts_py.harness.cli.dispatch import call, command_name
from pts_py.reporting.errors import InputError

_SCRIPTS = {
    "bash": r"""_pts_py() {
    local line=${COMP_LINE:0:COMP_POINT} word
    COMPREPLY=()
    while IFS= read -r word; do
        # Bash completes only what follows the last `=`.
        [[ ${line##* } == *=* ]] && word=${word##*=}
        COMPREPLY+=("$(printf %q "$word")")
    done < <(pts-py completion --line "$line" 2>/dev/null)
    [[ ${COMPREPLY[*]} == *= ]] && compopt -o nospace 2>/dev/null
    return 0
}
complete -o default -F _pts_py pts-py""",
    "zsh": r"""_pts_py() {
    local -a found=(${(f)"$(pts-py completion --line "${words[1,CURRENT]}" 2>/dev/null)"})
    compadd -S '' -- ${(M)found:#*=}
    compadd -- ${found:#*=}
    (( $#found )) || _files
}
compdef _pts_py pts-py""",
    "fish": "complete -c pts-py -a '(pts-py completion --line (commandline -cp) 2>/dev/null)'",
}


def completion(parser: ArgumentParser, argv: list[str]) -> int:
    parser.epilog = 'Load it from your shell\'s start-up file: eval "$(pts-py completion bash)"'
    parser.add_argument("shell", nargs="?", default="bash", choices=_SCRIPTS)
    parser.add_argument("--line", help=SUPPRESS)
    args = parser.parse_args(argv)
    if args.line is None:
        print(_SCRIPTS[args.shell])
        return status.DONE
    # The word being typed is the last, even when it is still empty.
    *words, current = f"{args.line}.".split()
    with suppress(InputError):
        for candidate in dict.fromkeys(_candidates(words[1:], current[:-1])):
            if candidate.startswith(current[:-1]) and candidate.isprintable():
                print(candidate)
    return status.DONE


class _Declared(Exception):
    def __init__(self, actions: list[Action]) -> None:
        self.actions = actions


class _DeclaringParser(ArgumentParser):
    """Stops a command as soon as it has declared its arguments."""

    def parse_args(self, args: Iterable[str] | None = None, namespace: Any = None) -> Any:
        words = list(args or ())
        # A command such as `fleet` first reads just its verb, and then declares the rest.
        _, *declared = self._actions
        if len(declared) == len(words) == 1 and words[0] in (declared[0].choices or ()):
            return super().parse_args(words)
        raise _Declared(self._actions)

    parse_intermixed_args = parse_args


def _arguments(name: str, words: list[str]) -> list[Action]:
    try:
        call(name, words, _DeclaringParser)
    except _Declared as declared:
        return declared.actions
    return []


def _candidates(words: list[str], current: str) -> Iterable[str]:
    if not words:
        return _values("COMMAND")
    actions = _arguments(command_name(words[0]), words[1:])
    flags = {flag: a for a in actions for flag in a.option_strings if a.help != SUPPRESS}
    if current.startswith("-"):
        return flags
    if words[-1] == "--option":
        return _options(words[1:], current)
    if words[-1] in flags and flags[words[-1]].nargs != 0:
        actions = [flags[words[-1]]]
    else:
        actions = [action for action in actions if not action.option_strings]
    return (str(value) for a in actions for value in a.choices or _values(a.metavar, current))


def _values(metavar: object, current: str = "") -> Iterable[str]:
    if metavar == "COMMAND":
        yield from (name for name in COMMANDS if not name.startswith("-"))
    if metavar in ("TEST", "PROFILE"):
        from pts_py.harness.catalog import locations
        from pts_py.harness.catalog.lookup import KINDS, available_offline

        for kind in KINDS:
            yield from (found.id.name for found in locations.bundled(kind))
            others = available_offline(kind) if current else locations.local(kind)
            yield from (found.id.unversioned for found in others)
    if metavar in ("TEST", "RESULT"):
        from pts_py.reporting.results.store import saved_folders

        yield from saved_folders()


def _options(words: list[str], current: str) -> Iterable[str]:
    from pts_py.harness.catalog.locations import PROFILES
    from pts_py.harness.catalog.lookup import available_offline, readable_profiles
    from pts_py.harness.catalog.names import parse_id

    located = available_offline(PROFILES)
    for wanted in filter(None, map(parse_id, words)):
        matches = [found for found in located if wanted._replace(version=()).covers(found.id)]
        for profile in readable_profiles(matches[:1]):
            for option in profile.options:
                # Entries match with any separator, and hyphens need no quoting.
                names = (entry.name.replace(" ", "-") for entry in option.entries)
                yield from (f"{option.id}={name}" for name in (names if "=" in current else [""]))
