"""One trial of a loaded model, whatever the runtime: time it, check it, report it."""

from collections.abc import Sequence
from typing import Any, Protocol

from pts_py.profiles.common.inputs import Inputs, describe_inputs, naming_seeded
from pts_py.profiles.common.models.answers import check_answer
from pts_py.profiles.common.models.registry import GENERATED
from pts_py.profiles.common.outputs import record_outputs
from pts_py.profiles.common.timing import Timing, measure_concurrently
from pts_py.profiles.common.workload import Report, preparing


class Request(Protocol):
    def __call__(self) -> object:
        """Run one inference to its end."""

    def outputs(self) -> Sequence[Any]:
        """What the latest inference gave."""


def run_inference(
    report: Report,
    requests: Sequence[Request],
    inputs: Inputs,
    *,
    model: str,
    load_ms: float,
    precision: str = "f32",
) -> Timing | None:
    """Time the requests side by side. While preparing, only try one, and return None."""
    timing = None
    with naming_seeded(inputs):
        if preparing():
            requests = requests[:1]
            requests[0]()
        else:
            timing = measure_concurrently(requests)
            report.inference(timing, load_ms=load_ms, batch=inputs.batch)
    describe_inputs(report, inputs)
    for request in requests:
        outputs = request.outputs()
        record_outputs(report, outputs, inputs.advice())
        if model in GENERATED:
            check_answer(model, inputs, outputs, precision)
    return timing
