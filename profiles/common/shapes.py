"""Settles the shape of each input from the model, the batch size and the user's `shape` option."""

import difflib
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pts_py.profiles.common.workload import BadInput

Shape = tuple[int, ...]

_SIZES = r"\d{1,12}(?:\s*[x\u00d7]\s*\d{1,12})*"
_ITEM = re.compile(rf"\s*(.+?)\s*[:=]\s*({_SIZES})\s*(?:[+,;]|$)", re.I)
# What exporters call a leading dimension when the author gave it no telling name.
_ANONYMOUS = re.compile(r"|n|b|bs|none|\?|-1|unk_*\d*|s\d+|.*dynamic.*", re.I)


class InputSpec(NamedTuple):
    name: str
    # As numpy names it.
    dtype: str
    # A size, the name of a free dimension, or None for a free one without a name.
    dims: tuple[int | str | None, ...]
    # "sequence" or "map", if the input is not one tensor.
    holder: str = ""
    optional: bool = False


def parse_shapes(text: str) -> dict[str, Shape]:
    """Read `input_ids:1x128+mask:1x128` or `sequence_length:128`."""
    shapes: dict[str, Shape] = {}
    position, text = 0, text.strip()
    while position < len(text):
        item = _ITEM.match(text, position)
        if item is None:
            raise BadInput(
                f"cannot read the shape {text[position:]!r}: write INPUT:1x128 or DIMENSION:128, "
                "and join several with +"
            )
        if item[1] in shapes:
            raise BadInput(f"the shape option gives {item[1]} twice")
        shapes[item[1]] = _sizes(item[2])
        position = item.end()
    return shapes


def given_shapes(text: str, specs: Sequence[InputSpec]) -> dict[str, Shape]:
    """What the `shape` option says. A bare `1x128` is for each free input of that rank."""
    if not re.fullmatch(_SIZES, text.strip(), re.I):
        return parse_shapes(text)
    shape = _sizes(text)
    free = [s for s in specs if not all(isinstance(size, int) for size in s.dims)] or specs
    if shapes := {spec.name: shape for spec in free if len(spec.dims) == len(shape)}:
        return shapes
    raise BadInput(f"{format_shape(shape)} does not fit the model's {_listing(specs)}")


def canonical_shapes(text: str) -> str:
    """The one spelling of a `shape` option."""
    if re.fullmatch(_SIZES, text.strip(), re.I):
        return format_shape(_sizes(text))
    return "+".join(f"{n}:{format_shape(shape)}" for n, shape in sorted(parse_shapes(text).items()))


def _sizes(text: str) -> Shape:
    return tuple(int(size) for size in re.findall(r"\d+", text))


def format_shape(dims: Sequence[int | str | None]) -> str:
    return "x".join("?" if size is None else str(size) for size in dims) or "scalar"


def resolve_shapes(
    specs: Sequence[InputSpec], batch: int, given: Mapping[str, Shape], sizes: Sequence[int] = ()
) -> dict[str, Shape]:
    """Every input's shape. `sizes` are the defaults of an input's free dimensions, in order."""
    shapes = _filled_shapes(specs, batch, given, sizes)
    # The result is labelled with the batch size, so the inputs must really have it.
    if (real := _real_batch(specs, shapes, batch)) != batch:
        raise BadInput(
            f"the batch size is {batch}, but the model or the given inputs fix it at "
            f"{real}: use --option batch={real}"
        )
    return shapes


def own_batch(specs: Sequence[InputSpec], given: Mapping[str, Shape]) -> int:
    """The batch size that the model or the given shapes fix, or else 1."""
    named = _named_sizes(specs, given)
    fixed = (
        given[spec.name][axis] if spec.name in given else named.get(str(spec.dims[axis]))
        for spec in specs
        if (axis := batch_axes(specs).get(spec.name)) is not None
    )
    batch = next(filter(None, fixed), 1)
    longest = max((len(spec.dims) for spec in specs), default=0)
    return _real_batch(specs, _filled_shapes(specs, batch, given, [1] * longest), batch)


def _filled_shapes(
    specs: Sequence[InputSpec], batch: int, given: Mapping[str, Shape], sizes: Sequence[int]
) -> dict[str, Shape]:
    named = _named_sizes(specs, given)
    axes = batch_axes(specs)
    shapes: dict[str, Shape] = {}
    unknown: dict[str, None] = {}
    for spec in specs:
        dims = given.get(spec.name) or _fill(spec, axes.get(spec.name), batch, named, sizes)
        shapes[spec.name] = tuple(size for size in dims if isinstance(size, int))
        unknown |= {_example(spec, dims, size): None for size in dims if not isinstance(size, int)}
    if unknown:
        raise BadInput(
            f"the model has free dimensions that set how much work it does ({_listing(specs)}). "
            f"Give them with --option shape={'+'.join(unknown)}, "
            "or give real inputs with --option inputs=FILE.npz"
        )
    return shapes


