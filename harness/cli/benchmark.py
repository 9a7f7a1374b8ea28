"""`benchmark`, `run` and `finish-run`."""

import secrets
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pts_py.harness import pts_variables
from pts_py.harness.catalog.selection import Selection, select
from pts_py.harness.cli import run_arguments, status
from pts_py.harness.cli.run_arguments import add_benchmark_arguments, expanded_variable
from pts_py.harness.install.installer import install, installed
from pts_py.harness.measure.benchmark import SavedRun, begin, make_plan, resume
from pts_py.harness.measure.plan import Destination
from pts_py.harness.measure.prepare import Installer
from pts_py.harness.measure.variants import Variant, find_python, parse_variants, split_command
from pts_py.harness.messages import notify
from pts_py.harness.process.interrupts import catch_interrupts, uninterrupted
from pts_py.reporting.errors import InputError, unknown_name
from pts_py.reporting.export.terminal import wants_colour
from pts_py.reporting.results import store
from pts_py.reporting.results.names import checked_run_name
from pts_py.reporting.results.privacy import scrub
from pts_py.reporting.results.reader import read_result_file


def benchmark(parser: ArgumentParser, argv: list[str]) -> int:
    return _measure(parser, argv, install)


def run(parser: ArgumentParser, argv: list[str]) -> int:
    return _measure(parser, argv, installed)


def finish_run(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("result", metavar="RESULT", help="the name of a saved result")
    given = parser.parse_args(argv).result
    folder = store.result_folder(given)
    if not folder.is_dir():
        raise unknown_name("saved result", given, store.saved_names())
    catch_interrupts()
    statuses = []
    for outcome in resume(folder.name, install):
        if isinstance(outcome, InputError):
            notify(f"pts-py: {outcome}")
            statuses.append(status.BAD_INPUT)
            continue
        statuses.append(_report(outcome, folder.name))
        if outcome.interrupted:
            break
    if not statuses:
        notify(f"{folder.name} has no unfinished run.")
    return max(statuses, default=status.DONE)


def common_variant(args: Namespace) -> Variant:
    """The settings that every variant starts from."""
    prefix = pts_variables.exec_prefix()
    return Variant(
        python=find_python(args.python) if args.python else "", prefix=split_command(prefix)
    )


def selected(args: Namespace) -> Selection:
    form = args.command.partition("-")[0]
    selection = select(
        args.tests, args.option, args.all, form == "default", form == "batch", args.variant
    )
    for note in selection.notes:
        notify(note)
    return selection


def _measure(parser: ArgumentParser, argv: list[str], installer: Installer) -> int:
    add_benchmark_arguments(parser)
    args = parser.parse_intermixed_args(argv)
    settings = run_arguments.settings_from(args)
    selection = selected(args)
    variants = parse_variants(selection.variants, common_variant(args))
    naming = naming_from(args, selection)
    try:
        plan = make_plan(selection.cases, variants, settings, naming)
        catch_interrupts()
        outcome = begin(plan, installer, selection.repeated)
    finally:
        store.release_name(naming.result)
    return _report(outcome, None if naming.temporary else naming.result)


def naming_from(args: Namespace, selection: Selection) -> Destination:
    """Where the run is saved. A default name is claimed, so call this last."""
    run_name = args.id or expanded_variable("TEST_RESULTS_IDENTIFIER")
    run_name = run_name and checked_run_name(run_name)
    price = run_arguments.variable("COST_PERF_PER_DOLLAR", run_arguments.amount)
    if temporary := args.command == "dry-run":
        title = f"dry-run-{secrets.token_hex(4)}"
    else:
        title = args.name or expanded_variable("TEST_RESULTS_NAME")
        title = title or _default_name(args.tests, selection)
    return Destination(
        result=store.result_folder(title).name,
        title=title,
        description=scrub(expanded_variable("TEST_RESULTS_DESCRIPTION")),
        run=run_name,
        price=price,
        temporary=temporary,
    )


def _default_name(tests: list[str], selection: Selection) -> str:
    """The name of the result that is repeated, or else a new one such as `onnx-2027-01-04`."""
    if source := selection.repeated:
        path = store.result_folder(source.name) / store.COMPOSITE
        # Many files are called results.xml, so the name alone does not make them one result.
        if path.exists() and source.folder != path.parent.resolve():
            saved = {run.identity for run in read_result_file(path).runs}
            if saved.isdisjoint(run.identity for run in source.file.runs):
                return store.claim_name(source.name)
        return source.name
    first, *others = dict.fromkeys(case.profile.name for case in selection.cases)
    subject = Path(tests[0]).name if others and len(tests) == 1 else first
    return store.claim_name(f"{subject[:50]} {time.strftime('%Y-%m-%d')}")


def _report(outcome: SavedRun, saved_as: str | None) -> int:
    with uninterrupted():
        from pts_py.harness.cli.pages import write_saved_page
        from pts_py.reporting.analysis.comparison import compare
        from pts_py.reporting.export.text import run_summary

        page = saved_as and write_saved_page(saved_as)
    print(run_summary(compare(outcome.file), outcome.runs, colour=wants_colour()))
    if page:
        print(f"Result page: {page}")
    if outcome.interrupted:
        return status.INTERRUPTED
    return status.FAILED if outcome.failed else status.DONE
