"""Commands for people who write profiles."""

import shlex
from argparse import ArgumentParser
from functools import partial
from pathlib import Path

from pts_py.harness.catalog import locations, scaffold
from pts_py.harness.catalog.lookup import definition_folder, readable_profiles
from pts_py.harness.cli import status
from pts_py.harness.messages import notify
from pts_py.reporting.errors import InputError
from pts_py.reporting.export.terminal import plain
from pts_py.reporting.home import typed_path

_PROPORTIONS = {"higher": "HIB", "lower": "LIB"}


def new_profile(parser: ArgumentParser, argv: list[str]) -> int:
    parser.epilog = "With neither --command nor --function, it writes a Python example to edit."
    add = parser.add_argument
    add("name", metavar="NAME")
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument("--command", dest="shell_command", help="a shell command, run from here")
    subject.add_argument(
        "--function", default="", metavar="FILE.py:NAME", help="a function of no arguments"
    )
    each = partial(add, action="append", default=[])
    each("--template", help="a result line of the command, as 'Score: #_RESULT_#'; repeatable")
    each("--unit", help="the unit of a template's number")
    each("--better", choices=_PROPORTIONS, help="the direction of a template's number")
    each("--requirement", metavar="PIN", help="what a function needs")
    add("--output", type=typed_path, metavar="DIR", help="the profile's folder (default: ./NAME)")
    args = parser.parse_args(argv)

    name = scaffold.checked_name(args.name)
    folder: Path = args.output or Path(name)
    if args.shell_command is not None:
        if args.requirement:
            raise InputError("--requirement is for a function. A command runs as it does here.")
        if not len(args.template) == len(args.unit) == len(args.better):
            raise InputError(
                "Each --template needs its own --unit and --better. "
                "With none of them, the result is the command's time."
            )
        proportions = [_PROPORTIONS[better] for better in args.better]
        templates = list(map(scaffold.Template, args.template, args.unit, proportions))
        files = scaffold.command_profile(name, args.shell_command, templates)
    elif args.template or args.unit or args.better:
        raise InputError("--template, --unit and --better go with --command.")
    else:
        files = scaffold.function_profile(name, folder, args.function, args.requirement)
    scaffold.write_profile(files, folder)
    print(folder)
    reference = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}")
    notify(f"Try one trial:  pts-py debug-run {reference}")
    notify(f"Measure:        pts-py benchmark {reference}")
    return status.DONE


def validate(parser: ArgumentParser, argv: list[str]) -> int:
    from pts_py.harness.catalog.validation import mistakes

    parser.add_argument("tests", nargs="+", metavar="PROFILE", help="a folder or an ID")
    exit_status = status.DONE
    for test in parser.parse_args(argv).tests:
        if found := mistakes(definition_folder(test)):
            notify("\n".join(map(plain, found)))
            exit_status = status.BAD_INPUT
        else:
            print(f"{plain(test)} is valid.")
    return exit_status


def export_stubs(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument(
        "--output",
        type=typed_path,
        required=True,
        metavar="DIR",
        help="a folder to copy into PTS's test-profiles folder",
    )
    output = parser.parse_args(argv).output
    own = locations.newest(
        [*locations.bundled(locations.PROFILES), *locations.local(locations.PROFILES)]
    )
    for profile in readable_profiles(own):
        if written := scaffold.write_stub(profile, output):
            print(written)
    return status.DONE
