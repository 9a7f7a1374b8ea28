"""What a model does with an input's values: which tables they index, and what work they steer."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from pts_py.profiles.common.graph import Graph, Node

# Operators of ONNX and of OpenVINO's IR, with the positions of the inputs that matter.
_BRANCHES = {"If": (0,), "Loop": (0, 1), "BeamSearch": range(7), "GreedySearch": range(4)}
_FILTERS = {"NonMaxSuppression": range(5), "NonZero": (0,), "Compress": (1,), "Unique": (0,)}
_SIZES = {
    **dict.fromkeys(("Reshape", "Expand", "Broadcast", "Tile", "TopK", "OneHot", "Split"), (1,)),
    **dict.fromkeys(("Pad", "Upsample", "DFT", "Col2Im", "CenterCropPad", "AffineGrid"), (1,)),
    **dict.fromkeys(("Slice", "StridedSlice", "Resize", "Interpolate", "STFT"), range(1, 5)),
    **dict.fromkeys(("LSTM", "GRU", "RNN"), (4,)),
    "ConstantOfShape": (0,),
    "Range": range(3),
    "GroupQueryAttention": (5, 6),
    "LSTMSequence": (3,),
    "GRUSequence": (2,),
    "Dropout": (2,),
}
_READS_NO_VALUES = {"Shape", "ShapeOf", "Size", "OptionalHasElement", "SequenceLength"}
# These hand the values of their first input on as they are.
_KEEPS_VALUES = {
    *("Identity", "Cast", "Convert", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose"),
    *("Expand", "Broadcast", "Tile", "Slice", "StridedSlice", "Split", "Gather"),
}
_DECODES_WEIGHTS = {"Identity", "Cast", "Convert", "DequantizeLinear", "Multiply", "Subtract"}
# By the position of the indices, that of their table.
_LOOKUPS = {
    "Gather": {1: 0},
    "GatherBlockQuantized": {1: 0},
    "EmbedLayerNormalization": {0: 2, 1: 4, 8: 3},
}


class InputUses:
    def __init__(self, graph: Graph) -> None:
        self._constants = graph.constants
        self._makers = {name: node for node in graph.nodes for name in node.outputs}
        self._readers: dict[str, list[tuple[Node, int]]] = defaultdict(list)
        for node in graph.nodes:
            for position, name in enumerate(node.inputs):
                self._readers[name].append((node, position))

    def table_rows(self, name: str) -> int | None:
        """The rows of the smallest table that the input indexes."""
        uses = self._uses(name, lambda node, at: at == 0 and node.operator in _KEEPS_VALUES)
        rows = [
            self._rows(node.inputs[_LOOKUPS[node.operator][at]], node.axis)
            for node, at in uses
            if at in _LOOKUPS.get(node.operator, ())
        ]
        return min(filter(None, rows), default=None)

    def steers(self, name: str, *, sizes: bool, filters: bool) -> str:
        """An operator whose work depends on the input's values, or nothing.

        Branches and loops always count. `sizes` adds the operators that take a size as an input,
        and `filters` those that keep some of the values.
        """
        positions = _BRANCHES | (_SIZES if sizes else {}) | (_FILTERS if filters else {})
        uses = self._uses(name, lambda node, _: node.operator not in _READS_NO_VALUES)
        return next((n.operator for n, at in uses if at in positions.get(n.operator, ())), "")

    def _uses(self, name: str, passes: Callable[[Node, int], bool]) -> Iterator[tuple[Node, int]]:
        """Each node that the values reach, with the position at which they enter it."""
        seen, waiting = {name, ""}, [name]
        while waiting:
            for node, position in self._readers[waiting.pop()]:
                yield node, position
                if passes(node, position):
                    waiting += [output for output in node.outputs if output not in seen]
                    seen.update(node.outputs)

    def _rows(self, table: str, axis: int) -> int | None:
        for _ in range(len(_DECODES_WEIGHTS)):
            if (maker := self._makers.get(table)) and maker.operator in _DECODES_WEIGHTS:
                table = maker.inputs[0]
        shape = self._constants.get(table, ())
        return shape[axis] if -len(shape) <= axis < len(shape) else None
