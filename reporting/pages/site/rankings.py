"""One configuration of a test across the site: its components ranked, and its distribution."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from statistics import mean, median, quantiles, stdev
from typing import NamedTuple

from pts_py.reporting.analysis.systems import processor_count, processor_name
from pts_py.reporting.pages.axis import Axis, axis_over
from pts_py.reporting.pages.site.uploads import Measurement
from pts_py.reporting.pages.systems import trial_seconds
from pts_py.reporting.results.model import Result
from pts_py.reporting.wording import counted

FEWEST_FOR_PERCENTILES = 3
# With fewer results than these, a configuration or a component is called thin.
ENOUGH_IN_ALL = 10
ENOUGH_EACH = 3
_TIERS = (("Low-Tier", 25), ("Median", 50), ("Mid-Tier", 75))
_BINS_PER_TICK = 4
_ON_GPU = re.compile(r"\b(CUDA|TensorRT|GPU|Vulkan|OpenCL|ROCm)\b", re.IGNORECASE)


class Rank(NamedTuple):
    """A component, or a tier's marker, which has no results of its own."""

    label: str
    average: float
    percentile: int | None
    size: int = 0
    deviation: float | None = None
    # Where its newest result is.
    folder: str = ""

    @property
    def is_thin(self) -> bool:
        return 0 < self.size < ENOUGH_EACH


class Histogram(NamedTuple):
    axis: Axis
    counts: list[int]


class Ranking(NamedTuple):
    result: Result
    size: int
    is_thin: bool
    # Best first, with the markers between the components.
    ranks: list[Rank]
    histogram: Histogram | None
    # Of each result that says: the seconds of all its trials, and its samples' SD as a share.
    run_times: list[float]
    deviations: list[float]


def ranking(measured: Sequence[Measurement]) -> Ranking:
    direction = measured[0].row.direction
    values = [one.value for one in measured]
    scores = sorted(direction * value for value in values)
    components: dict[str, list[Measurement]] = {}
    for one in measured:
        components.setdefault(component(one), []).append(one)
    ranks = [_rank(label, own, scores) for label, own in components.items()]
    has_distribution = len(values) >= FEWEST_FOR_PERCENTILES
    if has_distribution:
        quartiles = zip(_TIERS, quantiles(scores, method="inclusive"), strict=True)
        ranks += reversed([Rank(label, abs(score), at) for (label, at), score in quartiles])
    return Ranking(
        result=measured[0].result,
        size=len(values),
        is_thin=len(values) < ENOUGH_IN_ALL,
        ranks=sorted(ranks, key=lambda rank: -direction * rank.average),
        histogram=_histogram(values) if has_distribution else None,
        run_times=[seconds for one in measured if (seconds := run_time(one))],
        deviations=[share for one in measured if (share := one.cell.deviation) is not None],
    )


def component(one: Measurement) -> str:
    """What did the work. Slices of one cloud processor differ, and so do variants."""
    run = one.run
    if _ON_GPU.search(one.result.description):
        label = run.hardware.get("Graphics") or "Unknown graphics"
    else:
        label = processor_name(run) or "Unknown processor"
        if threads := processor_count(run, "thread"):
            label += f", {counted(threads, 'thread')}"
    variant = ", ".join(run.extras.variant)
    return f"{label} ({variant})" if variant else label


def run_time(one: Measurement) -> float:
    return trial_seconds([one.cell.entry])


def least_median_greatest(values: Sequence[float]) -> tuple[float, float, float]:
    return min(values), median(values), max(values)


def _rank(label: str, own: Sequence[Measurement], scores: Sequence[float]) -> Rank:
    """The percentile is the share of all results that the average beats; a tie counts half."""
    values = [one.value for one in own]
    average = mean(values)
    score = own[0].row.direction * average
    beaten = (bisect_left(scores, score) + bisect_right(scores, score)) / 2
    is_ranked = len(scores) >= FEWEST_FOR_PERCENTILES and len(own) < len(scores)
    return Rank(
        label,
        average,
        percentile=min(max(round(100 * beaten / len(scores)), 1), 99) if is_ranked else None,
        size=len(values),
        deviation=stdev(values) if len(values) > 1 else None,
        folder=max(own, key=lambda one: one.run.timestamp).upload.folder,
    )


def value_axis(values: Sequence[float]) -> Axis:
    """At least a tenth of the value long, so that ordinary noise does not fill a chart."""
    least, greatest = min(values), max(values)
    margin = max(least / 10 - (greatest - least), 0) / 2
    return axis_over(least - margin, greatest + margin)


def _histogram(values: Sequence[float]) -> Histogram:
    axis = value_axis(values)
    bins = (len(axis.ticks) - 1) * _BINS_PER_TICK
    # The slack puts a value that lies on an edge, but for rounding, into the bin that starts there.
    places = (axis.place(value) / 100 * bins + 1e-9 for value in values)
    counts = Counter(int(min(bins - 1, max(0, place))) for place in places)
    return Histogram(axis, [counts[number] for number in range(bins)])
