"""Compile a model with OpenVINO, and hold the runtime to what was asked of it."""

import os
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pts_py.profiles.common.cache import cache_folder
from pts_py.profiles.common.cycle import in_turn
from pts_py.profiles.common.given_inputs import Arrays, numpy_type
from pts_py.profiles.common.graph import Graph, read_graph
from pts_py.profiles.common.inputs import Inputs, common_shapes, naming_seeded
from pts_py.profiles.common.shapes import InputSpec
from pts_py.profiles.common.threads import allowed_cores, auto_threads, cpu_quotas
from pts_py.profiles.common.workload import BadInput, Skip, WorkloadError, brief

# OpenVINO does without its model converter, which takes longer to import than all the rest.
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]
import openvino as ov  # noqa: E402

# Each compute type, by the name under which a device lists it among its capabilities.
CAPABILITIES = {"f32": "FP32", "bf16": "BF16", "f16": "FP16"}
# The layers of the compiled graph that do a network's multiplications.
HEAVY_LAYERS = {"Convolution", "Deconvolution", "FullyConnected", "MatMul", "Gemm"}
INT8_TYPES = {"u8", "i8"}
# The types that NumPy lacks, by their names in OpenVINO and in ml_dtypes.
RAW_TYPES = {"bf16": "bfloat16", "f8e4m3": "float8_e4m3fn", "f8e5m2": "float8_e5m2"}
# What OpenVINO puts before the cause of an error: the C++ lines that it passed through.
SOURCE_LOCATIONS = re.compile(r"(Exception from|Check '.*?' failed at) \S+:\d+: ")


@cache
def core() -> Any:
    return ov.Core()


def openvino_version() -> str:
    return str(ov.get_version()).partition("-")[0]


def require_device(device: str, precision: str) -> None:
    """Skip where the machine lacks either. OpenVINO itself would fall back without a word."""
    # Listing the devices loads every plugin, so the CPU is taken as there.
    if device != "CPU" and not {device, f"{device}.0", device.removesuffix(".0")}.intersection(
        core().available_devices
    ):
        raise Skip(f"OpenVINO finds no {device} on this machine")
    offered = core().get_property(device, "OPTIMIZATION_CAPABILITIES")
    if precision != "auto" and CAPABILITIES[precision] not in offered:
        raise Skip(
            f"OpenVINO cannot compute in {precision} on this {device}"
            + ("" if device == "CPU" else ": add --option precision=Auto")
        )


def read_model(path: Path, operators: Path | None = None) -> Any:
    try:
        if operators:
            core().add_extension(str(operators))
        return core().read_model(path)
    except RuntimeError as error:
        cause = SOURCE_LOCATIONS.sub("", brief(error))
        raise BadInput(f"OpenVINO cannot read {path.name}: {cause}") from error


@contextmanager
def without_links(path: Path, external: set[str]) -> Iterator[Path]:
    """The model beside real files of weights. OpenVINO refuses links, as in a hub's cache."""
    names = [name for name in external if not Path(name).is_absolute() and ".." not in name]
    if not any((path.parent / name).is_symlink() for name in names):
        yield path
        return
    cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_folder()) as folder:
        for name in (path.name, *names):
            source, target = (path.parent / name).resolve(), Path(folder, name)
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(source, target)
            except OSError:
                shutil.copyfile(source, target)
        yield Path(folder, path.name)


def input_specs(model: Any, graph: Graph | None) -> list[InputSpec]:
    """OpenVINO drops the names of free dimensions, so they are taken from the graph."""
    declared = {spec.name: spec.dims for spec in graph.inputs} if graph else {}
    specs = []
    for port in model.inputs:
        name, shape = _name(port), port.partial_shape
        if shape.rank.is_dynamic:
            dims = []
        else:
            dims = [size.get_length() if size.is_static else None for size in shape]
        named = declared.get(name, ())
        sizes = named if len(named) == len(dims) else tuple(dims)
        specs.append(InputSpec(name, _numpy_name(port.element_type), sizes))
    return specs


