"""Takes paths and private values out of what a run records, since results get published."""

from typing import TypeVar

from msgspec.structs import replace

from pts_py.harness.measure.plan import Job, Plan
from pts_py.harness.measure.record.journal import Event, JobFailed, Skipped, Trial
from pts_py.reporting.home import data_home

SomeEvent = TypeVar("SomeEvent", bound=Event)


def publishable(plan: Plan, event: SomeEvent) -> SomeEvent:
    if isinstance(event, JobFailed | Skipped):
        return replace(event, reason=public_text(plan, plan.jobs[event.job], event.reason))
    if not isinstance(event, Trial):
        return event
    job, report = plan.jobs[event.job], event.report
    report = replace(
        report,
        error="",
        skip=public_text(plan, job, report.skip),
        version=public_text(plan, job, report.version),
        settings={name: public_text(plan, job, text) for name, text in report.settings.items()},
    )
    return replace(event, error=public_text(plan, job, event.error), report=report)


def public_text(plan: Plan, job: Job, text: str) -> str:
    if not text:
        return ""
    for file in job.case.files:
        text = text.replace(str(file), file.name)
    text = text.replace(f"{data_home()}/", "$PTS_PY_HOME/")
    text = text.replace(f"{job.case.profile.folder.absolute()}/", f"{job.case.profile.name}/")
    return plan.variants[job.variant].publishable(text)
