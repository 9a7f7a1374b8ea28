"""The inputs that a user gives: an `.npz` file, or values typed on the command line."""

import importlib
import math
import re
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pts_py.profiles.common.shapes import InputSpec, Shape, batch_axes, format_shape
from pts_py.profiles.common.workload import BadInput, brief

Arrays = Mapping[str, NDArray[Any]]

MAX_VALUES = 2**30
MAX_REQUESTS = 1024


def numpy_type(name: str) -> np.dtype[Any]:
    """The type of this name. Those that NumPy lacks, such as bfloat16, come from ml_dtypes."""
    if name == "object" or hasattr(np, name):
        return np.dtype(name)
    try:
        scalar: type[np.generic] = getattr(importlib.import_module("ml_dtypes"), name)
    except ModuleNotFoundError:
        raise BadInput(f"{name} needs the package ml_dtypes, which this Python lacks") from None
    except AttributeError:
        raise BadInput(f"values of type {name} cannot be passed from Python") from None
    return np.dtype(scalar)


def read_requests(path: Path, specs: Sequence[InputSpec], batch: int) -> list[Arrays]:
    """The file's requests: `0/NAME`, `1/NAME` and so on, or arrays that hold one or several."""
    arrays = _read_npz(path)
    numbered: dict[int, dict[str, NDArray[Any]]] = {}
    if not {spec.name for spec in specs} & {key.partition("/")[0] for key in arrays}:
        for key, array in arrays.items():
            if found := re.fullmatch(r"(\d{1,9})/(.+)", key):
                numbered.setdefault(int(found[1]), {})[found[2]] = array
    if numbered and sum(map(len, numbered.values())) == len(arrays):
        requests = [_fitted(numbered[number], specs, path) for number in sorted(numbered)]
    else:
        requests = _split(_fitted(arrays, specs, path), specs, batch)
    if len(requests) > MAX_REQUESTS:
        raise BadInput(f"{path.name} holds {len(requests)} requests; the limit is {MAX_REQUESTS}")
    if any(each.keys() != requests[0].keys() for each in requests):
        raise BadInput(f"the requests in {path.name} do not all give the same inputs")
    return requests


def _split(arrays: Arrays, specs: Sequence[InputSpec], batch: int) -> list[Arrays]:
    """Cut arrays that are stacked on a further axis, or that hold several batches."""
    given = [spec for spec in specs if spec.name in arrays]
    lengths = {len(array) if array.ndim else 0 for array in arrays.values()}
    if len(given) != len(arrays) or len(lengths) != 1 or not (length := lengths.pop()):
        return [arrays]
    if all(spec.dims and arrays[spec.name].ndim == len(spec.dims) + 1 for spec in given):
        return [{name: array[n] for name, array in arrays.items()} for n in range(length)]
    axes = batch_axes(specs)
    leads = all(axes.get(s.name) == 0 or (s.dims[1:] and s.dims[0] == batch) for s in given)
    if not leads or length % batch:
        return [arrays]
    starts = range(0, length, batch)
    return [{name: array[n : n + batch] for name, array in arrays.items()} for n in starts]


def _read_npz(path: Path) -> Arrays:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > 4 * MAX_VALUES:
                raise BadInput(f"{path.name} unpacks to more than {4 * MAX_VALUES} bytes")
        with np.load(path, allow_pickle=False) as saved:
            return {name: np.asarray(saved[name]) for name in saved.files}
    except BadInput:
        raise
    except Exception as error:
        # Between them, zipfile, zlib and numpy raise a dozen types for a damaged file.
        if str(error).startswith("Object arrays"):
            raise BadInput(
                f"{path.name} holds Python objects, and loading those can run code. "
                "Save text as numpy.array(words, dtype=str)"
            ) from None
        raise BadInput(f"{path.name} is not a file from numpy.savez: {brief(error)}") from error


def _fitted(arrays: Arrays, specs: Sequence[InputSpec], path: Path) -> Arrays:
    """A sequence is `NAME/0`, `NAME/1`; a map is `NAME/keys`, `NAME/values`."""
    if list(arrays) == ["arr_0"] and len(specs) == 1:
        arrays = {specs[0].name: arrays["arr_0"]}
    owners = {key: spec for spec in specs for key in keys_of(spec, arrays)}
    if not arrays or arrays.keys() != owners.keys():
        wanted = (spec.name + _KEY_HINTS[spec.holder] for spec in specs)
        raise BadInput(
            f"{path.name} holds {', '.join(arrays) or 'nothing'}, "
            f"but the model's inputs are {', '.join(wanted)}"
        )
    return {
        key: array if owners[key].holder == "map" else _converted(array, owners[key])
        for key, array in arrays.items()
    }


_KEY_HINTS = {"": "", "sequence": "/0 and so on", "map": "/keys and /values"}


def keys_of(spec: InputSpec, arrays: Arrays) -> list[str]:
    """The keys of the arrays that make up one input, in order. None if it is not there."""
    if spec.holder == "sequence":
        count = next(n for n in range(len(arrays) + 1) if f"{spec.name}/{n}" not in arrays)
        return [f"{spec.name}/{n}" for n in range(count)]
    keys = [f"{spec.name}/keys", f"{spec.name}/values"] if spec.holder else [spec.name]
    return keys if all(key in arrays for key in keys) else []


def typed_array(words: Sequence[str], spec: InputSpec, shape: Shape) -> NDArray[Any]:
    """The typed values in this shape. A single value fills it."""
    if len(words) not in (1, math.prod(shape)):
        raise BadInput(
            f"{spec.name} is {format_shape(shape)}, but the input option gives {len(words)} values"
        )
    values = np.array(words)
    if spec.dtype != "object":
        numbers = [{"true": "1", "false": "0"}.get(word, word) for word in words]
        whole = all(number.lstrip("-").isdecimal() for number in numbers)
        try:
            values = np.array(numbers).astype(np.int64 if whole else np.float64)
        except (ValueError, OverflowError):
            raise BadInput(f"{spec.name} takes {spec.dtype}, not {'+'.join(words)}") from None
    values = _converted(values, spec)
    return values.reshape(shape) if len(words) > 1 else np.full(shape, values[0], values.dtype)


def _converted(array: NDArray[Any], spec: InputSpec) -> NDArray[Any]:
    """The array in the model's type, as long as that keeps its values."""
    dtype = numpy_type(spec.dtype)
    if array.dtype.kind == "V" and dtype.isbuiltin == 2 and array.itemsize == dtype.itemsize:
        # numpy.savez keeps only the bits of a type from ml_dtypes.
        return array.view(dtype)
    if dtype.kind == "O" and array.dtype.kind in "SU":
        text = np.char.decode(array, errors="replace") if array.dtype.kind == "S" else array
        return np.asarray(text).astype(object)
    if dtype.kind != "O" and array.dtype.kind in "biuf":
        converted = array.astype(dtype, order="C")
        if "float" in spec.dtype or np.array_equal(converted.astype(array.dtype), array):
            return converted
    raise BadInput(f"the given {spec.name} is {array.dtype}, but the model wants {spec.dtype}")