def _listing(specs: Sequence[InputSpec]) -> str:
    return ", ".join(f"{spec.name}: [{', '.join(map(_word, spec.dims))}]" for spec in specs)


def _word(size: int | str | None) -> str:
    return "?" if size is None else str(size)


def _example(spec: InputSpec, dims: Sequence[int | str | None], free: str | None) -> str:
    if free and re.fullmatch(r"[\w.]+", free):
        return f"{free}:N"
    return f"{spec.name}:{format_shape([size if isinstance(size, int) else 'N' for size in dims])}"


def _named_sizes(specs: Sequence[InputSpec], given: Mapping[str, Shape]) -> dict[str, int]:
    """The sizes that the user gave to named dimensions, directly or through an input's shape."""
    inputs = {spec.name: spec for spec in specs}
    dimensions = {size for spec in specs for size in spec.dims if isinstance(size, str)}
    named: dict[str, int] = {}
    for name, shape in given.items():
        if name in inputs:
            _check_fits(inputs[name], shape)
            pairs = zip(inputs[name].dims, shape, strict=False)
            named = {dim: size for dim, size in pairs if isinstance(dim, str)} | named
        elif name not in dimensions:
            close = difflib.get_close_matches(name, [*inputs, *dimensions], 1)
            hint = f" Did you mean {close[0]}?" if close else ""
            raise BadInput(
                f"{name} is no input or dimension of the model ({_listing(specs)}).{hint}"
            )
        elif len(shape) != 1:
            raise BadInput(f"{name} is one dimension, so it takes one number")
        else:
            named[name] = shape[0]
    return named


def _check_fits(spec: InputSpec, shape: Shape) -> None:
    # A model that declares no shape looks the same as one that wants a scalar.
    if spec.dims and (
        len(shape) != len(spec.dims)
        or any(isinstance(d, int) and d != size for d, size in zip(spec.dims, shape, strict=True))
    ):
        raise BadInput(f"{format_shape(shape)} does not fit the model's {_listing([spec])}")


def batch_axes(specs: Sequence[InputSpec]) -> dict[str, int]:
    axes = {spec.name: axis for spec in specs if (axis := _batch_axis(spec)) is not None}
    # A lone vector of unnamed length is more likely a signal than a batch of scalars.
    if all(len(s.dims) == 1 and not _says_batch(s.dims[0]) for s in specs if s.name in axes):
        return {}
    return axes


def _says_batch(size: int | str | None) -> bool:
    return isinstance(size, str) and "batch" in size.lower()


def _batch_axis(spec: InputSpec) -> int | None:
    for axis, size in enumerate(spec.dims):
        if _says_batch(size):
            return axis
    first = spec.dims[0] if spec.dims else 1
    return 0 if not isinstance(first, int) and _ANONYMOUS.fullmatch(first or "") else None


def _fill(
    spec: InputSpec, batch_axis: int | None, batch: int, named: dict[str, int], sizes: Sequence[int]
) -> list[int | str | None]:
    defaults = iter(sizes)
    dims = list(spec.dims)
    for axis, size in enumerate(dims):
        if not isinstance(size, int):
            default = batch if axis == batch_axis else next(defaults, size)
            dims[axis] = named.get(size or "", default)
    return dims


def _real_batch(specs: Sequence[InputSpec], shapes: Mapping[str, Shape], batch: int) -> int:
    """`batch` if the shapes have it, or else the batch size that they have."""
    if axes := batch_axes(specs):
        # An axis that is named as the batch must agree; of the unnamed ones, one is enough.
        named = {shapes[s.name][axes[s.name]] for s in specs if any(map(_says_batch, s.dims))}
        found = named - {batch} or {shapes[name][axis] for name, axis in axes.items()}
    else:
        found = {shape[0] for shape in shapes.values() if _can_be_batch(shape)}
    found = found - {0} or {1}
    return batch if batch in found else min(found)


def _can_be_batch(shape: Shape) -> bool:
    is_one_image = len(shape) == 3 and shape[0] == 3
    return len(shape) > 1 and not is_one_image
