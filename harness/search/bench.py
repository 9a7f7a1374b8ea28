"""Measures a search's batches, each under a plan of its own, and gathers them into one run."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from pts_py.harness.catalog.cases import distinct
from pts_py.harness.catalog.model import Case
from pts_py.harness.measure.execute.executor import Executor
from pts_py.harness.measure.plan import Job, Plan, plan_jobs
from pts_py.harness.measure.probe import ProbeReading
from pts_py.harness.measure.record.journal import Event, Stopped, Trial
from pts_py.harness.measure.record.state import Group, JobState, RunState
from pts_py.harness.measure.rounds import ProgramChanged, measure
from pts_py.harness.measure.schedule import Clock


class Batch(Struct, frozen=True, tag="batch"):
    """One trial of each of some cases. The same label and cases are never measured twice."""

    label: str
    cases: list[str]
    seconds: float
    events: list[Event]


class Machine(Protocol):
    @property
    def clock(self) -> Clock: ...

    def prepared(self, plan: Plan) -> tuple[Sequence[Event], AbstractContextManager[Executor]]:
        """What became of the jobs' installs, and what takes their trials."""


class Bench:
    """A search depends only on its batches, so it resumes by running again over the `earlier`."""

    def __init__(
        self,
        plan: Plan,
        machine: Machine,
        earlier: Sequence[Batch] = (),
        keep: Callable[[Batch], None] = lambda _: None,
    ) -> None:
        # Without installs and conversions.
        self.elapsed = 0.0
        self._plan, self._machine, self._keep = plan, machine, keep
        self._earlier = {(batch.label, *batch.cases): batch for batch in earlier}
        self._taken: list[tuple[Sequence[Case], Batch]] = []
        self._first: dict[str, JobState] = {}

    def take(self, label: str, cases: Sequence[Case], seconds: float) -> list[JobState]:
        """A trial of each case, close together so that they can be paired."""
        jobs = [Job(n, 0, 0, c, c.arguments, c.description, []) for n, c in enumerate(cases)]
        settings = replace(self._plan.settings, trials=1, trial_seconds=seconds)
        seed = self._plan.seed + len(self._taken)
        state = RunState(replace(self._plan, jobs=jobs, settings=settings, seed=seed))
        names = [case.arguments for case in cases]
        if earlier := self._earlier.get((label, *names)):
            for event in earlier.events:
                state.add(event)
        batch = earlier or Batch(label, names, *self._measure(state))
        for job in (job for job in state.jobs if job.good):
            if change := self._first.setdefault(job.job.arguments, job).change_in(job.good[0]):
                raise ProgramChanged(f"{job.job.title}: {change} since the search began.")
        if not earlier:
            self._keep(batch)
        self.elapsed += batch.seconds
        self._taken.append((cases, batch))
        return state.jobs

    def _measure(self, state: RunState) -> tuple[float, list[Event]]:
        events, opened = self._machine.prepared(state.plan)
        listener, clock = _Listener(list(events)), self._machine.clock
        for event in events:
            state.add(event)
        started = clock.now()
        with opened as executor:
            measure(state, executor, [listener], clock)
        return clock.now() - started, listener.events

    def as_one_run(self) -> RunState:
        """Every case that was tried, with each batch as a round."""
        cases = distinct(case for cases, _ in self._taken for case in cases)
        state = RunState(replace(self._plan, jobs=plan_jobs(cases, self._plan.variants)))
        places = {job.job.case.arguments: job.job.index for job in state.jobs}
        for number, (_, batch) in enumerate(self._taken):
            for event in batch.events:
                if isinstance(event, Trial | ProbeReading):
                    event = replace(event, round=number)
                if (job := getattr(event, "job", None)) is not None:
                    state.add(replace(event, job=places[batch.cases[job]]))
                elif isinstance(event, ProbeReading):
                    state.add(event)
        for group in state.groups:
            state.add(Stopped(group.index, "fixed"))
        return state


class _Listener:
    def __init__(self, events: list[Event]) -> None:
        self.events = events

    def recorded(self, event: Event, transcript: str) -> None:
        self.events.append(event)

    def starting(self, group: Group, seconds_left: float) -> None:
        pass
