"""A model loaded into ONNX Runtime, on the device that was asked for and no other."""

import contextlib
import hashlib
import importlib
import json
import os
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import onnxruntime as ort

from pts_py.profiles.common.cache import cache_folder, cached
from pts_py.profiles.common.given_inputs import Arrays
from pts_py.profiles.common.inputs import Inputs, digest, naming_seeded
from pts_py.profiles.common.runtimes import ort_values
from pts_py.profiles.common.runtimes.cuda import Gpu, find_gpu, tensorrt_version
from pts_py.profiles.common.runtimes.ort_requests import BoundRequest, RawRequest, Request
from pts_py.profiles.common.runtimes.ort_settings import CUDA_GRAPH_SWITCHES, check_tuning, is_on
from pts_py.profiles.common.shapes import InputSpec
from pts_py.profiles.common.threads import allowed_cores
from pts_py.profiles.common.workload import BadInput, Skip, WorkloadError, brief

_AFFINITIES = "session.intra_op_thread_affinities"
PROVIDERS = {
    "cpu": "CPUExecutionProvider",
    "cuda": "CUDAExecutionProvider",
    "tensorrt": "TensorrtExecutionProvider",
}
OPTIMIZATION_LEVELS = {
    "none": ort.GraphOptimizationLevel.ORT_DISABLE_ALL,
    "basic": ort.GraphOptimizationLevel.ORT_ENABLE_BASIC,
    "extended": ort.GraphOptimizationLevel.ORT_ENABLE_EXTENDED,
    "all": ort.GraphOptimizationLevel.ORT_ENABLE_ALL,
}
FLOAT_TYPES = {"float": "f32", "double": "f64", "float16": "f16", "bfloat16": "bf16"}
# The operators that do a network's multiplications, and those of them that compute in int8.
HEAVY = re.compile(r"Conv|MatMul|Gemm|Attention|LSTM|GRU")
INT8 = re.compile(r"^Q[A-Z]|Integer|DynamicQuantize")
# By provider, the operator and the first input's type of each node that it runs.
Trace = Mapping[str, list[list[str]]]
TENSORRT_PRECISIONS = {
    "trt_fp16_enable": "f16",
    "trt_bf16_enable": "bf16",
    "trt_int8_enable": "int8",
}


class SessionSetup(NamedTuple):
    threads: int
    device: str = "cpu"
    parallel: bool = False
    optimization: str = "all"
    # A key with a dot is an entry of the session's configuration; any other goes to the provider.
    tuning: Mapping[str, str] = {}
    # The options that settle the inputs' shapes, which only the open session can work out.
    shape_options: tuple[object, ...] = ()
    # A library of custom operators.
    operators: Path | None = None


