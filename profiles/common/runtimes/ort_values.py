"""Passes each of ONNX's types to and from ONNX Runtime."""

import ctypes
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime as ort
from numpy.typing import NDArray

from pts_py.profiles.common.given_inputs import Arrays, keys_of, numpy_type
from pts_py.profiles.common.shapes import InputSpec

_NUMPY_NAMES = {"float": "float32", "double": "float64", "string": "object"}
# The types that NumPy lacks, as ml_dtypes names them, with their numbers in onnx.proto.
_RAW_TYPES = {
    "bfloat16": 16,
    "float8_e4m3fn": 17,
    "float8_e4m3fnuz": 18,
    "float8_e5m2": 19,
    "float8_e5m2fnuz": 20,
    "uint4": 21,
    "int4": 22,
    "float4_e2m1fn": 23,
    "float8_e8m0fnu": 24,
    "uint2": 25,
    "int2": 26,
}
_ONNX_NAMES = {name.replace("_", ""): name for name in _RAW_TYPES} | {
    "float4e2m1": "float4_e2m1fn",
    "float8e8m0": "float8_e8m0fnu",
}


def spec_of(argument: Any) -> InputSpec:
    """A session's input or output, whose type reads like `optional(seq(tensor(float)))`."""
    *holders, element = re.findall(r"\w+", argument.type)
    holder = "map" if "map" in holders else "sequence" if "seq" in holders else ""
    dtype = argument.type if "sparse_tensor" in holders else element
    dtype = (_NUMPY_NAMES | _ONNX_NAMES).get(dtype, dtype)
    return InputSpec(argument.name, dtype, tuple(argument.shape), holder, "optional" in holders)


def is_raw(spec: InputSpec) -> bool:
    return spec.dtype in _RAW_TYPES


def feed(specs: Sequence[InputSpec], arrays: Arrays) -> dict[str, Any]:
    """What `InferenceSession.run` takes."""
    values: dict[str, Any] = {}
    for spec in specs:
        parts = [arrays[key] for key in keys_of(spec, arrays)]
        if spec.optional and not parts:
            continue
        if spec.holder == "map":
            values[spec.name] = dict(zip(*(part.tolist() for part in parts), strict=True))
        elif spec.holder:
            values[spec.name] = parts
        else:
            values[spec.name] = to_value(parts[0]) if is_raw(spec) else parts[0]
    return values


def to_value(array: Any, memory: str = "cpu", index: int = 0) -> Any:
    """The array as an OrtValue."""
    if isinstance(array, ort.OrtValue):
        return array
    if array.dtype.name not in _RAW_TYPES:
        return ort.OrtValue.ortvalue_from_numpy(array, memory, index)
    value = ort.OrtValue.ortvalue_from_shape_and_type(array.shape, _RAW_TYPES[array.dtype.name])
    bits = np.unpackbits(array.reshape(-1, 1).view(np.uint8), axis=1, bitorder="little")
    packed = np.packbits(bits[:, : _width(array.dtype.name)], bitorder="little").tobytes()
    ctypes.memmove(value.data_ptr(), packed, len(packed))
    return value


def to_array(value: Any) -> NDArray[Any] | None:
    """The contents of an OrtValue in host memory."""
    if not value.has_value():
        return None
    name = next((n for n, number in _RAW_TYPES.items() if number == value.element_type()), "")
    if not name:
        return np.asarray(value.numpy())
    count, width = math.prod(value.shape()), _width(name)
    packed = np.frombuffer(ctypes.string_at(value.data_ptr(), -(-count * width // 8)), np.uint8)
    bits = np.unpackbits(packed, count=count * width, bitorder="little").reshape(count, width)
    whole = np.packbits(bits, axis=1, bitorder="little")
    return whole.view(numpy_type(name)).reshape(value.shape())


def _width(name: str) -> int:
    """Bits for each value. ONNX packs those under 8 from the lowest bit up."""
    return int(re.findall(r"\d+", name)[0])
