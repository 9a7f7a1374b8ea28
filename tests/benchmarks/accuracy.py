"""How right and how quick the verdicts are, on real trials. `make accuracy` takes every step.

python -m tests.benchmarks.accuracy paired    records twins, and a model with 3% more layers
python -m tests.benchmarks.accuracy rare      records a function whose every twentieth call is slow
python -m tests.benchmarks.accuracy separate  records single runs
python -m tests.benchmarks.accuracy replay    judges all that those steps have recorded
python -m tests.benchmarks.accuracy length    holds ratios in slices against those of long trials
python -m tests.benchmarks.accuracy short     holds short trials against long ones
"""

import argparse
import contextlib
import itertools
import math
import subprocess
import sys
import time
from collections import Counter, defaultdict
from datetime import datetime
from statistics import fmean, median, stdev
from typing import NamedTuple

from msgspec.structs import replace

from pts_py.reporting.analysis.intervals import half_width, standard_error
from pts_py.reporting.analysis.t_distribution import critical_value
from pts_py.reporting.home import data_home
from pts_py.reporting.results.extras import Probe
from pts_py.reporting.results.sources import open_result
from pts_py.reporting.results.store import saved_names
from tests.benchmarks import planted
from tests.benchmarks.replay import paired_versus, rerun_range, trials_until_stop, versus
from tests.benchmarks.simulation import checked

FOLDER = data_home() / "accuracy"
DIFFERENT = ("faster", "slower")
# What a command takes before its first round and after its last.
OVERHEAD_SECONDS = 2
# Each is a profile, its options and the variants that are compared with the first.
RATIOS = {
    "ResNet-50: 1 thread, and int8, against f32 on all": (
        ["onnx", "--option=model=ResNet-50", "--variant=all", "--variant=one:option=threads=1"],
        "--variant=int8:option=model=ResNet-50 int8",
    ),
    "ResNet-50: the backends against Torch": (["backends", "--option=model=ResNet-50"],),
    "Under 100 us: 2 layers against 3": (
        ["onnx", "--variant=3:option=model=tiny.onnx", "--variant=2:option=model=tinier.onnx"],
    ),
}


class Recording(NamedTuple):
    """One case's trials under one variant of one command."""

    started: float
    rates: list[float]
    seconds: list[float]
    probe: Probe


def pts(*arguments):
    command = [sys.executable, "-m", "pts_py.harness", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=FOLDER)


def benchmark(step, *arguments):
    name = f"{step}-{time.time_ns()}"
    pts("benchmark", *arguments, "--name", name)
    return name


def recordings(name):
    """By case, then in the order of the variants."""
    file = open_result(name).file
    runs, found = {run.name: run for run in file.runs}, defaultdict(list)
    for result in file.results:
        for entry in result.entries if not result.parent else ():
            run = runs[entry.run]
            found[result.description].append(
                Recording(
                    datetime.fromisoformat(run.timestamp).timestamp(),
                    [s if result.proportion == "HIB" else 1 / s for s in entry.samples],
                    [float(seconds) for seconds in entry.data["test-run-times"].split(":")],
                    run.extras.probe,
                )
            )
    return found


def recorded(step):
    return [recordings(name) for name in saved_names() if name.startswith(f"{step}-")]


def pair_of(step, first, second):
    """Two variants' rates over all recordings, and the seconds that a round of the two takes."""
    sides = [variants for each in recorded(step) for variants in each.values()]
    a, b = ([rate for each in sides for rate in each[side].rates] for side in (first, second))
    return a, b, 2 * fmean([second for each in sides for second in each[0].seconds] or [0])


def replayed(pairs, judge):
    """Outcomes and seconds of comparisons that lie end to end, so that they share no round."""
    outcomes, seconds = Counter(), []
    for a, b, round_seconds in pairs:
        while found := judge(a, b):
            outcome, trials = found
            outcomes[outcome] += 1
            seconds.append(OVERHEAD_SECONDS + trials * round_seconds)
            a, b = a[trials:], b[trials:]
    counts = ", ".join(f"{name} {count}" for name, count in outcomes.most_common())
    return f"{counts} of {len(seconds)}, in a median of {median(seconds or [0]):.0f} s"


def verdict(a, b):
    trials = trials_until_stop(a, b)
    return trials and (paired_versus(a[:trials], b[:trials]).verdict, trials)


def single_runs(step):
    """By case, the runs that the stopping rule makes of the recordings."""
    runs = defaultdict(list)
    for cases in recorded(step):
        round_seconds = sum(fmean(recording.seconds) for (recording,) in cases.values())
        for case, (whole,) in cases.items():
            start = 0
            while trials := trials_until_stop(whole.rates[start:]):
                part = slice(start, start + trials)
                kernels = {name: ms[part] for name, ms in whole.probe.kernels.items()}
                started, probe = whole.started + start * round_seconds, whole.probe
                runs[case].append(
                    Recording(started, whole.rates[part], [], replace(probe, kernels=kernels))
                )
                start += trials
    return runs