class OrtModel:
    def __init__(self, path: Path, setup: SessionSetup) -> None:
        self.path = path
        self.setup = setup
        self.version: str = ort.__version__
        check_tuning(setup.tuning, setup.device, setup.parallel)
        _prepare_device(setup)
        start = time.perf_counter()
        self.session = _open(path, setup, _session_options(setup))
        self.load_ms = (time.perf_counter() - start) * 1000

    def input_specs(self) -> list[InputSpec]:
        return [ort_values.spec_of(each) for each in self.session.get_inputs()]

    def request(self, arrays: Arrays, on_device: bool = False) -> Request:
        feed = ort_values.feed(self.input_specs(), arrays)
        outputs = [ort_values.spec_of(each) for each in self.session.get_outputs()]
        if on_device:
            for spec in (*self.input_specs(), *outputs):
                if spec.holder or spec.dtype == "object" or ort_values.is_raw(spec):
                    raise BadInput(f"the type of {spec.name} cannot be kept in a device's memory")
            return BoundRequest(self.session, feed, "cpu" if self.setup.device == "cpu" else "cuda")
        return (RawRequest if any(map(ort_values.is_raw, outputs)) else Request)(self.session, feed)

    def bind_caller(self) -> None:
        """Keep a lone calling thread off the workers' cores, where calls take up to four times as
        long until the kernel moves it. Call this last: new threads inherit the binding."""
        with contextlib.suppress(RuntimeError):
            if self.session.get_session_options().get_session_config_entry(_AFFINITIES) == (
                thread_binding(self.setup.threads).get(_AFFINITIES)
            ):
                os.sched_setaffinity(0, allowed_cores()[0])

    def settings(self) -> dict[str, str]:
        """How the session really runs, in its own words."""
        options = self.session.get_session_options()
        provider = self.session.get_providers()[0]
        settings = {
            "Device": provider.removesuffix("ExecutionProvider"),
            "Threads": str(options.intra_op_num_threads),
            "Execution mode": options.execution_mode.name,
            "Graph optimization": options.graph_optimization_level.name,
        }
        in_force = self.session.get_provider_options()
        if in_force.get(PROVIDERS["cuda"], {}).get("use_tf32") == "1":
            settings["TF32"] = "allowed"
        if lowered := [
            n for key, n in TENSORRT_PRECISIONS.items() if is_on(in_force[provider], key)
        ]:
            settings["Precision"] = " or ".join(lowered)
        return settings

    def describe(
        self, inputs: Inputs, precision: str = ""
    ) -> tuple[dict[str, str], dict[str, str]]:
        """The settings and the facts. `precision` is that of a generated model.

        Call it before making requests, as it may open the session again.
        """
        settings = self.settings()
        if self.setup.device != "cpu" or not precision:
            trace = self._trace(inputs)
            settings |= describe_placement(trace, PROVIDERS[self.setup.device])
            precision = precision or traced_precision(trace)
        return settings, {
            "runtime": "TensorRT" if self.setup.device == "tensorrt" else "ONNX Runtime",
            "device": "CPU" if self.setup.device == "cpu" else "CUDA",
            "precision": settings.get("Precision", precision),
        }

    def _trace(self, inputs: Inputs) -> Trace:
        """What runs where in one inference. It is traced once, while preparing."""
        name = f"traces/{_identity(self.path, self.setup)}-{digest(inputs.arrays)}.json"
        file = cached(name, lambda file: file.write_text(json.dumps(self._trace_nodes(inputs))))
        trace: Trace = json.loads(file.read_bytes())
        return trace

    def _trace_nodes(self, inputs: Inputs) -> Trace:
        # A CUDA graph cannot be captured from arrays in host memory.
        tuning = {k: v for k, v in self.setup.tuning.items() if k not in CUDA_GRAPH_SWITCHES}
        setup = self.setup._replace(tuning=tuning)
        options = _session_options(setup)
        options.enable_profiling = True
        # A large model may not fit in memory twice.
        del self.session
        with tempfile.TemporaryDirectory() as folder, naming_seeded(inputs):
            options.profile_file_prefix = f"{folder}/trace"
            self.session = _open(self.path, setup, options)
            self.request(inputs.arrays)()
            events = json.loads(Path(self.session.end_profiling()).read_bytes())
        if setup != self.setup:
            del self.session
            self.session = _open(self.path, self.setup, _session_options(self.setup))
        trace: dict[str, list[list[str]]] = {}
        for node in {event["name"]: event.get("args", {}) for event in events}.values():
            if "provider" in node:
                types = (name for each in node.get("input_type_shape", ()) for name in each)
                trace.setdefault(node["provider"], []).append([node["op_name"], next(types, "")])
        return trace


def describe_placement(trace: Trace, wanted: str) -> dict[str, str]:
    """The nodes that the provider left to others, which it does without a word."""
    if wanted == PROVIDERS["cpu"]:
        return {}
    if wanted not in trace:
        raise WorkloadError(f"{wanted} ran no part of the model")
    if heavy := {name for name, _ in trace.get(PROVIDERS["cpu"], ()) if HEAVY.search(name)}:
        raise Skip(f"{wanted} leaves the model's {' and '.join(sorted(heavy))} to the CPU")
    return {
        f"Nodes left to {provider.removesuffix('ExecutionProvider')}": " + ".join(
            f"{count} {name}" for name, count in Counter(name for name, _ in nodes).most_common()
        )
        for provider, nodes in trace.items()
        if provider != wanted
    }


def traced_precision(trace: Trace) -> str:
    """The type that the multiplications computed in. A quantised model has few that are not."""
    nodes = [node for each in trace.values() for node in each]
    unpacks = any(name in ("MatMulNBits", "DequantizeLinear") for name, _ in nodes)
    nodes = [node for node in nodes if HEAVY.search(node[0])] or nodes
    if any(INT8.search(name) for name, _ in nodes):
        return "int8"
    types = Counter(FLOAT_TYPES[dtype] for _, dtype in nodes if dtype in FLOAT_TYPES)
    precision = next((name for name, _ in types.most_common(1)), "")
    return f"{precision} on quantised weights" if precision and unpacks else precision


def provider_chain(path: Path, setup: SessionSetup) -> list[tuple[str, dict[str, str]]]:
    """The providers and their options. What none of them can run is left to the CPU."""
    provider, asked = PROVIDERS[setup.device], _provider_options(setup)
    if setup.device != "tensorrt":
        return [(provider, asked)]
    # A cached engine outlives its weights and options, and stays tuned for the largest input that
    # it has ever had. So no two cases share a folder.
    folder = cache_folder() / "tensorrt" / _identity(path, setup)
    folder.mkdir(parents=True, exist_ok=True)
    caching = {"trt_engine_cache_enable": "True", "trt_engine_cache_path": str(folder)}
    same_gpu = {"device_id": asked.get("device_id", "0")}
    return [(provider, caching | asked), (PROVIDERS["cuda"], same_gpu)]


