"""The seam between deciding which trials to take and taking them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from pts_py.harness.measure.plan import Job
from pts_py.harness.measure.probe import ProbeReading
from pts_py.harness.measure.record.journal import JobFailed, Trial


class Outcome(NamedTuple):
    event: Trial | JobFailed
    # What the process logged and printed.
    transcript: str = ""


class Executor(Protocol):
    def run(self, jobs: Sequence[Job], round_number: int) -> Iterator[Outcome]:
        """One trial of each of a group's jobs, taken close together so that they can be paired."""

    def finish(self) -> Iterator[Outcome]:
        """Undo whatever was set up for the last job."""

    def probe(self, round_number: int) -> ProbeReading | None:
        """A reading of the machine's own speed."""
