"""Finds a case's model, and makes its files once: the reference's answer and the backend's form."""

import math
import os
from functools import partial
from importlib.metadata import version
from pathlib import Path

from pts_py.profiles.common.cache import cached
from pts_py.profiles.common.workload import BadInput, Skip
from pts_py.profiles.llm.formats.gguf_file import Stored, gguf_model, write_gguf
from pts_py.profiles.llm.models import GENERATED, Model, folder_model, generated_model
from pts_py.profiles.llm.reference import Answer, read_answer, write_answer
from pts_py.profiles.llm.runtime import Setup
from pts_py.profiles.llm.weights import BLOCK, STORED, bytes_each, is_integer

# Raised when a converted file or an answer would differ.
CACHE = "llm-1"
# How many times a backend holds the weights at its peak, converting or packing them included.
_COPIES = {"transformers": 1.1, "onnxruntime": 1.5, "openvino": 2.5, "llama.cpp": 2.0}
_PROGRAM_BYTES = 400e6


def find_model(name: str) -> tuple[Model, Stored | None]:
    if name in GENERATED:
        return generated_model(name, GENERATED[name]), None
    if (path := Path(name)).is_dir():
        return folder_model(path), None
    if path.suffix.lower() != ".gguf":
        raise BadInput(f"llm takes a .gguf file or a model's whole folder, and not {path.name}")
    return gguf_model(path, CACHE)


def require_fit(setup: Setup, backend: str, stored: Stored | None) -> None:
    """Refuse what the model or the machine cannot hold, before anything is converted or loaded."""
    sizes = setup.architecture
    if setup.length > sizes.context:
        raise BadInput(
            f"the prompt and the new tokens need {setup.length} positions, and the model has "
            f"{sizes.context}"
        )
    shapes = sizes.tensors().values()
    if is_integer(setup.weights) and not stored and any(s[1] % BLOCK for s in shapes if s[1:]):
        raise Skip(f"{setup.weights} needs matrices whose rows are a multiple of {BLOCK} long")
    weights = stored.path.stat().st_size if stored else sizes.parameters * bytes_each(setup.weights)
    # In f32: each layer's keys and values, and the widest activations of one layer.
    cache = 2 * sizes.layers * sizes.cache_heads * sizes.head_size * (setup.device == "cpu")
    request = 4 * setup.batch * setup.length * (cache + 4 * sizes.inner)
    # ONNX Runtime's attention holds every head's scores of the whole prompt.
    request += 4 * setup.batch * sizes.heads * setup.length**2 * (backend == "onnxruntime")
    # Rounding holds the largest matrix three times in f32.
    rounding = 12 * max(map(math.prod, shapes))
    needed = _PROGRAM_BYTES + max(weights * _COPIES[backend] + request, rounding)
    if needed > (free := float(os.environ.get("PTS_PY_FREE_MB", "inf")) * 2**20):
        raise Skip(
            f"it needs about {needed / 2**30:.1f} GB of memory, and {free / 2**30:.1f} GB is free"
        )


def reference_answer(model: Model, weights: str) -> Answer:
    name = f"{CACHE}/{model.key}/{weights}-answer.npz"
    return read_answer(cached(name, partial(write_answer, model, weights)))


def converted(model: Model, setup: Setup, backend: str, stored: Stored | None) -> Path:
    """What the backend loads. A writer is imported only to write."""
    weights = STORED if stored else setup.weights
    floats = "f32" if setup.device == "cpu" else "f16"

    def write(path: Path) -> None:
        if backend == "llama.cpp":
            write_gguf(model, weights, path)
        elif backend == "transformers":
            from pts_py.profiles.llm.formats import safetensors_folder

            safetensors_folder.write_folder(model, weights, path)
        elif backend == "onnxruntime":
            from pts_py.profiles.llm.formats import onnx_folder

            onnx_folder.write_folder(model, weights, floats, path)
        else:
            from pts_py.profiles.llm.formats import openvino_folder

            openvino_folder.write_folder(model, weights, stored.path if stored else None, path)

    if stored and backend == "llama.cpp":
        return stored.path
    ending = {"llama.cpp": ".gguf", "onnxruntime": f"-onnx-{floats}"}.get(backend, f"-{backend}")
    # OpenVINO GenAI makes its own graph, which another release may make otherwise.
    ending += f"-{version('openvino-genai')}" if backend == "openvino" else ""
    return cached(f"{CACHE}/{model.key}/{weights}{ending}", write)
