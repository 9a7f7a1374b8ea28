"""Commands that install profiles, and look after installs and their downloads."""

import os
import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from pts_py.harness.cli import status
from pts_py.harness.cli.run_arguments import (
    add_python_argument,
    add_test_arguments,
    add_variant_argument,
)
from pts_py.harness.errors import Failure
from pts_py.harness.messages import notify
from pts_py.reporting.errors import InputError

if TYPE_CHECKING:
    from pts_py.harness.catalog.model import Case


def install(parser: ArgumentParser, argv: list[str]) -> int:
    from pts_py.harness.install.installer import Installer
    from pts_py.harness.measure.variants import Variant, find_python, parse_variants

    add_test_arguments(parser)
    add_python_argument(parser)
    add_variant_argument(parser)
    args = parser.parse_intermixed_args(argv)
    variants = parse_variants(
        args.variant, Variant(python=find_python(args.python) if args.python else "")
    )
    installer = Installer(force=args.command == "force-install")

    def install_all(cases: "list[Case]") -> None:
        for case in cases:
            for variant in variants:
                installer(case, variant.setup)
        notify(f"{cases[0].profile.id} is installed.")

    return _for_each_profile(args, install_all)


def make_download_cache(parser: ArgumentParser, argv: list[str]) -> int:
    from pts_py.harness.install.folders import download_cache
    from pts_py.harness.install.manage import cache_downloads, installed_profiles

    add_test_arguments(parser, nargs="*")
    args = parser.parse_intermixed_args(argv)
    args.tests = args.tests or [profile.id for profile in installed_profiles()]
    if not args.tests:
        raise InputError("Nothing is installed, so name the tests whose files should be cached.")
    exit_status = _for_each_profile(args, cache_downloads)
    download_cache().mkdir(parents=True, exist_ok=True)
    notify("Copy this folder to the other machine, and name it in PTS_DOWNLOAD_CACHE there:")
    print(download_cache())
    return exit_status


def install_dependencies(parser: ArgumentParser, argv: list[str]) -> int:
    from pts_py.harness.install.system_packages import install_commands, missing_packages

    add_test_arguments(parser)
    by_profile = _runnable_cases(parser.parse_intermixed_args(argv))
    profiles = [owner for cases in by_profile for owner in cases[0].profile.lineage]
    missing = list(dict.fromkeys(p for profile in profiles for p in missing_packages(profile)))
    if not missing:
        notify("No system package is missing.")
        return status.DONE
    notify(f"Missing: {', '.join(package.name for package in missing)}. To install them, run:")
    print(*install_commands(missing), sep="\n")
    return status.FAILED


def list_installed(parser: ArgumentParser, argv: list[str]) -> int:
    from pts_py.harness.install.manage import installed_profiles

    parser.parse_args(argv)
    profiles = installed_profiles()
    if not profiles:
        notify("No test is installed.")
    width = max((len(profile.id) for profile in profiles), default=0)
    for id, title, date, seconds in profiles:
        print(f"{id:{width}}  {date}  {seconds:6.1f} s  {title}")
    return status.DONE


def remove_installed(parser: ArgumentParser, argv: list[str]) -> int:
    from pts_py.harness.catalog.names import local_id
    from pts_py.harness.install.manage import installs_named, uninstall
    from pts_py.harness.measure.lock import one_at_a_time

    parser.add_argument("tests", nargs="+", metavar="TEST", help="an installed profile")
    named = []
    for test in parser.parse_args(argv).tests:
        folder = Path(test).resolve()
        is_folder = os.sep in test and (folder / "test-definition.xml").is_file()
        named += installs_named(local_id(folder.name) if is_folder else test)
    with one_at_a_time():
        for profile_id in dict.fromkeys(named):
            uninstall(profile_id)
            notify(f"Removed {profile_id}.")
    return status.DONE


def diagnostics(parser: ArgumentParser, argv: list[str]) -> int:
    from pts_py.harness.install.variables import pts_variables

    parser.parse_args(argv)
    for name, value in sorted(pts_variables().items()):
        print(f"{name}={shlex.quote(value)}")
    notify("Scripts also get HOME (their install folder), and the executable gets LOG_FILE.")
    return status.DONE


def _runnable_cases(args: Namespace) -> "list[list[Case]]":
    """The cases that this machine can run, by profile."""
    from pts_py.harness.catalog.selection import select

    selection = select(args.tests, args.option, args.all)
    skips = (f"Skipping {c.profile.id}: {c.skip}." for c in selection.cases if c.skip)
    for note in dict.fromkeys([*selection.notes, *skips]):
        notify(note)
    by_profile: dict[str, list[Case]] = {}
    for case in selection.cases:
        if not case.skip:
            by_profile.setdefault(case.profile.id, []).append(case)
    return list(by_profile.values())


def _for_each_profile(args: Namespace, work: "Callable[[list[Case]], None]") -> int:
    """One profile's failure does not stop the others."""
    from pts_py.harness.install.model import Unsupported
    from pts_py.harness.measure.lock import one_at_a_time

    exit_status = status.DONE
    by_profile = _runnable_cases(args)
    # Take the measuring lock, as an install would disturb a measurement.
    with one_at_a_time():
        for cases in by_profile:
            try:
                work(cases)
            except Unsupported as reason:
                notify(f"Skipping {cases[0].profile.id}: {reason}")
            except Failure as failure:
                notify(str(failure))
                exit_status = status.FAILED
    return exit_status
