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
from pts_py.harness.measure.execute.process import ProcessExecutor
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
from pts_py.harness.measure.programs import named_programs, profile_digest
from pts_py.harness.measure.record import journal
from pts_py.harness.measure.record.journal import Completed, Event, Installed, Resumed
from pts_py.harness.measure.record.publishable import publishable
from pts_py.harness.measure.record.recorder import Recorder
from pts_py.harness.measure.record.result_file import check_rows
from pts_py.harness.measure.record.resume import machine_signature, restore_variables
from pts_py.harness.measure.record.state import RunState, fits
from pts_py.harness.measure.rounds import ProgramChanged, measure
from pts_py.harness.measure.settings import Settings
from pts_py.harness.measure.variants import Variant
from pts_py.harness.messages import notify
from pts_py.harness.process.interrupts import uninterrupted
from pts_py.harness.system.facts import SystemFacts, describe_system
from pts_py.harness.system.sensors import Sensor, choose_sensors
from pts_py.reporting.errors import InputError
from pts_py.reporting.results import store
from pts_py.reporting.results.merge import merge
from pts_py.reporting.results.model import ResultFile
from pts_py.reporting.results.reader import read_result_file
from pts_py.reporting.results.sources import Source

# Power is read over the whole process, so its start-up must be a small part of that.
_POWER_TRIAL_SECONDS = 10


class SavedRun(NamedTuple):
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
        program_digests=_digests(cases),
        named_programs=_programs(cases),
    )


def begin(plan: Plan, installer: Installer, repeated: Source | None = None) -> SavedRun:
    folder = store.result_folder(plan.naming.result)
    # Find out now, not after the install, if the result cannot take another run.
    if (folder / store.COMPOSITE).exists():
        check_rows(read_result_file(folder / store.COMPOSITE), plan)
    if repeated:
        check_rows(repeated.file, plan)
    try:
        with store.being_measured(plan.naming.result):
            return _begin(plan, installer, repeated)
    finally:
        if plan.naming.temporary and folder.exists():
            store.remove_result(folder)
            plan_path(plan.id).unlink(missing_ok=True)


def resume(result: str, installer: Installer) -> Iterator[SavedRun | InputError]:
    """Finish each of the result's runs that has trials left, or a case without a value.

    A run that cannot be resumed gives the reason, and does not hold up the others.
    """
    with store.being_measured(result), one_at_a_time():
        for path in journal.journals(store.result_folder(result)):
            events, damaged = journal.read_journal(path)
            if Completed() in events:
                continue
            try:
                plan, facts = resumable(path, result)
                sound = [event for event in events if fits(event, plan)]
                if damaged := damaged + len(events) - len(sound):
                    notify(f"{path} has damaged lines ({damaged}); those trials are taken again.")
                yield _resume(plan, facts, sound, installer)
            except InputError as error:
                yield InputError(f"{error} `pts-py benchmark {result}` repeats it as a new run.")


def _digests(cases: list[Case]) -> dict[str, str]:
    profiles = {case.profile.id: case.profile for case in cases}
    return {id: profile_digest(profile) for id, profile in profiles.items()}


def _programs(cases: list[Case]) -> dict[str, str]:
    return named_programs({case.profile.id: case.profile for case in cases}.values())


def _begin(plan: Plan, installer: Installer, repeated: Source | None) -> SavedRun:
    sensors = _sensors(plan)
    if any(sensor.is_power for sensor in sensors) and not plan.settings.trial_seconds:
        plan = replace(plan, settings=replace(plan.settings, trial_seconds=_POWER_TRIAL_SECONDS))
    progress.show_plan(plan)
    with one_at_a_time():
        facts = describe_system()
        plan = replace(plan, machine=machine_signature(facts))
        prepared = prepare_jobs(plan, plan.jobs, installer)
        if prepared.bad_input and not prepared.launchers:
            raise InputError("\n".join(dict.fromkeys(prepared.bad_input)))
        if repeated:
            _adopt(repeated, plan.naming.result)
        save_plan(plan)
        progress.show_resume_command(plan, "If this run is cut short, resume it with:")
        return _measure(RunState(plan), facts, prepared, sensors)


