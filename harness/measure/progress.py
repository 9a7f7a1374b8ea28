"""What the user sees while a run goes on. Nothing is drawn during a trial."""

import os
import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pts_py.harness.measure.plan import Plan
from pts_py.harness.measure.preview import plan_lines, short_names
from pts_py.harness.measure.record.journal import Event, JobFailed, Trial
from pts_py.harness.measure.record.recorder import Recorder
from pts_py.harness.measure.record.state import Group, RunState
from pts_py.harness.messages import notify
from pts_py.reporting.wording import duration_text

# Clears the line, and turns wrapping off for the text, so that the next one clears all of it.
_ONE_LINE = "\r\x1b[K\x1b[?7l{}\x1b[?7h"
_SECONDS_BETWEEN_LINES = 5


def show_resume_command(plan: Plan, lead: str) -> None:
    if not plan.naming.temporary:
        say(f"{lead} pts-py finish-run {shlex.quote(plan.naming.result)}")


def show_plan(plan: Plan) -> None:
    for line in plan_lines(plan):
        say(line)


class Progress:
    """Observes a run. On a terminal one line is redrawn; a log gets a line now and then."""

    def __init__(self, state: RunState, recorder: Recorder) -> None:
        self._state = state
        self._recorder = recorder
        self._started = time.monotonic()
        self._next_line = 0.0
        self._names = short_names(state.plan)

    def recorded(self, event: Event, transcript: str) -> None:
        if isinstance(event, JobFailed):
            if self._state.jobs[event.job].failures != [event.reason]:
                self._show_failure(event.job, event.reason)
        elif isinstance(event, Trial) and self._state.jobs[event.job].failures == [event.error]:
            self._show_failure(event.job, event.error)

    def starting(self, group: Group, seconds_left: float) -> None:
        state, elapsed = self._state, time.monotonic() - self._started
        done = sum(bool(each.stop and each.active) for each in state.groups)
        limits = state.plan.settings.limits(group.profile)
        parts = [f"Round {group.trials + 1}" + (f" of {limits.min_trials}" if limits.fixed else "")]
        due = [each for each in state.groups if each.active and not each.stop]
        if len(due) > 1:
            parts.append(
                f"case {min(sum(g.trials > group.trials for g in due) + 1, len(due))}/{len(due)}"
            )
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
            show_activity(f"{', '.join(parts)}: {self._names[group.jobs[0].job.title]}")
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
