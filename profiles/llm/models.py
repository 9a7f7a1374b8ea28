"""Where weights come from: a seed, or a folder that transformers saved."""

import json
import math
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pts_py.profiles.common.cache import cache_folder
from pts_py.profiles.common.digests import content_hash
from pts_py.profiles.common.model_folders import CONFIG, folder_files
from pts_py.profiles.common.seeded import uniform
from pts_py.profiles.common.workload import BadInput, brief
from pts_py.profiles.llm.architecture import Architecture, Floats

GENERATED: dict[str, dict[str, Any]] = {
    "smollm2-135m": {
        "model_type": "llama",
        "num_hidden_layers": 30,
        "hidden_size": 576,
        "intermediate_size": 1536,
        "num_attention_heads": 9,
        "num_key_value_heads": 3,
        "vocab_size": 49152,
        "max_position_embeddings": 8192,
        "rms_norm_eps": 1e-5,
        "rope_theta": 100_000.0,
        "tie_word_embeddings": True,
    },
    "tinyllama-1.1b": {
        "model_type": "llama",
        "num_hidden_layers": 22,
        "hidden_size": 2048,
        "intermediate_size": 5632,
        "num_attention_heads": 32,
        "num_key_value_heads": 4,
        "vocab_size": 32000,
        "max_position_embeddings": 2048,
        "rms_norm_eps": 1e-5,
        "rope_theta": 10_000.0,
        "tie_word_embeddings": False,
    },
}
_STORED_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Model(NamedTuple):
    # Names the content, for the cache.
    key: str
    architecture: Architecture
    tensor: Callable[[str], Floats]
    # As transformers has it. Empty for a GGUF file.
    config: dict[str, Any]


def generated_model(key: str, config: dict[str, Any]) -> Model:
    architecture = Architecture.of(config)
    shapes = architecture.tensors()

    def tensor(name: str) -> Floats:
        if "norm" in name:
            return uniform(name, shapes[name], 0.5, 1.5)
        # A deviation of 1 / sqrt(inputs) keeps every layer's values near 1.
        bound = math.sqrt(3 / shapes[name][-1])
        return uniform(name, shapes[name], -bound, bound)

    return Model(key, architecture, tensor, config)


def folder_model(folder: Path) -> Model:
    files = folder_files(folder)
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        architecture = Architecture.of(config)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, ArithmeticError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else brief(error)
        raise BadInput(f"{folder.name} has no usable {CONFIG}: {cause}") from None
    readers = cache(partial(_readers, files, architecture))
    key = content_hash(files, cache_folder())
    return Model(key, architecture, lambda name: readers()[name](), config)


def _readers(
    files: tuple[Path, ...], architecture: Architecture
) -> dict[str, Callable[[], Floats]]:
    """A reader for each tensor. The safetensors library cannot give bf16 to NumPy."""
    readers: dict[str, Callable[[], Floats]] = {}
    shapes = architecture.tensors()
    for path in (file for file in files if file.suffix == ".safetensors"):
        start, header = _header(path)
        for name in header.keys() & shapes.keys():
            kind, shape = header[name]["dtype"], tuple(header[name]["shape"])
            if kind not in _STORED_TYPES or shape != shapes[name]:
                raise BadInput(f"{name} is {kind} {shape}, and should be floats {shapes[name]}")
            offset = start + header[name]["data_offsets"][0]
            readers[name] = partial(_read, path, offset, kind, shape)
    if missing := [name for name in shapes if name not in readers]:
        raise BadInput(f"the model has no safetensors file that holds {missing[0]}")
    return readers


def _header(path: Path) -> tuple[int, dict[str, Any]]:
    size = path.stat().st_size
    with path.open("rb") as file:
        start = 8 + int.from_bytes(file.read(8), "little")
        try:
            header = json.loads(file.read(start - 8) if start <= size else b"")
            header.pop("__metadata__", None)
            if start + max(each["data_offsets"][1] for each in header.values()) <= size:
                return start, header
        except (ValueError, KeyError, TypeError, AttributeError):
            pass
    raise BadInput(f"{path.name} is cut short, or is not a safetensors file")


def _read(path: Path, offset: int, kind: str, shape: tuple[int, ...]) -> Floats:
    values = np.fromfile(path, _STORED_TYPES[kind], math.prod(shape), offset=offset).reshape(shape)
    if kind == "BF16":
        values = np.left_shift(values, 16, dtype=np.uint32).view(np.float32)
    return values.astype(np.float32, copy=False)