def _prepare_device(setup: SessionSetup) -> None:
    device = setup.device
    if PROVIDERS[device] not in ort.get_available_providers():
        raise Skip(f"this build of ONNX Runtime {ort.__version__} has no {PROVIDERS[device]}")
    if device != "cpu":
        check_gpu(_gpu(setup), getattr(ort, "cuda_version", ""), setup.tuning)
    # Libraries that pip installed are not on the loader's path; those of the system are.
    if device != "cpu" and hasattr(ort, "preload_dlls"):
        ort.preload_dlls()
    if device == "tensorrt":
        with contextlib.suppress(ImportError):
            importlib.import_module("tensorrt_libs")


def check_gpu(gpu: Gpu | None, built_for: str, tuning: Mapping[str, str]) -> None:
    """Skip what the driver or the GPU is too old for. `built_for` is a version of CUDA."""
    if gpu and built_for and gpu.cuda < int(built_for.partition(".")[0]):
        raise Skip(f"this ONNX Runtime needs CUDA {built_for}, and the driver runs {gpu.cuda}")
    # TensorRT would only log a warning, and still report the option as set.
    if gpu and gpu.capability < 8 and is_on(tuning, "trt_bf16_enable"):
        raise Skip(f"the {gpu.name} cannot compute in bf16")


def _gpu(setup: SessionSetup) -> Gpu | None:
    index = setup.tuning.get("device_id", "0")
    return find_gpu(int(index)) if setup.device != "cpu" and index.isdecimal() else None


def _session_options(setup: SessionSetup) -> Any:
    options = ort.SessionOptions()
    # Left to itself, ONNX Runtime counts the host's cores and ignores affinity and quota.
    options.intra_op_num_threads = setup.threads
    if setup.parallel:
        options.execution_mode = ort.ExecutionMode.ORT_PARALLEL
        options.inter_op_num_threads = setup.threads
    options.graph_optimization_level = OPTIMIZATION_LEVELS[setup.optimization]
    if setup.operators:
        try:
            options.register_custom_ops_library(str(setup.operators))
        except Exception as error:
            reason = brief(error).replace(str(setup.operators), setup.operators.name)
            raise BadInput(f"cannot load the operators: {reason}") from error
    # A default session binds its workers only under the sequential executor.
    binding = {} if setup.parallel else thread_binding(setup.threads)
    for key, value in {**binding, **setup.tuning}.items():
        if "." in key:
            options.add_session_config_entry(key, value)
    return options


def thread_binding(threads: int) -> dict[str, str]:
    """A default session binds each worker to a core, but one that is given a count does not."""
    cores = allowed_cores()
    if not 1 < threads == len(cores):
        return {}
    # The first core is left to the calling thread. ONNX Runtime numbers processors from 1.
    workers = ";".join(",".join(str(cpu + 1) for cpu in core) for core in cores[1:])
    return {_AFFINITIES: workers}


def _open(path: Path, setup: SessionSetup, options: Any) -> Any:
    provider, providers = PROVIDERS[setup.device], provider_chain(path, setup)
    try:
        session = ort.InferenceSession(str(path), options, providers, enable_fallback=0)
    except Exception as error:
        reason = brief(error).replace(str(path), path.name)
        if "is not a registered function/op" in reason:
            reason += ". The onnx profile loads custom operators with --option operators=LIBRARY"
        raise WorkloadError(
            f"ONNX Runtime {ort.__version__} cannot load {path.name}: {reason}"
        ) from error
    session.disable_fallback()
    if session.get_providers()[0] != provider:
        raise WorkloadError(f"{provider} did not start; the log has ONNX Runtime's reason")
    if unknown := _provider_options(setup).keys() - session.get_provider_options()[provider].keys():
        raise BadInput(f"{provider} has no option {', '.join(sorted(unknown))}")
    return session


def _provider_options(setup: SessionSetup) -> dict[str, str]:
    return {key: value for key, value in setup.tuning.items() if "." not in key}


def _identity(path: Path, setup: SessionSetup) -> str:
    """Changes with the model, the setup, the files that it names, the runtime and the GPU."""
    files = [
        each for each in (path, setup.operators, *setup.shape_options) if isinstance(each, Path)
    ]
    stamps = [(file.absolute(), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    tensorrt = tensorrt_version() if setup.device == "tensorrt" else None
    identity = repr((stamps, setup, sys.prefix, ort.__version__, tensorrt, _gpu(setup)))
    return hashlib.sha256(identity.encode()).hexdigest()[:16]
