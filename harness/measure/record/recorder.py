"""Keeps what a run measures: in the journal at once, and in the result file now and then."""

import time
from pathlib import Path

from pts_py.harness.measure.metrics import expected_metrics
from pts_py.harness.measure.record import journal
from pts_py.harness.measure.record.entries import result_of
from pts_py.harness.measure.record.journal import Event, JobFailed, Trial
from pts_py.harness.measure.record.publishable import public_text
from pts_py.harness.measure.record.result_file import run_names, with_run
from pts_py.harness.measure.record.state import Group, JobState, RunState
from pts_py.harness.system.facts import SystemFacts
from pts_py.reporting.results.model import ResultFile
from pts_py.reporting.results.store import log_path, result_folder, timestamp, update_result

# Saving takes at most about this share of the run, however large the file is.
_SAVING_SHARE = 0.02


class Recorder:
    def __init__(self, state: RunState, facts: SystemFacts) -> None:
        # Each variant's run, once the result has been saved.
        self.names: list[str] = []
        self.logs: dict[int, Path] = {}
        self._state = state
        self._facts = facts
        self._folder = result_folder(state.plan.naming.result)
        self._next_save = 0.0

    def recorded(self, event: Event, transcript: str) -> None:
        journal.append(journal.journal_path(self._folder, self._state.plan.id), event)
        if isinstance(event, Trial):
            job = self._state.jobs[event.job]
            self._log(job, f"Run {len(job.trials)}", transcript)
        elif isinstance(event, JobFailed) and transcript:
            self._log(self._state.jobs[event.job], "Set-up", transcript)

    def starting(self, group: Group, seconds_left: float) -> None:
        if time.monotonic() >= self._next_save:
            self.save()

    def save(self) -> ResultFile:
        started, plan = time.monotonic(), self._state.plan
        file = update_result(
            plan.naming.result, lambda old: with_run(old, self._state, self._facts)
        )
        self.names = run_names(file, plan, self._facts)
        ended = time.monotonic()
        self._next_save = ended + (ended - started) / _SAVING_SHARE
        return file

    def _log(self, state: JobState, heading: str, text: str) -> None:
        """Add to the job's log, under PTS's four-line heading."""
        job, run = state.job, self.names[state.job.variant]
        # The log is filed under its result's key, which a program can change by what it reports.
        metric = state.good[0].metrics[0] if state.good else expected_metrics(job.case)[0]
        path = log_path(self._folder, result_of(job, metric).key, run)
        path.parent.mkdir(parents=True, exist_ok=True)
        if (earlier := self.logs.get(job.index, path)) != path:
            earlier.replace(path)
        self.logs[job.index] = path
        text = public_text(self._state.plan, job, text)
        with path.open("a", encoding="utf-8") as log:
            log.write(f"#####\n{run} - {heading}\n{timestamp()}\n#####\n{text}\n")
