"""Feeds recorded or simulated trials to the product's own stopping rule and verdicts."""

from statistics import fmean

from pts_py.harness.catalog.lookup import find
from pts_py.harness.measure.settings import Settings
from pts_py.harness.measure.stopping import Question, stop_reason
from pts_py.reporting.analysis.comparison import compare
from pts_py.reporting.results.extras import EntryExtras, RunExtras
from pts_py.reporting.results.model import Entry, Result, ResultFile, Run, json_text

PROFILE = find("onnx")
LIMITS = Settings().limits(PROFILE)


def question(a, b=None):
    if b is None:
        return Question(dict(enumerate(a)))
    return Question(dict(enumerate(b)), dict(enumerate(a)))


def trials_until_stop(*set_ups, limits=LIMITS):
    """How many of these trials a run would take, or None if they run out first."""
    for trials in range(1, min(map(len, set_ups)) + 1):
        if stop_reason([question(*(each[:trials] for each in set_ups))], trials, 0, limits):
            return trials
    return None


def paired_versus(a, b, *, fixed=False):
    """The verdict on variants that the rule stopped after these trials."""
    stop = "fixed" if fixed else stop_reason([question(a, b)], len(a), 0, LIMITS)
    return versus(a, b, paired=True, stop=stop)


def versus(a, b, *, paired, stop=None, probes=(None, None)):
    """The verdict on rates `b` against rates `a`, from one virtual machine."""
    return _compared(a, b, paired, stop, probes).rows[0].cells["b"].versus


def rerun_range(rates):
    comparison = _compared(rates, rates, False, None, (None, None))
    factor = 1 + comparison.rerun_allowance(comparison.rows[0].cells["a"])
    return fmean(rates) / factor, fmean(rates) * factor


def _compared(a, b, paired, stop, probes):
    runs, entries = [], []
    for name, samples, probe in zip("ab", (a, b), probes, strict=True):
        extras = RunExtras(id=name, pairing="p" if paired else "", virtual=True, probe=probe)
        hardware = "Processor: Replayed (2 Cores)"
        runs.append(Run(name=name, hardware_text=hardware, json_text=json_text({}, extras)))
        details = json_text({}, EntryExtras(stop=stop, rounds=list(range(len(samples)))))
        entries.append(Entry(name, repr(fmean(samples)), ":".join(map(repr, samples)), details))
    result = Result(profile="py/replay-1.0.0", scale="FPS", proportion="HIB", entries=(*entries,))
    return compare(ResultFile(runs=tuple(runs), results=(result,)))
