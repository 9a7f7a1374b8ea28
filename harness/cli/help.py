"""`help`, `version`, and PTS's set-up commands."""

from argparse import ArgumentParser

from pts_py.harness.cli import status
from pts_py.harness.cli.commands import GROUPS
from pts_py.harness.cli.dispatch import call, command_name
from pts_py.harness.messages import notify
from pts_py.reporting.version import VERSION


def version(parser: ArgumentParser, argv: list[str]) -> int:
    parser.parse_args(argv)
    print(f"pts-py {VERSION}")
    return status.DONE


def show_help(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("topic", nargs="?", metavar="COMMAND", help="describe this command")
    if topic := parser.parse_args(argv).topic:
        return call(command_name(topic), ["--help"])
    print("usage: pts-py COMMAND [ARGUMENTS]\n\nStart with `pts-py benchmark onnx`.")
    for heading, commands in GROUPS.items():
        print(f"\n{heading}")
        for name, command in commands.items():
            print(f"  {name:33} {command.summary}")
    print("\n`pts-py COMMAND --help` describes a command's arguments.")
    return status.DONE


def no_setup(parser: ArgumentParser, argv: list[str]) -> int:
    """Succeeds, so that a script written for PTS goes on."""
    parser.parse_args(argv)
    notify("There is nothing to set up: pts-py never prompts, and sends nothing anywhere.")
    return status.DONE
