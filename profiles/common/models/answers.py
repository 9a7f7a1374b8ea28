"""What each generated model must answer, so that a runtime that miscomputes earns no score."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pts_py.profiles.common.inputs import Inputs, digest
from pts_py.profiles.common.models.registry import GENERATED
from pts_py.profiles.common.outputs import sample
from pts_py.profiles.common.workload import WorkloadError

ANSWERS = Path(__file__).with_name("answers.json")
ANSWER_SIZE = 36
# Relative errors. A kernel that cuts its operands to TF32 without rounding is up to 2% off.
TOLERANCES = {"f32": 0.01, "tf32": 0.05, "int8": 0.15}
# Rounding in a 16-bit type depends on the hardware, so only a gross error can be called wrong.
GROSS_ERROR = 0.5


def full_precision(device: str) -> str:
    """What an f32 model computes in: NVIDIA's libraries use TF32 by default."""
    return "f32" if device == "cpu" else "tf32"


def checked_precision(device: str, asked: str) -> str:
    """What to check an answer as. A quantiser's error is a finding, unless it is gross."""
    return full_precision(device) if asked == "f32" else f"converted {asked}"


def question(key: str, inputs: Inputs) -> str:
    """Names a model and the first item of its batch, which is the same at any batch size."""
    first_item = {name: array[:1] for name, array in inputs.arrays.items()}
    return f"{GENERATED[key].quantizes or key} {digest(first_item)}"


def answer(outputs: Sequence[Any]) -> list[float]:
    return sample([output[:1] for output in outputs], ANSWER_SIZE)


def check_answer(key: str, inputs: Inputs, outputs: Sequence[Any], precision: str = "f32") -> None:
    """Compare with the stored answer, if these are inputs that one is stored for."""
    expected = json.loads(ANSWERS.read_bytes()).get(question(key, inputs))
    if expected is None:
        return
    error = np.linalg.norm(np.subtract(answer(outputs), expected)) / np.linalg.norm(expected)
    tolerance = max(TOLERANCES.get(precision, GROSS_ERROR), TOLERANCES[GENERATED[key].precision])
    if not error <= tolerance:
        raise WorkloadError(
            f"wrong output: {key} in {precision} is {error:.1%} from its known answer "
            f"(at most {tolerance:.0%} is allowed)"
        )
