"""How right and how quick the verdicts are, on real ONNX Runtime trials.

python -m tests.benchmarks.accuracy record    adds rounds to the saved result `accuracy`
python -m tests.benchmarks.accuracy replay    judges all that has been recorded there
python -m tests.benchmarks.accuracy length    compares short trials with long ones
"""

import argparse
import itertools
import math
import subprocess
import sys
from datetime import datetime
from statistics import fmean, stdev
from typing import NamedTuple

from msgspec.structs import replace

from pts_py.harness.measure.record.journal import Trial, journals, read_journal
from pts_py.reporting.analysis.intervals import half_width, paired_half_width
from pts_py.reporting.results.extras import Probe
from pts_py.reporting.results.options import choices_of
from pts_py.reporting.results.sources import open_result
from pts_py.reporting.results.store import result_folder
from tests.benchmarks.replay import LIMITS, paired_versus, trials_until_stop, versus

MODELS = ("ResNet-50", "Small CNN")
PTS_SECONDS = 2 * 282
DIFFERENT = ("faster", "slower")
SHORT_TRIALS_PER_LONG = 6


class Recording(NamedTuple):
    """One model's trials under one variant of one command."""

    started: float
    rates: list[float]
    seconds: list[float]
    probe: Probe


class Window(NamedTuple):
    started: float
    rates: list[float]
    probe: Probe


def benchmark(name, models, trials, variants):
    command = [sys.executable, "-m", "pts_py.harness", "benchmark", "onnx", "--name", name]
    command += ["--option", f"model={','.join(models)}", "--trials", str(trials)]
    command += [f"--variant={variant}" for variant in variants]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def recordings(name, model):
    file = open_result(name).file
    runs = {run.name: run for run in file.runs}
    (result,) = (
        result
        for result in file.results
        if result.proportion == "HIB" and choices_of(result)[0].name == model
    )
    return [
        Recording(
            datetime.fromisoformat(runs[entry.run].timestamp).timestamp(),
            entry.samples,
            [float(seconds) for seconds in entry.data["test-run-times"].split(":")],
            runs[entry.run].extras.probe,
        )
        for entry in result.entries
    ]


def paired_replays(twins, fixed=False, stride=None):
    """Verdicts on twins and on a planted 5% gain. With no `stride`, no two share a trial."""
    a, b = ([rate for part in twins[side::2] for rate in part.rates] for side in (0, 1))
    round_seconds = 2 * fmean(seconds for part in twins for seconds in part.seconds)
    while trials := six_trials(a) if fixed else trials_until_stop(a, b):
        same = paired_versus(a[:trials], b[:trials], fixed=fixed)
        planted = paired_versus(a[:trials], [1.05 * rate for rate in b[:trials]], fixed=fixed)
        yield same.verdict in DIFFERENT, planted.verdict == "faster", trials * round_seconds
        a, b = a[stride or trials :], b[stride or trials :]


def six_trials(rates):
    return 6 if len(rates) >= 6 else None


def separate_runs(recording, round_seconds):
    start = 0
    while len(rates := recording.rates[start:]) >= LIMITS.min_trials:
        # A noisy stretch that the recording's end cuts short counts too.
        trials = trials_until_stop(rates) or len(rates)
        kernels = {k: ms[start : start + trials] for k, ms in recording.probe.kernels.items()}
        started = recording.started + start * round_seconds
        yield Window(started, rates[:trials], replace(recording.probe, kernels=kernels))
        start += trials


def separate_replays(twins):
    """Verdicts between runs from 2 to 60 minutes apart: unchanged, and with a 25% gain."""
    round_seconds = 2 * len(MODELS) * fmean(twins[0].seconds)
    runs = [run for recording in twins[::2] for run in separate_runs(recording, round_seconds)]
    for a, b in itertools.permutations(runs, 2):
        if 120 <= abs(a.started - b.started) <= 3600:
            probes = (a.probe, b.probe)
            same = versus(a.rates, b.rates, paired=False, probes=probes)
            gain = versus(a.rates, [1.25 * r for r in b.rates], paired=False, probes=probes)
            yield same.verdict in DIFFERENT, gain.verdict == "faster"


def share(outcomes):
    return f"{sum(outcomes)} of {len(outcomes)} ({fmean(outcomes):.1%})"


def replay(name):
    for model in MODELS:
        twins = recordings(name, model)
        rates = [rate for recording in twins for rate in recording.rates]
        print(f"{model}: {len(rates)} trials, SD {stdev(rates) / fmean(rates):.1%}")
        for label, replays in {
            "paired, end to end": paired_replays(twins),
            "paired, from every fifth round": paired_replays(twins, stride=5),
            "paired, six trials end to end": paired_replays(twins, fixed=True),
        }.items():
            false, found, seconds = zip(*replays, strict=True)
            print(
                f"  {label}: twins called different {share(false)}, 5% found {share(found)}, "
                f"in {fmean(seconds):.0f} s or {fmean(seconds) / PTS_SECONDS:.2f} of PTS's time"
            )
        if separate := list(separate_replays(twins)):
            false, found = zip(*separate, strict=True)
            print(f"  separate: called different {share(false)}, 25% found {share(found)}")


def length(name, models, rounds, seconds):
    shorts = [f"short {number}" for number in range(SHORT_TRIALS_PER_LONG)]
    if rounds:
        benchmark(name, models, rounds, [f"long:env=PTS_PY_TRIAL_SECONDS={seconds}", *shorts])
    for model in models:
        long, short = [], []
        recorded = recordings(name, model)
        for first in range(0, len(recorded), 1 + len(shorts)):
            long += recorded[first].rates
            beside = recorded[first + 1 : first + 1 + len(shorts)]
            short += map(fmean, zip(*(recording.rates for recording in beside), strict=True))
        print(
            f"{model}: short over long {fmean(short) / fmean(long):.3f} "
            f"+/- {paired_half_width(short, long):.3f} in {len(long)} rounds"
        )
    within = list(first_seconds(name))
    print(
        f"first second over whole trial {math.exp(fmean(within)):.3f} +/- {half_width(within):.3f}"
    )


def first_seconds(name):
    """Within each long trial, the log of its first second's speed over the whole trial's."""
    for path in journals(result_folder(name)):
        for event in read_journal(path)[0]:
            if (
                isinstance(event, Trial)
                and sum(times := event.report.distributions["latency"]) > 10_000
            ):
                yield math.log(fmean(times) / fmean(times[: math.ceil(1000 / fmean(times))]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("record", "replay", "length"))
    parser.add_argument("--name", default="accuracy", help="the saved result to use")
    parser.add_argument("--rounds", type=int, help="(default: 240 to record, 3 for length)")
    parser.add_argument("--seconds", type=float, default=90, help="of a long trial")
    parser.add_argument("--model", action="append", help="for length")
    args = parser.parse_args()
    if args.step == "record":
        benchmark(args.name, MODELS, args.rounds or 240, ["a", "b"])
    elif args.step == "replay":
        replay(args.name)
    else:
        rounds = 3 if args.rounds is None else args.rounds
        length(f"{args.name}-length", args.model or MODELS, rounds, args.seconds)


if __name__ == "__main__":
    main()
