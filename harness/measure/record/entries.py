"""Turns one job's trials into the entries of its results."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace

from pts_py.harness.measure.plan import Job
from pts_py.harness.measure.pts_log.metrics import Metric, expected_metrics, value_text
from pts_py.harness.measure.record.journal import Trial
from pts_py.harness.measure.record.state import JobState
from pts_py.harness.system.conditions import disturbances
from pts_py.reporting.results.extras import (
    EntryExtras,
    OptionChoice,
    OutputAgreement,
    PairedOption,
    StopReason,
)
from pts_py.reporting.results.model import Entry, Result, json_text

_PERCENTILES = (50, 90, 99)
# A percentile is given only when this many iterations lie beyond it.
_ITERATIONS_BEYOND = 10

Reading = TypeVar("Reading")


def job_results(
    state: JobState, run: str, stop: StopReason, agreement: OutputAgreement | None
) -> list[Result]:
    """A result for each metric, holding this job's entry alone."""
    if state.error:
        return _failed_results(state, run)
    # Which figure leads, and which are secondary to it, shows only in a trial that has them all.
    labels: dict[tuple[str, str, str], Metric] = {}
    for trial in sorted(state.good, key=lambda trial: -len(trial.metrics)):
        for metric in trial.metrics:
            labels.setdefault(metric.key, metric)
    results: list[Result] = []
    for key, label in labels.items():
        pairs = [(trial, m) for trial in state.good for m in trial.metrics if m.key == key]
        trials, metrics = [trial for trial, _ in pairs], [metric for _, metric in pairs]
        extras = replace(
            _extras(state, trials),
            role="secondary" if results and label.secondary else "primary",
            stop=stop,
            agreement=agreement,
        )
        entry = Entry(
            run,
            value_text(metrics, state.job.case.profile.quantifier),
            ":".join(repr(metric.value) for metric in metrics if metric.value is not None),
            json_text({**_shared_data(state), **_metric_data(metrics)}, extras),
        )
        parent = results[0].key if results and label.secondary else ""
        results.append(replace(_result(state.job, label, entry), parent=parent))
    return results


def result_key(job: Job) -> str:
    """The key of the job's first result, which names the folder of its logs."""
    return _result(job, expected_metrics(job.case)[0], Entry("")).key


def output_agreement(job: JobState, baseline: JobState, against: str) -> OutputAgreement | None:
    """How far two jobs' outputs differ, if they were given the same inputs."""
    if job is baseline or not job.good or not baseline.good:
        return None
    ours, theirs = job.good[0].side, baseline.good[0].side
    if not ours.inputs_digest or ours.inputs_digest != theirs.inputs_digest:
        return None
    norms = math.hypot(*ours.outputs) * math.hypot(*theirs.outputs)
    if len(ours.outputs) != len(theirs.outputs) or not norms:
        return None
    a, b = np.array(ours.outputs), np.array(theirs.outputs)
    return OutputAgreement(against, min(float(a @ b) / norms, 1), float(np.abs(a - b).max()))


def latency_percentiles(iterations_ms: list[float]) -> dict[str, float]:
    return {
        f"Latency p{rank} (ms)": float(np.percentile(iterations_ms, rank))
        for rank in _PERCENTILES
        if len(iterations_ms) * (100 - rank) >= _ITERATIONS_BEYOND * 100
    }


def _gathered(readings: Iterable[Mapping[str, Reading]]) -> dict[str, list[Reading]]:
    """One list per name, from one mapping per trial."""
    lists = defaultdict(list)
    for reading in readings:
        for name, value in reading.items():
            lists[name].append(value)
    return dict(lists)


def _failed_results(state: JobState, run: str) -> list[Result]:
    extras = EntryExtras(
        failures=state.failures,
        choices=_choices(state.job),
        paired_option=_paired_option(state.job),
    )
    text = json_text({**_shared_data(state), "error": state.error}, extras)
    return [
        _result(state.job, metric, Entry(run, json_text=text))
        for metric in expected_metrics(state.job.case)
    ]


def _result(job: Job, metric: Metric, entry: Entry) -> Result:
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
        entries=(entry,),
    )


def _shared_data(state: JobState) -> dict[str, Any]:
    data = dict(state.installed.entry_data) if state.installed else {}
    if state.trials:
        data["test-run-times"] = ":".join(f"{trial.seconds:.2f}" for trial in state.trials)
    return data


def _metric_data(metrics: list[Metric]) -> dict[str, Any]:
    data = {
        "min-result": min((m.minimum for m in metrics if m.minimum), default=None),
        "max-result": max((m.maximum for m in metrics if m.maximum), default=None),
        "install-footnote": metrics[0].footnote,
    }
    return {key: value for key, value in data.items() if value}


def _choices(job: Job) -> list[OptionChoice]:
    return [
        OptionChoice(c.option, c.label, c.name, c.listed, c.option in job.varied)
        for c in job.case.choices
    ]


def _paired_option(job: Job) -> PairedOption | None:
    for choice in job.case.choices:
        if choice.paired_baseline and choice.option not in job.varied:
            return PairedOption(choice.label, choice.paired_baseline)
    return None


def _extras(state: JobState, trials: list[Trial]) -> EntryExtras:
    sides = [trial.side for trial in trials]
    details = {name: fmean(each) for name, each in _gathered(s.details for s in sides).items()}
    details |= latency_percentiles([time for side in sides for time in side.iterations_ms])
    conditions = _gathered(trial.conditions for trial in trials)
    watts = [trial.watts for trial in trials if trial.watts]
    return EntryExtras(
        rounds=[trial.round for trial in trials],
        failures=state.failures,
        version=sides[0].version,
        choices=_choices(state.job),
        paired_option=_paired_option(state.job),
        facts=sides[0].facts,
        settings=sides[0].settings,
        details={name: float(f"{figure:.6g}") for name, figure in details.items()},
        peak_memory_mb=round(max(trial.peak_memory_mb for trial in trials), 1),
        watts=fmean(watts) if watts else None,
        conditions=conditions,
        disturbances=disturbances(conditions) + _workload_warnings(trials, len(state.good)),
    )


def _workload_warnings(trials: list[Trial], all_trials: int) -> list[str]:
    warnings = []
    if len(trials) < all_trials:
        warnings.append(f"Only {len(trials)} of {all_trials} trials gave this figure.")
    unsettled = sum(not trial.side.settled for trial in trials)
    if 2 * unsettled > len(trials):
        warnings.append(f"The warm-up had not settled in {unsettled} of {len(trials)} trials.")
    versions = sorted({trial.side.version for trial in trials})
    if len(versions) > 1:
        warnings.append(f"The program's version changed between trials: {', '.join(versions)}.")
    return warnings
