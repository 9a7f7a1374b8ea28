"""How a run is to be measured."""

import math

from msgspec import Struct

from pts_py.harness.catalog.model import Profile

DEFAULT_TOLERANCE_PERCENT = 2.0
DEFAULT_MAX_TRIALS = 30
_LEAST_FOR_A_CHECK = 4


class Limits(Struct, frozen=True):
    """What the stopping rule allows one case."""

    tolerance: float
    min_trials: int
    max_trials: float
    min_seconds: float
    max_seconds: float
    fixed: bool
    virtual: bool = True
    # Pairs are measured until it is clear whether they lost more than this share.
    loss_limit: float | None = None

    @property
    def usual_max_trials(self) -> float:
        return self.max_trials if math.isfinite(self.max_trials) else DEFAULT_MAX_TRIALS


class Settings(Struct, frozen=True, kw_only=True):
    trials: int | None = None
    min_trials: int = 0
    max_trials: int | None = None
    # Multiplies the profile's own least number of trials.
    trial_multiple: int = 1
    ignored_trials: frozenset[int] = frozenset()
    tolerance_percent: float = DEFAULT_TOLERANCE_PERCENT
    loss_limit_percent: float | None = None
    min_case_seconds: float = 0
    timeout_seconds: float | None = None
    trial_seconds: float | None = None
    # Time to spend in full, and time not to exceed.
    budget_seconds: float | None = None
    deadline_seconds: float | None = None
    spread_seconds: float = 0
    sensors: tuple[str, ...] = ()
    sensor_interval: float = 1

    def limits(self, profile: Profile, virtual: bool = True, has_variants: bool = False) -> Limits:
        tolerance = self.tolerance_percent / 100
        if self.trials:
            return Limits(tolerance, self.trials, self.trials, 0, math.inf, fixed=True)
        own_least = profile.limits.least
        # A regression check widens its interval instead, as it may stop after any round.
        percent = self.loss_limit_percent if has_variants else None
        if percent is not None:
            own_least = min(own_least, _LEAST_FOR_A_CHECK)
        least = max(own_least * self.trial_multiple, self.min_trials)
        open_ended = self.budget_seconds or self.min_case_seconds
        most = self.max_trials or (math.inf if open_ended else max(profile.limits.most, least))
        # Whoever asks for more trials or time than usual is not cut short by the usual limit.
        asked_for_more = open_ended or least > own_least or most > profile.limits.most
        return Limits(
            tolerance,
            int(min(least, most)),
            most,
            self.min_case_seconds,
            math.inf if asked_for_more else profile.limits.case_seconds,
            fixed=False,
            virtual=virtual,
            loss_limit=None if percent is None else percent / 100,
        )

    def timeout(self, profile: Profile) -> float:
        return self.timeout_seconds or profile.limits.timeout_seconds + 2 * (
            self.trial_seconds or 0
        )
