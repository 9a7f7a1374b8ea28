"""Do the onnx and pytorch profiles get what the framework's own simplest loop gets?

python -m tests.benchmarks.fairness [onnx|pytorch] [--model NAME] [--seconds 60]
    [--pairs 20] [--held]
"""

import argparse
import os
import secrets
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pts_py.profiles.common.models.registry import CACHE, GENERATED, RESOLUTION
from pts_py.profiles.common.usage import PAGE_FAULTS
from pts_py.reporting.results.sources import open_result
from tests.benchmarks.alternation import InstalledCase, alternate

PLAIN_SESSION = """
import sys, time
import numpy as np, onnxruntime

session = onnxruntime.InferenceSession(sys.argv[1])
feed = {
    each.name: np.random.rand(1, *each.shape[1:]).astype("float32")
    if each.type == "tensor(float)" else np.ones((1, int(sys.argv[2])), "int64")
    for each in session.get_inputs()
}
for seconds in (0.3, 1):
    calls, start = 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        session.run(None, feed)
        calls += 1
print(calls / (time.perf_counter() - start))
"""

# One side is the pytorch profile's own `main`. The other gives each of its turns to Torch's timer.
TORCH_SIDES = """
import os
from pts_py.profiles.common.turns import connect
from pts_py.profiles.common.usage import Usage, conditions, usage
from pts_py.profiles.common.workload import run_workload
from pts_py.profiles.pytorch import pytorch_workload as ours

def timer(report):
    import torch
    from torch.utils.benchmark import Timer

    parser = ours.model_parser()
    parser.add_argument("--mode")
    source = ours.source_of(parser.parse_args())
    model = source.program().module
    inputs = [torch.tensor(array) for array in source.inputs().arrays.values()]
    with torch.inference_mode():
        timer = Timer("model(*inputs)", globals=locals(), num_threads=ours.thread_count("auto"))
        call_s, slices, used = timer.timeit(2).mean, [], Usage()
        order = connect().ready(float(os.environ["PTS_PY_TRIAL_SECONDS"]), call_s)
        while order.seconds:
            calls, before = max(1, round(order.seconds / call_s)), usage()
            slices.append(timer.timeit(calls).mean)
            used = used.plus(spent := usage().since(before))
            share = slices[-1] * calls / spent.seconds
            counters = (spent.waiting_s * share, spent.cpu_s * share)
            order = connect().done(slices[-1] * calls, calls, *counters)
    kept = [mean for place, mean in enumerate(slices) if place not in order.leave_out]
    report.conditions = conditions(used)
    report.result("Batches per second", len(kept) / sum(kept))

run_workload(ours.main if os.environ["SIDE"] == "ours" else timer)
"""
# With these, glibc never hands freed memory back, so no call faults it in again.
HELD_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**30), "MALLOC_MMAP_THRESHOLD_": str(2**25)}


def compare_onnx(options):
    case = InstalledCase("onnx", f"model={options.model}")
    words = shlex.split(case.case.command_line)
    key = words[words.index("--model") + 1]
    file = case.cache / CACHE / f"{key}-{RESOLUTION}.onnx"
    script = [PLAIN_SESSION, file, *map(str, GENERATED[key].sizes)]
    alternate(
        f"onnx, {options.model}, calls per second against a default InferenceSession",
        case.trial,
        lambda: float(case.run(case.python, "-c", *script)),
        options.seconds,
    )


def compare_pytorch(options):
    """The two sides are variants, so they take turns in slices."""
    case = InstalledCase("pytorch", f"model={options.model}")
    name = f"fairness-{secrets.token_hex(4)}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(case.case.profile.folder, Path(scratch, "torch-timer"))
        (folder / "pytorch_workload.py").write_text(TORCH_SIDES)
        definition = folder / "test-definition.xml"
        definition.write_text(definition.read_text().replace("<Prepare>TRUE</Prepare>", ""))
        command = [sys.executable, "-m", "pts_py.harness", "benchmark", folder, "--name", name]
        command += ["--python", case.python, "--option", f"model={options.model}"]
        command += ["--trials", str(options.pairs), "--trial-seconds", "0.6"]
        command += [f"--variant={side}:env=SIDE={side}" for side in ("timer", "ours")]
        subprocess.run(command, env=os.environ | (HELD_MEMORY if options.held else {}), check=True)
    for entry in open_result(name).file.results[0].entries:
        print(entry.run, PAGE_FAULTS, entry.extras.conditions[PAGE_FAULTS], entry.samples)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profile", nargs="?", choices=["onnx", "pytorch"])
    parser.add_argument("--model", default="ResNet-50")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--pairs", type=int, default=20)
    parser.add_argument("--held", action="store_true", help="keep glibc from trimming the heap")
    options = parser.parse_args()
    for profile, compare in (("onnx", compare_onnx), ("pytorch", compare_pytorch)):
        if options.profile in (None, profile):
            compare(options)


if __name__ == "__main__":
    main()
