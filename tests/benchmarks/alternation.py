"""Compares a profile's figure with another tool's, in alternation so that drift cancels."""

import math
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scipy import stats

from pts_py.harness.catalog.selection import select
from pts_py.harness.install.installer import install
from pts_py.harness.measure.execute.protocol import read_report

GOAL = 0.03
FEWEST_PAIRS = 4


class InstalledCase:
    """One case of a bundled profile, installed in the usual data folder and prepared."""

    def __init__(self, profile, *options):
        (self.case,) = select([profile], list(options), False).cases
        self.installation = install(self.case)
        self.python = self.installation.program[0]
        self.cache = Path(self.installation.environment["PTS_PY_CACHE"])
        self._command = [*self.installation.program, *shlex.split(self.case.command_line)]
        self.run(*self._command, PTS_PY_PREPARE="1")

    def run(self, *command, **variables):
        """The output of a fresh process in the profile's environment."""
        return subprocess.check_output(
            [os.fspath(word) for word in command],
            cwd=self.installation.folder,
            env={**self.installation.environment, **variables},
            text=True,
        )

    def trial(self, **variables):
        """The first result of one trial."""
        return next(iter(self.report(**variables).metrics.values())).value

    def report(self, **variables):
        with tempfile.NamedTemporaryFile() as file:
            self.run(*self._command, PTS_PY_DETAILS=file.name, **variables)
            return read_report(Path(file.name))


def alternate(title, ours, theirs, seconds):
    """Call both in random order for about this long, and print the ratio of their figures."""
    return alternate_several([title], lambda: [ours()], lambda: [theirs()], seconds)[0]


def alternate_several(titles, ours, theirs, seconds):
    """The same, where each call gives a figure for each title."""
    pairs, order = [], random.Random(0)
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline or len(pairs) < FEWEST_PAIRS:
        figures = {side: side() for side in order.sample([ours, theirs], 2)}
        pairs.append(list(zip(figures[ours], figures[theirs], strict=True)))
        print(*(f"  ours {a:.4g}, theirs {b:.4g}" for a, b in pairs[-1]), file=sys.stderr)
    return [_ratio(title, [pair[place] for pair in pairs]) for place, title in enumerate(titles)]


def _ratio(title, pairs):
    logs = [math.log(a / b) for a, b in pairs]
    mean, reach = statistics.fmean(logs), stats.t.ppf(0.975, len(logs) - 1) * stats.sem(logs)
    ratio, low, high = (math.exp(value) for value in (mean, mean - reach, mean + reach))
    our_mean, their_mean = map(statistics.fmean, zip(*pairs, strict=True))
    print(
        f"{title}: ours {our_mean:.4g}, theirs {their_mean:.4g}, ratio {ratio:.3f} "
        f"(95%: {low:.3f} to {high:.3f}, {len(pairs)} pairs), "
        f"{'within' if abs(ratio - 1) <= GOAL else 'NOT within'} {GOAL:.0%}",
        flush=True,
    )
    return ratio
