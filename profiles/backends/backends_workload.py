"""Times one model on one of several runtimes, with the same weights and inputs for each."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from pts_py.profiles.common.graph import Graph, read_graph
from pts_py.profiles.common.inference import Request, run_inference
from pts_py.profiles.common.inputs import Inputs, add_input_options, make_inputs
from pts_py.profiles.common.models.answers import full_precision
from pts_py.profiles.common.models.registry import GENERATED, RESOLUTION, TOKENS, onnx_file
from pts_py.profiles.common.shapes import InputSpec
from pts_py.profiles.common.workload import (
    BadInput,
    Parser,
    Report,
    Skip,
    positive,
    run_workload,
    thread_count,
)


class Loaded(NamedTuple):
    requests: Sequence[Request]
    inputs: Inputs
    load_ms: float
    version: str
    # Called after an inference, as Torch tells its settings only through its output.
    settings: Callable[[], dict[str, str]]
    facts: Callable[[], dict[str, str]]


def parse_options() -> argparse.Namespace:
    parser = Parser()
    parser.add_argument("--model", required=True)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--backend", choices=BACKENDS, required=True)
    parser.add_argument("--resolution", type=positive, default=RESOLUTION)
    parser.add_argument("--sequence", type=positive, default=TOKENS)
    parser.add_argument("--threads", default="auto")
    add_input_options(parser)
    options = parser.parse_args()
    if options.model not in GENERATED and (
        options.resolution != RESOLUTION or options.sequence != TOKENS
    ):
        raise BadInput("give the sizes of your own model with --option shape=...")
    if options.sequence != TOKENS and (options.shape or options.inputs):
        raise BadInput("the sequence option cannot be combined with shape or inputs")
    return options


def model_file(options: argparse.Namespace) -> Path:
    if options.model in GENERATED:
        return onnx_file(options.model, options.resolution)
    return Path(options.model)


def inputs_for(
    specs: Sequence[InputSpec], options: argparse.Namespace, graph: Graph | None = None
) -> Inputs:
    sizes = [options.sequence] if options.model in GENERATED else []
    return make_inputs(
        specs, options.batch, options.shape, options.inputs, sizes, options.input, graph
    )


# Each runtime is imported by its own loader: a trial pays for one alone, with telemetry off.
def load_torch(options: argparse.Namespace, _precision: str) -> Loaded:
    if options.model not in GENERATED:
        raise Skip("Torch does not run ONNX files")
    from pts_py.profiles.common.runtimes.torch_model import TorchModel

    inputs = inputs_for(GENERATED[options.model].network(options.resolution).inputs, options)
    model = TorchModel(
        options.model,
        inputs,
        threads=thread_count(options.threads),
        device=options.device,
        resolution=options.resolution,
    )
    return Loaded([model], inputs, model.load_ms, model.version, model.settings, model.facts)


def load_onnx_runtime(options: argparse.Namespace, precision: str) -> Loaded:
    from pts_py.profiles.common.runtimes.ort_model import OrtModel, SessionSetup

    device = "tensorrt" if options.backend.startswith("tensorrt") else options.device
    tuning = {"trt_fp16_enable": "True"} if precision == "f16" else {}
    shapes = (options.batch, options.shape, options.inputs, options.input, options.sequence)
    setup = SessionSetup(thread_count(options.threads), device, tuning=tuning, shape_options=shapes)
    model = OrtModel(model_file(options), setup)
    generated = GENERATED.get(options.model)
    inputs = inputs_for(model.input_specs(), options, None if generated else read_graph(model.path))
    settings, facts = model.describe(inputs, generated.precision if generated else "")
    # Torch's inputs stay on the GPU, so these must too.
    request = model.request(inputs.arrays, on_device=device != "cpu")
    model.bind_caller()
    return Loaded([request], inputs, model.load_ms, model.version, settings.copy, facts.copy)


def load_openvino(options: argparse.Namespace, precision: str) -> Loaded:
    from pts_py.profiles.common.runtimes import openvino_model as runtime

    runtime.require_device("CPU", precision)
    model, inputs, load_ms = runtime.load(
        model_file(options),
        lambda specs, graph: inputs_for(specs, options, graph),
        inspect=options.model not in GENERATED or bool(options.shape),
        threads=thread_count(options.threads),
        auto=options.threads == "auto",
        precision=precision,
    )
    version = runtime.openvino_version()
    return Loaded(model.requests, inputs, load_ms, version, model.settings.copy, model.facts.copy)


BACKENDS = {
    "torch": (load_torch, "f32"),
    "onnxruntime": (load_onnx_runtime, "f32"),
    "openvino": (load_openvino, "f32"),
    "openvino-bf16": (load_openvino, "bf16"),
    "openvino-f16": (load_openvino, "f16"),
    "tensorrt": (load_onnx_runtime, "f32"),
    "tensorrt-f16": (load_onnx_runtime, "f16"),
}


def main(report: Report) -> None:
    options = parse_options()
    load, precision = BACKENDS[options.backend]
    loaded = load(options, precision)
    timing = run_inference(
        report,
        loaded.requests,
        loaded.inputs,
        model=options.model,
        load_ms=loaded.load_ms,
        precision=full_precision(options.device) if precision == "f32" else precision,
    )
    report.version = loaded.version
    report.settings |= loaded.settings()
    report.facts |= loaded.facts()
    if timing:
        report.result("Items per second", timing.per_second * loaded.inputs.batch)


if __name__ == "__main__":
    run_workload(main)
