"""GPUs, through a made-up driver library that has the functions of NVML's header."""

import json
import subprocess

import pytest

from pts_py.reporting.results.sources import open_result

# Three GPUs with no clock reading and neither function for the temperature. The first is busy with
# another's job, and the last runs the process whose ID is in the file $GPU_USER.
NVML = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef unsigned long long big;
int nvmlInitWithFlags(int flags) { return 0; }
int nvmlSystemGetDriverVersion(char *text, unsigned n) { strcpy(text, getenv("DRIVER")); return 0; }
int nvmlDeviceGetCount_v2(unsigned *n) { *n = 3; return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned i, big *gpu) { *gpu = i + 1; return 0; }
int nvmlDeviceGetName(big gpu, char *text, unsigned n) { strcpy(text, "NVIDIA L4"); return 0; }
int nvmlDeviceGetUUID(big gpu, char *id, unsigned n) { sprintf(id, "GPU-%llua", gpu); return 0; }
int nvmlDeviceGetMemoryInfo(big gpu, big *m) { m[0] = 24ULL << 30; m[2] = 1 << 30; return 0; }
int nvmlDeviceGetPowerUsage(big gpu, unsigned *mw) { *mw = 30500 * gpu; return 0; }
int nvmlDeviceGetUtilizationRates(big gpu, unsigned *u) { u[0] = 90; u[1] = 5; return 0; }
int nvmlDeviceGetClockInfo(big gpu, int clock, unsigned *mhz) { return 3; }
int nvmlDeviceGetCudaComputeCapability(big gpu, int *a, int *b) { *a = 7; *b = 0; return 0; }
int nvmlDeviceGetComputeRunningProcesses_v3(big gpu, unsigned *n, unsigned *processes) {
  unsigned pid = gpu == 1;
  FILE *file = gpu == 3 ? fopen(getenv("GPU_USER"), "r") : 0;
  if (file) { fscanf(file, "%u", &pid); fclose(file); }
  *n = pid > 0;
  if (pid && !processes) return 7;
  if (pid) processes[0] = pid;
  return 0;
}
"""


@pytest.fixture(autouse=True)
def driver(tmp_path, require_program, monkeypatch):
    build = [require_program("cc"), "-shared", "-fPIC", "-xc", "-", "-o", "libnvidia-ml.so.1"]
    subprocess.run(build, input=NVML, text=True, cwd=tmp_path, check=True)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    monkeypatch.setenv("DRIVER", "550.54")
    monkeypatch.setenv("GPU_USER", str(tmp_path / "user"))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


def test_the_visible_gpus_are_described(pts):
    for env, count in (({}, 3), ({"CUDA_VISIBLE_DEVICES": "0,GPU-3"}, 2)):
        facts = json.loads(pts("system-info", "--format=json", env=env).stdout)
        assert facts["hardware"]["Graphics"] == f"{count} x NVIDIA L4 24GB"
        assert facts["software"]["Display Driver"] == "NVIDIA 550.54"


def test_a_missing_function_or_reading_is_no_reading(pts):
    shown = pts("system-sensors", env={"CUDA_VISIBLE_DEVICES": "1"}).stdout
    assert all(text in shown for text in ("61.00 Watts", "90.00 Percent", "1024.00 Megabytes"))
    assert shown.count("the GPU does not report it") == 2


@pytest.mark.parametrize(("claim", "watts"), [('echo $$ > "$GPU_USER"', 91.5), ("true", None)])
def test_a_trial_is_charged_only_the_gpu_that_it_uses(pts, make_profile, claim, watts):
    profile = make_profile("user", f'{claim}; sleep 0.4; echo "Score: 1"')
    flags = ("--trials=1", "--monitor=gpu.power", "--name=r")
    pts("benchmark", profile, *flags, env={"MONITOR_INTERVAL": "0.5"})
    assert open_result("r").file.results[0].entries[0].extras.watts == watts


@pytest.mark.parametrize(("version", "need"), [("550.54", "driver 580"), ("580.65", "Turing")])
def test_a_gpu_that_the_pins_cannot_use_is_skipped_before_installing(pts, home, version, need):
    env = {"DRIVER": version, "PIP_NO_INDEX": "1"}
    assert need in pts("install", "onnx", "--option=device=CUDA", env=env).stderr
    assert not list(home.glob("environments/*/*/*"))
