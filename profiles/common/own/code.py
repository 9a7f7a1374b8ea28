"""Loads the models that are code: what a user's function returns, and a `.pt2` file."""

import contextlib
import importlib
import inspect
import json
import logging
import logging.handlers
import os
import random
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch.utils import _pytree as pytree

from pts_py.profiles.common.own.source import DESCRIPTION, EXAMPLES
from pts_py.profiles.common.sources import Program
from pts_py.profiles.common.workload import SEED, BadInput, brief

_MODULE, _STATE = "module.pt", "state.pt"

# A module's positional and keyword arguments.
Arguments = tuple[tuple[Any, ...], dict[str, Any]]


def call_and_save(name: str, folder: Path) -> None:
    module, arguments = _call(name)
    _describe(module, arguments, folder)
    try:
        import cloudpickle

        torch.save((module, arguments), folder / _MODULE, pickle_module=cloudpickle)
    except Exception:
        # Torch cannot pickle every module. Trials then make this one again, with these weights.
        (folder / _MODULE).unlink(missing_ok=True)
        torch.save(module.state_dict(), folder / _STATE)


def saved_program(name: str, folder: Path) -> Program:
    if (folder / _STATE).exists():
        module, arguments = _call(name)
        module.load_state_dict(torch.load(folder / _STATE, "cpu", weights_only=False))
    else:
        with _users_code(name):
            _function(name)
            module, arguments = torch.load(folder / _MODULE, "cpu", weights_only=False)
    return _program(module, arguments)


def describe_exported(path: Path, folder: Path) -> None:
    exported = _read(path)
    names = exported.graph_signature.user_inputs
    values = [node.meta.get("val") for node in exported.graph.nodes if node.name in names]
    shapes = [value.shape for value in values if isinstance(value, torch.Tensor)]
    _describe(exported.module(), _examples(exported), folder, shapes)


def exported_program(path: Path) -> Program:
    exported = _read(path)
    return _program(exported.module(), _examples(exported))


def _read(path: Path) -> Any:
    # Torch only logs the cause, and raises that the file cannot be read.
    log = logging.handlers.BufferingHandler(100)
    logging.getLogger("torch.export").addHandler(log)
    try:
        with path.open("rb") as file:
            return torch.export.load(file)
    except Exception as error:
        cause = next((r.exc_info[1] for r in log.buffer if r.exc_info), None) or error
        raise BadInput(
            f"Torch {torch.__version__} cannot load {path.name}: {brief(cause).rstrip('.')}. "
            "It must come from torch.export.save, with plain tensors as outputs"
        ) from error


def _examples(exported: Any) -> Arguments:
    if not exported.example_inputs:
        raise BadInput("the .pt2 file was saved without its example inputs")
    args, kwargs = exported.example_inputs
    return args, kwargs


def _call(name: str) -> tuple[Any, Arguments]:
    # Seeded, so that random weights are the same in the next run, and its exports are kept.
    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(SEED)
    with _users_code(name):
        returned = _function(name)()
    match returned:
        case [torch.nn.Module() as module, examples]:
            # The module of an exported program keeps the mode that it was exported in.
            with contextlib.suppress(NotImplementedError):
                module.eval()
            if hasattr(examples, "keys"):
                return module, ((), dict(examples))
            return module, (
                tuple(examples) if isinstance(examples, list | tuple) else (examples,),
                {},
            )
    raise BadInput(
        f"{Path(name).name} must return a Torch module and a tuple or dict of example inputs, "
        f"not {type(returned).__name__}"
    )


@contextlib.contextmanager
def _users_code(name: str) -> Iterator[None]:
    """Run it in the folder where the user gave the command."""
    start = os.environ.get("PTS_PY_START_FOLDER") or str(Path(name).parent)
    if start not in sys.path:
        sys.path.append(start)
    try:
        with contextlib.chdir(start):
            yield
    except (BadInput, ImportError):
        raise
    except (Exception, SystemExit) as error:
        sys.excepthook(type(error), error, error.__traceback__)
        raise BadInput(f"{Path(name).name} raised {type(error).__name__}: {brief(error)}") from None


def _function(name: str) -> Callable[[], Any]:
    place, _, function = name.rpartition(":")
    path = Path(place)
    sys.path.insert(0, str(path.parent))
    module = _run_file(path) if path.suffix == ".py" else importlib.import_module(path.name)
    found: Callable[[], Any] | None = getattr(module, function, None)
    if not callable(found):
        raise BadInput(f"{path.name} has no function {function}")
    return found


def _run_file(path: Path) -> ModuleType:
    name = re.sub(r"\W", "_", path.stem)
    if name in sys.modules and getattr(sys.modules[name], "__file__", None) != str(path):
        name = f"users_{name}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return sys.modules[name]


def _program(module: Any, arguments: Arguments) -> Program:
    leaves, tree = pytree.tree_flatten(arguments)

    def arrange(tensors: Sequence[Any]) -> Arguments:
        given = iter(tensors)
        filled = [next(given) if isinstance(leaf, torch.Tensor) else leaf for leaf in leaves]
        args, kwargs = pytree.tree_unflatten(filled, tree)
        return args, kwargs

    return Program(module, arrange)


def _describe(module: Any, arguments: Arguments, folder: Path, shapes: Sequence[Any] = ()) -> None:
    """`shapes` are those of an exported program, in which only the symbolic sizes are free."""
    arrays = _named_arrays(module, arguments)
    if not arrays:
        raise BadInput("the example inputs hold no tensor")
    batch = next((array.shape[0] for array in arrays.values() if array.ndim), None)
    inputs = []
    for place, (name, array) in enumerate(arrays.items()):
        sizes = shapes[place] if shapes else [None] * array.ndim
        dims: list[int | str | None] = [size if isinstance(size, int) else None for size in sizes]
        if dims and dims[0] is None:
            dims[0] = "batch" if len(array) == batch else len(array)
        inputs.append((name, array.dtype.name, dims))
    description = {"module": type(module).__name__, "inputs": inputs}
    (folder / DESCRIPTION).write_text(json.dumps(description))
    np.savez(folder / EXAMPLES, **arrays)


def _named_arrays(module: Any, arguments: Arguments) -> dict[str, Any]:
    """The tensors among the arguments, under the names that `forward` gives them."""
    args, kwargs = arguments
    try:
        parameters = list(inspect.signature(module.forward).parameters.values())
    except ValueError:
        parameters = []
    names = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    names += [f"input_{place}" for place in range(len(names), len(args))]
    arrays = {}
    for name, value in (*zip(names, args, strict=False), *kwargs.items()):
        tensors = [leaf for leaf in pytree.tree_leaves(value) if isinstance(leaf, torch.Tensor)]
        for place, tensor in enumerate(tensors):
            plain = tensor.float() if tensor.is_floating_point() else tensor
            arrays[f"{name}_{place}" if tensors[1:] else name] = plain.numpy(force=True)
    return arrays
