"""Runs workloads as the harness does, without installing them: ONNX Runtime is at hand."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from pts_py import profiles

PROFILES = Path(profiles.__file__).parent
SHORT_TRIAL = "0.05"


@pytest.fixture(scope="session")
def model_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("models")


@pytest.fixture
def onnx_trial(tmp_path, model_cache):
    """One trial of the onnx workload: its side file's fields, with its status and log."""

    def run(*arguments, prefix=()):
        details = tmp_path / "details.json"
        done = subprocess.run(
            [*prefix, sys.executable, PROFILES / "onnx/onnx_workload.py", *map(str, arguments)],
            cwd=tmp_path,
            env={
                **os.environ,
                "PTS_PY_CACHE": str(model_cache),
                "PTS_PY_DETAILS": str(details),
                "PTS_PY_TRIAL_SECONDS": SHORT_TRIAL,
            },
            capture_output=True,
            text=True,
            timeout=300,
        )
        fields = {"error": ""} | json.loads(details.read_text())
        return SimpleNamespace(**fields, status=done.returncode, log=done.stdout)

    return run


@pytest.fixture
def backends(installed_home):
    """The installation that has Torch and the other runtimes."""
    from pts_py.harness.catalog.selection import select
    from pts_py.harness.install.installer import install

    return install(select(["backends"], [], False).cases[0])


@pytest.fixture
def benchmark(pts, installed_home, tmp_path):
    """Run the real command for one short trial. Gives its output and the saved results."""
    from pts_py.reporting.results.sources import open_result

    def run(profile, *options, flags=(), status=0):
        name = f"{tmp_path.name}-{os.urandom(4).hex()}"
        named = [word for option in options for word in ("--option", option)]
        short = ["--trials", 1, "--trial-seconds", SHORT_TRIAL]
        done = pts("benchmark", profile, "--name", name, *short, *named, *flags, status=status)
        file = open_result(name).file if status != 2 else None
        return SimpleNamespace(text=done.stdout + done.stderr, file=file)

    return run
