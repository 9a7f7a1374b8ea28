"""Which cases the next round holds, when it starts, and which cases are done."""

import math
import time

from pts_py.harness.measure.record.state import Group
from pts_py.harness.measure.settings import Limits, Settings
from pts_py.harness.measure.stopping import expected_trials, interval_width, is_stable, stop_reason
from pts_py.reporting.results.extras import StopReason


class Schedule:
    """The timing of one batch: groups that share their rounds.

    The batch has `share` of the time that the settings give to the whole run, of which it may have
    `spent` some before it was resumed.
    """

    def __init__(self, settings: Settings, share: float, spent: float) -> None:
        self._settings = settings
        self._spread = settings.spread_seconds * share
        allowed = min(settings.budget_seconds or math.inf, settings.deadline_seconds or math.inf)
        self._allowed = allowed * share - spent
        self._started = time.monotonic()
        self._rounds = 0

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._started

    def is_out_of_time(self, group: Group) -> bool:
        """Whether the group's next trials would overrun. Its first are run in any case."""
        return group.trials > 0 and self._elapsed + group.seconds_per_round > self._allowed

    def limits(self, group: Group) -> Limits:
        return self._settings.limits(group.jobs[0].job.case.profile)

    def next_round(self, groups: list[Group]) -> list[Group]:
        self._rounds += 1
        if not self._settings.budget_seconds:
            return groups
        # An interval from a few trials is narrow by luck too often to be passed over.
        if short := [group for group in groups if group.trials < self.limits(group).min_trials]:
            return short
        by_width = sorted(groups, key=lambda g: (-interval_width(g.metrics), g.trials))
        return by_width[: (len(groups) + 1) // 2]

    def pause(self, groups: list[Group]) -> float:
        """Seconds to wait before the next round, so that the rounds cover the spread evenly."""
        if not self._spread:
            return 0
        rounds = max(self.limits(group).usual_max_trials for group in groups)
        return max(0, self._spread * min(1, self._rounds / max(rounds - 1, 1)) - self._elapsed)

    def stop_reason(self, group: Group) -> StopReason | None:
        if not group.active:
            return "trial-limit"
        limits, metrics = self.limits(group), group.metrics
        reason = stop_reason(
            metrics,
            group.trials,
            min(job.seconds for job in group.active),
            limits,
            keep_going=bool(self._settings.budget_seconds) or self._elapsed < self._spread,
        )
        if reason or not self.is_out_of_time(group):
            return reason
        enough = group.trials >= limits.min_trials
        return "stable" if enough and is_stable(metrics, limits.tolerance) else "time-limit"

    def seconds_left(self, groups: list[Group]) -> float:
        allowed = max(0, self._allowed - self._elapsed)
        if self._settings.budget_seconds:
            return allowed
        needed = max(sum(map(self._seconds_needed, groups)), self._spread - self._elapsed)
        return min(needed, allowed)

    def _seconds_needed(self, group: Group) -> float:
        limits = self.limits(group)
        rounds = expected_trials(group.metrics, group.trials, limits) - group.trials
        allowed = sum(max(limits.max_seconds - job.seconds, 0) for job in group.active)
        return min(rounds * group.seconds_per_round, allowed + group.seconds_per_round)
