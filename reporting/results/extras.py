"""What pts-py records beyond PTS's own fields. It travels in the file's `JSON` elements."""

from typing import Literal

from msgspec import Struct

FORMAT = 2
# The distribution of the times of calls or requests, which gives an entry's p50, p90 and p99.
LATENCY = "latency"

StopReason = Literal["stable", "fixed", "trial-limit", "time-limit", "interrupted", "failures"]
# Only primary metrics decide stopping, enter means and are counted in answers. A secondary one
# has a verdict of its own, and one for information has none.
Role = Literal["primary", "secondary", "info"]


class StoredRecord(Struct, kw_only=True, omit_defaults=True, frozen=True):
    """Base of the stored records: a field at its default is not written."""


class OutputAgreement(StoredRecord, frozen=True):
    """How far a model's output lies from that of a baseline given the same inputs."""

    against: str
    cosine: float
    largest_error: float
    # For a classifier on real inputs, the share of items that got the same best class.
    top_1: float | None = None


class OutputFingerprint(StoredRecord, frozen=True):
    """A few of a model's output values, to compare runs that were measured apart."""

    inputs_digest: str
    values: list[float]
    # The largest relative difference between the trials' values. A model that draws random
    # numbers differs from itself by this much.
    scatter: float = 0.0


class PairedOption(StoredRecord, frozen=True):
    """An option whose choices ran back to back, by display name, and its baseline choice."""

    name: str
    baseline: str
    # Further options that were paired with it, such as the precision.
    joined: list[str] = []


class OptionChoice(StoredRecord, frozen=True):
    """One option's setting in the case that an entry measured."""

    id: str
    label: str
    name: str
    # False for a seldom-used option at its default, which the description leaves out.
    listed: bool = True
    # The variants differ in this option, so the description leaves it out.
    varied: bool = False


class WorkloadFacts(StoredRecord, frozen=True):
    """What a workload read back from its runtime, for reports to rely on."""

    runtime: str = ""
    device: str = ""
    # The type that really computed, such as "f32" or "int8".
    precision: str = ""
    input_shape: str = ""
    batch: int | None = None


class Distribution(StoredRecord, frozen=True):
    """The milliseconds of single events, such as calls, over all of an entry's trials."""

    # 0 when it was not recorded.
    count: int = 0
    # A percentile is given only when ten events lie beyond it.
    p50: float | None = None
    p90: float | None = None
    p99: float | None = None
    # The p99 with each trial left out in turn, from which its interval comes.
    p99_jackknife: list[float] = []
    # Evenly spaced from the least to the greatest, to draw the distribution by.
    quantiles: list[float] = []


class EntryExtras(StoredRecord, frozen=True):
    # The metric's name in its profile, and its role.
    metric: str = ""
    role: Role | None = None
    # Every option of the case.
    choices: list[OptionChoice] = []
    facts: WorkloadFacts = WorkloadFacts()
    items_per_second: float | None = None
    # By name, such as "latency".
    distributions: dict[str, Distribution] = {}
    # Whether the trials took turns with their siblings in slices, or ran whole.
    sliced: bool = False
    stop: StopReason | None = None
    # The round of each sample. Runs that share a `pairing` are matched on it.
    rounds: list[int] = []
    # The reason for each failed trial; failed trials give no sample.
    failures: list[str] = []
    # The version of the measured program that really ran.
    version: str = ""
    # A digest of a local profile's scripts.
    program: str = ""
    paired_option: PairedOption | None = None
    # What the machine resolved, such as threads or precision. Differences are listed.
    settings: dict[str, str] = {}
    # Further figures, each labelled with its unit, such as "Load time (ms)".
    details: dict[str, float] = {}
    peak_memory_mb: float | None = None
    watts: float | None = None
    # One reading per sample of each condition, such as other processes' CPU use.
    conditions: dict[str, list[float]] = {}
    # Sentences on whatever disturbed the trials enough to matter.
    disturbances: list[str] = []
    agreement: OutputAgreement | None = None
    fingerprint: OutputFingerprint | None = None

    @property
    def set_up(self) -> str:
        """The paired options' choices, as in "OpenVINO int8"."""
        paired = self.paired_option
        return " ".join(
            choice.name
            for choice in self.choices
            if paired
            and (choice.label == paired.name or (choice.label in paired.joined and choice.listed))
        )


