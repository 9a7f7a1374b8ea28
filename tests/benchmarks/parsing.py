"""Shows that the log parser is linear: ten times the log should cost about ten times as much."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path

from pts_py.harness.catalog.model import Case
from pts_py.harness.catalog.profiles import load_profile
from pts_py.harness.errors import Failure
from pts_py.harness.measure.pts_log.metrics import read_metrics

AVERAGE = "<MultiMatch>AVERAGE</MultiMatch>"
# The block's further fields, and the piece that the log repeats.
SHAPES = {
    "one match": ("", "noise noise\n"),
    "every line refused": ("", "Score: none\n"),
    "every line averaged": (AVERAGE, "Score: 12.5\n"),
    "one endless line": ("", "Score: 100 "),
    "one endless word": ("", "Score:1,23"),
    "every line a hint": (f"{AVERAGE}<LineBeforeHint>Score</LineBeforeHint>", "Score: 12.5\n"),
}
LINES = 20_000


def seconds(folder, fields, log):
    (folder / "results-definition.xml").write_text(
        "<PhoronixTestSuite><ResultsParser><OutputTemplate>Score: #_RESULT_#</OutputTemplate>"
        f"{fields}</ResultsParser></PhoronixTestSuite>"
    )
    case = Case(load_profile(folder), (), "", "", "")
    started = time.process_time()
    with suppress(Failure):
        read_metrics(case, log, 1, folder)
    return time.process_time() - started


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "test-definition.xml").write_text(
            "<PhoronixTestSuite><TestInformation><Title>Log</Title></TestInformation>"
            "</PhoronixTestSuite>"
        )
        for name, (fields, piece) in SHAPES.items():
            logs = ("Score: 1\n" + piece * count for count in (LINES, 10 * LINES))
            small, large = (seconds(folder, fields, log) for log in logs)
            print(
                f"{name:20} {large:6.3f} s for {10 * LINES} pieces, {large / small:4.1f} x a tenth"
            )


if __name__ == "__main__":
    main()
