"""The kinds of Torch model that a user can name.

Each is described once. A trial on another runtime reads that, and imports no Torch.
"""

import json
import math
import os
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pts_py.profiles.common.cache import Made, cache_folder, cached, made, short_hash
from pts_py.profiles.common.digests import content_hash
from pts_py.profiles.common.given_inputs import MAX_VALUES
from pts_py.profiles.common.inputs import Inputs, make_inputs
from pts_py.profiles.common.model_folders import folder_files
from pts_py.profiles.common.option_text import parse_values
from pts_py.profiles.common.packages import versions
from pts_py.profiles.common.shapes import InputSpec, given_shapes, resolve_shapes
from pts_py.profiles.common.sources import Program, Source
from pts_py.profiles.common.workload import BadInput

DESCRIPTION, EXAMPLES = "description.json", "examples.npz"


class TorchSource(Source):
    def describe(self, folder: Path) -> None:
        """Write the description, and any example inputs."""
        raise NotImplementedError

    @cached_property
    def folder(self) -> Path:
        return made(DESCRIPTION, self.key(), lambda path: self.describe(path.parent)).path.parent

    @cached_property
    def description(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / DESCRIPTION).read_bytes()))

    @property
    def specs(self) -> list[InputSpec]:
        return [InputSpec(n, dtype, tuple(dims)) for n, dtype, dims in self.description["inputs"]]

    def inputs(self, specs: Sequence[InputSpec] = ()) -> Inputs:
        """The examples, cut or repeated to the wanted shapes, unless the user gives others."""
        o, specs = self.options, self.specs
        with np.load(self.folder / EXAMPLES) as saved:
            examples = dict(saved)
        own = {
            spec.name: tuple(
                o.batch if dim == "batch" else size
                for dim, size in zip(spec.dims, examples[spec.name].shape, strict=True)
            )
            for spec in specs
        }
        shapes = own | given_shapes(o.shape, specs)
        if o.shape and o.inputs:
            raise BadInput("the shape option cannot be combined with inputs for this model")
        if shapes.keys() != own.keys():
            raise BadInput(f"give the shape of a whole input, one of {', '.join(own)}")
        if o.shape and not 0 < sum(map(math.prod, shapes.values())) <= MAX_VALUES:
            raise BadInput(f"the inputs must hold 1 to {MAX_VALUES} values")
        if not o.inputs:
            resolve_shapes(specs, o.batch, shapes)
        typed = parse_values(o.input)
        specs = [s._replace(dims=shapes[s.name]) if s.name in typed else s for s in specs]
        resized = {n: _resized(array, shapes[n]) for n, array in examples.items() if n not in typed}
        return make_inputs(specs, o.batch, "", o.inputs, (), o.input, examples=resized)

    def file(self) -> Made:
        from pts_py.profiles.common.own.exports import onnx_export

        return onnx_export(self, self.inputs())

    def settings(self) -> dict[str, str]:
        return {"Module": self.description["module"]}


def _resized(array: Any, shape: Sequence[int]) -> Any:
    for axis, size in enumerate(shape):
        array = np.take(array, np.arange(size), axis, mode="wrap")
    return array


class FolderSource(TorchSource):
    """A transformers model."""

    def key(self) -> object:
        files = folder_files(Path(self.name))
        return content_hash(files, cache_folder()), versions("torch", "transformers")

    def describe(self, folder: Path) -> None:
        from pts_py.profiles.common.own.pretrained import describe

        (folder / DESCRIPTION).write_text(json.dumps(describe(Path(self.name))))

    def inputs(self, specs: Sequence[InputSpec] = ()) -> Inputs:
        o, known = self.options, self.description
        inputs = make_inputs(self.specs, o.batch, o.shape, o.inputs, known["sizes"], o.input)
        for arrays in inputs.requests if "input_ids" in inputs.seeded else ():
            np.mod(arrays["input_ids"], known["tokens"], out=arrays["input_ids"])
        return inputs

    def program(self) -> Program:
        from pts_py.profiles.common.own.pretrained import load

        names = [spec.name for spec in self.specs]
        module = load(Path(self.name))
        return Program(module, lambda tensors: ((), dict(zip(names, tensors, strict=True))))


class ExportedSource(TorchSource):
    """A `.pt2` file."""

    def key(self) -> object:
        return content_hash([Path(self.name)], cache_folder()), versions("torch")

    def describe(self, folder: Path) -> None:
        from pts_py.profiles.common.own import code

        code.describe_exported(Path(self.name), folder)

    def program(self) -> Program:
        from pts_py.profiles.common.own import code

        return code.exported_program(Path(self.name))


class FunctionSource(TorchSource):
    """`PATH.py:FUNCTION`, or `FOLDER/MODULE:FUNCTION`.

    Only a call tells what it makes. So each run calls it once, and its trials load the outcome.
    """

    run = os.environ.get("PTS_PY_RUN") or str(os.getpid())

    def key(self) -> object:
        return self.name, self.run

    @cached_property
    def folder(self) -> Path:
        plan = cache_folder() / "calls" / self.run.partition("-")[0]
        for other in set(plan.parent.glob("*")) - {plan}:
            shutil.rmtree(other, ignore_errors=True)
        return cached(f"calls/{plan.name}/{short_hash(self.key())}", self.describe)

    def describe(self, folder: Path) -> None:
        from pts_py.profiles.common.own import code

        folder.mkdir()
        code.call_and_save(self.name, folder)

    def content(self) -> object:
        def write(path: Path) -> None:
            from pts_py.profiles.common.own.exports import content_of

            path.write_text(content_of(self.program(), inputs))

        inputs = self.inputs()
        name = f"{self.folder}-{short_hash(inputs.shapes)}"
        return cached(name, write).read_text(), versions("torch")

    def program(self) -> Program:
        from pts_py.profiles.common.own import code

        return code.saved_program(self.name, self.folder)
