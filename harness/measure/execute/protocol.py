"""The JSON file in which a workload reports what its log cannot carry."""

from pathlib import Path

import msgspec
from msgspec import Struct

from pts_py.harness.errors import Failure
from pts_py.reporting.results.extras import WorkloadFacts


class SideFile(Struct, frozen=True, omit_defaults=True):
    # Why this machine cannot run the case. A skip is no error.
    skip: str = ""
    # Why the trial failed, in words for the user.
    error: str = ""
    # The error lies in the user's options or files, so another try would fail alike.
    bad_input: bool = False
    version: str = ""
    facts: WorkloadFacts = WorkloadFacts()
    settings: dict[str, str] = {}
    details: dict[str, float] = {}
    # A fair sample of the timed iterations, pooled over the trials for percentiles.
    iterations_ms: list[float] = []
    # False when the iteration times had not settled as the warm-up ran out.
    settled: bool = True
    # A digest of the inputs and a fixed sample of the outputs, to compare variants by.
    inputs_digest: str = ""
    outputs: list[float] = []


def read_side_file(path: Path) -> SideFile:
    if not path.exists():
        return SideFile()
    try:
        return msgspec.json.decode(path.read_bytes(), type=SideFile)
    except msgspec.DecodeError as error:
        raise Failure(f"the details file is not valid: {error}") from error
