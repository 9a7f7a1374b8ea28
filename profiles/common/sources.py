"""Where a model comes from, and its form for each runtime. None is imported until it is needed."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pts_py.profiles.common.cache import Made, cache_folder, cached
from pts_py.profiles.common.digests import content_hash
from pts_py.profiles.common.graph import read_graph
from pts_py.profiles.common.inputs import Inputs, make_inputs
from pts_py.profiles.common.models.registry import CACHE, GENERATED, RESOLUTION, TOKENS, onnx_file
from pts_py.profiles.common.shapes import InputSpec
from pts_py.profiles.common.workload import Skip


class Program(NamedTuple):
    module: Any
    # Gives the module's positional and keyword arguments for one tensor for each input.
    arrange: Callable[[Sequence[Any]], tuple[Sequence[Any], dict[str, Any]]]


class Source:
    """An ONNX or OpenVINO file, and the base of the other kinds."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.name: str = options.model

    def key(self) -> object:
        """Changes with the model, and is quick to get."""
        path = Path(self.name)
        weights = [path.with_suffix(".bin")] if path.suffix.lower() == ".xml" else []
        weights += [path.parent / name for name in sorted(read_graph(path).external)]
        return content_hash([path, *weights], cache_folder())

    def content(self) -> object:
        """The same whenever the model is, so that what is made from it can be kept."""
        return self.key()

    def inputs(self, specs: Sequence[InputSpec] = ()) -> Inputs:
        """`specs` are those that a runtime has read from the file."""
        o = self.options
        graph = read_graph(Path(self.name))
        return make_inputs(specs, o.batch, o.shape, o.inputs, (), o.input, graph)

    def file(self) -> Made:
        return Made(Path(self.name), {})

    def program(self) -> Program:
        raise Skip("Torch does not run ONNX files")

    def settings(self) -> dict[str, str]:
        return {}


class GeneratedSource(Source):
    @property
    def resolution(self) -> int:
        return getattr(self.options, "resolution", RESOLUTION)

    def key(self) -> str:
        return f"{CACHE}/{self.name}-{self.resolution}"

    def inputs(self, specs: Sequence[InputSpec] = ()) -> Inputs:
        o = self.options
        specs = GENERATED[self.name].network(self.resolution).inputs
        sizes = [getattr(o, "sequence", TOKENS)]
        return make_inputs(specs, o.batch, o.shape, o.inputs, sizes, o.input)

    def file(self) -> Made:
        return Made(onnx_file(self.name, self.resolution), {})

    def program(self) -> Program:
        import torch

        from pts_py.profiles.common.models.to_torch import seeded_state, to_torch

        net = GENERATED[self.name].network(self.resolution)
        weights = cached(f"{self.key()}.pt", lambda path: torch.save(seeded_state(net), path))
        module = to_torch(net, torch.load(weights, weights_only=True))
        return Program(module, lambda tensors: (tensors, {}))


def source_of(options: argparse.Namespace) -> Source:
    """Of the options `model`, `batch`, `shape`, `inputs` and `input`."""
    if options.model in GENERATED:
        return GeneratedSource(options)
    path = Path(options.model)
    if path.is_file() and path.suffix.lower() != ".pt2":
        return Source(options)
    from pts_py.profiles.common.own import source

    if path.is_dir():
        return source.FolderSource(options)
    return source.ExportedSource(options) if path.is_file() else source.FunctionSource(options)
