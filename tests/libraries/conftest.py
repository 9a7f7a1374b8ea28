"""Runs the profiles' workloads in their own environments, with the real libraries."""

import json
import re
import shlex
import subprocess
from typing import NamedTuple

import pytest

from pts_py.harness.catalog.selection import select
from pts_py.harness.install.installer import install
from pts_py.harness.measure.execute.protocol import WorkloadReport, read_report

QUICK = {"PTS_PY_TRIAL_SECONDS": "0.02"}


class Trial(NamedTuple):
    status: int
    side: WorkloadReport
    log: str
    output: str

    def figures(self, label):
        line = next(line for line in self.log.splitlines() if line.startswith(label))
        return [float(number) for number in re.findall(r": ([\d.]+)", line)]


@pytest.fixture
def trial(installed_home, tmp_path):
    """One trial of the case that these options select, or of `code` in the case's environment."""

    def run(profile, *options, env=None, code=None):
        case = select([profile], list(options), False).cases[0]
        installation = install(case)
        python, workload = installation.program
        log, details = tmp_path / "log", tmp_path / "details.json"
        files = {"LOG_FILE": str(log), "PTS_PY_DETAILS": str(details)}
        done = subprocess.run(
            [python, *(["-c", code] if code else [workload]), *shlex.split(case.command_line)],
            cwd=installation.folder,
            env=installation.environment | QUICK | files | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        assert log.exists(), done.stdout
        return Trial(done.returncode, read_report(details), log.read_text(), done.stdout)

    return run


@pytest.fixture
def benchmark(installed_home, pts, tmp_path):
    """Run `pts-py benchmark` for two short trials, and return the results as `compare` has them."""

    def run(test, *options):
        name = f"{tmp_path.parent.name}-{tmp_path.name}".replace("_", "-")
        chosen = [word for option in options for word in ("--option", option)]
        brief = ("--trials", 2, "--trial-seconds", 0.02)
        pts("benchmark", test, *chosen, *brief, "--name", name)
        return json.loads(pts("compare", name, "--format", "json").stdout)["results"]

    return run
