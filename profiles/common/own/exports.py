"""A Torch model as an ONNX file, or compiled ahead of time. Each is made once for its shapes."""

import hashlib
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pts_py.profiles.common.cache import Made, made, timed
from pts_py.profiles.common.inputs import Inputs
from pts_py.profiles.common.packages import versions
from pts_py.profiles.common.sources import Program, Source
from pts_py.profiles.common.workload import WorkloadError, brief

EXPORT = "Export time (ms)"
# The first whose convolutions take bf16.
_BF16_OPSET = 22


def onnx_export(source: Source, inputs: Inputs, precision: str = "f32") -> Made:
    """Its inputs and outputs are f32, whatever it computes in."""

    def build(target: Path) -> None:
        import onnxscript  # noqa: F401  # So that a missing package is named before the work.
        import torch

        from pts_py.profiles.common.runtimes.torch_forms import DTYPES, tensors_of

        program = source.program()
        program.module.to("cpu", DTYPES[precision])
        with timed(target, EXPORT), giving_reason("the export to ONNX"):
            tensors = tensors_of(inputs.arrays)
            torch.onnx.export(
                exported(program, tensors, inputs, DTYPES[precision]),
                f=target,
                input_names=list(inputs.arrays),
                opset_version=_BF16_OPSET if precision == "bf16" else None,
                verbose=False,
            )

    key = (source.content(), inputs.shapes, precision, versions("torch", "onnxscript"))
    return made("model.onnx", key, build)


def exported(program: Program, tensors: list[Any], inputs: Inputs, cast: Any = None) -> Any:
    """With fixed sizes, but for those in which the requests differ."""
    import torch

    from pts_py.profiles.common.runtimes.torch_forms import Flat

    free = tuple(
        {axis: torch.export.Dim.DYNAMIC for axis, size in enumerate(dims) if size is None}
        for dims in inputs.shapes.values()
    )
    # Torch takes a size of 1 as fixed.
    for place, axes in enumerate(free):
        for axis in (axis for axis in axes if tensors[place].shape[axis] == 1):
            tensors[place] = torch.cat([tensors[place]] * 2, axis)
    with torch.no_grad():
        sizes = (free,) if any(free) else None
        return torch.export.export(Flat(program, cast), tuple(tensors), dynamic_shapes=sizes)


def content_of(program: Program, inputs: Inputs) -> str:
    """A hash of the operations and the weights. Unique, if the model cannot be exported."""
    import torch

    from pts_py.profiles.common.runtimes.torch_forms import tensors_of

    program.module.to("cpu", torch.float32)
    try:
        graph = exported(program, tensors_of(inputs.arrays), inputs)
        modules = graph.graph_module.modules()
        content = hashlib.sha256("".join(getattr(each, "code", "") for each in modules).encode())
        for name, tensor in (*graph.state_dict.items(), *graph.constants.items()):
            content.update(f"{name}{tensor.shape}{tensor.dtype}".encode())
            content.update(tensor.detach().contiguous().flatten().view(torch.uint8).numpy())
    except Exception:
        return secrets.token_hex()
    return content.hexdigest()


@contextmanager
def giving_reason(task: str) -> Iterator[None]:
    """Torch wraps the cause of an error in pages of general advice."""
    try:
        yield
    except (WorkloadError, ImportError):
        raise
    except Exception as error:
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        first = re.sub(r"\x1b\[\d+m", "", str(cause)).strip().partition("\n\n")[0]
        reason = f"{type(cause).__name__}: {brief(Exception(first))[:300]}"
        raise WorkloadError(f"{task} failed: {reason}") from error
