"""Keeps what a run measures: in the journal at once, and in the result file now and then."""

import time
from pathlib import Path

from msgspec.structs import replace

from pts_py.harness.measure.plan import Job, Plan
from pts_py.harness.measure.record import journal
from pts_py.harness.measure.record.entries import result_key
from pts_py.harness.measure.record.journal import Event, JobFailed, Skipped, Trial
from pts_py.harness.measure.record.result_file import run_names, with_run
from pts_py.harness.measure.record.state import RunState
from pts_py.harness.system.facts import SystemFacts
from pts_py.reporting.home import data_home
from pts_py.reporting.results.model import ResultFile
from pts_py.reporting.results.store import log_path, result_folder, timestamp, update_result

# Saving takes at most about this share of the run, however large the file is.
_SAVING_SHARE = 0.02


class Recorder:
    def __init__(self, plan: Plan, facts: SystemFacts, earlier: list[Event]) -> None:
        self.plan = plan
        self.state = RunState(plan)
        self.names: list[str] = []
        self._facts = facts
        self._folder = result_folder(plan.naming.result)
        self._next_save = 0.0
        for event in earlier:
            self.state.add(event)

    def record(self, *events: Event) -> None:
        kept = [self._kept(event) for event in events]
        journal.append(journal.journal_path(self._folder, self.plan.id), *kept)
        for event in kept:
            self.state.add(event)

    def log(self, job: Job, heading: str, text: str) -> Path:
        """Add to the job's log under PTS's four-line heading, and give the log's path."""
        run = self.names[job.variant]
        path = log_path(self._folder, result_key(job), run)
        path.parent.mkdir(parents=True, exist_ok=True)
        stamp = timestamp()
        with path.open("a", encoding="utf-8") as log:
            log.write(f"#####\n{run} - {heading}\n{stamp}\n#####\n{self._public(job, text)}\n")
        return path

    def save(self) -> ResultFile:
        started = time.monotonic()
        file = update_result(
            self.plan.naming.result, lambda old: with_run(old, self.plan, self.state, self._facts)
        )
        self.names = run_names(file, self.plan, self._facts)
        ended = time.monotonic()
        self._next_save = ended + (ended - started) / _SAVING_SHARE
        return file

    def save_if_due(self) -> None:
        if time.monotonic() >= self._next_save:
            self.save()

    def _kept(self, event: Event) -> Event:
        """The event as it may be published, without what the journal has already."""
        if isinstance(event, JobFailed | Skipped):
            return replace(event, reason=self._public(self.plan.jobs[event.job], event.reason))
        if not isinstance(event, Trial):
            return event
        job = self.state.jobs[event.job]
        settings = {name: self._public(job.job, text) for name, text in event.side.settings.items()}
        # A model's outputs serve only to compare it with its siblings.
        compared = not job.good and len(self.state.groups[job.job.group].jobs) > 1
        side = replace(
            event.side,
            skip="",
            error="",
            version=self._public(job.job, event.side.version),
            settings=settings,
            outputs=event.side.outputs if compared else [],
        )
        return replace(event, error=self._public(job.job, event.error), side=side)

    def _public(self, job: Job, text: str) -> str:
        if not text:
            return ""
        for file in job.case.files:
            text = text.replace(str(file), file.name)
        text = text.replace(f"{data_home()}/", "$PTS_PY_HOME/")
        text = text.replace(f"{job.case.profile.folder.absolute()}/", f"{job.case.profile.name}/")
        return self.plan.variants[job.variant].publishable(text)
