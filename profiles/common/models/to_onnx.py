"""Writes a network as ONNX, in the patterns that exporters use and runtimes know how to fuse."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from pts_py.profiles.common.models.network import EPSILON, Layer, Network

# Set here, as the onnx package's own defaults are often too new for the runtimes.
OPSET = 17
IR_VERSION = 8
# The protobuf key of a model's graph.
GRAPH_FIELD = b"\x3a"
MASKED = float(np.finfo(np.float32).min)


def write_onnx(net: Network, path: Path) -> None:
    """Write the graph in pieces, as protobuf is slow to serialise one large message."""
    graph, weights = _graph(net)
    pieces = [graph.SerializeToString(), *weights]
    model = onnx.ModelProto(ir_version=IR_VERSION, producer_name="pts-py")
    opsets = onnx.ModelProto(opset_import=[helper.make_opsetid("", OPSET)])
    with path.open("wb") as file:
        file.write(model.SerializeToString() + GRAPH_FIELD + _varint(sum(map(len, pieces))))
        file.writelines([*pieces, opsets.SerializeToString()])


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _graph(net: Network) -> tuple[onnx.GraphProto, list[bytes]]:
    """The graph without its weights, and each weight as a serialised graph of its own."""
    graph = onnx.GraphProto()
    graph.name = "generated"
    for name, dtype, dims, *_ in net.inputs:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        graph.input.append(helper.make_tensor_value_info(name, element, dims))
    writer = _Writer(graph)
    for layer in net.layers:
        getattr(writer, layer.kind)(layer, *(tensor.name for tensor in layer.inputs))
        graph.node[-1].output[0] = layer.name
    for name, _, rank in net.outputs:
        dims = ("batch_size", *[None] * (rank - 1))
        graph.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, dims))
    return graph, writer.weights


class _Writer:
    """One method for each kind of layer. The last node that it adds gives the layer's output."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        self.graph = graph
        self.weights: list[bytes] = []
        self.causal_mask = ""

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node. An input is a tensor's name, or the value of a constant."""
        name = f"{operator}_{len(self.graph.node)}"
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.graph.node.append(helper.make_node(operator, names, [name], name, **attributes))
        return name

    def constant(self, value: Any) -> str:
        array = np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64, copy=False)
        name = f"constant_{len(self.weights)}"
        piece = onnx.GraphProto(initializer=[numpy_helper.from_array(array, name)])
        self.weights.append(piece.SerializeToString())
        return name

    def conv(self, layer: Layer, x: str) -> None:
        weight, bias = layer.values("weight"), layer.values("bias")
        if "scale" in layer.weights:
            # Exporters fold batch normalisation into the convolution.
            factor = layer.values("scale") / np.sqrt(layer.values("running_var") + EPSILON)
            weight *= factor[:, None, None, None]
            bias -= layer.values("running_mean") * factor
        window = _window(weight.shape[-1], layer)
        self.node("Conv", x, weight, bias, group=layer.settings["groups"], **window)

    def linear(self, layer: Layer, x: str) -> None:
        weight, bias = layer.values("weight"), layer.values("bias")
        if layer.inputs[0].rank == 2:
            self.node("Gemm", x, weight, bias, transB=1)
        else:
            self.node("Add", self.node("MatMul", x, weight.T), bias)

    def layer_norm(self, layer: Layer, x: str) -> None:
        weight, bias = layer.values("weight"), layer.values("bias")
        self.node("LayerNormalization", x, weight, bias, axis=-1, epsilon=EPSILON)

    def activate(self, layer: Layer, x: str) -> None:
        match layer.settings["function"]:
            case "relu6":
                self.node("Clip", x, 0.0, 6.0)
            case "silu":
                self.node("Mul", x, self.node("Sigmoid", x))
            case "gelu":
                gate = self.node("Add", self.node("Erf", self.node("Div", x, math.sqrt(2))), 1.0)
                self.node("Mul", self.node("Mul", x, gate), 0.5)
            case "gelu_tanh":
                half = self.node("Mul", x, 0.5)
                inner = self.node("Add", x, self.node("Mul", self.node("Pow", x, 3.0), 0.044715))
                gate = self.node("Tanh", self.node("Mul", inner, math.sqrt(2 / math.pi)))
                self.node("Mul", half, self.node("Add", gate, 1.0))
            case function:
                self.node(function.capitalize(), x)

    def add(self, _: Layer, branch: str, shortcut: str) -> None:
        self.node("Add", branch, shortcut)

    def multiply(self, _: Layer, x: str, gate: str) -> None:
        self.node("Mul", x, gate)

    def concat(self, _: Layer, *parts: str) -> None:
        self.node("Concat", *parts, axis=1)

    def max_pool(self, layer: Layer, x: str) -> None:
        self.node("MaxPool", x, **_window(layer.settings["kernel"], layer))

    def global_pool(self, _: Layer, x: str) -> None:
        self.node("GlobalAveragePool", x)

    def flatten(self, _: Layer, x: str) -> None:
        self.node("Flatten", x, axis=1)

    def upsample(self, _: Layer, x: str) -> None:
        rounding = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
        self.node("Resize", x, "", [1.0, 1.0, 2.0, 2.0], mode="nearest", **rounding)

    def embed(self, layer: Layer, ids: str) -> None:
        self.node("Gather", layer.values("weight"), ids)

    def add_positions(self, layer: Layer, x: str) -> None:
        length = self.node("Shape", x, start=1, end=2)
        self.node("Add", x, self.node("Slice", layer.values("weight"), [0], length, [0]))

    def patch_tokens(self, layer: Layer, patches: str) -> None:
        tokens = self.node("Transpose", self.node("Reshape", patches, [0, 0, -1]), perm=[0, 2, 1])
        shape = self.node("Concat", self.node("Shape", patches, end=1), [1, 1], axis=0)
        self.node("Concat", self.node("Expand", layer.values("weight"), shape), tokens, axis=1)

    def padding_mask(self, _: Layer, mask: str) -> None:
        kept = self.node("Cast", self.node("Unsqueeze", mask, [1, 2]), to=onnx.TensorProto.FLOAT)
        self.node("Mul", self.node("Sub", 1.0, kept), MASKED)

    def attention(self, layer: Layer, query: str, key: str, value: str, mask: str = "") -> None:
        width, heads = layer.inputs[0].width, layer.settings["heads"]

        def split(x: str, order: list[int]) -> str:
            by_head = self.node("Reshape", x, [0, 0, heads, width // heads])
            return self.node("Transpose", by_head, perm=order)

        scores = self.node("MatMul", split(query, [0, 2, 1, 3]), split(key, [0, 2, 3, 1]))
        scores = self.node("Div", scores, math.sqrt(width // heads))
        if layer.settings["causal"]:
            mask = self.causal_mask = self.causal_mask or self.later_tokens_masked(query)
        if mask:
            scores = self.node("Add", scores, mask)
        mixed = self.node(
            "MatMul", self.node("Softmax", scores, axis=-1), split(value, [0, 2, 1, 3])
        )
        self.node("Reshape", self.node("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, width])

    def later_tokens_masked(self, x: str) -> str:
        length = self.node("Shape", x, start=1, end=2)
        square = self.node("Expand", MASKED, self.node("Concat", length, length, axis=0))
        return self.node("Trilu", square, 1, upper=1)

    def first_token(self, _: Layer, x: str) -> None:
        self.node("Gather", x, 0, axis=1)


def _window(kernel: int, layer: Layer) -> dict[str, list[int]]:
    return {
        "kernel_shape": [kernel] * 2,
        "strides": [layer.settings["stride"]] * 2,
        "pads": [layer.settings["padding"]] * 4,
    }
