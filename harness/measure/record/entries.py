"""Turns one job's trials into the entries of its results."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any, TypeVar

from msgspec.structs import replace

from pts_py.harness.measure.metrics import Metric, MetricKey, expected_metrics
from pts_py.harness.measure.plan import Job
from pts_py.harness.measure.pts_log.metrics import value_text
from pts_py.harness.measure.record.distributions import pooled
from pts_py.harness.measure.record.journal import Trial
from pts_py.harness.measure.record.state import JobState
from pts_py.harness.measure.record.trial_warnings import trial_warnings
from pts_py.harness.system.conditions import disturbances
from pts_py.reporting.analysis.outputs import fingerprint
from pts_py.reporting.results.extras import EntryExtras, OptionChoice
from pts_py.reporting.results.model import Entry, Result, json_text

Reading = TypeVar("Reading")


def job_results(state: JobState, run: str, shared: EntryExtras) -> list[Result]:
    """A result for each metric, holding this job's entry alone."""
    job = state.job
    shared = replace(shared, failures=state.failures, choices=_choices(job))
    # Which metric leads shows only in a trial that has them all.
    labels: dict[MetricKey, Metric] = {}
    for trial in sorted(state.good, key=lambda trial: -len(trial.metrics)):
        for metric in trial.metrics:
            labels.setdefault(metric.key, metric)
    results: list[Result] = []
    for label in expected_metrics(job.case) if state.error else labels.values():
        extras = replace(shared, metric=label.name, role=label.role)
        entry = _entry(state, label, run, extras, is_first=not results)
        parent = results[0].key if results and label.role != "primary" else ""
        results.append(replace(result_of(job, label), entries=(entry,), parent=parent))
    return results


def result_of(job: Job, metric: Metric) -> Result:
    profile = job.case.profile
    return Result(
        profile=profile.id,
        title=profile.title,
        app_version=metric.app_version or profile.app_version,
        arguments=job.arguments,
        description=metric.describe(job.description),
        scale=metric.scale,
        proportion=metric.proportion,
        display_format=metric.display_format,
    )


def _entry(state: JobState, label: Metric, run: str, extras: EntryExtras, is_first: bool) -> Entry:
    data: dict[str, Any] = dict(state.installed.entry_data) if state.installed else {}
    if state.trials:
        data["test-run-times"] = ":".join(f"{trial.seconds:.2f}" for trial in state.trials)
    if state.error:
        extras = replace(extras, stop=None)
        return Entry(run, json_text=json_text({**data, "error": state.error}, extras))
    pairs = [(trial, m) for trial in state.good for m in trial.metrics if m.key == label.key]
    trials, metrics = [trial for trial, _ in pairs], [metric for _, metric in pairs]
    samples = [metric.value for metric in metrics if metric.value is not None]
    figures = {
        "min-result": _short(min((m.minimum for m in metrics if m.minimum), default=0)),
        "max-result": _short(max((m.maximum for m in metrics if m.maximum), default=0)),
        "install-footnote": metrics[0].footnote,
    }
    data |= {key: value for key, value in figures.items() if value}
    extras = _with_trials(extras, trials)
    extras = _with_case_figures(extras, trials) if is_first else extras
    warnings = [*disturbances(extras.conditions), *trial_warnings(trials, label, len(state.good))]
    quantifier = state.job.case.profile.quantifier
    is_plain_mean = label.name and quantifier == "AVG"
    return Entry(
        run,
        repr(_short(fmean(samples))) if is_plain_mean else value_text(metrics, quantifier),
        ":".join(map(repr, samples)),
        json_text(data, replace(extras, disturbances=warnings)),
    )


def _with_trials(extras: EntryExtras, trials: list[Trial]) -> EntryExtras:
    reports = [trial.report for trial in trials]
    settings, details = (
        _gathered(r.settings for r in reports),
        _gathered(r.details for r in reports),
    )
    watts = [trial.watts for trial in trials if trial.watts]
    items = [report.items_per_second for report in reports if report.items_per_second]
    return replace(
        extras,
        rounds=[trial.round for trial in trials],
        sliced=all(trial.slices for trial in trials),
        version=reports[0].version,
        facts=reports[-1].facts,
        settings={name: " or ".join(dict.fromkeys(each)) for name, each in settings.items()},
        details={name: _short(fmean(each)) for name, each in details.items()},
        items_per_second=_short(fmean(items)) if items else None,
        peak_memory_mb=round(max(trial.peak_memory_mb for trial in trials), 1),
        watts=fmean(watts) if watts else None,
        conditions=_gathered(trial.conditions for trial in trials),
    )


def _with_case_figures(extras: EntryExtras, trials: list[Trial]) -> EntryExtras:
    """The larger figures, which are stored once for a case, with its first metric."""
    events = _gathered(trial.report.distributions for trial in trials)
    distributions = {name: pooled(each) for name, each in events.items() if any(each)}
    outputs = fingerprint(trials[0].report.inputs_digest, [t.report.outputs for t in trials])
    return replace(extras, distributions=distributions, fingerprint=outputs)


def _gathered(readings: Iterable[Mapping[str, Reading]]) -> dict[str, list[Reading]]:
    """One list per name, from one mapping per trial."""
    lists = defaultdict(list)
    for reading in readings:
        for name, value in reading.items():
            lists[name].append(value)
    return dict(lists)


def _choices(job: Job) -> list[OptionChoice]:
    return [
        OptionChoice(c.option, c.label, c.name, c.listed, c.option in job.varied)
        for c in job.case.choices
    ]


def _short(figure: float) -> float:
    """Six digits, so that rounding stays far below any standard error."""
    return float(f"{figure:.6g}") if figure < 1e6 else round(figure, 2)
