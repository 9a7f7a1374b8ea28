"""A tiny model in a folder, and trials of the workload in each backend's own environment."""

import json
import shlex
import subprocess
from types import SimpleNamespace

import pytest

from pts_py.harness.catalog.selection import select
from pts_py.harness.install.installer import install
from pts_py.profiles.llm.formats.safetensors_folder import write_folder
from pts_py.profiles.llm.models import GENERATED, generated_model

TINY = GENERATED["tinyllama-1.1b"] | {
    "num_hidden_layers": 3,
    "hidden_size": 128,
    "intermediate_size": 256,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "vocab_size": 512,
}
# One thread, as threads that wait for each other are very slow on a busy machine.
SMALL = ("prompt=8", "tokens=6", "threads=1")


def tiny_model(**changes):
    return generated_model("tiny", TINY | changes)


@pytest.fixture
def tiny(tmp_path):
    write_folder(tiny_model(), "f32", tmp_path / "tiny")
    return tmp_path / "tiny"


@pytest.fixture
def trial(installed_home, tmp_path):
    """One trial's report. `fault` is code that runs first in its process."""

    def run(model, backend, weights, *options, fault="", **variables):
        named = {"model": model, "backend": backend, "weights": weights}
        named |= dict(option.split("=") for option in (*SMALL, *options))
        (case,) = select(["llm"], [f"{key}={value}" for key, value in named.items()]).cases
        installation = install(case)
        python, workload = installation.program
        code = f"{fault}\nimport runpy\nrunpy.run_path({workload!r}, run_name='__main__')"
        report = tmp_path / "report.json"
        report.unlink(missing_ok=True)
        variables |= {"PTS_PY_CACHE": str(tmp_path / "cache"), "PTS_PY_DETAILS": str(report)}
        done = subprocess.run(
            [python, "-c", code, *shlex.split(case.command_line)],
            cwd=tmp_path,
            env=installation.environment | {"PTS_PY_TRIAL_SECONDS": "0.05"} | variables,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert report.exists(), done.stderr
        fields = {"error": "", "skip": "", "metrics": {}} | json.loads(report.read_text())
        return SimpleNamespace(**fields, output=done.stdout + done.stderr)

    return run
