"""A search's outcome, as the result file keeps it."""

from statistics import fmean, median

from msgspec.structs import replace

from pts_py.harness.measure.record.distributions import pooled
from pts_py.harness.search.candidates import Candidate
from pts_py.harness.search.queueing import MOST_LOAD
from pts_py.harness.search.space import options_of
from pts_py.harness.search.strategy import Search
from pts_py.reporting.results.extras import LATENCY, Standing, Target, Tuning

_CURVE_POINTS = 12
_REFUSED = ("outputs differ", "unchecked")


def tuning_of(search: Search) -> Tuning:
    target, reference = search.found.target, search.reference
    tried = [each for each in search.candidates if each.trials]
    standings = [_standing(each, target, each in search.finalists) for each in tried]
    standings.sort(
        key=lambda s: (s.placing != "best", s.placing in _REFUSED, -s.estimate, s.p50_ms or 0)
    )
    options = options_of(reference.case) if reference else {}
    return replace(search.found, standings=standings, reference=options)


def _standing(candidate: Candidate, target: Target | None, is_finalist: bool) -> Standing:
    trials, curve, placing = candidate.trials, [], candidate.placing
    calls = [trial.report.distributions[LATENCY] for trial in trials]
    if target:
        queue = candidate.queue(target.share)
        estimate = queue.highest_rate(target.limit_ms)
        step = MOST_LOAD * queue.capacity / _CURVE_POINTS
        rates = [step * (n + 1) for n in range(_CURVE_POINTS)] if is_finalist else []
        curve = [(_short(rate), _short(queue.latency_ms(rate))) for rate in rates]
        if not estimate and placing in ("unclear", "slower"):
            placing = "too slow"
    else:
        estimate = fmean(trial.report.items_per_second or 0 for trial in trials)
    return Standing(
        options=options_of(candidate.case),
        arguments=candidate.case.arguments,
        placing=placing,
        estimate=_short(estimate),
        p50_ms=_short(median(ms for each in calls for ms in each)),
        p99_ms=pooled(calls).p99,
        # The median, since a first trial may also build what later ones find in the cache.
        peak_memory_mb=round(median(trial.peak_memory_mb for trial in trials), 1),
        cosine=candidate.cosine,
        curve=curve,
    )


def _short(figure: float) -> float:
    return float(f"{figure:.4g}")
