"""A search from its plan to its saved result, begun or resumed."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from pts_py.harness.catalog.model import Case
from pts_py.harness.errors import Failure
from pts_py.harness.measure import progress
from pts_py.harness.measure.benchmark import SavedRun, resumable
from pts_py.harness.measure.execute.launcher import Launcher
from pts_py.harness.measure.execute.process import ProcessExecutor
from pts_py.harness.measure.execute.protocol import WorkloadReport
from pts_py.harness.measure.lock import one_at_a_time
from pts_py.harness.measure.plan import Job, Plan, plan_path, save_plan
from pts_py.harness.measure.prepare import Installer, prepare_jobs
from pts_py.harness.measure.record.journal import Event
from pts_py.harness.measure.record.publishable import publishable
from pts_py.harness.measure.record.result_file import run_names, with_run
from pts_py.harness.measure.record.resume import machine_signature
from pts_py.harness.measure.schedule import REAL_CLOCK
from pts_py.harness.process.interrupts import uninterrupted
from pts_py.harness.process.supervisor import Supervisor
from pts_py.harness.search.bench import Batch, Bench
from pts_py.harness.search.space import family
from pts_py.harness.search.standings import tuning_of
from pts_py.harness.search.strategy import Goal, Search
from pts_py.harness.system.facts import SystemFacts, describe_system
from pts_py.reporting.errors import InputError
from pts_py.reporting.results import store
from pts_py.reporting.results.extras import Tuning
from pts_py.reporting.results.model import ResultFile, json_text

# In a result's folder, this one holds the journals of unfinished searches.
_JOURNALS = "search"


class Tuned(NamedTuple):
    saved: SavedRun
    tuning: Tuning
    # Where the files lie that the snippet names.
    snippet_folder: str


def begin(plan: Plan, goal: Goal, installer: Installer) -> Tuned:
    with store.being_measured(plan.naming.result), one_at_a_time():
        facts = describe_system()
        plan = replace(plan, machine=machine_signature(facts))
        return _search(plan, goal, [], facts, installer)


def resume(result: str, installer: Installer) -> Iterator[Tuned]:
    for path in sorted(store.result_folder(result).glob(f"{_JOURNALS}/*.jsonl")):
        with store.being_measured(result), one_at_a_time():
            plan, facts = resumable(path, result)
            records: list[Goal | Batch] = []
            for line in path.read_bytes().splitlines():
                # A batch that was cut short as it was written is measured again.
                with suppress(msgspec.DecodeError):
                    records.append(msgspec.json.decode(line, type=Goal | Batch))
            if not records or not isinstance(goal := records[0], Goal):
                raise InputError(f"{path} is damaged, so the search has to start again.")
            batches = [each for each in records if isinstance(each, Batch)]
            yield _search(plan, goal, batches, facts, installer)


def _search(
    plan: Plan, goal: Goal, earlier: list[Batch], facts: SystemFacts, installer: Installer
) -> Tuned:
    journal = store.result_folder(plan.naming.result) / _JOURNALS / f"{plan.id}.jsonl"

    def keep(batch: Batch) -> None:
        if not journal.exists():
            save_plan(plan)
            _append(journal, goal)
            progress.show_resume_command(plan, "If this search is cut short, resume it with:")
        _append(journal, batch)

    machine = _Machine(installer)
    bench = Bench(plan, machine, earlier, keep)
    search = Search([job.case for job in plan.jobs], goal, bench, progress.say)
    how, interrupted = WorkloadReport(), False
    try:
        search.run()
        if search.winner and search.found.confirmation:
            how = machine.described(plan, search.winner.case)
    except KeyboardInterrupt:
        if not journal.exists():
            raise
        interrupted = True
    except (Failure, InputError):
        if not search.reference:
            _forget(plan, journal)
        raise
    with uninterrupted():
        tuning, state = replace(tuning_of(search), snippet=how.snippet), bench.as_one_run()

        def with_search(old: ResultFile | None) -> ResultFile:
            file = with_run(old, state, facts)
            runs = [
                replace(run, json_text=json_text(facts.notes, replace(run.extras, tuning=tuning)))
                if run.extras.id == plan.run_id(0)
                else run
                for run in file.runs
            ]
            return replace(file, runs=tuple(runs))

        file = store.update_result(plan.naming.result, with_search)
        if interrupted:
            progress.show_resume_command(plan, "Interrupted. Resume with:")
        else:
            _forget(plan, journal)
    saved = SavedRun(file, run_names(file, plan, facts), state.failed, interrupted)
    return Tuned(saved, tuning, how.snippet_folder)


def _append(journal: Path, record: Goal | Batch) -> None:
    journal.parent.mkdir(parents=True, exist_ok=True)
    with journal.open("ab") as file:
        file.write(b"\n" + msgspec.json.encode(record))
        file.flush()
        os.fsync(file.fileno())


def _forget(plan: Plan, journal: Path) -> None:
    journal.unlink(missing_ok=True)
    plan_path(plan.id).unlink(missing_ok=True)
    with suppress(OSError):
        journal.parent.rmdir()


class _Machine:
    clock = REAL_CLOCK

    def __init__(self, installer: Installer) -> None:
        self._installer = installer
        self._families: set[str] = set()

    def prepared(self, plan: Plan) -> tuple[Sequence[Event], ProcessExecutor]:
        prepared = prepare_jobs(plan, list(map(self._once_a_family, plan.jobs)), self._installer)
        if prepared.bad_input and not prepared.launchers:
            raise InputError("\n".join(dict.fromkeys(prepared.bad_input)))
        events = [publishable(plan, event) for event in prepared.events]
        return events, ProcessExecutor(plan, prepared.launchers, [])

    def _once_a_family(self, job: Job) -> Job:
        """Preparing exports and converts a model, which the rest of its family finds done."""
        if family(job.case) not in self._families:
            self._families.add(family(job.case))
            return job
        profile = job.case.profile._replace(prepares=False)
        return replace(job, case=job.case._replace(profile=profile))

    def described(self, plan: Plan, case: Case) -> WorkloadReport:
        job, variant = Job(0, 0, 0, case, case.arguments, case.description, []), plan.variants[0]
        launcher = Launcher(job, variant, self._installer(case, variant.setup), plan.settings)
        with Supervisor() as supervisor:
            return launcher.prepare(supervisor)[0]
