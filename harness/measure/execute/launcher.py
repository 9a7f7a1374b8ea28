"""Starts one job's program under a supervisor, and reads what it reported."""

import errno
import os
import re
import shlex
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from pts_py.harness.catalog.results_definition import ResultsDefinition, read_results_definition
from pts_py.harness.errors import Failure
from pts_py.harness.install.model import Installation
from pts_py.harness.install.scripts import run_script, take_status
from pts_py.harness.measure.execute.protocol import WorkloadReport, read_report, reported_metrics
from pts_py.harness.measure.metrics import Metric, expected_metrics
from pts_py.harness.measure.plan import Job
from pts_py.harness.measure.pts_log.metrics import read_log, read_metrics
from pts_py.harness.measure.record.journal import Trial
from pts_py.harness.measure.settings import Settings
from pts_py.harness.measure.variants import Variant
from pts_py.harness.process.supervisor import Finished, Supervisor
from pts_py.harness.system.conditions import available_memory_mb
from pts_py.reporting.results.logs import read_end

_STATUS_FILE = "test-exit-status"
_OUTPUT_FILE, _REPORT_FILE = "output", "report.json"
_KEPT_OUTPUT_CHARACTERS = 64 * 1024
_LONGEST_QUOTE = 200
# Generating a model or filling a database is no trial, so the trials' timeout does not bound it.
_SET_UP_TIMEOUT_SECONDS = 3 * 60 * 60

Trace = Callable[[str], None]


class Launcher:
    def __init__(
        self, job: Job, variant: Variant, installation: Installation, settings: Settings
    ) -> None:
        self.job = job
        self.installation = installation
        self.timeout = settings.timeout(job.case.profile)
        # The most that one of its processes has needed so far.
        self.peak_memory_mb = 0.0
        program = shlex.join([*variant.prefix, *installation.program])
        self.command = f"{program} {job.case.command_line}"
        seconds = settings.trial_seconds
        ours = {"PTS_PY_TRIAL_SECONDS": str(seconds)} if seconds else {}
        self._environment = installation.environment_with(ours | variant.env)

    @cached_property
    def _definition(self) -> ResultsDefinition:
        return read_results_definition(self.job.case.profile)

    def prepare(self, supervisor: Supervisor) -> tuple[WorkloadReport, str]:
        """Let the workload build and check what the case needs. Gives any error too."""
        variables = {"PTS_PY_PREPARE": "1", "PTS_PY_FREE_MB": f"{available_memory_mb():.0f}"}
        try:
            self.start(supervisor, _SET_UP_TIMEOUT_SECONDS, variables)
            return self._report(supervisor, supervisor.wait())
        except Failure as failure:
            return WorkloadReport(), str(failure)

    def start(self, supervisor: Supervisor, timeout: float, variables: dict[str, str]) -> None:
        self._clear(supervisor)
        channels = {
            "LOG_FILE": str(self._log_file(supervisor)),
            "PTS_PY_DETAILS": str(supervisor.scratch / _REPORT_FILE),
        }
        supervisor.start(
            ["/bin/sh", "-c", self.command],
            cwd=self.installation.folder,
            env={**self._environment, **variables, **channels},
            output=supervisor.scratch / _OUTPUT_FILE,
            timeout=timeout,
        )

    def trial(
        self, supervisor: Supervisor, finished: Finished, number: int, trace: Trace | None = None
    ) -> Trial:
        """The trial of round `number`, from what the process left."""
        report, metrics = WorkloadReport(), list[Metric]()
        try:
            report, error = self._report(supervisor, finished)
            if not error and not report.skip:
                metrics = self._metrics(supervisor, finished, report, trace)
        except Failure as failure:
            error = str(failure)
        return Trial(
            self.job.index,
            number,
            finished.seconds,
            metrics,
            error,
            timed_out=finished.timed_out,
            report=replace(report, metrics={}, conditions={}),
            peak_memory_mb=finished.peak_memory_mb,
            conditions=report.conditions,
        )

    def script(self, supervisor: Supervisor, step: str) -> None:
        self._clear(supervisor)
        case = self.job.case
        run_script(
            supervisor,
            self.installation._replace(environment=self._environment),
            case.profile,
            step,
            case.command_line,
            supervisor.scratch / _OUTPUT_FILE,
            _SET_UP_TIMEOUT_SECONDS,
        )

    def transcript(self, supervisor: Supervisor) -> str:
        """The end of what the last process logged and printed."""
        return _tail(self._log_file(supervisor)) + _tail(supervisor.scratch / _OUTPUT_FILE)

    def _log_file(self, supervisor: Supervisor) -> Path:
        profile = self.job.case.profile
        # Workloads run side by side. Scripts written for PTS expect the log in their own folder.
        folder = supervisor.scratch if profile.is_python else self.installation.folder
        return folder / f"{profile.name}-trial.log"

    def _clear(self, supervisor: Supervisor) -> None:
        """Remove what an earlier process left, so that it is not read as this one's."""
        scratch = [supervisor.scratch / name for name in (_OUTPUT_FILE, _REPORT_FILE)]
        for path in (*scratch, self._log_file(supervisor), self.installation.folder / _STATUS_FILE):
            path.unlink(missing_ok=True)

    def _report(self, supervisor: Supervisor, finished: Finished) -> tuple[WorkloadReport, str]:
        # A full disk cuts logs short, and is no fault of the test's: stop, and resume later.
        for folder in (self.installation.folder, supervisor.scratch):
            if _is_full(folder):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))
        self.peak_memory_mb = max(self.peak_memory_mb, finished.peak_memory_mb)
        report, problem = read_report(supervisor.scratch / _REPORT_FILE), finished.problem
        if status := take_status(self.installation.folder, _STATUS_FILE):
            problem = problem or f"wrote status {status} to {_STATUS_FILE}"
        if report.error or not problem:
            return report, report.error
        line = _ending(self.transcript(supervisor).strip().rpartition("\n")[2], _LONGEST_QUOTE)
        return report, f"The test {problem}." + (f" Its last line was {line!r}." if line else "")

    def _metrics(
        self,
        supervisor: Supervisor,
        finished: Finished,
        report: WorkloadReport,
        trace: Trace | None,
    ) -> list[Metric]:
        case = self.job.case
        if self._definition.is_reported:
            return reported_metrics(expected_metrics(case, self._definition), report)
        log = read_log(self._log_file(supervisor), case)
        return read_metrics(case, log, finished.seconds, self.installation.folder, trace)


def _is_full(folder: Path) -> bool:
    space = os.statvfs(folder)
    # Some file systems, such as ramfs, report no size at all.
    return space.f_blocks > 0 and space.f_bavail == 0


def _tail(path: Path) -> str:
    # A character has at most four bytes.
    return _ending(read_end(path, 4 * (_KEPT_OUTPUT_CHARACTERS + 1)), _KEPT_OUTPUT_CHARACTERS)


def _ending(text: str, length: int) -> str:
    """The end of the text in whole words: half a path or secret would not be known as private."""
    return text if len(text) <= length else re.sub(r"^\S*", "…", text[-length:])
