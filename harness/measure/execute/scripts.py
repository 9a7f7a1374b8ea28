"""A profile's pre, interim and post scripts, run around the trials of its cases."""

from pts_py.harness.errors import Failure
from pts_py.harness.measure import progress
from pts_py.harness.measure.execute.process import Launcher
from pts_py.harness.measure.record.journal import JobFailed
from pts_py.harness.measure.record.recorder import Recorder
from pts_py.harness.measure.record.state import Group
from pts_py.harness.process.supervisor import Supervisor


def has_scripts(group: Group) -> bool:
    lineage = group.jobs[0].job.case.profile.lineage
    return any(profile.script(step) for profile in lineage for step in ("pre", "interim", "post"))


class CaseScripts:
    """One job is set up at a time. Without a supervisor there are no scripts to run."""

    def __init__(self, recorder: Recorder, supervisor: Supervisor | None) -> None:
        self._recorder = recorder
        self._supervisor = supervisor
        self._set_up: Launcher | None = None

    def before_trial(self, launcher: Launcher) -> None:
        if self._set_up is launcher:
            self._run("interim", launcher)
        else:
            self.finish()
            self._set_up = launcher
            self._run("pre", launcher)

    def finish(self) -> None:
        if self._set_up:
            self._run("post", self._set_up)
            # Only now, so that a post script which Ctrl-C cut short is run again.
            self._set_up = None

    def _run(self, step: str, launcher: Launcher) -> None:
        if not self._supervisor:
            return
        try:
            launcher.script(self._supervisor, step)
        except Failure as failure:
            self._recorder.record(JobFailed(launcher.job.index, str(failure)))
            log = self._recorder.log(launcher.job, f"{step} script", launcher.transcript())
            progress.show_failure(self._recorder, launcher.job, str(failure), log)
