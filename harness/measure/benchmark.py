"""A run from its plan to its saved result, begun or resumed."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from pts_py.harness.catalog.model import Case
from pts_py.harness.errors import Failure
from pts_py.harness.measure import progress
from pts_py.harness.measure.execute.context import ProcessContext, process_context
from pts_py.harness.measure.lock import one_at_a_time
from pts_py.harness.measure.plan import (
    Destination,
    Plan,
    load_plan,
    plan_jobs,
    plan_path,
    save_plan,
)
from pts_py.harness.measure.prepare import Installer, PreparedJobs, prepare_jobs
from pts_py.harness.measure.record import journal
from pts_py.harness.measure.record.journal import Resumed, Skipped
from pts_py.harness.measure.record.recorder import Recorder
from pts_py.harness.measure.record.resume import machine_signature, restore_variables
from pts_py.harness.measure.record.state import fits
from pts_py.harness.measure.rounds import Rounds
from pts_py.harness.measure.settings import Settings
from pts_py.harness.measure.variants import Variant
from pts_py.harness.messages import notify
from pts_py.harness.process.interrupts import uninterrupted
from pts_py.harness.system.facts import SystemFacts, describe_system
from pts_py.harness.system.sensors import Sensor, choose_sensors
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.merge import merge
from pts_py.reporting.results.model import ResultFile
from pts_py.reporting.results.reader import read_result_file
from pts_py.reporting.results.sources import Source
from pts_py.reporting.results.store import COMPOSITE, remove_result, result_folder, update_result

# Power is read over the whole process, so its start-up must be a small part of that.
_POWER_TRIAL_SECONDS = 10


class Outcome(NamedTuple):
    file: ResultFile
    runs: list[str]
    failed: bool
    interrupted: bool


def make_plan(
    cases: list[Case], variants: list[Variant], settings: Settings, naming: Destination
) -> Plan:
    return Plan(
        id=secrets.token_hex(8),
        naming=naming,
        settings=settings,
        variants=variants,
        jobs=plan_jobs(cases, variants),
        seed=secrets.randbits(32),
    )


def begin(plan: Plan, installer: Installer, repeated: Source | None = None) -> Outcome:
    folder = result_folder(plan.naming.result)
    if (folder / COMPOSITE).exists():
        # Find out now, not after the install, if the result cannot take another run.
        read_result_file(folder / COMPOSITE)
    try:
        return _begin(plan, installer, repeated)
    finally:
        if plan.naming.temporary and folder.exists():
            discard(folder)


def discard(folder: Path) -> None:
    """Remove a saved result, and the private plans of its unfinished runs."""
    plans = [plan_path(path.stem) for path in journal.journals(folder)]
    remove_result(folder)
    for plan in plans:
        plan.unlink(missing_ok=True)


def resume(result: str, installer: Installer) -> Iterator[Outcome | InputError]:
    """Finish each of the result's runs that has trials left, or a case without a value.

    A run that cannot be resumed gives the reason, and does not hold up the others.
    """
    with one_at_a_time(), process_context() as context:
        for path in journal.journals(result_folder(result)):
            events, damaged = journal.read_journal(path)
            if journal.Completed() in events:
                continue
            try:
                plan, facts = _resumable(path, result)
            except InputError as error:
                yield InputError(f"{error} `pts-py benchmark {result}` repeats it as a new run.")
                continue
            sound = [event for event in events if fits(event, plan)]
            if damaged := damaged + len(events) - len(sound):
                notify(f"{path} has damaged lines ({damaged}); what they held is measured again.")
            yield _resume(Recorder(plan, facts, [*sound, Resumed()]), installer, context)


def _begin(plan: Plan, installer: Installer, repeated: Source | None) -> Outcome:
    sensors = _sensors(plan)
    if any(sensor.is_power for sensor in sensors) and not plan.settings.trial_seconds:
        plan = replace(plan, settings=replace(plan.settings, trial_seconds=_POWER_TRIAL_SECONDS))
    progress.show_plan(plan)
    with one_at_a_time(), process_context() as context:
        facts = describe_system()
        plan = replace(plan, surroundings=machine_signature(facts))
        prepared = prepare_jobs(plan, plan.jobs, installer, context)
        if prepared.bad_input and not prepared.launchers:
            raise InputError("\n".join(dict.fromkeys(prepared.bad_input)))
        if repeated:
            _adopt(repeated, plan.naming.result)
        save_plan(plan)
        recorder = Recorder(plan, facts, [])
        _record_readiness(recorder, prepared)
        for number, name in enumerate(recorder.names):
            if name != (wanted := plan.wanted_name(number, facts.processor_name)):
                progress.say(f"The result has a run {wanted!r} already, so this one is {name!r}.")
        progress.show_resume_command(plan, "If this run is cut short, resume it with:")
        return _measure(recorder, prepared, sensors, context)


def _resume(recorder: Recorder, installer: Installer, context: ProcessContext) -> Outcome:
    plan, state = recorder.plan, recorder.state
    jobs = [job.job for group in state.groups if not group.stop for job in group.active]
    prepared = prepare_jobs(plan, jobs, installer, context)
    for event in prepared.not_runnable:
        # Recording it would void trials that were sound when they were taken.
        if state.jobs[event.job].good:
            raise Failure(
                f"{plan.jobs[event.job].title} cannot be resumed, and its trials are kept for "
                f"another try: {event.reason}"
            )
    recorder.record(Resumed())
    _record_readiness(recorder, prepared)
    progress.say(f"Resuming {', '.join(recorder.names)} after {len(state.trials)} trials.")
    return _measure(recorder, prepared, _sensors(plan), context)


def _adopt(repeated: Source, result: str) -> None:
    """Put the runs of a result that is being repeated into the one that gains the new run."""

    def with_repeated(saved: ResultFile | None) -> ResultFile:
        return (
            merge([saved, repeated.file], [result, repeated.name]).file if saved else repeated.file
        )

    if repeated.folder != result_folder(result):
        update_result(result, with_repeated)


def _resumable(path: Path, result: str) -> tuple[Plan, SystemFacts]:
    """The journal's plan, and the system with the plan's variables set again."""
    if not plan_path(path.stem).is_file():
        raise InputError(f"The run of {path} was not written in this data folder.")
    plan = load_plan(path.stem).saved_as(result)
    restore_variables(plan.surroundings.speed_variables)
    facts = describe_system()
    then, now = plan.surroundings.machine, machine_signature(facts).machine
    if then != now:
        raise InputError(f"The run began on {then}; this is {now}.")
    return plan, facts


def _sensors(plan: Plan) -> list[Sensor]:
    sensors, unreadable = choose_sensors(list(plan.settings.sensors))
    for name, reason in unreadable.items():
        notify(f"The sensor {name} cannot be read and is left out: {reason}")
    return sensors


def _measure(
    recorder: Recorder, prepared: PreparedJobs, sensors: list[Sensor], context: ProcessContext
) -> Outcome:
    interrupted = False
    try:
        try:
            Rounds(recorder, prepared.launchers, sensors, context).run()
        except KeyboardInterrupt:
            interrupted = True
        with uninterrupted():
            file = recorder.save()
            if recorder.state.complete:
                recorder.record(journal.Completed())
                plan_path(recorder.plan.id).unlink(missing_ok=True)
    except OSError:
        with suppress(OSError):
            recorder.save()
        progress.show_resume_command(recorder.plan, "The run cannot go on. Resume it with:")
        raise
    progress.show_activity("")
    if interrupted:
        progress.show_resume_command(recorder.plan, "Interrupted. Resume with:")
    return Outcome(file, recorder.names, recorder.state.failed, interrupted)


def _record_readiness(recorder: Recorder, prepared: PreparedJobs) -> None:
    recorder.record(*prepared.events)
    recorder.save()
    for event in prepared.not_runnable:
        job = recorder.plan.jobs[event.job]
        if isinstance(event, Skipped):
            progress.show_skip(job, event.reason)
        else:
            transcript = prepared.transcripts.get(job.index)
            log = None if transcript is None else recorder.log(job, "Preparation", transcript)
            progress.show_failure(recorder, job, event.reason, log)
