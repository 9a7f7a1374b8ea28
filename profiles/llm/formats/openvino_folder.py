"""A folder that OpenVINO GenAI loads, made by its own reader of GGUF files."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pts_py.profiles.common.runtimes.openvino_model import core
from pts_py.profiles.common.workload import Skip, brief
from pts_py.profiles.llm.architecture import Architecture
from pts_py.profiles.llm.formats.gguf_file import write_gguf
from pts_py.profiles.llm.models import Model
from pts_py.profiles.llm.weights import is_integer

import openvino as ov  # isort: skip
import openvino_genai as genai  # isort: skip

_GRAPH = "openvino_model.xml"


def write_folder(model: Model, weights: str, own_file: Path | None, folder: Path) -> None:
    scratch = folder.with_name("read")
    scratch.mkdir()
    file = scratch / "model.gguf"
    if own_file:
        file.symlink_to(own_file)
    else:
        # The reader refuses f32.
        write_gguf(model, "f16" if weights == "f32" else weights, file)
    try:
        genai.LLMPipeline(file, "CPU", enable_save_ov_model=True)
    except RuntimeError as error:
        if own_file:
            raise Skip(f"OpenVINO GenAI cannot read this file: {brief(error)}") from None
        raise
    folder.mkdir()
    graph = core().read_model(scratch / _GRAPH)
    if weights == "f32":
        _widen(graph, model)
    if is_integer(weights):
        _drop_zero_points(graph)
    _set_frequencies(graph, model.architecture)
    ov.save_model(graph, folder / _GRAPH, compress_to_fp16=False)


def _set_frequencies(graph: Any, sizes: Architecture) -> None:
    """The reader rounds the rotary frequencies to f16, and leaves out their stretch."""
    plain = sizes._replace(stretch=()).frequencies
    for output, values in _halves(graph):
        if values.size == plain.size and np.allclose(values.ravel(), plain, 1e-3, 1e-7):
            exact = sizes.frequencies.astype(np.float32).reshape(values.shape)
            output.replace(ov.op.Constant(exact).output(0))


def _drop_zero_points(graph: Any) -> None:
    """The reader stores symmetric weights unsigned, with a zero point that slows decoding.

    NNCF, with which OpenVINO's users quantise, stores them signed.
    """
    signed = {"u4": (ov.Type.i4, 0x88), "u8": (ov.Type.i8, 0x80)}
    for node in graph.get_ordered_ops():
        widened = node.input_value(0).node if node.get_type_name() == "Subtract" else None
        if not widened or widened.get_type_name() != "Convert":
            continue
        codes = widened.input_value(0).node
        if form := signed.get(codes.get_element_type().get_type_name()):
            tensor = ov.Tensor(form[0], codes.shape)
            tensor.data.view(np.uint8)[:] = codes.data ^ form[1]
            widened.input(0).replace_source_output(ov.op.Constant(tensor).output(0))
            node.output(0).replace(widened.output(0))
    graph.validate_nodes_and_infer_types()


def _widen(graph: Any, model: Model) -> None:
    """Put in the exact matrices for the f16 ones. These have no names, so content tells them."""
    matrices = (name for name, shape in model.architecture.tensors().items() if shape[1:])
    names = {_digest(model.tensor(name).astype(np.float16)): name for name in matrices}
    for output, values in _halves(graph):
        if values.ndim == 2:
            output.replace(ov.op.Constant(model.tensor(names[_digest(values)])).output(0))


def _halves(graph: Any) -> Iterator[tuple[Any, Any]]:
    """Each f16 constant's values, with the output that widens them."""
    for node in graph.get_ordered_ops():
        source = node.input_value(0).node if node.get_type_name() == "Convert" else None
        if source and source.get_type_name() == "Constant" and source.data.dtype == np.float16:
            yield node.output(0), source.data


def _digest(values: Any) -> bytes:
    return hashlib.sha256(np.ascontiguousarray(values).data).digest()
