"""Times `pts-py publish` for growing numbers of result files: `publishing [COUNT...]`."""

import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from pts_py.reporting.results.writer import result_xml
from tests.benchmarks.synthetic import synthetic_file

RUNS, RESULTS = 2, 10


def write_files(folder, count):
    """One a day, from nine kinds of system whose speeds jump, so that histories have work to do."""
    paths = [folder / f"result-{number}.xml" for number in range(count)]
    for number, path in enumerate(paths):
        file = synthetic_file(RUNS, RESULTS, seed=number)
        timestamp = f"{date(2022, 1, 1) + timedelta(number)} 10:00:00"
        runs = tuple(replace(run, timestamp=timestamp) for run in file.runs)
        path.write_bytes(result_xml(replace(file, runs=runs)))
    return paths


def main():
    counts = [int(count) for count in sys.argv[1:]] or [250, 1000]
    program = Path(sys.executable).with_name("pts-py")
    with TemporaryDirectory() as scratch:
        paths = write_files(Path(scratch), max(counts))
        each = []
        for count in counts:
            command = [program, "publish", *paths[:count], "--output", f"{scratch}/site-{count}"]
            start = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            seconds = time.perf_counter() - start
            each.append(seconds / count)
            print(f"{count} files of {RUNS} runs x {RESULTS} results: {seconds:.1f} s")
    print(f"Time per file, last over first: {each[-1] / each[0]:.2f} (1 or less is linear)")


if __name__ == "__main__":
    main()
