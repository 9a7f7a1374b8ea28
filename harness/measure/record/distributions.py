"""Percentiles of single events' times, pooled over an entry's trials."""

from collections.abc import Sequence

import numpy as np

from pts_py.reporting.results.extras import Distribution

# A percentile is given only when this many events lie beyond it.
_EVENTS_BEYOND = 10
_QUANTILES = 41


def pooled(trials: Sequence[Sequence[float]]) -> Distribution:
    events = np.concatenate(trials)

    def percentile(rank: int) -> float | None:
        enough = len(events) * (100 - rank) >= _EVENTS_BEYOND * 100
        return _short(np.percentile(events, rank)) if enough else None

    p99, jackknife = percentile(99), []
    if p99 and sum(map(bool, trials)) == len(trials) > 1:
        owners = np.repeat(np.arange(len(trials)), list(map(len, trials)))
        jackknife = [_short(np.percentile(events[owners != n], 99)) for n in range(len(trials))]
    quantiles = list(map(_short, np.quantile(events, np.linspace(0, 1, _QUANTILES))))
    return Distribution(len(events), percentile(50), percentile(90), p99, jackknife, quantiles)


def _short(value: float | np.floating) -> float:
    return float(f"{value:.5g}")
