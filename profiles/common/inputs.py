"""The arrays that a model is timed on: the user's own, and seeded ones for the rest."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from pts_py.profiles.common.given_inputs import (
    MAX_VALUES,
    Arrays,
    keys_of,
    read_requests,
    typed_array,
)
from pts_py.profiles.common.graph import Graph
from pts_py.profiles.common.option_text import ABSENT, SEEDED, parse_values
from pts_py.profiles.common.seeded_inputs import SMALL, Seeder
from pts_py.profiles.common.shapes import (
    InputSpec,
    Shape,
    format_shape,
    given_shapes,
    resolve_shapes,
)
from pts_py.profiles.common.workload import (
    SEED,
    BadInput,
    Parser,
    Report,
    Skip,
    WorkloadError,
    brief,
    positive,
)


class Inputs(NamedTuple):
    # A sequence or a map has several, keyed as in an inputs file.
    arrays: Arrays
    batch: int
    from_file: bool
    seeded: tuple[str, ...] = ()
    # Further requests, which calls take in turn with the first.
    others: tuple[Arrays, ...] = ()

    @property
    def requests(self) -> tuple[Arrays, ...]:
        return (self.arrays, *self.others)

    @property
    def shapes(self) -> dict[str, tuple[int | None, ...]]:
        return common_shapes(self.requests)

    @property
    def origin(self) -> str:
        return (
            "the given inputs" if self.from_file else "seeded inputs" if self.seeded else "examples"
        )

    def advice(self) -> str:
        """What to add to an error that the seeded values may have caused."""
        if not self.seeded:
            return ""
        names = ", ".join(self.seeded[:6]) + (" and more" if self.seeded[6:] else "")
        return (
            f". The values of {names} were made up, which may be the cause: "
            "give real ones with --option inputs=FILE.npz or --option input=NAME:VALUE"
        )


def common_shapes(requests: Sequence[Arrays]) -> dict[str, tuple[int | None, ...]]:
    """Each input's shape, with None for a size in which the requests differ."""
    return {
        name: tuple(
            sizes[0] if len(set(sizes)) == 1 else None
            for sizes in zip(*(arrays[name].shape for arrays in requests), strict=False)
        )
        for name in requests[0]
    }


def add_input_options(parser: Parser) -> None:
    parser.add_argument("--batch", type=positive, default=1)
    parser.add_argument("--shape", default="")
    parser.add_argument("--inputs", type=Path)
    parser.add_argument("--input", default="")


def make_inputs(
    specs: Sequence[InputSpec],
    batch: int = 1,
    shape: str = "",
    npz: Path | None = None,
    sizes: Sequence[int] = (),
    values: str = "",
    graph: Graph | None = None,
    examples: Arrays | None = None,
) -> Inputs:
    """The arrays for a model's inputs.

    `graph` is that of a model file. `examples` stand in for what the inputs file leaves out.
    """
    typed = parse_values(values)
    first, *others = (
        _request(specs, batch, shape, {**(examples or {}), **real}, sizes, typed, graph)
        for real in (read_requests(npz, specs, batch) if npz else [{}])
    )
    return first._replace(from_file=bool(npz), others=tuple(each.arrays for each in others))


def _request(
    specs: Sequence[InputSpec],
    batch: int,
    shape: str,
    real: Arrays,
    sizes: Sequence[int],
    typed: Mapping[str, list[str]],
    graph: Graph | None,
) -> Inputs:
    _check_given(specs, real, typed)
    tensors = [s for s in specs if not s.holder and typed.get(s.name) != [ABSENT]]
    shapes = _shapes(tensors, batch, shape, real, typed, sizes, graph)
    count = sum(map(math.prod, shapes.values()))
    if shapes and not count and not real:
        raise BadInput("every input would be empty, so the model would do no work")
    if count > MAX_VALUES:
        raise BadInput(f"the inputs would hold more than {MAX_VALUES} values")
    seeder = Seeder(tensors, shapes, batch, graph)
    _refuse_doubts(seeder, [s for s in tensors if s.name not in real and s.name not in typed])
    arrays: dict[str, NDArray[Any]] = {}
    seeded = []
    for spec in specs:
        if spec not in tensors or spec.name in real:
            arrays |= {key: real[key] for key in keys_of(spec, real)}
        elif typed.get(spec.name, [SEEDED]) == [SEEDED] and spec.dtype != "object":
            arrays[spec.name] = seeder.array(spec)
            seeded.append(spec.name)
        else:
            arrays[spec.name] = typed_array(typed[spec.name], spec, shapes[spec.name])
    return Inputs(arrays, batch, bool(real), tuple(seeded))