def _resume(plan: Plan, facts: SystemFacts, events: list[Event], installer: Installer) -> SavedRun:
    state = RunState(plan)
    for event in (*events, Resumed()):
        state.add(event)
    digests = _digests([job.case for job in plan.jobs])
    for job in state.jobs:
        id = job.job.case.profile.id
        if job.good and plan.program_digests.get(id, digests[id]) != digests[id]:
            raise InputError(f"The scripts or code of {id} have changed since the run began.")
    for path, digest in _programs([job.job.case for job in state.jobs if job.good]).items():
        if plan.named_programs.get(path, digest) != digest:
            raise InputError(f"{path} has changed since the run began.")
    programs = _programs([job.case for job in plan.jobs])
    state.plan = replace(plan, program_digests=digests, named_programs=programs)
    jobs = [job.job for group in state.groups if not group.stop for job in group.active]
    prepared = prepare_jobs(plan, jobs, installer)
    for event in prepared.events:
        job = state.jobs[event.job]
        # Recording a failure would void trials that were sound when they were taken.
        if job.good and not isinstance(event, Installed):
            raise Failure(
                f"{job.job.title} cannot be resumed, and its trials are kept for another try: "
                f"{event.reason}"
            )
        if job.good and job.installed and isinstance(event, Installed):
            then = job.installed.packages
            if changed := [
                name for name, now in event.packages.items() if then.get(name, now) != now
            ]:
                raise InputError(f"The version of {', '.join(changed)} has changed since the run.")
    save_plan(state.plan)
    journal.append(
        journal.journal_path(store.result_folder(plan.naming.result), plan.id), Resumed()
    )
    progress.say(f"Resuming after {len(state.trials)} trials.")
    return _measure(state, facts, prepared, _sensors(plan))


def _adopt(repeated: Source, result: str) -> None:
    """Put the runs of a result that is being repeated into the one that gains the new run."""

    def with_repeated(saved: ResultFile | None) -> ResultFile:
        return (
            merge([saved, repeated.file], [result, repeated.name]).file if saved else repeated.file
        )

    if repeated.folder != store.result_folder(result):
        store.update_result(result, with_repeated)


def resumable(path: Path, result: str) -> tuple[Plan, SystemFacts]:
    """The journal's plan, and the system with the plan's variables set again."""
    if not plan_path(path.stem).is_file():
        raise InputError(f"The run of {path} was not written in this data folder.")
    plan = load_plan(path.stem).saved_as(result)
    restore_variables(plan.machine.speed_variables)
    facts = describe_system()
    then, now = plan.machine.machine, machine_signature(facts).machine
    if then != now:
        raise InputError(f"The run began on {then}; this is {now}.")
    return plan, facts


def _sensors(plan: Plan) -> list[Sensor]:
    sensors, unreadable = choose_sensors(list(plan.settings.sensors))
    for name, reason in unreadable.items():
        notify(f"The sensor {name} cannot be read and is left out: {reason}")
    return sensors


def _measure(
    state: RunState, facts: SystemFacts, prepared: PreparedJobs, sensors: list[Sensor]
) -> SavedRun:
    plan, recorder, interrupted = state.plan, Recorder(state, facts), False
    observers = (recorder, progress.Progress(state, recorder))
    recorder.save()
    for number, name in enumerate(recorder.names):
        if not state.trials and name != (wanted := plan.wanted_name(number, facts.processor_name)):
            progress.say(f"The result has a run {wanted!r} already, so this one is {name!r}.")
    try:
        for event in (publishable(plan, event) for event in prepared.events):
            state.add(event)
            for observer in observers:
                observer.recorded(event, prepared.transcripts.get(event.job, ""))
        try:
            with ProcessExecutor(plan, prepared.launchers, sensors) as executor:
                measure(state, executor, observers)
        except KeyboardInterrupt:
            interrupted = True
        with uninterrupted():
            file = recorder.save()
            if state.complete:
                recorder.recorded(Completed(), "")
                plan_path(plan.id).unlink(missing_ok=True)
    except (OSError, ProgramChanged):
        with suppress(OSError):
            recorder.save()
        progress.show_resume_command(plan, "The run cannot go on. Resume it with:")
        raise
    progress.show_activity("")
    if interrupted:
        progress.show_resume_command(plan, "Interrupted. Resume with:")
    return SavedRun(file, recorder.names, state.failed, interrupted)
