"""Writes a seeded, made-up result file: `synthetic RUNS RESULTS OUT [--seed N] [--prefix TEXT]`."""

import json
import random
from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean

from pts_py.reporting.results.atomic import write_atomically
from pts_py.reporting.results.model import Entry, Result, ResultFile, Run
from pts_py.reporting.results.writer import xml_chunks

TESTS = (
    ("pts/onnx-1.19.0", "ONNX Runtime", "Inferences Per Second", "HIB"),
    ("pts/onednn-3.6.0", "oneDNN", "ms", "LIB"),
    ("pts/openvino-1.5.0", "OpenVINO", "FPS", "HIB"),
    ("pts/numpy-1.2.1", "Numpy Benchmark", "Score", "HIB"),
    ("pts/pybench-1.1.3", "PyBench", "Milliseconds", "LIB"),
)
MISSING, FAILED, WITHOUT_SAMPLES = 0.02, 0.002, 0.002


def synthetic_file(runs, results, seed=1, prefix="run-"):
    chance = random.Random(seed)
    speeds = {f"{prefix}{number:03}": chance.uniform(0.5, 2) for number in range(runs)}
    return ResultFile(
        title=f"Made up, {runs} x {results}",
        description="Not measurements.",
        runs=tuple(_run(name, chance) for name in speeds),
        results=tuple(_result(number, speeds, chance) for number in range(results)),
    )


def _run(name, chance):
    cores = chance.choice((4, 16, 64))
    return Run(
        name=name,
        hardware_text=f"Processor: Acme Z{cores} @ 3.00GHz ({cores} Cores / {2 * cores} Threads), "
        f"Motherboard: Acme B{chance.randint(1, 3)}, Memory: {4 * cores}GB, Disk: 960GB",
        software_text=f"OS: Debian 12, Kernel: 6.{chance.randint(1, 9)}.0 (x86_64)",
        timestamp=f"2025-01-{chance.randint(1, 28):02} 10:00:00",
        json_text='{"cpu-scaling-governor":"performance"}',
    )


def _result(number, speeds, chance):
    profile, title, scale, proportion = TESTS[number % len(TESTS)]
    size, power = 10 ** chance.uniform(-1, 4), 1 if proportion == "HIB" else -1
    # Some results are complete however many runs there are, so that the means have work to do.
    missing = MISSING if number % 3 else 0
    return Result(
        profile=profile,
        title=title,
        app_version="1.0",
        arguments=f"--case {number}",
        description=f"Model: net-{number // 40} - Batch Size: {number % 40 + 1}",
        scale=scale,
        proportion=proportion,
        entries=tuple(
            _entry(name, size * speed**power * chance.uniform(0.9, 1.1), chance)
            for name, speed in speeds.items()
            if chance.random() >= missing
        ),
    )


def _entry(name, centre, chance):
    if chance.random() < FAILED:
        return Entry(name, json_text='{"error":"The test run did not produce a result."}')
    count = chance.choice((3, 3, 3, 6, 15))
    samples = [f"{centre * chance.lognormvariate(0, 0.02):.6g}" for _ in range(count)]
    data = {"test-run-times": ":".join(f"{chance.uniform(20, 90):.2f}" for _ in samples)}
    if chance.random() < 0.3:
        data |= {"min-result": round(centre * 0.8, 2), "max-result": round(centre * 1.3, 2)}
    shown = "" if chance.random() < WITHOUT_SAMPLES else ":".join(samples)
    return Entry(name, f"{fmean(map(float, samples)):.6g}", shown, json.dumps(data))


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=int)
    parser.add_argument("results", type=int)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--prefix", default="run-")
    given = parser.parse_args()
    file = synthetic_file(given.runs, given.results, given.seed, given.prefix)
    write_atomically(given.out, xml_chunks(file))


if __name__ == "__main__":
    main()