class Request:
    """One inference at a time on inputs that stay in place, so that no copy is timed."""

    def __init__(self, compiled: Any, arrays: Sequence[NDArray[Any]]) -> None:
        self._request = compiled.create_infer_request()
        for port, array in zip(compiled.inputs, arrays, strict=True):
            if array.dtype == object:
                self._request.set_tensor(port, ov.Tensor(array.astype(str)))
            else:
                tensor = self._request.get_tensor(port)
                tensor.shape = array.shape
                _values(tensor)[...] = array
        # A model that keeps state, such as a decoder's cache, would do more work with each call.
        self.reset = self._request.reset_state if self._request.query_state() else None

    def __call__(self) -> None:
        self._request.infer(share_outputs=True)

    def outputs(self) -> list[NDArray[Any]]:
        return [np.array(_values(tensor)) for tensor in self._request.output_tensors]


class _StreamRequest(Request):
    """One of several requests, which OpenVINO hands to its own pinned streams of threads."""

    def __call__(self) -> None:
        self._request.start_async()
        self._request.wait()


class OpenVinoModel:
    """A model compiled for the shapes of `inputs`, with as many requests as the hint calls for.

    `precision` is a key of CAPABILITIES, or "auto" for the device's own choice. With `auto`,
    `threads` is only a ceiling. Several `workers` get a stream each, and share the threads out.
    """

    def __init__(
        self,
        model: Any,
        inputs: Mapping[str, NDArray[Any]],
        *,
        threads: int,
        precision: str = "f32",
        auto: bool = False,
        hint: str = "latency",
        device: str = "CPU",
        others: Sequence[Arrays] = (),
        workers: int = 1,
    ) -> None:
        require_device(device, precision)
        names, shapes = [_name(port) for port in model.inputs], common_shapes([inputs, *others])
        _fix_shapes(model, [shapes[name] for name in names])
        self.shapes = [[size or -1 for size in shapes[name]] for name in names]
        self.config = config = _config(device, precision, hint, threads, auto)
        config |= {"NUM_STREAMS": str(workers)} if workers > 1 else {}
        compiled = core().compile_model(model, device, config)
        count = compiled.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS")
        if workers > 1 and count != workers:
            raise Skip(f"OpenVINO runs {count} requests at once here, and not {workers}")
        kind = Request if count == 1 else _StreamRequest
        feeds = [[arrays[name] for name in names] for arrays in (inputs, *others)]
        callers = [[kind(compiled, feed) for feed in feeds] for _ in range(count)]
        self.requests = [in_turn(requests) for requests in callers]
        self.layer_types = _layer_types(compiled) if device == "CPU" else Counter()
        self.settings = _read_back(compiled, device) | {"Concurrent requests": str(count)}
        if self.layer_types:
            self.settings["Layer types"] = " + ".join(
                f"{number} {name}" for name, number in self.layer_types.most_common()
            )
        if callers[0][0].reset:
            self.settings["State"] = "reset before each call"
        asked = {"Device": device.partition(".")[0], "Hint": hint, "Precision": precision}
        _refuse_fallback(asked | {"Threads": "auto" if auto else str(threads)}, self.settings)
        self.is_int8 = bool(self.layer_types.keys() & INT8_TYPES)
        self.facts = {
            "runtime": "OpenVINO",
            "device": device,
            "precision": "int8" if self.is_int8 else self.settings["Precision"],
        }


def load(
    path: Path,
    inputs_for: Callable[[list[InputSpec], Graph | None], Inputs],
    *,
    inspect: bool,
    operators: Path | None = None,
    named_in: Path | None = None,
    **setup: Any,
) -> tuple[OpenVinoModel, Inputs, float]:
    """The model compiled with `setup`, its inputs, and the milliseconds that OpenVINO took.

    `inspect` reads the file's graph, which a generated model of default shape does not need.
    For a converted model, that is read from the original, `named_in`.
    """
    graph = read_graph(named_in or path) if inspect else None
    with without_links(
        path, graph.external if graph and named_in in (None, path) else set()
    ) as readable:
        start = time.perf_counter()
        source = read_model(readable, operators)
        reading = time.perf_counter() - start
        inputs = inputs_for(input_specs(source, graph), graph)
        start = time.perf_counter()
        with naming_seeded(inputs):
            model = OpenVinoModel(source, inputs.arrays, others=inputs.others, **setup)
        load_ms = (reading + time.perf_counter() - start) * 1000
    if graph and not model.is_int8 and (stored := _quantised_weights(source)):
        model.facts["precision"] = f"{stored} weights in {model.facts['precision']}"
    return model, inputs, load_ms


