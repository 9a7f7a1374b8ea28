"""The search: screen the families, race the set-ups, and confirm the winner in fresh trials."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pts_py.harness.catalog.cases import with_option
from pts_py.harness.catalog.model import Case
from pts_py.harness.errors import Failure
from pts_py.harness.measure.record.distributions import pooled
from pts_py.harness.measure.record.outputs import output_agreement
from pts_py.harness.measure.record.state import JobState
from pts_py.harness.search import queueing, space
from pts_py.harness.search.bench import Bench
from pts_py.harness.search.candidates import (
    NO_RATE,
    Candidate,
    Scores,
    gain,
    placing_against,
    ranked,
    score,
)
from pts_py.profiles.common.load import LEAD_IN_SHARE
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.extras import LATENCY, Confirmation, Target, Tuning
from pts_py.reporting.wording import counted, duration_text

_SHORT_TRIAL_S, _LOADED_TRIAL_S, _FULL_TRIAL_S = 0.4, 1.5, 1.0
_MOST_ROUNDS, _ROUNDS_BEFORE_LOAD, _LOADED_ROUNDS = 10, 3, 5
_FINALISTS = 3
# The shares of a budget by which the two races end.
_RACE_SHARE, _FINAL_SHARE = 0.35, 0.5
_CONFIRMING_TRIALS, _CONFIRMING_S = 5, 30
_MOST_CONFIRMING_REQUESTS = 50_000
# The rate aims at this share of the late requests that the rule allows, so that it mostly passes.
_AIM = 0.6
# After each attempt that fails, the next gets at most this share of its rate.
_STEPS_DOWN = (0.85, 0.75, 0.6, 0)


class Goal(Struct, frozen=True, tag="goal"):
    target: Target | None = None
    hourly_price: float | None = None
    min_cosine: float = 0.99
    budget_seconds: float | None = None
    # Set-ups whose workers may not fit in this are left out.
    memory_mb: float | None = None


class Search:
    def __init__(
        self, cases: Sequence[Case], goal: Goal, bench: Bench, say: Callable[[str], None]
    ) -> None:
        self.candidates = [Candidate(case) for case in cases]
        self.reference: Candidate | None = None
        self.finalists: list[Candidate] = []
        self.winner: Candidate | None = None
        # All but the standings.
        self.found = Tuning(
            outcome="interrupted", target=goal.target, hourly_price=goal.hourly_price
        )
        self._goal, self._bench, self._say = goal, bench, say

    def run(self) -> None:
        field = self._screen()
        if not field:
            self.found = replace(self.found, outcome="unmet")
        elif target := self._goal.target:
            self._confirm_rate(self._final(self._race(field, _ROUNDS_BEFORE_LOAD), target), target)
        else:
            self._confirm_throughput(self._choose(self._race(field, _MOST_ROUNDS)))

    def _fits(self, seconds: float, share: float = 1) -> bool:
        return self._bench.elapsed + seconds <= share * (self._goal.budget_seconds or math.inf)

    def _short_round(self, number: int, label: str, field: Sequence[Candidate]) -> list[JobState]:
        self._say(f"{label}: {counted(len(field), 'set-up')}")
        jobs = self._bench.take(label, [each.case for each in field], _SHORT_TRIAL_S)
        for each, job in zip(field, jobs, strict=True):
            each.trials += job.good
            if job.good:
                each.scores[number] = score(each.case, job.good[0], self._goal.target)
        return jobs

    def _screen(self) -> list[Candidate]:
        """Try one set-up of each family. Gives the set-ups of the families that stay."""
        families: dict[str, list[Candidate]] = {}
        for each in self.candidates:
            families.setdefault(space.family(each.case), []).append(each)
        firsts = [members[0] for members in families.values()]
        full = with_option(firsts[0].case, space.PRECISION, space.FULL_PRECISION)
        tried = firsts if space.family(full) in families else [Candidate(full), *firsts]
        jobs = dict(zip(tried, self._short_round(0, "Screening", tried), strict=True))
        self.reference = reference = self._reference(jobs, full)
        sound = []
        for first in (each for each in firsts if each.trials):
            agreement = output_agreement(jobs[first], jobs[reference], "")
            cosine = 1.0 if first is reference else agreement.cosine if agreement else None
            for each in families[space.family(first.case)]:
                each.cosine = cosine
            if cosine is None or not cosine >= self._goal.min_cosine:
                first.placing = "unchecked" if cosine is None else "outputs differ"
            else:
                sound.append(first)
        # Not by the score: a set-up that misses a target may meet it with more workers.
        speeds = {each: each.trials[0].report.items_per_second or 0 for each in sound}
        field = []
        for first in sound:
            if 3 * speeds[first] < max(speeds.values()):
                first.placing = "slower"
            else:
                members = families[space.family(first.case)]
                field += [each for each in members if each is first or self._has_room(each, first)]
        return field

    def _has_room(self, candidate: Candidate, first: Candidate) -> bool:
        """Workers with several threads may each need a copy of the model."""
        shares_one = candidate.case.chooses(space.THREADS, "1")
        copies = 1 if shares_one else space.workers(candidate.case)
        return copies * first.trials[0].peak_memory_mb <= (self._goal.memory_mb or math.inf)

    def _reference(self, jobs: dict[Candidate, JobState], full: Case) -> Candidate:
        same = (space.MODEL, space.PRECISION)
        wanted = [space.choice_of(full, key).name for key in same]
        fitting = [c for c in jobs if [space.choice_of(c.case, key).name for key in same] == wanted]
        if reference := next((each for each in fitting if each.trials), None):
            return reference
        reasons = " ".join(dict.fromkeys(jobs[c].error or jobs[c].skip for c in fitting))
        is_bad_input = any(trial.report.bad_input for c in fitting for trial in jobs[c].trials)
        raise (InputError if is_bad_input else Failure)(f"{wanted[0]} does not run: {reasons}")

    def _race(self, field: list[Candidate], most_rounds: int) -> list[Candidate]:
        """Short paired trials, of fewer and fewer set-ups."""
        cost = fmean(trial.seconds for each in field for trial in each.trials)
        for number in range(1, most_rounds + 1):
            if len(field) == 1 or not self._fits(cost * len(field), _RACE_SHARE):
                break
            if number == 1:
                # The screening was of some only, and would tilt the means.
                for each in field:
                    each.scores = {}
            self._short_round(number, f"Round {number}", field)
            field = _without_losers(field)
            cost = fmean(trial.seconds for each in field for trial in each.trials)
        return ranked(field)

    def _final(self, field: list[Candidate], target: Target) -> Candidate:
        """The best few and the reference, each under the load that it should just bear."""
        assert self.reference
        rates = {
            each: space.rounded_rate(each.queue(target.share).highest_rate(target.limit_ms))
            or space.rounded_rate(max(each.scores.values()) / 2)
            for each in (*field[:_FINALISTS], self.reference)
            if max(each.scores.values(), default=0) > NO_RATE
        }
        self.finalists = running = [each for each in field[:_FINALISTS] if each in rates]
        earlier = {each: each.scores for each in rates}
        scores: dict[Candidate, Scores] = {each: {} for each in rates}
        for number in range(1, _LOADED_ROUNDS + 1):
            tried = list(dict.fromkeys([*running, *({self.reference} & rates.keys())]))
            cost = sum(e.trials[-1].seconds + max(_LOADED_TRIAL_S, 10 / rates[e]) for e in tried)
            is_decided = len(running) == 1 and number > (3 if len(tried) > 1 else 1)
            if not running or is_decided or not self._fits(cost, _FINAL_SHARE):
                break
            self._say(label := f"Round {number} under load: {counted(len(tried), 'set-up')}")
            cases = [space.at_rate(each.case, rates[each]) for each in tried]
            jobs = self._bench.take(label, cases, _LOADED_TRIAL_S)
            for each, job in zip(tried, jobs, strict=True):
                each.loaded += job.good
                if job.good:
                    scores[each][number] = score(each.case, job.good[0], target)
                else:
                    rates[each] = space.rounded_rate(rates[each] / 2)
            if all(scores[each] for each in running):
                for each in tried:
                    each.scores = scores[each]
                running = _without_losers(running)
        winner = self._choose(ranked(running) or field)
        found = gain(scores.get(winner, {}), scores.get(self.reference, {}))
        found = found or gain(earlier.get(winner, {}), earlier.get(self.reference, {}))
        self.found = replace(self.found, gain=found)
        return winner

    def _choose(self, field: list[Candidate]) -> Candidate:
        """Of the leader and those tied with it, the one that departs least from the reference."""
        assert self.reference
        usual = set(self.reference.case.choices)
        tied = [field[0], *(e for e in field[1:] if placing_against(field[0], e) == "tie")]
        self.winner = min(
            tied, key=lambda e: (len(set(e.case.choices) - usual), self.candidates.index(e))
        )
        for each in tied:
            each.placing = "best" if each is self.winner else "tie"
        return self.winner

    def _confirm_throughput(self, winner: Candidate) -> None:
        assert self.reference
        pair = list(dict.fromkeys([winner, self.reference]))
        cost = sum(each.trials[-1].seconds + _FULL_TRIAL_S for each in pair)
        scores: dict[Candidate, Scores] = {each: {} for each in pair}
        latencies = []
        for number in range(1, _CONFIRMING_TRIALS + 2):
            if not self._fits(cost):
                break
            self._say(label := f"Confirming, trial {number}")
            jobs = self._bench.take(label, [each.case for each in pair], _FULL_TRIAL_S)
            if not jobs[0].good:
                self.found = replace(self.found, outcome="unconfirmed")
                return
            latencies.append(jobs[0].good[0].report.distributions[LATENCY])
            for each, job in zip(pair, jobs, strict=True):
                if job.good:
                    scores[each][number] = score(each.case, job.good[0], None)
        if len(latencies) < 3:
            self.found = replace(self.found, outcome="out of time")
            return
        spread = pooled(latencies)
        rate = fmean(scores[winner].values())
        seen = Confirmation(rate=rate, trials=len(latencies), p50_ms=spread.p50, p99_ms=spread.p99)
        found = gain(scores[winner], scores[self.reference])
        self.found = replace(self.found, outcome="confirmed", confirmation=seen, gain=found)

    def _confirm_rate(self, winner: Candidate, target: Target) -> None:
        """Each attempt fixes its rate and its number of requests before its first trial."""
        if max(winner.scores.values()) <= NO_RATE:
            winner.placing, self.found = "too slow", replace(self.found, outcome="unmet")
            return
        ceiling, floor = math.inf, max(winner.scores.values()) / 4
        for attempt, step in enumerate(_STEPS_DOWN, 1):
            usual = _usual_requests(max(winner.scores.values()), target)
            aim = _AIM * queueing.most_over(usual, target.share) / usual
            estimate = winner.queue(aim).highest_rate(target.limit_ms)
            rate = space.rounded_rate(min(max(estimate, floor), ceiling))
            if not (requests := self._requests(winner, rate, target)):
                self.found = replace(self.found, outcome="out of time")
                return
            self._say(
                f"Confirming {rate:g} requests a second: about {duration_text(requests / rate)}"
            )
            # A refuted attempt's calls say more about the next than any before them.
            earlier, winner.loaded = winner.loaded, []
            if seen := self._attempt(winner, rate, requests, target, attempt):
                self.found = replace(self.found, outcome="confirmed", confirmation=seen)
                return
            self.found = replace(self.found, refuted=[*self.found.refuted, rate])
            winner.loaded = winner.loaded or earlier
            ceiling, floor = step * rate, rate / 2
        self.found = replace(self.found, outcome="unconfirmed")

    def _requests(self, winner: Candidate, rate: float, target: Target) -> int:
        """0 if the budget has no room for the fewest that could confirm the rate."""
        requests = _usual_requests(rate, target)
        if budget := self._goal.budget_seconds:
            starts = _CONFIRMING_TRIALS * winner.trials[-1].seconds
            # A tenth is kept back, since random arrivals may take longer than their mean.
            left = 0.9 * (budget - self._bench.elapsed - starts)
            requests = min(requests, int(left * rate / (1 + LEAD_IN_SHARE)))
        return requests if requests >= max(queueing.fewest_requests(target.share), 100) else 0

    def _attempt(
        self, winner: Candidate, rate: float, requests: int, target: Target, attempt: int
    ) -> Confirmation | None:
        case, each = space.at_rate(winner.case, rate), math.ceil(requests / _CONFIRMING_TRIALS)
        allowed, trials = queueing.most_over(each * _CONFIRMING_TRIALS, target.share), []
        for number in range(_CONFIRMING_TRIALS):
            (job,) = self._bench.take(f"Attempt {attempt}.{number}", [case], each / rate)
            winner.loaded += job.good
            trials += [trial.report.distributions[LATENCY] for trial in job.good]
            if not job.good or queueing.count_over(trials, target) > allowed:
                return None
        if not queueing.meets(trials, target):
            return None
        spread = pooled(trials)
        return Confirmation(
            rate=rate,
            trials=len(trials),
            requests=spread.count,
            over_limit=queueing.count_over(trials, target),
            p50_ms=spread.p50,
            p99_ms=spread.p99,
            latency_ms=round(float(np.percentile(np.concatenate(trials), target.percentile)), 4),
        )


def _usual_requests(rate: float, target: Target) -> int:
    fewest = max(math.ceil(10.05 / target.share), 1000)
    return max(min(round(rate * _CONFIRMING_S), _MOST_CONFIRMING_REQUESTS), fewest)


def _without_losers(field: list[Candidate]) -> list[Candidate]:
    if not (scored := ranked(field)):
        raise Failure("Every set-up that was left failed its trial.")
    leader, *others = scored
    for each in others:
        each.placing = placing_against(leader, each)
    leader.placing = "unclear"
    return [leader, *(each for each in others if each.placing in ("tie", "unclear"))]
