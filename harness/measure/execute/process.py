"""One trial: a fresh process of a case, and what it reported."""

import errno
import os
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pts_py.harness.errors import Failure
from pts_py.harness.install.installer import Installation
from pts_py.harness.install.scripts import run_script, take_status
from pts_py.harness.measure.execute.context import ProcessContext
from pts_py.harness.measure.execute.protocol import SideFile, read_side_file
from pts_py.harness.measure.plan import Job
from pts_py.harness.measure.pts_log.metrics import Metric, read_log, read_metrics
from pts_py.harness.measure.record.journal import Series, Trial
from pts_py.harness.measure.settings import Settings
from pts_py.harness.measure.variants import Variant
from pts_py.harness.process.supervisor import Finished, Supervisor
from pts_py.harness.system.conditions import conditions_since, snapshot
from pts_py.harness.system.monitor import Monitor
from pts_py.harness.system.sensors import Sensor
from pts_py.reporting.results.logs import read_end

_STATUS_FILE = "test-exit-status"
_KEPT_OUTPUT_CHARACTERS = 64 * 1024
_LONGEST_QUOTE = 200
# Generating a model or filling a database is no trial, so the trials' timeout does not bound it.
_SET_UP_TIMEOUT_SECONDS = 3 * 60 * 60


@dataclass(frozen=True)
class Launcher:
    """Starts one job's program, as often as it is asked to."""

    job: Job
    variant: Variant
    installation: Installation
    settings: Settings
    context: ProcessContext

    @property
    def command(self) -> str:
        program = shlex.join([*self.variant.prefix, *self.installation.program])
        return f"{program} {self.job.case.command_line}"

    @property
    def _output_file(self) -> Path:
        return self.context.scratch / "output"

    @property
    def _log_file(self) -> Path:
        return self.installation.folder / f"{self.job.case.profile.name}-trial.log"

    @property
    def _side_file(self) -> Path:
        return self.context.scratch / "details.json"

    @property
    def _environment(self) -> dict[str, str]:
        seconds = self.settings.trial_seconds
        ours = {"PTS_PY_TRIAL_SECONDS": str(seconds)} if seconds else {}
        return {**self.installation.environment, **ours, **self.variant.env}

    def prepare(self) -> tuple[SideFile, str]:
        """Let the workload build and check what the case needs. Gives any error too."""
        self._clear()
        try:
            finished = self._execute(_SET_UP_TIMEOUT_SECONDS, {"PTS_PY_PREPARE": "1"})
            side = read_side_file(self._side_file)
        except Failure as failure:
            return SideFile(), str(failure)
        return side, self._error(finished, side)

    def trial(
        self,
        round_number: int,
        sensors: list[Sensor],
        trace: Callable[[str], None] | None = None,
    ) -> Trial:
        self._clear()
        side, metrics, finished = SideFile(), [], Finished(0, False, 0, 0, 0)
        before, monitor = snapshot(), Monitor(sensors, self.settings.sensor_interval)
        conditions = {}
        try:
            with monitor:
                finished = self._execute(self.settings.timeout(self.job.case.profile), {})
            conditions = conditions_since(before, finished.cpu_seconds)
            side = read_side_file(self._side_file)
            error = self._error(finished, side)
            if not error and not side.skip:
                metrics = self._metrics(finished, trace)
        except Failure as failure:
            error = str(failure)
        return Trial(
            self.job.index,
            round_number,
            finished.seconds,
            metrics,
            error,
            timed_out=finished.timed_out,
            side=side,
            peak_memory_mb=finished.peak_memory_mb,
            conditions=conditions,
            series=[Series(s.title, s.unit, monitor.series.get(s.name, [])) for s in sensors],
            watts=monitor.watts,
        )

    def script(self, supervisor: Supervisor, step: str) -> None:
        self._clear()
        case = self.job.case
        run_script(
            supervisor,
            self.installation._replace(environment=self._environment),
            case.profile,
            step,
            case.command_line,
            self._output_file,
            _SET_UP_TIMEOUT_SECONDS,
        )

    def transcript(self) -> str:
        """The end of what the last process logged and printed."""
        return "".join(_tail(path) for path in (self._log_file, self._output_file))

    def _clear(self) -> None:
        """Remove what an earlier process left, lest it be read as this one's."""
        stale_status = self.installation.folder / _STATUS_FILE
        for path in (self._log_file, self._side_file, self._output_file, stale_status):
            path.unlink(missing_ok=True)

    def _execute(self, timeout: float, variables: dict[str, str]) -> Finished:
        channels = {"LOG_FILE": str(self._log_file), "PTS_PY_DETAILS": str(self._side_file)}
        finished = self.context.supervisor.run(
            ["/bin/sh", "-c", self.command],
            cwd=self.installation.folder,
            env={**self._environment, **variables, **channels},
            output=self._output_file,
            timeout=timeout,
        )
        # A full disk cuts logs short, and is no fault of the test's: stop, and resume later.
        for folder in (self.installation.folder, self.context.scratch):
            if _is_full(folder):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))
        return finished

    def _error(self, finished: Finished, side: SideFile) -> str:
        problem = finished.problem
        if status := take_status(self.installation.folder, _STATUS_FILE):
            problem = problem or f"wrote status {status} to {_STATUS_FILE}"
        if side.error or not problem:
            return side.error
        last_line = _ending(self.transcript().strip().rpartition("\n")[2], _LONGEST_QUOTE)
        return f"The test {problem}." + (f" Its last line was {last_line!r}." if last_line else "")

    def _metrics(self, finished: Finished, trace: Callable[[str], None] | None) -> list[Metric]:
        log = read_log(self._log_file)
        return read_metrics(self.job.case, log, finished.seconds, self.installation.folder, trace)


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
