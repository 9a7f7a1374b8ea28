"""Which cases the next round holds, when it starts, and which cases are done."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

from pts_py.harness.measure.record.state import Group, RunState
from pts_py.harness.measure.settings import Limits
from pts_py.harness.measure.stopping import expected_trials, interval_width, is_stable, stop_reason
from pts_py.reporting.results.extras import StopReason


class Clock(NamedTuple):
    now: Callable[[], float]
    sleep: Callable[[float], None]


REAL_CLOCK = Clock(time.monotonic, time.sleep)


class Schedule:
    """The timing of groups that share their rounds, and have their share of the run's time."""

    def __init__(self, state: RunState, groups: list[Group], clock: Clock) -> None:
        self._settings = settings = state.plan.settings
        self._has_variants = len(state.plan.variants) > 1
        self._virtual = state.plan.machine.virtual is not False
        # At least one each, so that a batch of skipped cases has a share too.
        ours, whole = (sum(bool(g.active) for g in each) or 1 for each in (groups, state.groups))
        self._spread = settings.spread_seconds * ours / whole
        allowed = min(settings.budget_seconds or math.inf, settings.deadline_seconds or math.inf)
        spent_before_resuming = sum(job.seconds for group in groups for job in group.jobs)
        self._allowed = allowed * ours / whole - spent_before_resuming
        self._clock = clock
        self._started = clock.now()
        self._rounds = 0

    @property
    def _elapsed(self) -> float:
        return self._clock.now() - self._started

    def is_out_of_time(self, group: Group) -> bool:
        """Whether the group's next trials would overrun. Its first are run in any case."""
        return group.trials > 0 and self._elapsed + group.seconds_per_round > self._allowed

    def limits(self, group: Group) -> Limits:
        return self._settings.limits(group.profile, self._virtual, self._has_variants)

    def next_round(self, groups: list[Group]) -> list[Group]:
        self._rounds += 1
        if not self._settings.budget_seconds:
            return groups
        # Every case first gets its least number of trials, as fewer may agree by luck.
        if short := [group for group in groups if group.trials < self.limits(group).min_trials]:
            return short
        by_width = sorted(groups, key=lambda g: (-interval_width(g.questions), g.trials))
        return by_width[: (len(groups) + 1) // 2]

    def pause(self, groups: list[Group]) -> float:
        """Seconds to wait before the next round, so that the rounds cover the spread evenly."""
        if not self._spread:
            return 0
        rounds = max(self.limits(group).usual_max_trials for group in groups)
        return max(0, self._spread * min(1, self._rounds / max(rounds - 1, 1)) - self._elapsed)

    def stop_reason(self, group: Group) -> StopReason | None:
        if not group.active:
            return "failures"
        limits, questions = self.limits(group), group.questions
        reason = stop_reason(
            questions,
            group.trials,
            min(job.seconds for job in group.active),
            limits,
            keep_going=bool(self._settings.budget_seconds) or self._elapsed < self._spread,
        )
        if reason or not self.is_out_of_time(group):
            return reason
        enough = group.trials >= limits.min_trials
        return "stable" if enough and is_stable(questions, limits) else "time-limit"

    def seconds_left(self, groups: list[Group]) -> float:
        allowed = max(0, self._allowed - self._elapsed)
        if self._settings.budget_seconds:
            return allowed
        needed = max(sum(map(self._seconds_needed, groups)), self._spread - self._elapsed)
        return min(needed, allowed)

    def _seconds_needed(self, group: Group) -> float:
        limits = self.limits(group)
        rounds = expected_trials(group.questions, group.trials, limits) - group.trials
        allowed = sum(max(limits.max_seconds - job.seconds, 0) for job in group.active)
        return min(rounds * group.seconds_per_round, allowed + group.seconds_per_round)
