"""Gets jobs ready for their trials: installed, prepared, or known to be skipped or failed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pts_py.harness.catalog.model import Case
from pts_py.harness.errors import Failure
from pts_py.harness.install.model import Installation, PythonSetup, Unsupported
from pts_py.harness.measure import progress
from pts_py.harness.measure.execute.launcher import Launcher
from pts_py.harness.measure.plan import Job, Plan
from pts_py.harness.measure.record.journal import Installed, JobFailed, Skipped
from pts_py.harness.process.supervisor import Supervisor

Installer = Callable[[Case, PythonSetup], Installation]


@dataclass
class PreparedJobs:
    launchers: dict[int, Launcher] = field(default_factory=dict)
    events: list[Installed | Skipped | JobFailed] = field(default_factory=list)
    # By job: the output of a preparation that failed.
    transcripts: dict[int, str] = field(default_factory=dict)
    # Failures that lie in the user's options or files.
    bad_input: list[str] = field(default_factory=list)

    @property
    def not_runnable(self) -> list[Skipped | JobFailed]:
        return [event for event in self.events if not isinstance(event, Installed)]

    @property
    def failed(self) -> bool:
        return any(isinstance(event, JobFailed) for event in self.events)


def prepare_jobs(plan: Plan, jobs: list[Job], installer: Installer) -> PreparedJobs:
    prepared = PreparedJobs()
    with Supervisor() as supervisor:
        for job in jobs:
            variant = plan.variants[job.variant]
            try:
                if job.case.skip:
                    raise Unsupported(job.case.skip)
                installation = installer(job.case, variant.setup)
            except Unsupported as reason:
                prepared.events.append(Skipped(job.index, str(reason)))
            except Failure as failure:
                prepared.events.append(JobFailed(job.index, str(failure)))
            else:
                environment = installation.environment | {"PTS_PY_RUN": plan.run_id(job.variant)}
                if any(choice.kind == "function" for choice in job.case.choices):
                    environment["PTS_PY_START_FOLDER"] = str(Path.cwd())
                installation = installation._replace(environment=environment)
                _prepare(Launcher(job, variant, installation, plan.settings), supervisor, prepared)
    return prepared


def _prepare(launcher: Launcher, supervisor: Supervisor, prepared: PreparedJobs) -> None:
    job, installation = launcher.job, launcher.installation
    prepared.events.append(
        Installed(job.index, installation.seconds, installation.packages, installation.entry_data)
    )
    if job.case.profile.prepares:
        progress.show_activity(f"Preparing {job.title}")
        report, error = launcher.prepare(supervisor)
        if error:
            prepared.events.append(JobFailed(job.index, error))
            prepared.transcripts[job.index] = launcher.transcript(supervisor)
            prepared.bad_input += [error] if report.bad_input else []
            return
        if report.skip:
            prepared.events.append(Skipped(job.index, report.skip))
            return
    prepared.launchers[job.index] = launcher
