"""How often the 95% intervals hold the true value, under the real stopping rule.

python -m tests.benchmarks.simulation
"""

import math
import random
from collections import Counter
from statistics import fmean

from pts_py.harness.measure.settings import Settings
from pts_py.harness.measure.stopping import stop_reason
from pts_py.reporting.analysis.intervals import check_limit, half_width
from tests.benchmarks.replay import (
    LIMITS,
    PROFILE,
    paired_versus,
    question,
    trials_until_stop,
    versus,
)

TRUE_RATIO = 1.05


def normal(rng, sd):
    while True:
        yield 1 + rng.gauss(0, sd)


def skewed(rng, sd):
    """Interference only ever slows a trial down."""
    while True:
        yield 1 + sd - min(rng.expovariate(1 / sd), 0.9)


def drifting(rng, sd, memory=0.9):
    """Each trial resembles the one before, as on a cloud machine."""
    level = rng.gauss(0, sd)
    while True:
        level = memory * level + rng.gauss(0, sd * math.sqrt(1 - memory**2))
        yield 1 + level


NOISES = (normal, skewed, drifting)


def paired_trials(rng, noise, ratio):
    a, b = [], []
    for _ in range(LIMITS.max_trials):
        first, second = rng.sample([next(noise), next(noise)], 2)
        a.append(first)
        b.append(second * ratio)
    trials = trials_until_stop(a, b)
    return a[:trials], b[:trials]


def paired_coverage(noise, sd, experiments, seed=1):
    rng, held = random.Random(seed), 0
    for _ in range(experiments):
        found = paired_versus(*paired_trials(rng, noise(rng, sd), TRUE_RATIO))
        held += found.low <= TRUE_RATIO <= found.high
    return held / experiments


def checked(a, b, limit=0.05):
    """The outcome of a regression check on these trials, and how many it took."""
    limits = Settings(loss_limit_percent=100 * limit).limits(PROFILE, has_variants=True)
    if trials := trials_until_stop(a, b, limits=limits):
        stop = stop_reason([question(a[:trials], b[:trials])], trials, 0, limits)
        found = versus(a[:trials], b[:trials], paired=True, stop=stop)
        return check_limit(math.log(found.low), math.log(found.high), limit), trials
    return None


def check_outcomes(loss, sd, experiments, seed=1):
    rng, outcomes = random.Random(seed), Counter()
    for _ in range(experiments):
        b = [(1 - loss) * math.exp(rng.gauss(0, sd)) for _ in range(LIMITS.max_trials)]
        outcomes[checked([1] * len(b), b)[0]] += 1
    return outcomes


def mean_coverage(noise, sd, experiments, seed=1):
    rng, held = random.Random(seed), 0
    for _ in range(experiments):
        source = noise(rng, sd)
        samples = [next(source) for _ in range(LIMITS.max_trials)]
        samples = samples[: trials_until_stop(samples)]
        held += abs(fmean(samples) - 1) <= half_width(samples)
    return held / experiments


def main():
    print("noise      SD   paired ratio   one run's mean")
    for noise in NOISES:
        for sd in (0.01, 0.03, 0.05):
            paired, single = paired_coverage(noise, sd, 2000), mean_coverage(noise, sd, 2000)
            print(f"{noise.__name__:9} {sd:3.0%} {paired:14.1%} {single:16.1%}")


if __name__ == "__main__":
    main()
