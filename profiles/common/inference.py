"""One trial of a loaded model, whatever the runtime: time it, check it, report it."""

from collections.abc import Sequence

from pts_py.profiles.common.cycle import Cycle, Request
from pts_py.profiles.common.inputs import Inputs, describe_inputs, naming_seeded
from pts_py.profiles.common.load import measure_load
from pts_py.profiles.common.models.answers import check_answer
from pts_py.profiles.common.models.registry import GENERATED
from pts_py.profiles.common.outputs import best_classes, record_outputs
from pts_py.profiles.common.timing import Timing, measure_concurrently, repeat
from pts_py.profiles.common.workload import Report, preparing


def run_inference(
    report: Report,
    callers: Sequence[Request],
    inputs: Inputs,
    *,
    model: str,
    load_ms: float,
    precision: str = "f32",
    rate: float | None = None,
) -> Timing | None:
    """Time the callers side by side. While preparing, only try one, and return None.

    At a `rate` they are a queue's workers. That reports its own result, and returns None too.
    """
    timing, first = None, callers[0]
    describe_inputs(report, inputs)
    with naming_seeded(inputs):
        if isinstance(first, Cycle):
            # Also so that no timed call is the first of its shape.
            times_ms = [_answer(report, request, inputs) for request in first.requests]
        elif preparing():
            first()
        if rate and not preparing():
            measure_load(report, callers, rate, load_ms)
        elif not preparing():
            timing = measure_concurrently(callers)
            report.inference(timing, load_ms=load_ms, batch=inputs.batch)
    if isinstance(first, Cycle):
        report.details["First inference (ms)"] = times_ms[0]
        return timing
    for request in callers[: 1 if preparing() else None]:
        report.outputs, report.classes = [], []
        _record(report, request, inputs)
        if model in GENERATED:
            check_answer(model, inputs, request.outputs(), precision)
    return timing


def _answer(report: Report, request: Request, inputs: Inputs) -> float:
    (milliseconds,) = repeat(request, 0, 1)
    _record(report, request, inputs)
    return milliseconds


def _record(report: Report, request: Request, inputs: Inputs) -> None:
    outputs = request.outputs()
    record_outputs(report, outputs, inputs.advice(), len(inputs.requests))
    if inputs.from_file:
        report.classes += best_classes(outputs, inputs.batch)
