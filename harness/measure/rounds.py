"""Takes trials in shuffled rounds until every case has stopped. It neither prints nor saves."""

import random
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Protocol

from msgspec.structs import replace

from pts_py.harness.measure.execute.executor import Executor, Outcome
from pts_py.harness.measure.record.journal import Event, JobFailed, Skipped, Stopped, Trial
from pts_py.harness.measure.record.publishable import publishable
from pts_py.harness.measure.record.state import Group, JobState, RunState
from pts_py.harness.measure.schedule import REAL_CLOCK, Clock, Schedule
from pts_py.reporting.analysis.outputs import evenly_spaced
from pts_py.reporting.errors import InputError

# A machine drifts over minutes, so rounds that follow within this time share a reading.
_PROBE_LASTS_SECONDS = 5.0


class Observer(Protocol):
    def recorded(self, event: Event, transcript: str) -> None:
        """The state has taken the event in."""

    def starting(self, group: Group, seconds_left: float) -> None:
        """The group's next trials are about to run."""


class ProgramChanged(InputError):
    """A trial ran another program than the job's earlier trials did."""


def measure(
    state: RunState,
    executor: Executor,
    observers: Sequence[Observer] = (),
    clock: Clock = REAL_CLOCK,
) -> RunState:
    """Take the trials that the state's plan still lacks."""
    rounds = _Rounds(state, executor, observers, clock)
    groups = [group for group in state.groups if not group.stop]
    rounds.batch([group for group in groups if not group.profile.has_case_scripts])
    # What a pre script sets up must last only as long as its own case's trials.
    for group in groups:
        if group.profile.has_case_scripts:
            rounds.batch([group])
    return state


class _Rounds:
    def __init__(
        self, state: RunState, executor: Executor, observers: Sequence[Observer], clock: Clock
    ) -> None:
        self._state = state
        self._executor = executor
        self._observers = observers
        self._clock = clock
        self._probe_due = clock.now()

    def batch(self, groups: list[Group]) -> None:
        """Measure groups that share their rounds."""
        schedule = Schedule(self._state, groups, self._clock)
        try:
            while unfinished := [g for g in groups if not self._stop_if_done(g, schedule)]:
                self._round(self._state.rounds, unfinished, schedule)
        finally:
            # Also after Ctrl-C: a post script undoes what the pre script changed.
            self._take(self._executor.finish())

    def _round(self, number: int, groups: list[Group], schedule: Schedule) -> None:
        self._clock.sleep(schedule.pause(groups))
        if self._clock.now() >= self._probe_due:
            if reading := self._executor.probe(number):
                self._record(reading)
            self._probe_due = self._clock.now() + _PROBE_LASTS_SECONDS
        chosen = schedule.next_round(groups)
        order = random.Random(f"{self._state.plan.seed}/{number}")
        seconds_left, started = schedule.seconds_left(groups), self._clock.now()
        for group in order.sample(chosen, len(chosen)):
            if schedule.is_out_of_time(group):
                continue
            for observer in self._observers:
                observer.starting(group, max(seconds_left - (self._clock.now() - started), 0))
            most = schedule.limits(group).max_trials
            due = [job.job for job in group.active if job.attempts < most]
            self._take(self._executor.run(due, number))

    def _stop_if_done(self, group: Group, schedule: Schedule) -> bool:
        if not group.stop and (reason := schedule.stop_reason(group)):
            self._take(self._executor.finish())
            for job in group.jobs:
                if job.good and (problem := _length_problem(job)):
                    self._record(JobFailed(job.job.index, problem))
            self._record(Stopped(group.index, reason))
        return bool(group.stop)

    def _take(self, outcomes: Iterable[Outcome]) -> None:
        for event, transcript in outcomes:
            event = publishable(self._state.plan, event)
            self._record(self._judged(event) if isinstance(event, Trial) else event, transcript)
            if isinstance(event, Trial) and event.report.overloaded:
                self._record(JobFailed(event.job, event.error))

    def _judged(self, trial: Trial) -> Trial | Skipped:
        job = self._state.jobs[trial.job]
        if trial.report.skip and not job.good:
            return Skipped(trial.job, trial.report.skip)
        if change := job.change_in(trial):
            raise ProgramChanged(
                f"{job.job.title}: {change} since its first trial, and a run holds one program. "
                "Undo that and resume, or start a new run."
            )
        ignored = job.job.case.profile.ignored_trials | self._state.plan.settings.ignored_trials
        is_compared = not job.good and len(self._state.groups[job.job.group].jobs) > 1
        few = evenly_spaced(trial.report.outputs)
        return replace(
            trial,
            ignored=len(job.trials) + 1 in ignored,
            error=trial.error or trial.report.skip,
            # The first trial's outputs are compared with its siblings'; a few serve otherwise.
            report=trial.report if is_compared else replace(trial.report, outputs=few),
        )

    def _record(self, event: Event, transcript: str = "") -> None:
        self._state.add(event)
        for observer in self._observers:
            observer.recorded(event, transcript)


def _length_problem(job: JobState) -> str:
    profile = job.job.case.profile
    # The profile's bounds are for its own number of trials.
    seconds = fmean(trial.seconds for trial in job.good) * profile.times_to_run
    if seconds < profile.minimum_seconds:
        return f"The trials ended too soon: the profile asks for {profile.minimum_seconds:g} s."
    if seconds > profile.maximum_seconds > 0:
        return f"The trials took too long: the profile allows {profile.maximum_seconds:g} s."
    return ""
