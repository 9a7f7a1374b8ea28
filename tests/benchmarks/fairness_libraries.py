"""Do the openvino and numpy profiles get what `benchmark_app` and `pyperf timeit` get?

python -m tests.benchmarks.fairness_libraries [latency|throughput|numpy] [--seconds 60]
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from pts_py.harness.measure.execute.protocol import read_report
from pts_py.profiles.common.models.registry import CACHE, RESOLUTION
from tests.benchmarks.alternation import InstalledCase, alternate

PYPERF = "pyperf==2.11.0"
# benchmark_app counts the start of its streams and the wait for the last request as running time.
APP_SECONDS = {"latency": "1", "throughput": "3"}
KERNEL_SETUP = """
from pts_py.profiles.numpy.collection import seeded_kernel
run = seeded_kernel({name!r}).run
"""


def compare_openvino(hint, seconds):
    case = InstalledCase("openvino", "model=ResNet-50", f"hint={hint}")
    command = [
        *(case.python, Path(case.python).with_name("benchmark_app")),
        *("-m", case.cache / CACHE / f"resnet-50-{RESOLUTION}.onnx"),
        *("-b", "1", "-t", APP_SECONDS[hint]),
        # Left alone, it would compute in bf16 where it can, and feed the model bytes.
        *("-infer_precision", "f32", "-ip", "f32", "-hint", hint),
    ]
    alternate(
        f"openvino, ResNet-50, {hint} hint, FPS against benchmark_app",
        case.trial,
        lambda: float(re.search(r"Throughput:\s+([\d.]+) FPS", case.run(*command))[1]),
        seconds,
    )


def compare_numpy(kernel, seconds):
    case = InstalledCase("numpy")
    with tempfile.TemporaryDirectory() as folder:
        install = ["-m", "pip", "install", "--quiet", "--target", folder, PYPERF]
        subprocess.run([sys.executable, *install], check=True)
        details = Path(folder, "details.json")

        def ours():
            case.trial(PTS_PY_DETAILS=str(details))
            return read_report(details).details[f"{kernel} (ms)"]

        def theirs():
            output = case.run(
                *(case.python, "-m", "pyperf", "timeit", "--quiet", "--copy-env"),
                *("--processes", "1", "--values", "3", "--loops", "200"),
                *("--setup", KERNEL_SETUP.format(name=kernel), "run()"),
                PYTHONPATH=f"{case.installation.environment['PYTHONPATH']}:{folder}",
                OPENBLAS_NUM_THREADS="1",
            )
            mean, unit = re.search(r"dev: ([\d.]+) (us|ms)", output).groups()
            return float(mean) / (1000 if unit == "us" else 1)

        alternate(f"numpy, {kernel}, ms against pyperf timeit", ours, theirs, seconds)


def main():
    checks = ["latency", "throughput", "numpy"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", nargs="?", choices=checks)
    parser.add_argument("--kernel", default="Softmax")
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    for check in [options.check] if options.check else checks:
        if check == "numpy":
            compare_numpy(options.kernel, options.seconds)
        else:
            compare_openvino(check, options.seconds)


if __name__ == "__main__":
    main()
