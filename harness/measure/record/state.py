"""Where a run stands: the journal's events, gathered by job and by group."""

from collections import defaultdict
from dataclasses import dataclass, field

from msgspec.structs import asdict

from pts_py.harness.catalog.model import Profile
from pts_py.harness.measure.metrics import Metric, MetricKey
from pts_py.harness.measure.plan import Job, Plan
from pts_py.harness.measure.probe import ProbeReading
from pts_py.harness.measure.record import journal
from pts_py.harness.measure.record.journal import Event, Installed, Trial
from pts_py.harness.measure.stopping import Question
from pts_py.reporting.results.extras import StopReason

_FAILURES_RUNNING_TO_DROP = 3


@dataclass
class JobState:
    job: Job
    installed: Installed | None = None
    skip: str = ""
    abandoned: str = ""
    trials: list[Trial] = field(default_factory=list)
    good: list[Trial] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    # Of the primary metrics.
    samples: dict[MetricKey, dict[int, float]] = field(default_factory=dict)
    labels: dict[MetricKey, Metric] = field(default_factory=dict)
    seconds: float = 0

    @property
    def attempts(self) -> int:
        return len(self.good) + len(self.failures)

    @property
    def error(self) -> str:
        """Why the job has no value, if that is for a failure."""
        return self.abandoned or (self.failures[-1] if self.failures and not self.good else "")

    @property
    def active(self) -> bool:
        """Whether another trial could give a sample."""
        if self.skip or self.abandoned:
            return False
        recent = self.trials[-_FAILURES_RUNNING_TO_DROP:]
        if len(recent) == _FAILURES_RUNNING_TO_DROP and all(trial.error for trial in recent):
            return False
        # Finding out again would cost a whole timeout, or fail for the same reason.
        return bool(self.good) or not any(t.timed_out or t.report.bad_input for t in recent)

    def add(self, trial: Trial) -> None:
        self.trials.append(trial)
        self.seconds += trial.seconds
        if trial.error:
            self.failures.append(trial.error)
        elif not trial.ignored:
            self.good.append(trial)
            for metric in trial.metrics:
                if metric.value is not None and metric.role == "primary":
                    self.labels[metric.key] = metric
                    self.samples.setdefault(metric.key, {})[trial.round] = metric.value

    def change_in(self, trial: Trial) -> str:
        """How the trial's program differs from that of the first trial, if both of them say."""
        if not self.good or trial.error:
            return ""
        then, now = self.good[0].report, trial.report
        for module, digest in now.sources.items():
            if then.sources.get(module, digest) != digest:
                return f"the module {module} has been edited"
        before, after = ({"version": r.version, **asdict(r.facts)} for r in (then, now))
        for name, value in after.items():
            if value and before[name] and value != before[name]:
                return f"its {name} has changed from {before[name]} to {value}"
        return ""

    def abandon(self, reason: str) -> None:
        self.abandoned, self.good, self.samples = self.abandoned or reason, [], {}


@dataclass
class Group:
    """The jobs of one case that run back to back and stop together."""

    index: int
    jobs: list[JobState]
    stop: StopReason | None = None

    @property
    def active(self) -> list[JobState]:
        return [job for job in self.jobs if job.active]

    @property
    def trials(self) -> int:
        return min((job.attempts for job in self.active), default=0)

    @property
    def seconds_per_round(self) -> float:
        return sum(job.seconds / len(job.trials) for job in self.active if job.trials)

    @property
    def profile(self) -> Profile:
        return self.jobs[0].job.case.profile

    def baselines(self, job: JobState) -> list[JobState]:
        """The jobs that it is judged against: its twin under the first variant, then the paired
        options' baseline under its own variant, or else the nearest set-up that ran."""
        twins = [
            other
            for other in self.jobs
            if not other.job.variant and other.job.description == job.job.description
        ]
        siblings = [
            other
            for other in self.jobs
            if other.job.paired and other.good and other.job.variant == job.job.variant
        ]
        # The last option counts first: the baseline's precision matters more than its runtime.
        siblings.sort(key=lambda s: [c.name != c.paired_baseline for c in s.job.paired[::-1]])
        choice = siblings[:1]
        return [other for other in (*twins, *choice) if other is not job and other.good]

    @property
    def questions(self) -> list[Question]:
        """Each judged pair's ratio, and the mean of each job that is in no pair."""
        pairs = [(j, base) for j in self.active for base in self.baselines(j) if base.active]
        paired = {job.job.index for pair in pairs for job in pair}
        alone = [(job, job) for job in self.active if job.job.index not in paired]
        return [
            Question(
                samples,
                {} if base is job else base.samples.get(key, {}),
                -1 if job.labels[key].proportion == "LIB" else 1,
                is_checked=job.job.variant != base.job.variant,
            )
            for job, base in (*pairs, *alone)
            for key, samples in job.samples.items()
        ]


def fits(event: Event, plan: Plan) -> bool:
    """Whether the job or group that the event speaks of is in the plan."""
    if isinstance(event, journal.Stopped):
        return any(job.group == event.group for job in plan.jobs)
    return 0 <= getattr(event, "job", 0) < len(plan.jobs)


class RunState:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.probes: list[ProbeReading] = []
        self.trials: list[Trial] = []
        self.jobs = [JobState(job) for job in plan.jobs]
        members = defaultdict(list)
        for state in self.jobs:
            members[state.job.group].append(state)
        self.groups = [Group(index, jobs) for index, jobs in sorted(members.items())]

    @property
    def rounds(self) -> int:
        return self.trials[-1].round + 1 if self.trials else 0

    @property
    def failed(self) -> bool:
        return any(job.failures or job.abandoned for job in self.jobs)

    @property
    def complete(self) -> bool:
        """Whether resuming would have nothing to do."""
        return all(g.stop for g in self.groups) and all(j.good or j.skip for j in self.jobs)

    def add(self, event: Event) -> None:
        match event:
            case Trial():
                self.jobs[event.job].add(event)
                self.trials.append(event)
            case Installed():
                self.jobs[event.job].installed = event
            case journal.Skipped():
                self.jobs[event.job].skip = event.reason
            case journal.JobFailed():
                self.jobs[event.job].abandon(event.reason)
            case journal.Stopped():
                self.groups[event.group].stop = event.reason
            case ProbeReading():
                self.probes.append(event)
            case journal.Resumed():
                self._reopen()

    def _reopen(self) -> None:
        for group in self.groups:
            for position, old in enumerate(group.jobs):
                if not old.good and not old.skip:
                    group.jobs[position] = self.jobs[old.job.index] = JobState(old.job)
                    group.stop = None