@contextmanager
def naming_seeded(inputs: Inputs) -> Iterator[None]:
    """Add to a runtime's error that some inputs were made up."""
    try:
        yield
    except (WorkloadError, Skip, ImportError):
        raise
    except Exception as error:
        raise WorkloadError(f"the model failed: {brief(error)}{inputs.advice()}") from error


def describe_inputs(report: Report, inputs: Inputs) -> None:
    shapes = [f"{name}:{format_shape(dims)}" for name, dims in inputs.shapes.items()]
    report.settings["Input shape"] = " ".join(shapes)
    report.facts |= {"input_shape": " ".join(shapes), "batch": inputs.batch}
    report.settings |= {"Inputs": "from a file"} if inputs.from_file else {"Seed": str(SEED)}
    if small := [
        f"{name}:{'+'.join(str(value).lower() for value in array.flat)}"
        for name in inputs.seeded
        if (array := inputs.arrays[name]).ndim < 2 and 0 < array.size <= SMALL
    ]:
        report.settings["Seeded values"] = " ".join(small)
    report.settings["Inputs repeat"] = "yes"
    if inputs.others:
        report.settings["Requests"] = str(len(inputs.requests))
    report.inputs_digest = digest(*inputs.requests)


def digest(*requests: Arrays) -> str:
    content = hashlib.sha256()
    for array in (arrays[name] for arrays in requests for name in sorted(arrays)):
        content.update(format_shape(array.shape).encode())
        content.update(repr(array.tolist()).encode() if array.dtype == object else array.tobytes())
    return content.hexdigest()[:12]


def _check_given(specs: Sequence[InputSpec], real: Arrays, typed: Mapping[str, list[str]]) -> None:
    names = [spec.name for spec in specs]
    if unknown := typed.keys() - names:
        raise BadInput(f"the model has no input {min(unknown)}, only {', '.join(names)}")
    for spec in specs:
        name, in_file, absent = spec.name, keys_of(spec, real), typed.get(spec.name) == [ABSENT]
        if in_file and name in typed:
            raise BadInput(f"both the input option and the inputs file give {name}")
        if absent and not (spec.optional or spec.holder):
            raise BadInput(f"the input {name} is not optional")
        if spec.holder and not in_file and not absent:
            first, second = ("keys", "values") if spec.holder == "map" else (0, 1)
            raise BadInput(
                f"the input {name} is a {spec.holder}: give it with --option inputs=FILE.npz, as "
                f"the arrays {name}/{first} and {name}/{second}, or --option input={name}:{ABSENT}"
            )


def _shapes(
    specs: Sequence[InputSpec],
    batch: int,
    text: str,
    real: Arrays,
    typed: Mapping[str, list[str]],
    sizes: Sequence[int],
    graph: Graph | None,
) -> dict[str, Shape]:
    given = given_shapes(text, [spec for spec in specs if spec.name not in real])
    if twice := given.keys() & real.keys():
        raise BadInput(f"both the shape option and the inputs file give {', '.join(sorted(twice))}")
    for spec in specs:
        count = len(typed.get(spec.name, ()))
        if spec.name in real:
            given[spec.name] = real[spec.name].shape
        elif count > 1 and len(spec.dims) < 2 and not any(isinstance(d, int) for d in spec.dims):
            given.setdefault(spec.name, (count,))
        elif graph and spec.name in graph.shapeless and spec.name not in given and not count:
            raise BadInput(
                f"the model gives {spec.name} no shape: add --option shape={spec.name}:NxN"
            )
    return resolve_shapes(specs, batch, given, sizes)


def _refuse_doubts(seeder: Seeder, specs: Sequence[InputSpec]) -> None:
    doubts = {spec: doubt for spec in specs if (doubt := seeder.doubt(spec))}
    if not doubts:
        return
    reasons = "; ".join(f"{spec.name} {doubt}" for spec, doubt in doubts.items())
    example = "+".join(
        f"{spec.name}:{'+'.join(['VALUE'] * math.prod(seeder.shapes[spec.name]))}"
        if seeder.is_small(spec) or spec.dtype == "object"
        else f"{spec.name}:{SEEDED}"
        for spec in doubts
    )
    raise BadInput(
        f"the work depends on values that cannot be inferred: {reasons}. "
        f"Give them with --option inputs=FILE.npz, or with --option input={example[:300]}"
    )
