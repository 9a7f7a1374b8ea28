"""A folder that OpenVINO GenAI loads, made by its own reader of GGUF files."""

import hashlib
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from pts_py.profiles.common.runtimes.openvino_model import core, ov
from pts_py.profiles.common.workload import Skip, brief
from pts_py.profiles.llm.formats.gguf_file import write_gguf
from pts_py.profiles.llm.models import Model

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
    if weights == "f32":
        ov.save_model(_widened(scratch / _GRAPH, model), folder / _GRAPH, compress_to_fp16=False)
    else:
        for part in scratch.glob("openvino_model.*"):
            shutil.move(part, folder)


def _widened(path: Path, model: Model) -> Any:
    """The f16 graph with the exact matrices. Its constants have no names, so content tells them."""
    matrices = (name for name, shape in model.architecture.tensors().items() if shape[1:])
    names = {_digest(model.tensor(name).astype(np.float16)): name for name in matrices}
    graph = core().read_model(path)
    for node in graph.get_ordered_ops():
        source = node.input_value(0).node if node.get_type_name() == "Convert" else None
        if source and source.get_type_name() == "Constant" and len(source.shape) == 2:
            exact = ov.op.Constant(model.tensor(names[_digest(source.data)]))
            node.output(0).replace(exact.output(0))
    return graph


def _digest(values: Any) -> bytes:
    return hashlib.sha256(np.ascontiguousarray(values).data).digest()
