"""The ends of a result's test logs, to be shown in its page."""

from pathlib import Path
from typing import NamedTuple

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.results.logs import read_end
from pts_py.reporting.results.privacy import hide_names, scrub
from pts_py.reporting.results.store import log_path

MOST_BYTES_EACH = 8_000
MOST_BYTES_IN_ALL = 1_000_000


class Log(NamedTuple):
    label: str
    text: str


class Logs(NamedTuple):
    by_run: dict[int, list[Log]]
    left_out: int


def read_logs(comparison: Comparison, folder: Path | None) -> Logs:
    """Those of failed entries come first, so that they are there if the room runs out."""
    by_run: dict[int, list[Log]] = {}
    if folder is None or not (folder / "test-logs").is_dir():
        return Logs(by_run, 0)
    cells = [(row, cell) for row in comparison.rows for cell in row.cells.values()]
    users = comparison.file.users
    room, left_out = MOST_BYTES_IN_ALL, 0
    for row, cell in sorted(cells, key=lambda pair: not pair[1].failed):
        path = log_path(folder, row.result.key, cell.run)
        if not path.exists():
            path = log_path(folder, row.result.pts_hash, cell.run)
        # A result from somebody else may hold a link to a private file of ours.
        if not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
            continue
        if room <= 0:
            left_out += 1
            continue
        log = Log(row.result.label, hide_names(scrub(_end_of(path)), users=users, hosts=()))
        by_run.setdefault(comparison.table.run_numbers[cell.run], []).append(log)
        room -= len(log.text)
    return Logs(dict(sorted(by_run.items())), left_out)


def _end_of(path: Path) -> str:
    text, is_cut = read_end(path, MOST_BYTES_EACH), path.stat().st_size > MOST_BYTES_EACH
    # A cut line is dropped whole, since half a secret would escape scrubbing.
    return "[earlier lines left out]\n" + text.partition("\n")[2] if is_cut else text
