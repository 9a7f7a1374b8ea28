"""`benchmark`, `run` and `finish-run`."""

import secrets
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import replace

from pts_py.harness import pts_variables
from pts_py.harness.catalog.selection import Selection, select
from pts_py.harness.cli import run_arguments, status
from pts_py.harness.cli.compare import add_gate_arguments, checked_gate, gate_status
from pts_py.harness.cli.experiment import parse_with_experiment
from pts_py.harness.cli.run_arguments import add_benchmark_arguments, expanded_variable
from pts_py.harness.install.installer import install, installed
from pts_py.harness.measure.benchmark import SavedRun, begin, make_plan, resume
from pts_py.harness.measure.plan import Destination
from pts_py.harness.measure.prepare import Installer
from pts_py.harness.measure.preview import dry_run_lines
from pts_py.harness.measure.variants import Variant, find_python, parse_variants, split_command
from pts_py.harness.messages import notify
from pts_py.harness.process.interrupts import catch_interrupts, uninterrupted
from pts_py.reporting.analysis.comparison import compare
from pts_py.reporting.analysis.gate import checked_limits
from pts_py.reporting.analysis.summary import narrowed
from pts_py.reporting.errors import InputError, unknown_name
from pts_py.reporting.export.terminal import wants_colour
from pts_py.reporting.export.text import run_summary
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
    if status.INTERRUPTED not in statuses:
        from pts_py.harness.cli.tune import finish_searches

        statuses += finish_searches(folder.name)
    if not statuses:
        notify(f"{folder.name} has no unfinished run.")
    return max(statuses, default=status.DONE)


def add_local_arguments(parser: ArgumentParser) -> None:
    """The flags that a fleet does not take."""
    summary = "print the cases, variants, installs and expected time; change nothing"
    parser.add_argument("--dry-run", action="store_true", help=summary)
    add_gate_arguments(parser)


def common_variant(args: Namespace) -> Variant:
    """The settings that every variant starts from."""
    prefix = pts_variables.exec_prefix()
    return Variant(
        python=find_python(args.python) if args.python else "", prefix=split_command(prefix)
    )


def selected(args: Namespace, remember: bool = True) -> Selection:
    form = args.command.partition("-")[0]
    selection = select(
        args.tests,
        args.option,
        args.all,
        form == "default",
        form == "batch",
        args.variant,
        remember,
    )
    for note in selection.notes:
        notify(note)
    return selection


def _measure(parser: ArgumentParser, argv: list[str], installer: Installer) -> int:
    add_benchmark_arguments(parser)
    add_local_arguments(parser)
    args = parse_with_experiment(parser, argv)
    checked_limits(args.fail_on_regression, args.fail_on_p99_regression, args.min_cosine)
    settings = run_arguments.settings_from(args)
    settings = replace(settings, loss_limit_percent=args.fail_on_regression)
    selection = selected(args, remember=not args.dry_run)
    variants = parse_variants(selection.variants, common_variant(args))
    if len(variants) < 2 and not selection.repeated:
        _require_baseline(args)
    if args.dry_run:
        plan = make_plan(selection.cases, variants, settings, Destination("", ""))
        print("\n".join(dry_run_lines(plan)))
        return status.DONE
    naming = naming_from(args, selection)
    try:
        plan = make_plan(selection.cases, variants, settings, naming)
        catch_interrupts()
        outcome = begin(plan, installer, selection.repeated)
    finally:
        store.release_name(naming.result)
    return _report(outcome, None if naming.temporary else naming.result, args)


def _require_baseline(args: Namespace) -> None:
    """Refuse now a check that would have nothing to compare after the run."""
    if args.fail_on_regression is None and args.fail_on_p99_regression is None:
        return
    name = args.name or expanded_variable("TEST_RESULTS_NAME")
    if not (name and (store.result_folder(name) / store.COMPOSITE).exists()):
        raise InputError(
            "Checking for a regression needs a baseline: give two variants, or a result to repeat."
        )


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


def _report(outcome: SavedRun, saved_as: str | None, args: Namespace | None = None) -> int:
    with uninterrupted():
        from pts_py.harness.cli.pages import write_saved_page

        page = saved_as and write_saved_page(saved_as)
    whole, gate = compare(outcome.file), None
    if args and not outcome.interrupted:
        ours = narrowed(whole, outcome.runs)
        # If no earlier run has these cases, the check finds that its results have vanished.
        gate = checked_gate(ours if len(ours.runs) > 1 else whole, args)
    print(run_summary(whole, outcome.runs, gate, colour=wants_colour()))
    if page:
        print(f"Result page: {page}")
    if outcome.interrupted:
        return status.INTERRUPTED
    return gate_status(gate) or (status.FAILED if outcome.failed else status.DONE)
