"""What a comparison holds: rows of cells, each with its verdict against the baseline."""

from typing import Literal, NamedTuple

from msgspec import DecodeError, Struct, json, structs

from pts_py.reporting.results.extras import EntryExtras, Role, StopReason
from pts_py.reporting.results.model import Entry, Kind, Result, finite_number
from pts_py.reporting.results.options import choices_of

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


class _Extremes(Struct, gc=False, rename={"least": "min-result", "greatest": "max-result"}):
    least: object = None
    greatest: object = None


_decode_extremes = json.Decoder(_Extremes).decode


class Computed(NamedTuple):
    """Figures that take the place of an entry's stored ones, such as normalized values."""

    trials: list[float]
    rounds: list[int]
    extremes: tuple[float | None, float | None] = (None, None)


class Sample(Struct, frozen=True, gc=False):
    """The trials of one metric in one run, which is what the statistics take."""

    run: str
    # Where it comes from. Trials are parsed from it on demand, which keeps large files small.
    entry: Entry
    extras: EntryExtras
    # None for a failure, a series or a word.
    value: float | None
    failed: bool = False
    computed: Computed | None = None

    @property
    def is_missing(self) -> bool:
        """It failed to give a result. A pass/fail test's FAIL is a result."""
        return self.failed and (self.entry.failed or self.entry.value == 0)

    @property
    def trials(self) -> list[float]:
        if self.value is None:
            return []
        return self.computed.trials if self.computed else self.entry.samples

    @property
    def rounds(self) -> list[int]:
        """The round of each trial."""
        return (self.computed or self.extras).rounds

    @property
    def extremes(self) -> tuple[float | None, float | None]:
        """MIN and MAX as the program reported them, which is not the range of the trials."""
        if self.computed:
            return self.computed.extremes
        try:
            least, greatest = structs.astuple(_decode_extremes(self.entry.json_text or "{}"))
        except (DecodeError, RecursionError):
            return None, None
        return (
            None if least is None else finite_number(str(least)),
            None if greatest is None else finite_number(str(greatest)),
        )


class Cell(Struct, frozen=True, gc=False):
    """One sample with its summary. `n` is None when the file does not say, `se` below two."""

    sample: Sample
    value: float | None
    se: float | None
    n: int | None
    # The trials' SD as a share of the value.
    deviation: float | None
    versus: Versus

    @property
    def run(self) -> str:
        return self.sample.run

    @property
    def entry(self) -> Entry:
        return self.sample.entry

    @property
    def extras(self) -> EntryExtras:
        return self.sample.extras

    @property
    def failed(self) -> bool:
        """It has an error, no value or a value of zero, or it is a pass/fail test that failed."""
        return self.sample.failed

    @property
    def error(self) -> str:
        """Why the entry failed, if that is known."""
        is_zero = self.failed and self.entry.value == 0
        return str(self.entry.note("error") or "the value is 0" * is_zero)

    @property
    def extremes(self) -> tuple[float | None, float | None]:
        return self.sample.extremes

    @property
    def stop(self) -> StopReason | None:
        return self.sample.extras.stop


class Heading(Struct, frozen=True, gc=False):
    """What a result measures. It is decided once, so no change of unit can alter it."""

    result: Result
    kind: Kind
    # 1 if higher is better, -1 if lower is, 0 if the result has no direction.
    direction: int
    role: Role
    # A rate or a time, as opposed to memory or a sensor's reading.
    is_speed: bool
    # A test's primary measure of speed. Only these enter means.
    counted: bool

    @property
    def options(self) -> dict[str, str]:
        """The choices that all runs share, by the option's identifier."""
        return {choice.id: choice.name for choice in choices_of(self.result)}

    def row(self, cells: dict[str, Cell]) -> "Row":
        return Row(
            self.result, self.kind, self.direction, self.role, self.is_speed, self.counted, cells
        )


class Row(Heading, frozen=True, gc=False):
    """One result. `cells` is keyed by run name, in the order of the runs."""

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