# The extras of an entry that pts-py did not record.
NO_EXTRAS = EntryExtras()


class Probe(StoredRecord, frozen=True):
    """The reference probe's milliseconds per kernel, one reading per round."""

    version: int
    threads: int
    kernels: dict[str, list[float]]
    # The version of the numerical library that ran the kernels.
    library: str = ""


class Skip(StoredRecord, frozen=True):
    """A case that this machine cannot run."""

    title: str
    description: str
    reason: str

    @property
    def label(self) -> str:
        return " - ".join(filter(None, (self.title, self.description)))


class Target(StoredRecord, frozen=True):
    """This percentile of the requests' latency must not exceed the limit."""

    percentile: float
    limit_ms: float

    @property
    def share(self) -> float:
        """Of the requests, those that may take longer."""
        return (100 - self.percentile) / 100

    def __str__(self) -> str:
        return f"p{self.percentile:g} within {self.limit_ms:g} ms"


Placing = Literal["best", "tie", "unclear", "slower", "too slow", "outputs differ", "unchecked"]


class Standing(StoredRecord, frozen=True):
    """What a search found for one set-up."""

    # The names of its choices, by option identifier.
    options: dict[str, str]
    # Of its result in the file.
    arguments: str
    placing: Placing
    # Requests a second within the target, or else items a second, as the search's trials suggest.
    estimate: float = 0
    # Of single calls, with no queue.
    p50_ms: float | None = None
    p99_ms: float | None = None
    peak_memory_mb: float = 0
    cosine: float | None = None
    # For a finalist: rates, each with the target's percentile in a simulated queue.
    curve: list[tuple[float, float]] = []


class Confirmation(StoredRecord, frozen=True):
    """What fresh trials of the best set-up showed."""

    rate: float
    trials: int
    requests: int = 0
    over_limit: int = 0
    p50_ms: float | None = None
    p99_ms: float | None = None
    # The target's percentile.
    latency_ms: float | None = None


class Gain(StoredRecord, frozen=True):
    """The best set-up's rate over that of the reference, with its 95% interval."""

    ratio: float
    low: float
    high: float


class Tuning(StoredRecord, frozen=True):
    """The outcome of `pts-py tune`."""

    outcome: Literal["confirmed", "unmet", "unconfirmed", "out of time", "interrupted"]
    target: Target | None = None
    hourly_price: float | None = None
    # Best first.
    standings: list[Standing] = []
    # The options of the set-up that gives the reference outputs, and that gains are held against.
    reference: dict[str, str] = {}
    confirmation: Confirmation | None = None
    # The rates that fresh trials did not confirm.
    refuted: list[float] = []
    gain: Gain | None = None
    # Python that builds the best set-up. It is shown, and never run.
    snippet: str = ""


class RunExtras(StoredRecord, frozen=True):
    # Random, so that a run is recognised in another file under another name.
    id: str = ""
    # Shared by the variants that were measured in the same rounds.
    pairing: str = ""
    # This variant's settings as `KIND=VALUE`, to be shown and never replayed.
    variant: list[str] = []
    # Shared by the hosts of one fleet run.
    fleet: str = ""
    virtual: bool | None = None
    # Dollars an hour.
    hourly_price: float | None = None
    probe: Probe | None = None
    skipped: list[Skip] = []
    seed: int | None = None
    duration_s: float | None = None
    # By profile ID.
    install_s: dict[str, float] = {}
    packages: dict[str, dict[str, str]] = {}
    tuning: Tuning | None = None
