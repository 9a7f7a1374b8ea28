"""The weight types. Every backend gets the same values, rounded as llama.cpp does."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pts_py.profiles.llm.architecture import Floats

# A GGUF file's own types.
STORED = "stored"
BITS = {"f32": 32, "f16": 16, "int8": 8, "int4": 4}
GGUF_TYPES = {"f32": "F32", "f16": "F16", "int8": "Q8_0", "int4": "Q4_0"}
# This many weights of a row share a scale.
BLOCK = 32


def is_integer(weights: str) -> bool:
    return weights.startswith("int")


def bytes_each(weights: str, block_bytes: float = 2) -> float:
    """The size of a weight, with its share of what a block stores besides."""
    return BITS[weights] / 8 + (block_bytes / BLOCK if is_integer(weights) else 0)


def packed(matrix: Floats, weights: str) -> NDArray[Any]:
    """As GGUF stores it."""
    import gguf

    return np.asarray(gguf.quantize(matrix, gguf.GGMLQuantizationType[GGUF_TYPES[weights]]))


def rounded(tensor: Floats, weights: str) -> Floats:
    """The values that the type keeps. Vectors stay in f32."""
    if tensor.ndim == 1 or weights in ("f32", STORED):
        return tensor
    import gguf

    kind = gguf.GGMLQuantizationType[GGUF_TYPES[weights]]
    return np.asarray(gguf.dequantize(packed(tensor, weights), kind), np.float32)


def blocks(matrix: Floats, weights: str) -> tuple[NDArray[np.uint8], NDArray[np.float16]]:
    """By row and block: codes whose zero is the middle of their range, and scales.

    A byte holds two neighbouring codes of int4, the first in its low half.
    """
    raw = packed(matrix, weights).reshape(len(matrix), matrix.shape[1] // BLOCK, -1)
    scales, codes = raw[..., :2].copy().view(np.float16)[..., 0], raw[..., 2:]
    if weights == "int8":
        return codes ^ 0x80, scales
    codes = np.concatenate([codes & 15, codes >> 4], axis=-1)
    return codes[..., ::2] | codes[..., 1::2] << 4, scales
