"""Runs trials in shuffled rounds until every case has stopped."""

import random
import time
from statistics import fmean

from msgspec.structs import replace

from pts_py.harness.measure import progress
from pts_py.harness.measure.execute.context import ProcessContext
from pts_py.harness.measure.execute.process import Launcher
from pts_py.harness.measure.execute.scripts import CaseScripts, has_scripts
from pts_py.harness.measure.probe import run_probe
from pts_py.harness.measure.record.journal import JobFailed, Skipped, Stopped
from pts_py.harness.measure.record.recorder import Recorder
from pts_py.harness.measure.record.state import Group, JobState
from pts_py.harness.measure.schedule import Schedule
from pts_py.harness.process.supervisor import Supervisor
from pts_py.harness.system.sensors import Sensor

# A machine drifts over minutes, so rounds that are over this quickly share a reading,
# and a line of progress.
_PROBE_LASTS_SECONDS = 1.0


class Rounds:
    def __init__(
        self,
        recorder: Recorder,
        launchers: dict[int, Launcher],
        sensors: list[Sensor],
        context: ProcessContext,
    ) -> None:
        self._recorder = recorder
        self._settings = recorder.plan.settings
        self._launchers = launchers
        self._sensors = sensors
        self._context = context
        self._probe_due = 0.0

    def run(self) -> None:
        groups = [group for group in self._recorder.state.groups if not group.stop]
        if free := [group for group in groups if not has_scripts(group)]:
            self._batch(free, CaseScripts(self._recorder, None))
        # What a pre script sets up must last only as long as its own case's trials.
        for group in filter(has_scripts, groups):
            with Supervisor() as supervisor:
                self._batch([group], CaseScripts(self._recorder, supervisor))

    def _batch(self, groups: list[Group], scripts: CaseScripts) -> None:
        state = self._recorder.state
        share = _count_active(groups) / _count_active(state.groups)
        spent = sum(job.seconds for group in groups for job in group.jobs)
        schedule = Schedule(self._settings, share, spent)
        try:
            while unfinished := [g for g in groups if not self._stop_if_done(g, schedule, scripts)]:
                self._round(state.rounds, unfinished, schedule, scripts)
                self._recorder.save_if_due()
        finally:
            # Also after Ctrl-C: a post script undoes what the pre script changed.
            scripts.finish()

    def _round(
        self, number: int, groups: list[Group], schedule: Schedule, scripts: CaseScripts
    ) -> None:
        if pause := schedule.pause(groups):
            progress.show_activity(f"Next round in {progress.duration(pause)}")
            time.sleep(pause)
        if time.monotonic() >= self._probe_due:
            progress.show_round(self._recorder.state, len(groups), schedule.seconds_left(groups))
            self._probe(number)
        order = random.Random(f"{self._recorder.plan.seed}/{number}")
        chosen = schedule.next_round(groups)
        for group in order.sample(chosen, len(chosen)):
            if not schedule.is_out_of_time(group):
                due = [j for j in group.active if j.attempts < schedule.limits(group).max_trials]
                for job in order.sample(due, len(due)):
                    self._trial(job, number, scripts)

    def _stop_if_done(self, group: Group, schedule: Schedule, scripts: CaseScripts) -> bool:
        if not group.stop and (reason := schedule.stop_reason(group)):
            scripts.finish()
            for job in group.jobs:
                if job.good and (problem := _length_problem(job)):
                    self._recorder.record(JobFailed(job.job.index, problem))
                    progress.show_failure(self._recorder, job.job, problem, None)
            self._recorder.record(Stopped(group.index, reason))
        return bool(group.stop)

    def _probe(self, number: int) -> None:
        if reading := run_probe(self._context, number):
            self._recorder.record(reading)
        self._probe_due = time.monotonic() + _PROBE_LASTS_SECONDS

    def _trial(self, state: JobState, number: int, scripts: CaseScripts) -> None:
        job, launcher = state.job, self._launchers[state.job.index]
        scripts.before_trial(launcher)
        if not state.active:
            return
        position = len(state.trials) + 1
        progress.show_trial(self._recorder, job, position)
        trial = launcher.trial(number, self._sensors)
        if trial.side.skip and not state.good:
            self._recorder.record(Skipped(job.index, trial.side.skip))
            progress.show_skip(job, trial.side.skip)
            return
        ignored = position in job.case.profile.ignored_trials | self._settings.ignored_trials
        trial = replace(trial, ignored=ignored, error=trial.error or trial.side.skip)
        is_news = trial.error and not state.failures
        self._recorder.record(trial)
        log = self._recorder.log(job, f"Run {position}", launcher.transcript())
        if is_news:
            progress.show_failure(self._recorder, job, trial.error, log)


def _count_active(groups: list[Group]) -> int:
    """At least one, so that a batch of skipped cases has a share too."""
    return sum(bool(group.active) for group in groups) or 1


def _length_problem(state: JobState) -> str:
    profile = state.job.case.profile
    # The profile's bounds are for its own number of trials.
    seconds = fmean(trial.seconds for trial in state.good) * profile.times_to_run
    if seconds < profile.minimum_seconds:
        return f"The trials ended too soon: the profile asks for {profile.minimum_seconds:g} s."
    if seconds > profile.maximum_seconds > 0:
        return f"The trials took too long: the profile allows {profile.maximum_seconds:g} s."
    return ""
