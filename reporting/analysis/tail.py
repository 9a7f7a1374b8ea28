"""The p99 of a case's calls as a sample, so that it is judged like any other metric."""

import math
from statistics import fmean

from msgspec.structs import replace

from pts_py.reporting.analysis.model import LARGEST_LOG_RATIO, Computed, Heading, Sample
from pts_py.reporting.analysis.table import Table
from pts_py.reporting.results.extras import LATENCY, EntryExtras
from pts_py.reporting.results.model import Entry


def p99_table(table: Table) -> Table:
    """A row for each of the table's, with the runs that have a p99."""
    return table.with_rows(
        (_heading(heading), list(filter(None, map(_p99_sample, samples))))
        for heading, samples in table.rows()
    )


def _heading(heading: Heading) -> Heading:
    result = replace(heading.result, scale="p99, ms", proportion="LIB")
    return replace(heading, result=result, kind="bar", direction=-1)


def _p99_sample(sample: Sample) -> Sample | None:
    """Its trials are the jackknife's pseudo-values on the log scale, one for each round.

    With d the log p99 when one of n trials is left out, that trial's pseudo-value is
    log p99 - (n - 1) (d - mean d). Their mean is the log p99, and their SE is the jackknife's.
    """
    latency = sample.extras.distributions.get(LATENCY)
    if sample.failed or not (latency and latency.p99 and latency.p99 > 0):
        return None
    trials = []
    if min(latency.p99_jackknife, default=0) > 0:
        logs = list(map(math.log, latency.p99_jackknife))
        centre = fmean(logs)
        shifts = ((len(logs) - 1) * (centre - log) for log in logs)
        trials = [latency.p99 * math.exp(min(shift, LARGEST_LOG_RATIO / 2)) for shift in shifts]
    computed = Computed(trials, sample.extras.rounds)
    return Sample(sample.run, Entry(sample.run), EntryExtras(), latency.p99, computed=computed)
