"""The journal: everything that a run has measured, a JSON line each, written as it happens."""

import os
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from pts_py.harness.measure.execute.protocol import WorkloadReport
from pts_py.harness.measure.metrics import Metric
from pts_py.harness.measure.probe import ProbeReading
from pts_py.reporting.results.extras import LATENCY, StopReason


class Installed(Struct, frozen=True, tag="installed"):
    job: int
    seconds: float
    packages: dict[str, str]
    entry_data: dict[str, Any]


class Series(Struct, frozen=True):
    sensor: str
    unit: str
    readings: list[float]


class Slice(Struct, frozen=True, array_like=True):
    seconds: float
    calls: int
    waiting_seconds: float
    cpu_seconds: float


class Trial(Struct, frozen=True, omit_defaults=True, tag="trial"):
    job: int
    round: int
    seconds: float
    metrics: list[Metric] = []
    error: str = ""
    timed_out: bool = False
    # The profile asks for this trial to be left out, usually as a warm-up.
    ignored: bool = False
    report: WorkloadReport = WorkloadReport()
    peak_memory_mb: float = 0
    conditions: dict[str, float] = {}
    series: list[Series] = []
    watts: float | None = None
    # Empty for a trial that ran whole.
    slices: list[Slice] = []


class Skipped(Struct, frozen=True, tag="skipped"):
    job: int
    reason: str


class JobFailed(Struct, frozen=True, tag="abandoned"):
    """A failure outside the trials, such as the install's. Any samples of the job are void."""

    job: int
    reason: str


class Stopped(Struct, frozen=True, tag="stopped"):
    group: int
    reason: StopReason


class Resumed(Struct, frozen=True, tag="resumed"):
    """From here, the jobs that have no value yet get a fresh start."""


class Completed(Struct, frozen=True, tag="completed"):
    """Every case has a value or is skipped, and the result file says so."""


Event = Completed | Installed | Trial | Skipped | JobFailed | Stopped | Resumed | ProbeReading


def journal_path(result_folder: Path, run_id: str) -> Path:
    return result_folder / "journal" / f"{run_id}.jsonl"


def journals(result_folder: Path) -> list[Path]:
    return sorted(result_folder.glob("journal/*.jsonl"), key=lambda path: path.stat().st_mtime)


def append(path: Path, *events: Event) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as journal:
        # The line break comes first, so that a line that was cut short spoils no other.
        journal.write(b"".join(b"\n" + msgspec.json.encode(event) for event in events))
        journal.flush()
        os.fsync(journal.fileno())


def read_journal(path: Path) -> tuple[list[Event], int]:
    """The events, and the number of damaged lines."""
    events, damaged = [], 0
    for line in filter(None, path.read_bytes().splitlines()):
        try:
            events.append(msgspec.convert(_migrated(msgspec.json.decode(line)), Event))
        except (ValueError, TypeError, AttributeError, RecursionError):
            damaged += 1
    return events, damaged


def _migrated(event: dict[str, Any]) -> dict[str, Any]:
    """A resumed journal holds lines of both formats, and those of format 1 differ in these keys."""
    if report := event.pop("side", None):
        event["report"] = {
            **report,
            "distributions": {LATENCY: report.get("iterations_ms", [])},
            "items_per_second": report.get("details", {}).pop("Items per second", None),
        }
    for metric in event.get("metrics", ()):
        if metric.pop("secondary", False):
            metric["role"] = "secondary"
    return event
