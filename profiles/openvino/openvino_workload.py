"""Times OpenVINO on a generated model, an Open Model Zoo model or the user's own."""

import argparse
import platform
from pathlib import Path

from pts_py.profiles.common.inference import run_inference
from pts_py.profiles.common.inputs import add_input_options, make_inputs
from pts_py.profiles.common.models.registry import GENERATED, onnx_file
from pts_py.profiles.common.timing import Timing
from pts_py.profiles.common.workload import (
    Parser,
    Report,
    Skip,
    WorkloadError,
    run_workload,
    thread_count,
)


def parse_options() -> argparse.Namespace:
    parser = Parser()
    parser.add_argument("--model", required=True)
    parser.add_argument("--device", default="CPU")
    parser.add_argument("--precision", choices=["f32", "bf16", "f16", "auto"], default="f32")
    parser.add_argument("--hint", choices=["latency", "throughput"], default="latency")
    parser.add_argument("--operators", type=Path)
    parser.add_argument("--threads", default="auto")
    parser.add_load()
    add_input_options(parser)
    return parser.parse_args()


def report_results(report: Report, timing: Timing, batch: int) -> None:
    """With several requests in flight, neither figure can be worked out from the other."""
    report.result("Items per second", timing.per_second * batch)
    report.result("Milliseconds per request", timing.mean_ms, timing.min_ms, timing.max_ms)
    report.settings["Batch"] = str(batch)


def main(report: Report) -> None:
    # Imported here, once telemetry has been switched off.
    from pts_py.profiles.common.runtimes import openvino_model as runtime

    options = parse_options()
    runtime.require_device(options.device, options.precision)
    generated = GENERATED.get(options.model)
    sizes = generated.sizes if generated else ()
    given = (options.batch, options.shape, options.inputs, sizes, options.input)
    model, inputs, load_ms = runtime.load(
        onnx_file(options.model) if generated else Path(options.model),
        lambda specs, graph: make_inputs(specs, *given, graph),
        inspect=not generated or bool(options.shape),
        operators=options.operators,
        threads=thread_count(options.threads),
        auto=options.threads == "auto",
        precision=options.precision,
        hint=options.hint,
        workers=options.concurrency,
        device=options.device,
    )
    says_int8 = generated and generated.precision == "int8"
    if says_int8 and model.layer_types and not model.is_int8:
        # On Arm, OpenVINO documents that it simulates quantised models in floating point.
        outcome = WorkloadError if platform.machine() == "x86_64" else Skip
        raise outcome(f"OpenVINO computes no layer of {options.model} in int8 on this CPU")
    report.version = runtime.openvino_version()
    report.settings |= model.settings
    report.facts |= model.facts
    timing = run_inference(
        report,
        model.requests,
        inputs,
        model=options.model,
        load_ms=load_ms,
        precision=model.settings["Precision"],
        rate=options.rate,
    )
    if timing:
        report_results(report, timing, inputs.batch)


if __name__ == "__main__":
    run_workload(main)
