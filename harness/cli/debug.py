"""`debug-run`: one trial of each case, with the parser's steps shown and nothing saved."""

from argparse import ArgumentParser

from pts_py.harness.cli import status
from pts_py.harness.cli.benchmark import common_variant, selected
from pts_py.harness.cli.run_arguments import add_case_arguments
from pts_py.harness.errors import Failure
from pts_py.harness.install.installer import install
from pts_py.harness.measure.benchmark import make_plan
from pts_py.harness.measure.execute.context import process_context
from pts_py.harness.measure.execute.process import Launcher
from pts_py.harness.measure.lock import one_at_a_time
from pts_py.harness.measure.plan import Destination
from pts_py.harness.measure.prepare import prepare_jobs
from pts_py.harness.measure.record.journal import Skipped
from pts_py.harness.measure.settings import Settings
from pts_py.harness.process.interrupts import catch_interrupts
from pts_py.harness.process.supervisor import Supervisor


def debug_run(parser: ArgumentParser, argv: list[str]) -> int:
    add_case_arguments(parser)
    args = parser.parse_intermixed_args(argv)
    settings = Settings(trials=1, timeout_seconds=args.timeout)
    plan = make_plan(selected(args).cases, [common_variant(args)], settings, Destination("", ""))
    catch_interrupts()
    with one_at_a_time(), process_context() as context:
        prepared = prepare_jobs(plan, plan.jobs, install, context)
        for event in prepared.not_runnable:
            print(f"{plan.jobs[event.job].title}\n{prepared.transcripts.get(event.job, '')}")
            print(f"{'Skipped' if isinstance(event, Skipped) else 'Failed'}: {event.reason}")
        succeeded = [_debug(launcher) for launcher in prepared.launchers.values()]
    return status.DONE if all(succeeded) and not prepared.failed else status.FAILED


def _debug(launcher: Launcher) -> bool:
    print(f"{launcher.job.title}\nFolder:  {launcher.installation.folder}")
    print(f"Command: {launcher.command}", flush=True)
    steps: list[str] = []
    with Supervisor() as scripts:
        try:
            if not _script(launcher, scripts, "pre"):
                return False
            trial = launcher.trial(0, [], steps.append)
            print(f"\nThe log, then anything else that was printed:\n{launcher.transcript()}")
        finally:
            cleaned_up = _script(launcher, scripts, "post")
    if steps:
        print("The parser:", *steps, sep="\n  ")
    for metric in trial.metrics:
        print(f"Result: {metric.text or metric.value} {metric.scale}")
    if trial.error or trial.side.skip:
        print(f"Failed: {trial.error}" if trial.error else f"Skipped: {trial.side.skip}")
    return cleaned_up and not trial.error


def _script(launcher: Launcher, supervisor: Supervisor, step: str) -> bool:
    try:
        launcher.script(supervisor, step)
    except Failure as failure:
        print(f"{launcher.transcript()}\nFailed: {failure}")
        return False
    return True
