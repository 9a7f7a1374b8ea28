"""Finds the command that was typed and gives it its arguments."""

import os
import re
from argparse import Action, ArgumentParser
from collections.abc import Iterable
from copy import copy
from importlib import import_module
from typing import Any

from pts_py.harness.cli.commands import ALTERNATIVES, COMMANDS, GROUPS
from pts_py.reporting.errors import InputError, unknown_name

_ASSIGNMENT = re.compile(r"([A-Z_][A-Z0-9_]*)=(.*)", re.DOTALL)
# The variables that commands for results read. To them, any other `NAME=value` is a name.
_OUR_VARIABLE = re.compile(r"(OUTPUT_\w+|PTS_\w+|\w+_PROXY|NO_COLOR|BROWSER|HOME|PATH|TZ)=")
_RESULT_GROUPS = ("Compare", "Show and publish", "Manage results")


class CommandParser(ArgumentParser):
    """An argument `NAME=value` sets a variable, as in PTS, and flags may stand anywhere."""

    def __init__(self, *args: Any, **options: Any) -> None:
        # The `nargs` of each flag.
        self._nargs: dict[str, int | str | None] = {}
        super().__init__(*args, **options)

    def add_argument(self, *names: str, **options: Any) -> Action:
        action = super().add_argument(*names, **options)
        self._nargs |= dict.fromkeys(action.option_strings, action.nargs)
        return action

    def parse_args(self, args: Iterable[str] | None = None, namespace: Any = None) -> Any:
        words = self._without_assignments(list(args or ()))
        parsed, left_over = self.parse_known_args(words, copy(namespace))
        if not left_over:
            return parsed
        if "--" not in words:
            return super().parse_intermixed_args(words, namespace)
        return super().parse_args(words, namespace)

    parse_intermixed_args = parse_args

    def _without_assignments(self, words: list[str]) -> list[str]:
        command = COMMANDS.get(self.get_default("command"))
        takes_names = any(command in GROUPS[group].values() for group in _RESULT_GROUPS)
        kept: list[str] = []
        # How many of the following words belong to a flag, as in `--option MODEL=ViT`.
        flag_values = 0
        for word in words:
            may_assign = _OUR_VARIABLE.match(word) if takes_names else not flag_values
            if "--" in kept or not (may_assign and _assign(word)):
                kept.append(word)
            if word.startswith("-"):
                nargs = 0 if "=" in word else self._nargs.get(word)
                flag_values = nargs if isinstance(nargs, int) else len(words) if nargs == "+" else 1
            else:
                flag_values = max(flag_values - 1, 0)
        return kept


def dispatch(argv: list[str]) -> int:
    if "_ARGCOMPLETE" in os.environ:
        from pts_py.harness.cli.completion import complete

        return complete()
    while argv and _assign(argv[0]):
        argv = argv[1:]
    typed, *arguments = argv or ["help"]
    return call(command_name(typed), arguments)


def command_name(typed: str) -> str:
    name = typed if typed in COMMANDS else typed.strip().lower().replace("_", "-")
    if name in COMMANDS:
        return name
    for start, alternative in ALTERNATIVES.items():
        if name.startswith(start):
            raise InputError(f"PTS's {name!r} is not a command here: {alternative}.")
    raise InputError(f"{unknown_name('command', typed, COMMANDS)} `pts-py help` lists them.")


def call(name: str, argv: list[str], parser_class: type[ArgumentParser] = CommandParser) -> int:
    command = COMMANDS[name]
    module, _, function = command.target.partition(":")
    parser = parser_class(prog=f"pts-py {name}", description=command.summary, allow_abbrev=False)
    parser.set_defaults(command=name)
    exit_status: int = getattr(import_module(f"{__package__}.{module}"), function)(parser, argv)
    return exit_status


def _assign(word: str) -> bool:
    """Set the variable, if the word is an assignment and not the name of a file."""
    match = _ASSIGNMENT.fullmatch(word)
    if match is None or os.access(word, os.F_OK):
        return False
    os.environ[match[1]] = match[2]
    return True
