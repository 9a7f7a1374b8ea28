"""Trials made of many named parts, such as kernels, that share the trial's time."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from pts_py.profiles.common.timing import Step, Timing, measure, trial_seconds
from pts_py.profiles.common.workload import Report, Skip, WorkloadError, brief


class Part(NamedTuple):
    step: Step
    # Called after the timing; raises unless the step computes the right values.
    check: Callable[[], None]


def measure_parts(report: Report, parts: Mapping[str, Callable[[], Part]]) -> list[Timing]:
    """Build, time and check each part in turn, and report its mean time as a detail.

    A total over some of the parts would pass for the whole, so one failure fails the trial.
    The others still run, so that the message names every part that is broken.
    """
    timings: dict[str, Timing] = {}
    failures: dict[str, list[str]] = {}
    for name, build in parts.items():
        try:
            timings[name] = _measure_part(build(), trial_seconds() / len(parts))
        except Skip:
            raise
        except Exception as error:
            kind = "" if isinstance(error, WorkloadError) else f"{type(error).__name__}: "
            failures.setdefault(kind + brief(error), []).append(name)
    if failures:
        causes = "; ".join(f"{', '.join(names)}: {cause}" for cause, names in failures.items())
        raise WorkloadError(f"{len(parts) - len(timings)} of {len(parts)} parts failed. {causes}")
    report.details.update({f"{name} (ms)": timing.mean_ms for name, timing in timings.items()})
    report.timed(*timings.values())
    return list(timings.values())


def _measure_part(part: Part, seconds: float) -> Timing:
    timing = measure(part.step, seconds)
    part.check()
    return timing
