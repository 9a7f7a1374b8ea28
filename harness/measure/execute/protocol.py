"""The report that a workload writes as it ends. docs/workload-protocol.md describes it."""

import math
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from pts_py.harness.errors import Failure
from pts_py.harness.measure.metrics import Metric
from pts_py.reporting.results.extras import WorkloadFacts


class Figure(Struct, frozen=True):
    value: float
    min: float = 0
    max: float = 0


class WorkloadReport(Struct, frozen=True, omit_defaults=True):
    skip: str = ""
    error: str = ""
    # The error lies in the user's options or files, so another try would fail alike.
    bad_input: bool = False
    # The case cannot keep up with its requests. The trials that did would flatter it.
    overloaded: bool = False
    metrics: dict[str, Figure] = {}
    distributions: dict[str, list[float]] = {}
    items_per_second: float | None = None
    version: str = ""
    # A checksum of each of the user's modules.
    sources: dict[str, int] = {}
    facts: WorkloadFacts = WorkloadFacts()
    settings: dict[str, str] = {}
    details: dict[str, float] = {}
    conditions: dict[str, float] = {}
    settled: bool = True
    inputs_digest: str = ""
    outputs: list[float] = []
    classes: list[int] = []
    # Only from preparing: Python that builds the same set-up, and the folder of its files.
    snippet: str = ""
    snippet_folder: str = ""


def read_report(path: Path) -> WorkloadReport:
    if not path.exists():
        return WorkloadReport()
    try:
        return msgspec.json.decode(path.read_bytes(), type=WorkloadReport)
    except msgspec.DecodeError as error:
        raise Failure(f"the workload's report is not valid: {error}") from error


def reported_metrics(labels: list[Metric], report: WorkloadReport) -> list[Metric]:
    """The profile's metrics with the report's figures. Only a primary one must be there."""
    metrics = []
    for label in labels:
        figure = report.metrics.get(label.name)
        if figure and 0 < figure.value < math.inf:
            low = figure.min if 0 < figure.min < figure.value else None
            high = figure.max if figure.max > figure.value else None
            metrics.append(replace(label, value=figure.value, minimum=low, maximum=high))
        elif label.role == "primary":
            found = f"{figure.value:g}" if figure else "nothing"
            raise Failure(f"no result: the workload reported {found} for {label.name!r}")
    return metrics