def replay_separate(step):
    for case, runs in single_runs(step).items():
        outcomes = []
        for a, b in itertools.permutations(runs, 2):
            if 120 <= abs(a.started - b.started) <= 4500:
                low, high = rerun_range(a.rates)
                probes, gained = (a.probe, b.probe), [1.15 * rate for rate in b.rates]
                same = versus(a.rates, b.rates, paired=False, probes=probes).verdict
                gain = versus(a.rates, gained, paired=False, probes=probes).verdict
                outcomes.append(
                    (low <= fmean(b.rates) <= high, same in DIFFERENT, gain == "faster")
                )
        if outcomes:
            held, false, found = map(fmean, zip(*outcomes, strict=True))
            print(
                f"  {case}: {len(runs)} runs, {len(outcomes)} pairs. Rerun within {held:.0%}, "
                f"called different {false:.1%}, 15% found {found:.0%}"
            )


def replay(suffix):
    twins = [pair_of(f"paired{suffix}", 0, 1)]
    deeper = [pair_of(f"paired{suffix}", side, 2) for side in (0, 1)]
    lossy = [(a, [0.9 * rate for rate in b], seconds) for a, b, seconds in twins]
    rare = [pair_of(f"rare{suffix}", 0, 1)]
    for label, pairs in {"Twins": twins, "3% more layers": deeper, "One call in 20": rare}.items():
        if logs := [math.log(y / x) for a, b, _ in pairs for x, y in zip(a, b, strict=True)]:
            summary = f"{fmean(logs):+.1%}, SD {stdev(logs):.1%} over {len(pairs[0][0])} rounds"
            print(f"  {label} ({summary}): {replayed(pairs, verdict)}")
    print(f"  Check of 5%, twins: {replayed(twins, checked)}")
    print(f"  Check of 5%, a 10% loss: {replayed(lossy, checked)}")
    replay_separate(f"separate{suffix}")


def length(rounds, seconds):
    """Alternates commands with long whole trials and with the usual ones, so that drift cancels."""
    for title, (command, *more) in RATIOS.items():
        long, sliced = [], []
        for _ in range(rounds):
            for logs, flags in ((long, (1, "--trial-seconds", seconds)), (sliced, (2,))):
                cases = recordings(benchmark("length", *command, *more, "--trials", *flags))
                first, *others = (fmean(each.rates) for case in cases.values() for each in case)
                logs.append([math.log(other / first) for other in others])
        print(title)
        for ours, theirs in zip(zip(*sliced, strict=True), zip(*long, strict=True), strict=True):
            error = math.hypot(standard_error(ours), standard_error(theirs))
            reach = critical_value(2 * rounds - 2) * error
            print(
                f"  long {math.exp(fmean(theirs)):.3f}, slices {math.exp(fmean(ours)):.3f}: "
                f"{fmean(ours) - fmean(theirs):+.1%} +/- {reach:.1%}"
            )


def short_against_long(rounds):
    logs = []
    for _ in range(rounds):
        rates = []
        for flags in ((2,), (1, "--trial-seconds", 15), (2,)):
            name = benchmark("length", "onnx", "--option=model=ResNet-50", "--trials", *flags)
            rates += [each.rates for case in recordings(name).values() for each in case]
        logs.append(math.log(fmean(rates[0] + rates[2]) / fmean(rates[1])))
    print(f"Short trials over 15 s trials: {math.exp(fmean(logs)):.3f} +/- {half_width(logs):.3f}")


def record(step, suffix, rounds):
    arguments = {
        "paired": ["onnx", "--option=model=base.onnx", "--variant=a", "--variant=twin"],
        "rare": ["./rare", "--python", sys.executable, "--variant=a", "--variant=b:env=SLOW=1"],
        "separate": ["onnx", "--option=model=ResNet-50,Small CNN"],
    }[step]
    if step == "paired":
        arguments.append("--variant=deeper:option=model=deeper.onnx")
    if step == "rare" and not (FOLDER / "rare").exists():
        pts("new-profile", "rare", "--function", "work.py:step")
    benchmark(step + suffix, *arguments, "--trials", rounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("paired", "rare", "separate", "replay", "length", "short"))
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=6, help="of a long trial")
    parser.add_argument("--neighbour", help="a script that makes noise for the seconds it is given")
    args = parser.parse_args()
    planted.write_all(FOLDER)
    if args.step == "replay":
        for title, suffix in (("Beside the neighbour", "_noisy"), ("Alone", "")):
            print(title)
            replay(suffix)
    elif args.step == "length":
        length(args.rounds, args.seconds)
    elif args.step == "short":
        short_against_long(args.rounds)
    else:
        with contextlib.ExitStack() as stack:
            if args.neighbour:
                noise = [sys.executable, args.neighbour, "7200", str(time.time())]
                stack.callback(stack.enter_context(subprocess.Popen(noise)).kill)
            record(args.step, "_noisy" * bool(args.neighbour), args.rounds)


if __name__ == "__main__":
    main()
