"""Listings, `info` and `search`."""

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Sequence

from pts_py.harness.catalog import locations, upstream
from pts_py.harness.catalog.locations import PROFILES, SUITES, Kind, Location
from pts_py.harness.catalog.lookup import (
    available_offline,
    find,
    readable_profiles,
    readable_suites,
)
from pts_py.harness.catalog.model import Profile
from pts_py.harness.catalog.names import existing_path
from pts_py.harness.catalog.suites import Suite
from pts_py.harness.cli import status
from pts_py.harness.messages import notify
from pts_py.reporting.errors import InputError
from pts_py.reporting.export.terminal import plain

Row = tuple[str, str, str]


def list_tests(parser: ArgumentParser, argv: list[str]) -> int:
    _print_rows([_row(profile) for profile in readable_profiles(_listed(parser, argv, PROFILES))])
    return status.DONE


def list_suites(parser: ArgumentParser, argv: list[str]) -> int:
    _print_rows([_row(suite) for suite in readable_suites(_listed(parser, argv, SUITES))])
    return status.DONE


def info(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument(
        "tests",
        nargs="+",
        metavar="TEST",
        help="a profile, suite or result, or a folder of many profiles",
    )
    pages = ["\n".join(_description(test)) for test in parser.parse_args(argv).tests]
    print("\n\n".join(pages))
    return status.DONE


def search(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("words", nargs="+", metavar="WORD", help="every word must occur")
    words = " ".join(parser.parse_args(argv).words).casefold().split()
    rows = [row for row, text in _searchable() if all(word in text.casefold() for word in words)]
    if not rows:
        notify("Nothing matches. PTS's profiles are searched once they have been fetched.")
    _print_rows(rows)
    return status.DONE


def refresh(parser: ArgumentParser, argv: list[str]) -> int:
    parser.parse_args(argv)
    sources = [
        source for kind in (PROFILES, SUITES) for source in upstream.sources(kind.collection)
    ]
    for source in dict.fromkeys(sources):
        upstream.refresh(source)
    for kind in (PROFILES, SUITES):
        print(f"{len(locations.newest(locations.everything(kind, fetch=False)))} {kind.noun}s")
    return status.DONE


def _listed(parser: ArgumentParser, argv: list[str], kind: Kind) -> list[Location]:
    parser.add_argument(
        "--upstream", action="store_true", help="add PTS's own, fetching them if need be"
    )
    args = parser.parse_args(argv)
    found = [*locations.bundled(kind), *locations.local(kind)]
    if args.upstream or args.command == "list-all-tests":
        found += locations.everything(kind, fetch=True)
    else:
        notify(f"Bundled and local {kind.noun}s; --upstream adds those of PTS.")
    return locations.newest(found)


def _description(reference: str) -> Iterable[str]:
    from pts_py.harness.catalog.coverage import survey
    from pts_py.harness.cli import info

    try:
        found = find(reference)
    except InputError:
        folder = existing_path(reference)
        if collection := folder and survey(folder):
            return info.survey_lines(collection)
        raise
    if isinstance(found, Profile):
        return info.profile_lines(found)
    if isinstance(found, Suite):
        return info.suite_lines(found)
    for message in found.messages:
        notify(message)
    return info.result_lines(found)


def _searchable() -> Iterator[tuple[Row, str]]:
    """Each profile, suite and saved result, with the text that is searched."""
    from pts_py.reporting.results.sources import open_result
    from pts_py.reporting.results.store import saved_folders

    for profile in readable_profiles(available_offline(PROFILES)):
        entries = (entry.name for option in profile.options for entry in option.entries)
        text = (profile.id, profile.title, profile.description, *profile.tags, *entries)
        yield (profile.id, profile.title, "profile"), " ".join(text)
    for suite in readable_suites(available_offline(SUITES)):
        text = (suite.id, suite.title, suite.description, *(m.test for m in suite.members))
        yield (suite.id, suite.title, "suite"), " ".join(text)
    for name in saved_folders():
        try:
            file = open_result(name).file
        except InputError as error:
            notify(f"Passed over {name}: {error}")
            continue
        runs = (f"{run.name} {run.hardware_text} {run.software_text}" for run in file.runs)
        results = (f"{r.profile} {r.title} {r.description}" for r in file.results)
        text = (name, file.title, file.description, *runs, *results)
        yield (name, file.title, "result"), " ".join(text)


def _row(test: Profile | Suite) -> Row:
    return test.id, test.title, test.test_type


def _print_rows(rows: Sequence[Row]) -> None:
    """One line each, however long, so that `grep` and `cut` work."""
    id_width, title_width = (max((len(row[n]) for row in rows), default=0) for n in (0, 1))
    for id, title, kind in rows:
        print(plain(f"{id:{id_width}}  {title:{title_width}}  {kind}".rstrip()))
