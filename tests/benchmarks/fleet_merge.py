"""Times the merge of 500 hosts' files of 40 results into one saved result with its page.

python -m tests.benchmarks.fleet_merge
"""

import os
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from pts_py.reporting.results.edits import keep_runs
from pts_py.reporting.results.writer import result_xml
from tests.conftest import PTS_PY
from tests.pages.made_up import fleet


def main():
    whole = fleet(hosts=500, results=40)
    with TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"{run.name}.xml") for run in whole.runs]
        for path in paths:
            path.write_bytes(result_xml(keep_runs(whole, [path.stem])))
        began = time.perf_counter()
        subprocess.run(
            [PTS_PY, "merge-results", *paths, "--name", "fleet"],
            env={**os.environ, "PTS_PY_HOME": scratch},
            check=True,
        )
        seconds = time.perf_counter() - began
        size = Path(scratch, "test-results/fleet/index.html").stat().st_size
    print(f"merged and drawn in {seconds:.1f} s; the page has {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
