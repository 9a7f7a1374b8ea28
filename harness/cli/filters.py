"""The flags of `compare` that choose runs and results, or change what the values mean."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial

from pts_py.harness.messages import notify
from pts_py.reporting.analysis import filters, transforms
from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import Row
from pts_py.reporting.catalog_info import SuiteInfo
from pts_py.reporting.errors import InputError, unknown_name
from pts_py.reporting.results import edits
from pts_py.reporting.results.model import ResultFile
from pts_py.reporting.results.near_matches import join_near_matches, near_matches
from pts_py.reporting.wording import counted


def add_filter_arguments(parser: ArgumentParser) -> None:
    chosen = parser.add_argument_group("what is compared (each flag may be repeated)")
    for flag, metavar, text in (
        ("--run", "RUN", "only these runs, in this order"),
        ("--exclude-run", "RUN", "leave this run out"),
        ("--title", "TEXT", "only results whose title or description holds the text"),
        ("--exclude-title", "TEXT", "leave such results out"),
        ("--suite", "SUITE", "only the tests of this suite"),
    ):
        chosen.add_argument(flag, action="append", default=[], metavar=metavar, help=text)
    shown = parser.add_argument_group("what is shown (the regression check still sees the rest)")
    shown.add_argument(
        "--faster-than", nargs=2, metavar=("RUN", "OTHER"), help="only where RUN beats OTHER"
    )
    for flag, text in (
        ("--hide-noisy", "hide results whose samples scatter by over 6%%"),
        ("--hide-incomplete", "hide results that a run lacks or failed"),
        ("--hide-little-change", "hide results in which all runs lie within 3%%"),
        ("--notable", "only the results in which the runs differ most"),
    ):
        shown.add_argument(flag, action="store_true", help=text)
    values = parser.add_argument_group("what the values are")
    for flag, text in (
        ("--join-near-matches", "compare rows that differ in a version or a wording"),
        ("--remove-outliers", "drop samples far from their mean"),
        ("--normalize", "show speed relative to --baseline, or else to the slowest run"),
    ):
        values.add_argument(flag, action="store_true", help=text)
    values.add_argument("--per", choices=("core", "thread", "watt", "dollar"), type=str.lower)
    values.add_argument(
        "--price", action="append", default=[], metavar="RUN=PRICE", help="for --per dollar"
    )


def prepared(file: ResultFile, arguments: Namespace) -> ResultFile:
    """The chosen runs, with their prices and with near matches joined."""
    file = edits.set_prices(file, arguments.price)
    if arguments.exclude_run:
        file = edits.remove_runs(file, arguments.exclude_run)
    if arguments.run:
        file = edits.keep_runs(file, arguments.run)
    if arguments.join_near_matches:
        matches = near_matches(file)
        for match in matches:
            notify(f"Joined {match}")
        file = join_near_matches(file, matches)
    return file


def transformed(comparison: Comparison, arguments: Namespace) -> Comparison:
    """With the values that were asked for."""
    if arguments.remove_outliers:
        comparison = comparison.transformed(transforms.without_outliers)
    if arguments.per:
        comparison = comparison.transformed(partial(transforms.per, unit=arguments.per))
    if arguments.normalize:
        run = arguments.baseline and comparison.baseline
        comparison = comparison.transformed(partial(transforms.normalized, run=run))
    return comparison


def chosen_results(comparison: Comparison, arguments: Namespace) -> Comparison:
    if not (arguments.title or arguments.exclude_title or arguments.suite):
        return comparison
    suites = _find_suites(arguments.suite, comparison.file) if arguments.suite else []
    chosen = comparison.where(
        lambda row: (
            (not arguments.title or any(filters.matches(row, text) for text in arguments.title))
            and not any(filters.matches(row, text) for text in arguments.exclude_title)
            and (not suites or any(filters.in_suite(row, suite) for suite in suites))
        )
    )
    if not chosen.rows:
        raise InputError("No result is left by --title, --exclude-title and --suite.")
    return chosen


def shown_results(comparison: Comparison, arguments: Namespace) -> Comparison:
    tests: list[Callable[[Row], bool]] = []
    if arguments.faster_than:
        run, other = (edits.find_run(comparison.file, name) for name in arguments.faster_than)
        tests.append(lambda row: filters.faster_than(row, run, other))
    if arguments.hide_noisy:
        tests.append(lambda row: not filters.is_noisy(row))
    if arguments.hide_incomplete:
        tests.append(lambda row: not filters.is_incomplete(row, comparison.primary_runs))
    if arguments.hide_little_change:
        tests.append(lambda row: not filters.has_little_change(row))
    if arguments.notable:
        notable = set(map(id, filters.notable(comparison.rows)))
        tests.append(lambda row: id(row) in notable)
    return comparison.where(lambda row: all(test(row) for test in tests)) if tests else comparison


def caveats(arguments: Namespace, hidden: int) -> list[str]:
    """What a reader of the report could not know without seeing the flags."""
    sentences = []
    if arguments.per:
        sentences.append(f"Here, faster and slower mean performance per {arguments.per}.")
    if arguments.remove_outliers:
        sentences.append("Outliers were removed, so the intervals may be too narrow.")
    if hidden:
        sentences.append(f"Filters hide {counted(hidden, 'result')}, from the means too.")
    return sentences


def _find_suites(names: list[str], file: ResultFile) -> list[SuiteInfo]:
    from pts_py.harness.catalog.catalog_info import about

    suites = about(file).suites
    known = {key.casefold(): suite for suite in suites for key in (suite.name, suite.title)}
    wanted = [name.strip().casefold().removeprefix("pts/") for name in names]
    for name in wanted:
        if name not in known:
            raise unknown_name("suite", name, [suite.name for suite in suites])
    return [known[name] for name in wanted]
