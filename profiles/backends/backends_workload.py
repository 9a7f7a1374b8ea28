"""Times one model on one of several runtimes, with the same weights and inputs for each."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from pts_py.profiles.backends import snippets
from pts_py.profiles.common import conversions
from pts_py.profiles.common.cache import Made, cache_folder
from pts_py.profiles.common.cycle import Request, in_turn
from pts_py.profiles.common.digests import content_hash
from pts_py.profiles.common.graph import read_graph
from pts_py.profiles.common.inference import run_inference
from pts_py.profiles.common.inputs import Inputs, digest
from pts_py.profiles.common.model_options import (
    channels_last,
    cuda_graph,
    model_parser,
    threads_each,
)
from pts_py.profiles.common.models.answers import checked_precision
from pts_py.profiles.common.models.registry import GENERATED, RESOLUTION, TOKENS
from pts_py.profiles.common.own.exports import onnx_export
from pts_py.profiles.common.packages import importing_quickly, naming_packages, versions
from pts_py.profiles.common.sources import Source, source_of
from pts_py.profiles.common.workload import (
    BadInput,
    Report,
    Skip,
    WorkloadError,
    positive,
    preparing,
    run_workload,
)

Options = argparse.Namespace


class Loaded(NamedTuple):
    callers: Sequence[Request]
    inputs: Inputs
    load_ms: float
    version: str
    settings: dict[str, str]
    facts: dict[str, str]
    # The milliseconds of the steps that are taken once, such as the export.
    costs: dict[str, float]
    # Python that builds the same, where a few lines can, and the file that it opens.
    snippet: str = ""
    file: Path | None = None


def parse_options() -> Options:
    parser = model_parser()
    parser.add_argument("--backend", choices=BACKENDS, required=True)
    parser.add_argument("--resolution", type=positive, default=RESOLUTION)
    parser.add_argument("--sequence", type=positive, default=TOKENS)
    options = parser.parse_args()
    if options.model not in GENERATED and (
        options.resolution != RESOLUTION or options.sequence != TOKENS
    ):
        raise BadInput("give the sizes of your own model with --option shape=...")
    if options.sequence != TOKENS and (options.shape or options.inputs):
        raise BadInput("the sequence option cannot be combined with shape or inputs")
    has_layouts = options.backend.startswith("torch") or (
        (options.backend, options.device) == ("onnxruntime", "cuda")
    )
    if options.layout != "auto" and not has_layouts:
        raise Skip("this backend chooses its own layout")
    return options


# Each runtime is imported by its own loader: a trial pays for one alone, with telemetry off.
def load_torch(source: Source, options: Options) -> Loaded:
    if type(source) is Source:
        raise Skip("Torch does not run ONNX files")
    from pts_py.profiles.common.runtimes.torch_forms import DTYPES
    from pts_py.profiles.common.runtimes.torch_model import TorchModel, TorchSetup

    inputs, mode = source.inputs(), "eager" if options.backend == "torch" else "ahead"
    how = (options.device, options.precision, mode, channels_last(options))
    setup = TorchSetup(threads_each(options), *how, cuda_graph(options, inputs))
    m = TorchModel(source, inputs, setup)
    callers, snippet = m.callers(options.concurrency), ""
    if how in (("cpu", precision, "eager", False) for precision in ("f32", "bf16", "f16")):
        snippet = snippets.torch(DTYPES[options.precision], setup.threads, len(callers))
    return Loaded(callers, inputs, m.load_ms, m.version, m.settings, m.facts, m.costs, snippet)


def load_onnx_runtime(source: Source, options: Options) -> Loaded:
    from pts_py.profiles.common.runtimes.ort_model import (
        TENSORRT_PRECISIONS,
        OrtModel,
        SessionSetup,
        thread_binding,
    )

    is_tensorrt, precision = options.backend == "tensorrt", options.precision
    device = "tensorrt" if is_tensorrt else options.device
    switches = TENSORRT_PRECISIONS.items() if is_tensorrt else ()
    tuning = {switch: "True" for switch, name in switches if name == precision}
    if device == "cuda" and channels_last(options):
        tuning["prefer_nhwc"] = "1"
    shapes = (options.batch, options.shape, options.inputs, options.input, options.sequence)
    setup = SessionSetup(threads_each(options), device, tuning=tuning, shape_options=shapes)
    file = source.file() if is_tensorrt else onnx_file_in(precision, source, options)
    model = OrtModel(file.path, setup)
    inputs = source.inputs(model.input_specs())
    is_known = options.model in GENERATED and precision == "f32"
    settings, facts = model.describe(inputs, "f32" if is_known else "")
    if precision not in ("f32", facts["precision"]):
        raise Skip(f"ONNX Runtime would compute this model in {facts['precision']} here")
    if (wanted := cuda_graph(options, inputs)) != "off":
        switch = {"trt_cuda_graph_enable": "True"} if is_tensorrt else {"enable_cuda_graph": "1"}
        try:
            model = OrtModel(file.path, setup._replace(tuning=tuning | switch))
            settings["CUDA graph"] = "yes"
        except WorkloadError:
            if wanted == "on":
                raise
            settings["CUDA graph"] = "cannot be captured"
    if "prefer_nhwc" in tuning:
        settings["Layout"] = "channels last"
    if file.path.with_name(conversions.CALIBRATED).exists():
        settings["Calibrated on"] = inputs.origin
    # A session has one pool of threads, so workers can share one only if they need no pool.
    others = range(options.concurrency - 1)
    models = [model, *(model if setup.threads == 1 else OrtModel(file.path, setup) for _ in others)]
    # Torch's inputs stay on the GPU, so these must too.
    callers = [in_turn([m.request(a, device != "cpu") for a in inputs.requests]) for m in models]
    binding = thread_binding(setup.threads)
    snippet = snippets.onnx_runtime(file.path.name, setup.threads, len(callers), binding)
    if others:
        settings["Concurrent requests"] = str(len(callers))
    else:
        model.bind_caller()
    loaded = Loaded(callers, inputs, model.load_ms, model.version, settings, facts, file.costs)
    return loaded._replace(snippet=snippet, file=file.path) if device == "cpu" else loaded


def onnx_file_in(precision: str, source: Source, options: Options) -> Made:
    from pts_py.profiles.common.runtimes.ort_model import OrtModel, SessionSetup

    def inputs() -> Inputs:
        return source.inputs(OrtModel(source.file().path, SessionSetup(1)).input_specs())

    if precision == "bf16" and options.device == "cpu":
        raise Skip("ONNX Runtime cannot compute in bf16 on a CPU")
    if precision == "bf16" and type(source) is Source:
        raise Skip("ONNX Runtime has no tool that converts a file to bf16")
    if precision == "bf16":
        return onnx_export(source, source.inputs(), precision)
    if precision == "f32":
        return source.file()
    convert = conversions.onnx_int8 if precision == "int8" else conversions.onnx_f16
    return converted(convert, "model.onnx", source, inputs)


def load_openvino(source: Source, options: Options) -> Loaded:
    from pts_py.profiles.common.runtimes import openvino_model as runtime

    def calibration() -> Inputs:
        with runtime.without_links(original, read_graph(original).external) as readable:
            specs = runtime.input_specs(runtime.read_model(readable), read_graph(original))
        return source.inputs(specs)

    is_int8 = options.precision == "int8"
    precision = "f32" if is_int8 else options.precision
    runtime.require_device("CPU", precision)
    file = source.file()
    original = file.path
    if is_int8:
        file = converted(conversions.openvino_int8, "model.xml", source, calibration)
    model, inputs, load_ms = runtime.load(
        file.path,
        lambda specs, _: source.inputs(specs),
        inspect=type(source) is Source,
        named_in=original,
        threads=threads_each(options) * options.concurrency,
        auto=options.threads == "auto" and options.concurrency == 1,
        workers=options.concurrency,
        precision=precision,
    )
    if is_int8 and not model.is_int8:
        raise Skip("OpenVINO computes no layer of this model in int8 on this CPU")
    settings = model.settings | ({"Calibrated on": inputs.origin} if file.path != original else {})
    version = runtime.openvino_version()
    snippet = snippets.openvino(file.path.name, model.shapes, model.config, len(model.requests))
    loaded = Loaded(model.requests, inputs, load_ms, version, settings, model.facts, file.costs)
    return loaded._replace(snippet=snippet, file=file.path)


def converted(
    convert: conversions.Converter, name: str, source: Source, inputs: Callable[[], Inputs]
) -> Made:
    file, o = source.file(), source.options
    if conversions.is_quantised(file.path):
        return file
    real = o.inputs and content_hash([o.inputs], cache_folder())
    given = (o.batch, o.shape, o.input, o.sequence, real)
    made_up = type(source) is not Source and digest(source.inputs().arrays)
    tools = versions("onnxruntime", "onnxruntime-gpu", "openvino", "nncf", "onnxscript")
    return conversions.converted(
        convert, file, name, inputs, (source.content(), given, made_up, tools)
    )


BACKENDS = {
    "torch": load_torch,
    "torch-compiled": load_torch,
    "onnxruntime": load_onnx_runtime,
    "openvino": load_openvino,
    "tensorrt": load_onnx_runtime,
}


def main(report: Report) -> None:
    options = parse_options()
    source = source_of(options)
    with naming_packages(), importing_quickly():
        loaded = BACKENDS[options.backend](source, options)
    timing = run_inference(
        report,
        loaded.callers,
        loaded.inputs,
        model=options.model,
        load_ms=loaded.load_ms,
        precision=checked_precision(options.device, options.precision),
        rate=options.rate,
    )
    if preparing():
        report.snippet = loaded.snippet
        report.snippet_folder = str(loaded.file.parent) if loaded.file else ""
    report.version = loaded.version
    report.settings |= loaded.settings | source.settings()
    report.facts |= loaded.facts
    report.details = loaded.costs | report.details
    if timing:
        report.result("Items per second", timing.per_second * loaded.inputs.batch)


if __name__ == "__main__":
    run_workload(main)
