"""What the user sees while a run goes on. Nothing is drawn during a trial."""

import math
import os
import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pts_py.harness.measure.plan import Plan
from pts_py.harness.measure.record.journal import Event, JobFailed, Trial
from pts_py.harness.measure.record.recorder import Recorder
from pts_py.harness.measure.record.state import Group, RunState
from pts_py.harness.messages import notify
from pts_py.reporting.wording import counted, duration_text

# Clears the line, and turns wrapping off for the text, so that the next one clears all of it.
_ONE_LINE = "\r\x1b[K\x1b[?7l{}\x1b[?7h"
_CASES_LISTED = 12
_SECONDS_BETWEEN_LINES = 5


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
        say(
            f"Variants, measured together in each round: {', '.join(v.name for v in plan.variants)}"
        )
    profiles = {job.case.profile.id: job.case.profile for job in plan.jobs}.values()
    rules = {(plan.settings.limits(p), plan.settings.timeout(p)): None for p in profiles}
    for limits, timeout in rules:
        if limits.fixed:
            rule = f"{counted(limits.min_trials, 'trial')} of each"
        elif plan.settings.budget_seconds:
            rule = f"Trials for {duration_text(plan.settings.budget_seconds)}, noisy cases first"
        else:
            most = f"to {limits.max_trials:.0f}" if math.isfinite(limits.max_trials) else "or more"
            rule = f"{limits.min_trials} {most} trials, until more would not change the answer"
        if plan.settings.spread_seconds:
            rule += f", spread over {duration_text(plan.settings.spread_seconds)}"
        say(f"{rule}; a trial may take {duration_text(timeout)}.")


class Progress:
    """Observes a run. On a terminal one line is redrawn; a log gets a line now and then."""

    def __init__(self, state: RunState, recorder: Recorder) -> None:
        self._state = state
        self._recorder = recorder
        self._started = time.monotonic()
        self._next_line = 0.0

    def recorded(self, event: Event, transcript: str) -> None:
        if isinstance(event, JobFailed):
            self._show_failure(event.job, event.reason)
        elif isinstance(event, Trial) and self._state.jobs[event.job].failures == [event.error]:
            self._show_failure(event.job, event.error)

    def starting(self, group: Group, seconds_left: float) -> None:
        state, elapsed = self._state, time.monotonic() - self._started
        done = sum(bool(each.stop and each.active) for each in state.groups)
        limits = state.plan.settings.limits(group.profile)
        parts = [f"Round {group.trials + 1}" + (f" of {limits.min_trials}" if limits.fixed else "")]
        if done:
            cases = sum(bool(each.active) for each in state.groups)
            parts.append(f"{done} of {cases} cases done")
        if group.trials and seconds_left >= 1:
            # Cases with scripts wait their turn, and nothing is known yet of how long they take.
            is_whole = all(each.stop or each.trials for each in state.groups)
            parts.append(
                f"{'about' if is_whole else 'more than'} {duration_text(seconds_left)} left"
            )
        if _is_terminal():
            show_activity(f"{', '.join(parts)}: {group.jobs[0].job.title}")
        elif elapsed >= self._next_line:
            self._next_line = elapsed + _SECONDS_BETWEEN_LINES
            say(", ".join(parts))

    def _show_failure(self, index: int, reason: str) -> None:
        plan, log = self._state.plan, self._recorder.logs.get(index)
        job = plan.jobs[index]
        run = f" [{self._recorder.names[job.variant]}]" if len(plan.variants) > 1 else ""
        where = f"\n  Log: {log}" if log and not plan.naming.temporary else ""
        say(f"Failed: {job.title}{run}\n  {reason}{where}")


def show_activity(text: str) -> None:
    """A line that the next one replaces, shown on a terminal only."""
    if _is_terminal():
        with _unless_unread():
            print(_ONE_LINE.format(text), end="", file=sys.stderr, flush=True)


def _is_terminal() -> bool:
    return bool(sys.stderr) and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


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
