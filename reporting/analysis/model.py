"""What a comparison holds: rows of cells, each with its verdict against the baseline."""

from typing import Literal

from msgspec import Struct

from pts_py.reporting.results.extras import StopReason
from pts_py.reporting.results.model import Entry, Kind, Result, finite_number

# Beyond this, the exponential of a log ratio is no finite number.
LARGEST_LOG_RATIO = 700

Verdict = Literal["baseline", "faster", "slower", "same", "unclear", "failed"]


class Versus(Struct, frozen=True, gc=False):
    """One thing against its baseline. Above 1 is always better; `low` to `high` is 95%.

    Every field is None where nothing can be compared: a series, a result without direction, a
    value that is not positive, or no value in the baseline.
    """

    ratio: float | None = None
    low: float | None = None
    high: float | None = None
    verdict: Verdict | None = None
    paired: bool | None = None


NOT_COMPARED = Versus()
BASELINE = Versus(ratio=1.0, verdict="baseline")
FAILED = Versus(verdict="failed")


class Cell(Struct, frozen=True, gc=False):
    """One entry with its summary. `n` is None when the file does not say, `se` below two."""

    entry: Entry
    value: float | None
    se: float | None
    n: int | None
    # The samples' SD as a share of the value.
    deviation: float | None
    versus: Versus

    @property
    def run(self) -> str:
        return self.entry.run

    @property
    def failed(self) -> bool:
        """No value was measured, or a pass/fail test failed."""
        return self.versus.verdict == "failed"

    @property
    def error(self) -> str:
        """Why the entry failed, if the file says."""
        return str(self.entry.data.get("error") or "")

    @property
    def extremes(self) -> tuple[float | None, float | None]:
        return extremes_of(self.entry)

    @property
    def stop(self) -> StopReason | None:
        return self.entry.extras.stop if '"stop"' in self.entry.json_text else None


class Row(Struct, frozen=True, gc=False):
    """One result. `cells` is keyed by run name, in the order of the runs."""

    result: Result
    kind: Kind
    # 1 if higher is better, -1 if lower is, 0 if the result has no direction.
    direction: int
    # A measure of speed, as opposed to a sensor, memory or derived figure: it may enter means.
    counted: bool
    cells: dict[str, Cell]


class Means(Struct, frozen=True):
    """A mean for each run, over the `count` results that all have; `left_out` more were not."""

    values: dict[str, float]
    count: int
    left_out: int


class Standings(Struct, frozen=True):
    """First and last places by run, over `count` results. A shared place goes to nobody."""

    wins: dict[str, int]
    losses: dict[str, int]
    count: int


def extremes_of(entry: Entry) -> tuple[float | None, float | None]:
    """MIN and MAX as the program reported them, which is not the range of the samples."""
    if "-result" not in entry.json_text:
        return None, None
    data = entry.data
    return finite_number(str(data.get("min-result"))), finite_number(str(data.get("max-result")))