def _quantised_weights(model: Any) -> str:
    """The type of any quantised weights, which OpenVINO may unpack and compute with as floats."""
    types = {
        node.get_output_element_type(0).get_type_name()
        for node in model.get_ops()
        if node.get_type_name() == "Constant" and len(node.get_output_shape(0)) > 1
    }
    return "int4" if types & {"u4", "i4"} else "int8" if types & INT8_TYPES else ""


def _values(tensor: Any) -> NDArray[Any]:
    """A view of the tensor. OpenVINO lends the types that NumPy lacks another type of that size."""
    name = tensor.element_type.get_type_name()
    values: NDArray[Any] = tensor.str_data if name == "string" else tensor.data
    return values.view(numpy_type(RAW_TYPES[name])) if name in RAW_TYPES else values


def _name(port: Any) -> str:
    return str(port.any_name if port.names else port.node.friendly_name)


def _numpy_name(element_type: Any) -> str:
    name, dtype = element_type.get_type_name(), element_type.to_dtype()
    if name == "string":
        return "object"
    return str(dtype.name if ov.Type(dtype) == element_type else RAW_TYPES.get(name, name))


def _fix_shapes(model: Any, shapes: Sequence[Sequence[int | None]]) -> None:
    """Fixed shapes are what a deployment compiles for, and OpenVINO is quicker with them."""
    for port, dims in zip(model.inputs, shapes, strict=True):
        if port.partial_shape.rank.is_dynamic and not dims:
            name = _name(port)
            raise BadInput(f"the model gives {name} no shape: add --option shape={name}:NxN")
    if any(port.partial_shape.is_dynamic for port in model.inputs):
        sizes = ([-1 if size is None else size for size in dims] for dims in shapes)
        model.reshape(dict(enumerate(map(ov.PartialShape, sizes))))


def _config(device: str, precision: str, hint: str, threads: int, auto: bool) -> dict[str, object]:
    config: dict[str, object] = {"PERFORMANCE_HINT": hint.upper()}
    if precision != "auto":
        config["INFERENCE_PRECISION_HINT"] = precision
    if device == "CPU":
        # Only without a count does the latency hint keep to one socket, or to the quick cores.
        # OpenVINO follows the affinity, but not a quota.
        if not auto or threads < len(allowed_cores()):
            config["INFERENCE_NUM_THREADS"] = threads
        if not auto or any(q < sum(map(len, allowed_cores())) for q in cpu_quotas(Path("/"))):
            config["ENABLE_HYPER_THREADING"] = threads > auto_threads()
    elif not auto:
        raise BadInput(f"OpenVINO would ignore the number of threads on the {device}")
    else:
        config["CACHE_DIR"] = str(cache_folder() / "openvino")
    return config


def _layer_types(compiled: Any) -> Counter[str]:
    """How many of the heavy layers compute in each data type."""
    # By their input: a layer's own `runtimePrecision` can be the type that its weights are kept in.
    return Counter(
        node.get_input_element_type(0).get_type_name()
        for node in compiled.get_runtime_model().get_ops()
        if node.get_rt_info()["layerType"].astype(str) in HEAVY_LAYERS
    )


def _read_back(compiled: Any, device: str) -> dict[str, str]:
    read = compiled.get_property
    devices = np.atleast_1d(read("EXECUTION_DEVICES"))
    settings = {
        "Device": "+".join(name.partition(".")[0] for name in devices),
        # A name on the CPU, and a member of an enumeration on other devices.
        "Hint": str(read("PERFORMANCE_HINT")).rpartition(".")[2].lower(),
        "Precision": read("INFERENCE_PRECISION_HINT").get_type_name(),
    }
    if device == "CPU":
        settings["Threads"] = str(read("INFERENCE_NUM_THREADS"))
    else:
        settings["Device name"] = str(core().get_property(device, "FULL_DEVICE_NAME"))
    return settings


def _refuse_fallback(asked: dict[str, str], settings: dict[str, str]) -> None:
    for name, wanted in asked.items():
        found = settings.get(name, wanted)
        if found != wanted and wanted != "auto":
            raise WorkloadError(f"{name}: asked for {wanted}, but OpenVINO uses {found}")
