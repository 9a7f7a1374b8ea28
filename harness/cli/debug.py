"""`debug-run`: one trial of each case, with the parser's steps shown and nothing saved."""

from argparse import ArgumentParser

from pts_py.harness.cli import status
from pts_py.harness.cli.benchmark import common_variant, selected
from pts_py.harness.cli.run_arguments import add_case_arguments
from pts_py.harness.install.installer import install
from pts_py.harness.measure.benchmark import make_plan
from pts_py.harness.measure.execute.executor import Outcome
from pts_py.harness.measure.execute.launcher import Launcher
from pts_py.harness.measure.execute.process import ProcessExecutor
from pts_py.harness.measure.lock import one_at_a_time
from pts_py.harness.measure.plan import Destination
from pts_py.harness.measure.prepare import prepare_jobs
from pts_py.harness.measure.record.journal import Skipped, Trial
from pts_py.harness.measure.settings import Settings
from pts_py.harness.measure.variants import parse_variants
from pts_py.harness.process.interrupts import catch_interrupts


def debug_run(parser: ArgumentParser, argv: list[str]) -> int:
    add_case_arguments(parser)
    args = parser.parse_intermixed_args(argv)
    settings = Settings(trials=1, timeout_seconds=args.timeout)
    selection = selected(args)
    variants = parse_variants(selection.variants, common_variant(args))
    plan = make_plan(selection.cases, variants, settings, Destination("", ""))
    catch_interrupts()
    with one_at_a_time():
        prepared = prepare_jobs(plan, plan.jobs, install)
        for event in prepared.not_runnable:
            print(f"{plan.jobs[event.job].title}\n{prepared.transcripts.get(event.job, '')}")
            print(f"{'Skipped' if isinstance(event, Skipped) else 'Failed'}: {event.reason}")
        with ProcessExecutor(plan, prepared.launchers, []) as executor:
            succeeded = [_debug(launcher, executor) for launcher in prepared.launchers.values()]
    return status.DONE if all(succeeded) and not prepared.failed else status.FAILED


def _debug(launcher: Launcher, executor: ProcessExecutor) -> bool:
    print(f"{launcher.job.title}\nFolder:  {launcher.installation.folder}")
    print(f"Command: {launcher.command}", flush=True)
    steps: list[str] = []
    executor.trace, outcomes = steps.append, list[Outcome]()
    try:
        outcomes += executor.run([launcher.job], 0)
    finally:
        outcomes += executor.finish()
    for event, transcript in outcomes:
        print(f"\nThe log, then anything else that was printed:\n{transcript}")
        if not isinstance(event, Trial):
            print(f"Failed: {event.reason}")
            continue
        if steps:
            print("The parser:", *steps, sep="\n  ")
        for metric in event.metrics:
            print(f"Result: {metric.text or metric.value} {metric.scale}")
        if event.error or event.report.skip:
            print(f"Failed: {event.error}" if event.error else f"Skipped: {event.report.skip}")
    return all(isinstance(event, Trial) and not event.error for event, _ in outcomes)
