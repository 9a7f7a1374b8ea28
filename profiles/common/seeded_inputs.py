"""Makes up the inputs that the user did not give, so that the model does its full work."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pts_py.profiles.common.given_inputs import numpy_type
from pts_py.profiles.common.graph import Graph
from pts_py.profiles.common.input_uses import InputUses
from pts_py.profiles.common.seeded import uniform
from pts_py.profiles.common.shapes import InputSpec, Shape, batch_axes

# Low enough for the vocabulary of a model that reads single characters.
TOKEN_IDS = 100
# An input of up to this many values for each item is a setting, such as a flag or a length.
SMALL = 8
_LENGTH = re.compile(r"(^|[_.]|seq)(lens?|lengths?)($|[_.:])")
_OTHER_LENGTH = re.compile(r"past|total|max|min|cache|new|seqlens_k|out|target")


class Seeder:
    def __init__(
        self,
        specs: Sequence[InputSpec],
        shapes: Mapping[str, Shape],
        batch: int,
        graph: Graph | None,
    ) -> None:
        self.specs, self.shapes, self.batch = specs, shapes, batch
        self.uses = InputUses(graph) if graph and graph.nodes else None
        # Whether this is a user's model in a format whose structure we cannot read.
        self.opaque = graph is not None and not graph.nodes

    def is_small(self, spec: InputSpec) -> bool:
        shape = self.shapes[spec.name]
        return len(shape) <= 2 and math.prod(shape) <= SMALL * self.batch

    def doubt(self, spec: InputSpec) -> str:
        """Why the work may depend on the input's values, unless they follow from the others."""
        if spec.dtype == "object":
            return "holds text"
        if self._implied(spec) is not None or not math.prod(self.shapes[spec.name]):
            return ""
        is_float = "float" in spec.dtype
        if self._is_length(spec):
            return "holds a length"
        if not self.uses:
            is_setting = self.opaque and self.is_small(spec) and len(spec.dims) < 2
            return "may steer the work" if is_setting else ""
        # Token IDs steer only through a branch: any valid ones are as good as others.
        is_setting = self.is_small(spec) and not self.uses.table_rows(spec.name)
        filters = is_setting or is_float or spec.dtype == "bool"
        operator = self.uses.steers(spec.name, sizes=is_setting, filters=filters)
        return operator and f"steers the model's {operator}"

    def array(self, spec: InputSpec) -> NDArray[Any]:
        dtype, shape = numpy_type(spec.dtype), self.shapes[spec.name]
        if (implied := self._implied(spec)) is not None:
            return np.broadcast_to(implied, shape).astype(dtype, order="C")
        if "float" in spec.dtype:
            return uniform(spec.name, shape, 0, 1).astype(dtype, copy=False)
        if spec.dtype == "bool":
            return np.zeros(shape, dtype)
        rows = self.uses and self.uses.table_rows(spec.name)
        bits = int(re.sub(r"\D", "", spec.dtype))
        limit = min(TOKEN_IDS, rows or TOKEN_IDS, 2 ** (bits - 1))
        return uniform(spec.name, shape, min(1, limit - 1), limit).astype(np.int64).astype(dtype)

    def _implied(self, spec: InputSpec) -> Any:
        """The values that an input's name and the other inputs' shapes call for, or None."""
        name, shape = spec.name.lower(), self.shapes[spec.name]
        if "mask" in name and not name.startswith(("has_", "use_")):
            # Torch's padding masks mark what to leave out.
            return 0 if "padding" in name and spec.dtype == "bool" else 1
        if spec.dtype == "bool" and re.search("use_(cache|past)", name):
            pasts = [s for n, s in self.shapes.items() if "past" in n and n != spec.name]
            return all(map(math.prod, pasts)) if pasts else None
        if "int" not in spec.dtype:
            return None
        if self._is_length(spec):
            return None if _OTHER_LENGTH.search(name) else self._length(spec)
        if name == "beam_idx" and len(shape) == 1:
            return np.arange(shape[0])
        if shape and re.search("type|segment", name):
            return 0
        if "position" in name and shape:
            return np.arange(shape[-1]) + self._past_length()
        return None

    def _is_length(self, spec: InputSpec) -> bool:
        return (
            "int" in spec.dtype and self.is_small(spec) and bool(_LENGTH.search(spec.name.lower()))
        )

    def _length(self, length: InputSpec) -> int | None:
        """The one size that a length can refer to: that of its namesake, or of any other input."""
        others = [s for s in self.specs if s != length and len(self.shapes[s.name]) > 1]
        stem = _LENGTH.split(length.name.lower())[0]
        others = [s for s in others if stem and s.name.lower().startswith(stem)] or others
        axes = batch_axes(self.specs)
        free = {
            self.shapes[spec.name][axis]
            for spec in others
            for axis, size in enumerate(spec.dims)
            if not isinstance(size, int) and axis != axes.get(spec.name)
        }
        sizes = free or {size for spec in others for size in self.shapes[spec.name][1:]}
        return sizes.pop() if len(sizes) == 1 else None

    def _past_length(self) -> int:
        sizes = (
            size
            for spec in self.specs
            for dim, size in zip(spec.dims, self.shapes[spec.name], strict=False)
            if isinstance(dim, str) and re.fullmatch(r"past\w*", dim)
        )
        return next(sizes, 0)
