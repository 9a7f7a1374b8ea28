"""GGUF, which llama.cpp and OpenVINO GenAI load: writing a model, and reading a user's."""

import json
import math
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pts_py.profiles.common.cache import cache_folder, cached
from pts_py.profiles.common.digests import content_hash
from pts_py.profiles.common.workload import BadInput, brief
from pts_py.profiles.llm.architecture import (
    EMBEDDING,
    END,
    Architecture,
    Floats,
    require_family,
)
from pts_py.profiles.llm.models import Model
from pts_py.profiles.llm.weights import GGUF_TYPES, bytes_each, packed

_STRETCH = "rope_freqs.weight"
# The key of each field of an architecture, after the family's name.
_KEYS = {
    "layers": "block_count",
    "width": "embedding_length",
    "inner": "feed_forward_length",
    "heads": "attention.head_count",
    "cache_heads": "attention.head_count_kv",
    "head_size": "attention.key_length",
    "context": "context_length",
    "epsilon": "attention.layer_norm_rms_epsilon",
    "theta": "rope.freq_base",
}
_FILE_TYPES = {"f32": 0, "f16": 1, "int4": 2, "int8": 7}


class Stored(NamedTuple):
    """How a user's file holds its weights."""

    path: Path
    # The matrices' types, the one with the most bytes first.
    types: list[str]
    block: int
    bytes_read: int

    @property
    def weights(self) -> str:
        """The plain type that runtimes treat the same way."""
        plain = {name: weights for weights, name in GGUF_TYPES.items()} | {"BF16": "f16"}
        return plain.get(self.types[0], "int4")


def write_gguf(model: Model, weights: str, path: Path) -> None:
    import gguf

    sizes = model.architecture
    family = "llama" if sizes.family == "mistral" else sizes.family
    writer = gguf.GGUFWriter(path, family)
    for field, key in _KEYS.items():
        add = writer.add_float32 if field in ("epsilon", "theta") else writer.add_uint32
        add(f"{family}.{key}", getattr(sizes, field))
    writer.add_value_length(sizes.head_size)
    writer.add_rope_dimension_count(sizes.head_size)
    writer.add_file_type(_FILE_TYPES[weights])
    _add_vocabulary(writer, sizes.vocabulary)
    names, shapes = _gguf_names(sizes), sizes.tensors()
    for name, shape in shapes.items():
        kind = weights if shape[1:] else "f32"
        size = int(math.prod(shape) * bytes_each(kind))
        raw_type = gguf.GGMLQuantizationType[GGUF_TYPES[kind]]
        writer.add_tensor_info(names[name], shape, np.dtype("f4"), size, raw_type)
    stretch = np.array(sizes.stretch, np.float32)
    if sizes.stretch:
        writer.add_tensor_info(_STRETCH, stretch.shape, stretch.dtype, stretch.nbytes)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for name in shapes:
        tensor = _rotary_rows(sizes, name, model.tensor(name), (2, -1))
        writer.write_tensor_data(packed(tensor, weights) if tensor.ndim > 1 else tensor)
    if sizes.stretch:
        writer.write_tensor_data(stretch)
    writer.close()


def gguf_model(path: Path, cache_name: str) -> tuple[Model, Stored]:
    """Reading the vocabulary takes seconds, so what trials need of the header is cached."""
    key = content_hash([path], cache_folder())

    def summarise(target: Path) -> None:
        try:
            target.write_text(json.dumps(_summary(path)))
        except (ValueError, KeyError, IndexError, TypeError) as error:
            raise BadInput(f"{path.name} is not a whole GGUF model: {brief(error)}") from None

    fields, stored = json.loads(cached(f"{cache_name}/{key}/header", summarise).read_text())
    sizes = Architecture(**fields | {"stretch": tuple(fields["stretch"])})

    def tensor(name: str) -> Floats:
        import gguf

        found = _read(path)[1][_gguf_names(sizes)[name]]
        values = np.asarray(gguf.dequantize(found.data, found.tensor_type), np.float32)
        return _rotary_rows(sizes, name, values, (-1, 2))

    return Model(key, sizes, tensor, {}), Stored(path, *stored)


def _summary(path: Path) -> tuple[dict[str, Any], tuple[list[str], int, int]]:
    import gguf

    header, tensors = _read(path)
    require_family(family := header["general.architecture"].contents())
    prefix = f"{family}."
    own = {k.removeprefix(prefix): v.contents() for k, v in header.items() if k.startswith(prefix)}
    if own.get("expert_count") or own.get("rope.scaling.type", "none") != "none":
        raise BadInput("llm cannot check a model with experts or with rope.scaling")
    if "split.count" in header and header["split.count"].contents() > 1:
        raise BadInput(f"{path.name} is one part of a model; join them with llama-gguf-split")
    own.setdefault(_KEYS["head_size"], own[_KEYS["width"]] // own[_KEYS["heads"]])
    own.setdefault(_KEYS["cache_heads"], own[_KEYS["heads"]])
    own.setdefault(_KEYS["theta"], 10_000.0)
    sizes = Architecture(
        family=family,
        vocabulary=int(tensors["token_embd.weight"].shape[1]),
        tied="output.weight" not in tensors,
        stretch=tuple(tensors[_STRETCH].data.tolist()) if _STRETCH in tensors else (),
        **{field: own[key] for field, key in _KEYS.items()},
    )
    read = Counter[Any]()
    for name, stored_name in _gguf_names(sizes).items():
        tensor = tensors[stored_name]
        if len(tensor.shape) > 1 and (name != EMBEDDING or sizes.tied):
            read[tensor.tensor_type] += int(tensor.n_bytes)
    types = [kind for kind, _ in read.most_common()]
    block = gguf.GGML_QUANT_SIZES[types[0]][0]
    return sizes._asdict(), ([kind.name for kind in types], block, read.total())


@cache
def _read(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    import gguf

    reader = gguf.GGUFReader(path)
    return reader.fields, {tensor.name: tensor for tensor in reader.tensors}


@cache
def _gguf_names(sizes: Architecture) -> dict[str, str]:
    import gguf

    family = gguf.MODEL_ARCH.QWEN3 if sizes.family == "qwen3" else gguf.MODEL_ARCH.LLAMA
    names = gguf.get_tensor_name_map(family, sizes.layers)
    return {name: names.get_name(name, (".weight", ".bias")) for name in sizes.tensors()}


def _rotary_rows(sizes: Architecture, name: str, tensor: Floats, order: tuple[int, int]) -> Floats:
    """GGUF's llama rotates neighbouring rows of a head, and transformers rows half a head apart."""
    if sizes.family.startswith("qwen") or not name.endswith(("q_proj.weight", "k_proj.weight")):
        return tensor
    heads = tensor.reshape(len(tensor) // sizes.head_size, *order, sizes.width)
    return heads.swapaxes(1, 2).reshape(tensor.shape)


def _add_vocabulary(writer: Any, size: int) -> None:
    """A made-up one: only ids are fed, but OpenVINO GenAI loads no file without."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    letters = [*map(chr, printable), *map(chr, range(256, 512 - len(printable)))]
    words = ["<end>", *letters, "ab", *(f"<{number}>" for number in range(size))][:size]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    writer.add_token_list(words)
    writer.add_token_types([3] + [1] * (size - 1))
    writer.add_token_merges(["a b"])
    writer.add_bos_token_id(END)
    writer.add_eos_token_id(END)
