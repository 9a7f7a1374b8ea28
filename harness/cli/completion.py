"""Shell completion, by argcomplete. It asks the commands' own parsers, so it never goes stale."""

import os
from argparse import Action, ArgumentParser
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from argcomplete import CompletionFinder, shellcode
from argcomplete.completers import BaseCompleter

from pts_py.harness.cli import status
from pts_py.harness.cli.commands import COMMANDS
from pts_py.harness.cli.dispatch import call, command_name
from pts_py.reporting.errors import InputError


def completion(parser: ArgumentParser, argv: list[str]) -> int:
    parser.epilog = 'Load it from your shell\'s start-up file: eval "$(pts-py completion bash)"'
    parser.add_argument("shell", nargs="?", default="bash", choices=("bash", "zsh", "fish"))
    print(shellcode(["pts-py"], shell=parser.parse_args(argv).shell))
    return status.DONE


def complete() -> int:
    """Answer the shell's request. argcomplete ends the process once it has an answer."""
    line = os.environ["COMP_LINE"][: int(os.environ["COMP_POINT"])]
    # The last word is still being typed, even when it is empty.
    words = f"{line}.".split()[1:-1]
    if not words:
        parser = _CompletingParser("pts-py")
        parser.add_argument("command", metavar="COMMAND")
        parser.parse_args()
    with suppress(InputError):
        call(command_name(words[0]), words[1:], _CompletingParser)
    return status.DONE


class _CompletingParser(ArgumentParser):
    """Completes where a command would parse, so the command itself never runs."""

    def parse_args(self, args: Iterable[str] | None = None, namespace: Any = None) -> Any:
        # `fleet` first reads just its verb, and then makes a parser for the rest.
        if self.prog == "pts-py fleet" and args:
            return super().parse_args(args)
        typed = ArgumentParser(add_help=False)
        for word in self.prog.split()[1:]:
            typed.add_argument(f"typed {word}")
        whole = ArgumentParser(add_help=False, parents=[typed, self])
        CompletionFinder()(whole, always_complete_options=False, default_completer=_Candidates())
        raise SystemExit

    parse_intermixed_args = parse_args


class _Candidates(BaseCompleter):
    def __call__(self, *, prefix: str, action: Action, **_: object) -> list[str]:
        if action.dest == "option":
            found = _options(os.environ["COMP_LINE"].split()[2:], prefix)
        else:
            found = _values(action.metavar, prefix)
        return [text for text in found if text.isprintable()]


def _values(metavar: object, current: str) -> Iterable[str]:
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
