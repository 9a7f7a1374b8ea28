"""A plan in words: briefly before a run, and in full for `--dry-run`."""

import math
from collections.abc import Iterator

from pts_py.harness.catalog.model import Profile
from pts_py.harness.install.builder import build_fingerprint
from pts_py.harness.install.environments import PinnedEnvironment
from pts_py.harness.install.folders import install_folder
from pts_py.harness.install.records import read_record
from pts_py.harness.measure.plan import Job, Plan
from pts_py.reporting.analysis.case_labels import case_names, described, split_labels
from pts_py.reporting.export.terminal import wrapped
from pts_py.reporting.wording import counted, duration_text, first_few

_TESTS_LISTED = 8
_CHOICES_LISTED = 5
# What a trial of a bundled profile takes besides its timing: the start, loading and warm-up.
_UNTIMED_SECONDS = 1.5


def plan_lines(plan: Plan) -> Iterator[str]:
    """One line a test, with the choices that its cases differ in."""
    tests = _cases_by_test(plan)
    saving = "not saved" if plan.naming.temporary else f"saved as {plan.naming.result}"
    yield f"Plan: {counted(sum(map(len, tests.values())), 'case')}, {saving}"
    for title, jobs in list(tests.items())[:_TESTS_LISTED]:
        constants, columns = split_labels([described(job.description) for job in jobs])
        varying = (
            first_few([name for name in dict.fromkeys(names) if name], _CHOICES_LISTED)
            for names in columns.values()
        )
        choices = "; ".join(
            text if label.isdecimal() else f"{label.lower()} {text}"
            for label, text in zip(columns, varying, strict=True)
        )
        yield from wrapped(": ".join(filter(None, (title, choices or ", ".join(constants)))), "  ")
    if len(tests) > _TESTS_LISTED:
        yield f"  and {counted(len(tests) - _TESTS_LISTED, 'more test')}"
    if len(plan.variants) > 1:
        names = ", ".join(variant.name for variant in plan.variants)
        yield from wrapped(f"Variants, measured together in each round: {names}")
    yield from _rules(plan)


def dry_run_lines(plan: Plan) -> Iterator[str]:
    for title, jobs in _cases_by_test(plan).items():
        constants, columns = split_labels([described(job.description) for job in jobs])
        yield from wrapped(f"{', '.join([title, *constants])}: {counted(len(jobs), 'case')}")
        for job, name in zip(jobs, case_names(columns, len(jobs)), strict=True):
            if text := ", ".join(filter(None, (name, job.case.skip and f"skip: {job.case.skip}"))):
                yield from wrapped(text, "  ")
    for number, variant in enumerate(plan.variants):
        options = {
            f"{choice.option}={choice.name}": None
            for job in plan.jobs
            for choice in job.case.choices
            if job.variant == number and choice.option in job.varied
        }
        if variant.name:
            settings = ", ".join([*options, *variant.recordable_settings()]) or "no settings"
            role = " (baseline)" * (number == 0 and len(plan.variants) > 1)
            yield from wrapped(f"Variant {variant.name}{role}: {settings}")
    yield from wrapped(f"To install: {'; '.join(dict.fromkeys(_installs(plan))) or 'nothing'}")
    yield from _rules(plan)
    yield from wrapped(f"Expected time without installs: {_expected_time(plan)}.")


def short_names(plan: Plan) -> dict[str, str]:
    """By a job's title, what sets its group apart. A paired option's choices run together."""
    tests, names = _cases_by_test(plan), {}
    for title, jobs in tests.items():
        columns = split_labels([described(job.description) for job in jobs]).columns
        for choice in jobs[0].case.choices:
            if choice.paired_baseline:
                columns.pop(choice.label, None)
        for job, name in zip(jobs, case_names(columns, len(jobs)), strict=True):
            names[job.title] = name if name and len(tests) == 1 else f"{title} {name}".strip()
    return {job.title: names.get(job.title, job.title) for job in plan.jobs}


def _cases_by_test(plan: Plan) -> dict[str, list[Job]]:
    tests: dict[str, dict[str, Job]] = {}
    for job in plan.jobs:
        tests.setdefault(job.case.profile.title, {}).setdefault(job.description, job)
    return {title: list(jobs.values()) for title, jobs in tests.items()}


def _rules(plan: Plan) -> Iterator[str]:
    settings = plan.settings
    profiles = {job.case.profile.id: job.case.profile for job in plan.jobs}.values()
    has_variants = len(plan.variants) > 1
    rules = {
        (settings.limits(p, has_variants=has_variants), settings.timeout(p)): None for p in profiles
    }
    for limits, timeout in rules:
        if limits.fixed:
            rule = f"{counted(limits.min_trials, 'trial')} of each"
        elif settings.budget_seconds:
            rule = f"Trials for {duration_text(settings.budget_seconds)}, noisy cases first"
        else:
            most = f"to {limits.max_trials:.0f}" if math.isfinite(limits.max_trials) else "or more"
            is_gated = limits.loss_limit is not None
            goal = "the check is decided" if is_gated else "the answer is settled"
            rule = f"{limits.min_trials} {most} trials, until {goal}"
        if settings.spread_seconds:
            rule += f", spread over {duration_text(settings.spread_seconds)}"
        yield f"{rule}; a trial may take {duration_text(timeout)}."


def _installs(plan: Plan) -> Iterator[str]:
    needs = {
        (j.case.profile.id, j.case.requirements, j.variant): j for j in plan.jobs if not j.case.skip
    }
    for job in needs.values():
        case, profile, setup = job.case, job.case.profile, plan.variants[job.variant].setup
        has_pins = profile.is_python or profile.file(case.requirements)
        if (setup.pip or (has_pins and not setup.python)) and (
            PinnedEnvironment.of(case, setup).record is None
        ):
            yield f"the Python environment of {' with '.join((profile.id, *setup.pip))}"
        if profile.script("install") and not _is_built(profile):
            yield profile.id


def _is_built(profile: Profile) -> bool:
    record = read_record(install_folder(profile.id))
    return bool(record and record.fingerprint == build_fingerprint(profile))


def _expected_time(plan: Plan) -> str:
    settings = plan.settings
    if settings.budget_seconds:
        return duration_text(settings.budget_seconds)
    profiles = [job.case.profile for job in plan.jobs if not job.case.skip]
    if not profiles:
        return "none, as every case is skipped"
    limits = list(map(settings.limits, profiles))
    if not all(profile.is_python for profile in profiles):
        trials = counted(sum(each.min_trials for each in limits), "trial")
        return f"that of at least {trials}, whose length only a run can show"
    takes_turns = len({job.group for job in plan.jobs}) < len(plan.jobs)
    trial = (settings.trial_seconds or (1 if takes_turns else 0.5)) + _UNTIMED_SECONDS
    least = [max(each.min_trials * trial, each.min_seconds) for each in limits]
    most = (
        max(low, min(each.usual_max_trials * trial, each.max_seconds))
        for low, each in zip(least, limits, strict=True)
    )
    deadline = settings.deadline_seconds or math.inf
    ends = (min(max(sum(each), settings.spread_seconds), deadline) for each in (least, most))
    span = " to ".join(dict.fromkeys(map(duration_text, ends)))
    return f"{span}, if a trial takes {duration_text(trial)}; a large model takes longer"
