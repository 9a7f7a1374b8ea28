"""Times ONNX Runtime on a generated model, a zoo model or the user's own."""

import argparse
from pathlib import Path

from pts_py.profiles.common.cycle import in_turn
from pts_py.profiles.common.graph import read_graph
from pts_py.profiles.common.inference import run_inference
from pts_py.profiles.common.inputs import add_input_options, make_inputs
from pts_py.profiles.common.models.answers import full_precision
from pts_py.profiles.common.models.registry import GENERATED, onnx_file
from pts_py.profiles.common.option_text import parse_settings
from pts_py.profiles.common.workload import (
    BadInput,
    Parser,
    Report,
    Skip,
    run_workload,
)

# Sizes for the zoo models' free dimensions other than the batch, by the downloaded file's name.
ZOO_SIZES = {
    "fcn-resnet101-11.onnx": (520, 520),
    "gpt2-10.onnx": (1, 8),
    "FasterRCNN-12-int8.onnx": (800, 1088),
}


def parse_options() -> argparse.Namespace:
    parser = Parser()
    parser.add_argument("--model", required=True)
    parser.add_argument("--device", choices=["cpu", "cuda", "tensorrt"], default="cpu")
    parser.add_argument("--executor", choices=["standard", "parallel"], default="standard")
    parser.add_argument(
        "--optimization", choices=["none", "basic", "extended", "all"], default="all"
    )
    parser.add_argument("--provider-options", type=parse_settings, default={})
    parser.add_argument("--memory", choices=["host", "device"], default="host")
    parser.add_argument("--operators", type=Path)
    parser.add_threads()
    parser.add_load()
    add_input_options(parser)
    options = parser.parse_args()
    check_cuda_graph(options)
    return options


def check_cuda_graph(options: argparse.Namespace) -> None:
    """A replayed graph uses the addresses that it was captured with, and copies nothing."""
    from pts_py.profiles.common.runtimes.ort_settings import CUDA_GRAPH_SWITCHES, is_on

    can_replay = options.memory == "device" and options.concurrency == 1
    for key in CUDA_GRAPH_SWITCHES:
        if is_on(options.provider_options, key) and not can_replay:
            raise BadInput(f"{key} needs --option memory=Device, and one request at a time")


def main(report: Report) -> None:
    # Imported here, once telemetry has been switched off.
    from pts_py.profiles.common.runtimes.ort_model import OrtModel, SessionSetup
    from pts_py.profiles.common.runtimes.ort_settings import CUDA_GRAPH_SWITCHES, is_on

    options = parse_options()
    generated = GENERATED.get(options.model)
    if generated and generated.quantizes and options.device != "cpu":
        raise Skip("this model is quantised for CPUs, and a GPU would not compute it in int8")
    setup = SessionSetup(
        options.threads,
        options.device,
        options.executor == "parallel",
        options.optimization,
        options.provider_options,
        (options.batch, options.shape, options.inputs, options.input),
        options.operators,
    )
    model = OrtModel(onnx_file(options.model) if generated else Path(options.model), setup)
    sizes = generated.sizes if generated else ZOO_SIZES.get(options.model, ())
    graph = None if generated else read_graph(model.path)
    given = (options.batch, options.shape, options.inputs, sizes, options.input)
    inputs = make_inputs(model.input_specs(), *given, graph)
    settings, facts = model.describe(inputs, generated.precision if generated else "")
    report.facts |= facts
    on_device = options.memory == "device"
    if inputs.others and any(is_on(setup.tuning, key) for key in CUDA_GRAPH_SWITCHES):
        raise BadInput("a CUDA graph takes one request, and the inputs file holds several")
    requests = [
        in_turn([model.request(arrays, on_device) for arrays in inputs.requests])
        for _ in range(options.concurrency)
    ]
    report.version = model.version
    report.settings |= settings | {"Concurrent requests": str(len(requests))}
    if generated:
        report.settings["Model precision"] = generated.precision
    # Provider options can lower the precision on purpose; those about threads cannot.
    is_tuned = any(not key.startswith(("session.int", "device_id")) for key in setup.tuning)
    precision = "tuned" if is_tuned else full_precision(options.device)
    if len(requests) == 1:
        model.bind_caller()
    timing = run_inference(
        report,
        requests,
        inputs,
        model=options.model,
        load_ms=model.load_ms,
        precision=precision,
        rate=options.rate,
    )
    if timing:
        report.result("Inferences per second", timing.per_second)
        report.result("Milliseconds per inference", timing.mean_ms, timing.min_ms, timing.max_ms)


if __name__ == "__main__":
    run_workload(main)
