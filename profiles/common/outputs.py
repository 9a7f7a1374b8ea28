"""Checks a model's outputs, and keeps a sample by which runs can be compared."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pts_py.profiles.common.shapes import format_shape
from pts_py.profiles.common.workload import Report, WorkloadError

SAMPLE_SIZE = 16384
LISTED_SHAPES = 8


def record_outputs(
    report: Report, outputs: Sequence[Any], advice: str = "", requests: int = 1
) -> None:
    """Add those of one request, out of `requests`."""
    arrays = [array for array in _numbers(outputs) if array.size]
    # Minus infinity is how models mask a score, so it is no fault unless it is all there is.
    if any(np.isnan(array).any() or np.isposinf(array).any() for array in arrays) or (
        arrays and all(np.isneginf(array).all() for array in arrays)
    ):
        raise WorkloadError(
            f"the model's output holds NaN or infinity, so its time does not count{advice}"
        )
    report.outputs += sample(arrays, SAMPLE_SIZE // requests)
    shapes = [_shape(output) for output in outputs[:LISTED_SHAPES]]
    more = " ..." if outputs[len(shapes) :] else ""
    report.settings.setdefault("Output shape", " ".join(shapes) + more)


def best_classes(outputs: Sequence[Any], batch: int) -> list[int]:
    """Each item's best class, if the first output is one row of scores for each item."""
    scores = outputs[0] if outputs else None
    if not isinstance(scores, np.ndarray) or scores.dtype.kind != "f" or scores.ndim != 2:
        return []
    return scores.argmax(axis=1).tolist() if len(scores) == batch and scores.shape[1] > 1 else []


def sample(arrays: Sequence[NDArray[Any]], size: int) -> list[float]:
    """At most `size` values, evenly spaced through each array."""
    values: list[float] = []
    for array in arrays[:size]:
        count = min(array.size, max(1, size // len(arrays)))
        chosen = array.reshape(-1)[np.arange(count) * (array.size - 1) // max(1, count - 1)]
        values += np.nan_to_num(chosen.astype(np.float64), neginf=0).tolist()
    return values


def _numbers(value: Any) -> Iterator[NDArray[Any]]:
    """The numeric arrays in a tensor, sequence, map or optional value."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from _numbers(item)
    elif isinstance(value, dict):
        yield from _numbers(np.array([value[key] for key in sorted(value)]))
    elif hasattr(value, "dense_shape"):
        yield from _numbers(value.values())
    elif (array := np.asarray(value)).dtype.kind not in "OSU":
        # 2 marks a type that is not NumPy's own, such as bfloat16.
        yield array.astype(np.float32) if array.dtype.isbuiltin == 2 else array


def _shape(output: Any) -> str:
    if isinstance(output, np.ndarray):
        return format_shape(output.shape)
    return f"[{len(output)}]" if isinstance(output, list | dict) else "none"
