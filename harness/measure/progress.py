"""What the user sees while a run goes on. Nothing is drawn during a trial."""

import math
import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pts_py.harness.measure.plan import Job, Plan
from pts_py.harness.measure.record.recorder import Recorder
from pts_py.harness.measure.record.state import RunState
from pts_py.harness.messages import notify
from pts_py.reporting.wording import counted

# Clears the line, and turns wrapping off for the text, so that the next one clears all of it.
_ONE_LINE = "\r\x1b[K\x1b[?7l{}\x1b[?7h"
_CASES_LISTED = 40


def show_resume_command(plan: Plan, lead: str) -> None:
    if not plan.naming.temporary:
        say(f"{lead} pts-py finish-run {shlex.quote(plan.naming.result)}")


def show_plan(plan: Plan) -> None:
    titles = list(dict.fromkeys(job.title for job in plan.jobs))
    saving = "not saved" if plan.naming.temporary else f"saved as {plan.naming.result}"
    say(f"Plan: {counted(len(titles), 'case')}, {saving}")
    for title in titles[:_CASES_LISTED]:
        say(f"  {title}")
    if len(titles) > _CASES_LISTED:
        say(f"  and {len(titles) - _CASES_LISTED} more")
    if len(plan.variants) > 1:
        say(f"Variants, back to back in each round: {', '.join(v.name for v in plan.variants)}")
    profiles = {job.case.profile.id: job.case.profile for job in plan.jobs}.values()
    rules = {(plan.settings.limits(p), plan.settings.timeout(p)): None for p in profiles}
    for limits, timeout in rules:
        if limits.fixed:
            rule = f"{counted(limits.min_trials, 'trial')} of each"
        elif plan.settings.budget_seconds:
            rule = f"Trials for {duration(plan.settings.budget_seconds)}, the noisiest cases first"
        else:
            most = f"to {limits.max_trials:.0f}" if math.isfinite(limits.max_trials) else "or more"
            rule = (
                f"{limits.min_trials} {most} trials, "
                f"until the 95% interval is within {100 * limits.tolerance:g}%"
            )
        if plan.settings.spread_seconds:
            rule += f", spread over {duration(plan.settings.spread_seconds)}"
        say(f"{rule}; a trial may take {duration(timeout)}.")


def show_round(state: RunState, cases_in_round: int, seconds_left: float) -> None:
    done = sum(bool(group.stop) for group in state.groups)
    # Cases with scripts wait their turn, and nothing is known yet of how long they take.
    roughly = "more than" if done + cases_in_round < len(state.groups) else "about"
    estimate = f", {roughly} {duration(seconds_left)} left" if seconds_left >= 1 else ""
    say(f"Round {state.rounds + 1}: {done} of {len(state.groups)} cases done{estimate}")


def show_trial(recorder: Recorder, job: Job, position: int) -> None:
    show_activity(f"  trial {position} of {_name(recorder, job)}")


def show_activity(text: str) -> None:
    """A line that the next one replaces, shown on a terminal only."""
    if sys.stderr and sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
        with _unless_unread():
            print(_ONE_LINE.format(text), end="", file=sys.stderr, flush=True)


def show_failure(recorder: Recorder, job: Job, reason: str, log: Path | None) -> None:
    where = f"\n  Log: {log}" if log and not recorder.plan.naming.temporary else ""
    say(f"Failed: {_name(recorder, job)}\n  {reason}{where}")


def show_skip(job: Job, reason: str) -> None:
    say(f"Skipped: {job.title}\n  {reason}")


def say(message: str) -> None:
    show_activity("")
    with _unless_unread():
        notify(message)


@contextmanager
def _unless_unread() -> Iterator[None]:
    """A closed terminal or pipe ends the messages, and must not end the run or its saving."""
    try:
        yield
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{float(f'{seconds:.2g}'):g} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{round(seconds / 3600, 1):g} h"


def _name(recorder: Recorder, job: Job) -> str:
    several = len(recorder.plan.variants) > 1
    return f"{job.title} [{recorder.names[job.variant]}]" if several else job.title
