"""The executor that starts a fresh process for each trial."""

import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from msgspec.structs import replace

from pts_py.harness.errors import Failure
from pts_py.harness.measure.execute.executor import Outcome
from pts_py.harness.measure.execute.launcher import Launcher, Trace
from pts_py.harness.measure.execute.slices import Stuck, Worker, fits_in_memory, take_turns
from pts_py.harness.measure.plan import Job, Plan, shuffled
from pts_py.harness.measure.probe import ProbeReading, run_probe
from pts_py.harness.measure.record.journal import JobFailed, Series, Trial
from pts_py.harness.process.supervisor import Supervisor
from pts_py.harness.system.conditions import conditions_since, snapshot
from pts_py.harness.system.monitor import Monitor
from pts_py.harness.system.sensors import Sensor

# A longer trial is asked for to see sustained load, which pauses would relieve.
_LONGEST_SLICED_TRIAL_SECONDS = 5


class ProcessExecutor(ExitStack):
    """Paired workloads take turns in slices where they can; any other trial runs whole."""

    def __init__(self, plan: Plan, launchers: dict[int, Launcher], sensors: list[Sensor]) -> None:
        super().__init__()
        self.trace: Trace | None = None
        self._plan = plan
        self._launchers = launchers
        self._sensors = sensors
        self._supervisors: list[Supervisor] = []
        # The job whose pre script has run, and whose post script has not.
        self._set_up: Launcher | None = None
        # By group: whether its workers have been seen to run side by side.
        self._side_by_side: dict[int, bool] = {}

    def run(self, jobs: Sequence[Job], round_number: int) -> Iterator[Outcome]:
        order = random.Random(f"{self._plan.seed}/{round_number}/{jobs[0].group}")
        launchers = [self._launchers[job.index] for job in shuffled(jobs, order)]
        if self._may_take_turns(jobs) and (sliced := self._sliced(launchers, round_number, order)):
            yield from sliced
            return
        for launcher in launchers:
            failures = list(self._before_trial(launcher))
            yield from failures
            if all(failure.event.job != launcher.job.index for failure in failures):
                yield self._whole(launcher, round_number)

    def finish(self) -> Iterator[Outcome]:
        if self._set_up:
            yield from self._script(self._set_up, "post")
            # Only now, so that a post script which Ctrl-C cut short is run again.
            self._set_up = None
            self._supervisor(1).reopen()

    def probe(self, round_number: int) -> ProbeReading | None:
        return run_probe(self._supervisor(0), round_number)

    def _supervisor(self, number: int) -> Supervisor:
        while len(self._supervisors) <= number:
            self._supervisors.append(self.enter_context(Supervisor()))
        return self._supervisors[number]

    def _seed(self, number: int) -> dict[str, str]:
        """A round's trials draw the same random numbers, and no two rounds do."""
        return {"PTS_PY_SEED": f"{self._plan.seed}/{number}"}

    def _whole(self, launcher: Launcher, number: int) -> Outcome:
        supervisor = self._supervisor(0)
        before, monitor = snapshot(), Monitor(self._sensors, self._plan.settings.sensor_interval)
        try:
            with monitor:
                launcher.start(supervisor, launcher.timeout, self._seed(number))
                finished = supervisor.wait()
        except Failure as failure:
            return Outcome(Trial(launcher.job.index, number, 0, error=str(failure)))
        conditions = conditions_since(before, finished.cpu_seconds)
        trial = launcher.trial(supervisor, finished, number, self.trace)
        series = [Series(s.title, s.unit, monitor.series.get(s.name, [])) for s in self._sensors]
        conditions |= trial.conditions
        if monitor.power:
            settings = trial.report.settings | {"Power sensors": " + ".join(monitor.power)}
            trial = replace(trial, report=replace(trial.report, settings=settings))
        trial = replace(trial, conditions=conditions, series=series, watts=monitor.watts)
        return Outcome(trial, launcher.transcript(supervisor))

    def _may_take_turns(self, jobs: Sequence[Job]) -> bool:
        profile, seconds = jobs[0].case.profile, self._plan.settings.trial_seconds or 0
        return (
            len(jobs) > 1
            and profile.is_python
            and not profile.has_case_scripts
            and not self._sensors
            and seconds <= _LONGEST_SLICED_TRIAL_SECONDS
            and self._side_by_side.get(jobs[0].group, True)
        )

    def _sliced(
        self, launchers: list[Launcher], number: int, order: random.Random
    ) -> list[Outcome]:
        """The round's trials, or none if it has to be run in whole trials."""
        group = launchers[0].job.group
        is_first = group not in self._side_by_side
        before, workers = snapshot(), list[Worker]()
        try:
            for place, launcher in enumerate(launchers):
                if not fits_in_memory(launcher, workers):
                    raise Stuck
                # The time limit also runs while the others have their turns.
                timeout = launcher.timeout * len(launchers)
                workers.append(
                    Worker(launcher, self._supervisor(place), timeout, self._seed(number))
                )
                workers[-1].advance(may_be_blocked=is_first and place > 0)
            take_turns(workers, order)
        except (Stuck, Failure):
            self._side_by_side[group] = False
            return []
        finally:
            for worker in workers:
                worker.close()
        conditions = conditions_since(before, sum(worker.cpu_seconds for worker in workers))
        together = sum(bool(worker.slices) for worker in workers) > 1
        outcomes = [worker.outcome(number, conditions, together) for worker in workers]
        failed = [
            worker.launcher
            for worker, (trial, _) in zip(workers[1:], outcomes[1:], strict=True)
            if is_first and isinstance(trial, Trial) and trial.error and not trial.timed_out
        ]
        # One that succeeds alone lacked something that a sibling held, such as a GPU's memory.
        self._side_by_side[group] = all(self._fails_alone(each, number) for each in failed)
        return outcomes if self._side_by_side[group] else []

    def _fails_alone(self, launcher: Launcher, number: int) -> bool:
        trial = self._whole(launcher, number).event
        return isinstance(trial, Trial) and bool(trial.error)

    def _before_trial(self, launcher: Launcher) -> Iterator[Outcome]:
        if self._set_up is launcher:
            yield from self._script(launcher, "interim")
        elif launcher.job.case.profile.has_case_scripts:
            yield from self.finish()
            self._set_up = launcher
            yield from self._script(launcher, "pre")

    def _script(self, launcher: Launcher, step: str) -> Iterator[Outcome]:
        # Not the trials' supervisor, which would end a server that the pre script left running.
        supervisor = self._supervisor(1)
        try:
            launcher.script(supervisor, step)
        except Failure as failure:
            failed = JobFailed(launcher.job.index, str(failure))
            yield Outcome(failed, launcher.transcript(supervisor))
