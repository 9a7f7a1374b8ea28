"""Makes the int8 form of a generated model, as ONNX Runtime's own quantiser does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from pts_py.profiles.common.inputs import make_inputs
from pts_py.profiles.common.shapes import InputSpec
from pts_py.profiles.common.threads import auto_threads

CALIBRATION_BATCH = 4
# Weights keep to 7 bits: with 8, x86 processors without VNNI saturate and answer wrongly.
WEIGHT_LIMIT = 64
# The output of these has the scale of their input.
KEEPS_SCALE = ("MaxPool", "Flatten")


def quantize_matrix_products(source: Path, target: Path) -> None:
    """Dynamic quantisation, as is usual for transformers."""
    from onnxruntime.quantization import quantize_dynamic

    quantize_dynamic(
        source, target, op_types_to_quantize=["MatMul"], reduce_range=True, per_channel=True
    )


def quantize_convolutions(source: Path, target: Path, specs: Sequence[InputSpec]) -> None:
    """Static QDQ with uint8 activations: the fast form for CNNs, and one that OpenVINO reads.

    ONNX Runtime's `quantize_static` gives the same model, but loops over the channels in Python.
    """
    model = onnx.load(source)
    layers, result = list(model.graph.node), model.graph.output[0].name
    weights = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
    writer = _Writer(model.graph, _ranges(model, specs))
    model.graph.ClearField("node")
    model.graph.ClearField("initializer")
    writer.activation(specs[0].name, specs[0].name)
    # A range that starts at 0 does the work of a Relu.
    rectified = {node.input[0]: node.output[0] for node in layers if node.op_type == "Relu"}
    for node in (each for each in layers if each.op_type != "Relu"):
        first, output = node.input[0], rectified.get(node.output[0], node.output[0])
        if node.op_type in ("Conv", "Gemm"):
            node.input[1:] = writer.weights(first, *((n, weights[n]) for n in node.input[1:]))
        if node.op_type in KEEPS_SCALE:
            writer.ranges[output] = writer.ranges[first]
        node.input[:] = [writer.restored.get(name, name) for name in node.input]
        node.output[0] = f"{output}_float"
        model.graph.node.append(node)
        writer.activation(output, node.output[0])
    model.graph.node[-1].output[0] = result
    target.write_bytes(model.SerializeToString())


def _ranges(model: onnx.ModelProto, specs: Sequence[InputSpec]) -> dict[str, tuple[Any, Any]]:
    """The least and greatest value of each tensor on seeded inputs, with 0 between them."""
    arrays = make_inputs(specs, CALIBRATION_BATCH).arrays
    # The last node's output is the model's own.
    inner = [onnx.ValueInfoProto(name=node.output[0]) for node in model.graph.node[:-1]]
    model.graph.output.extend(inner)
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = auto_threads()
    session = ort.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    names = [each.name for each in model.graph.output]
    del model.graph.output[-len(inner) :]
    tensors = {**arrays, **dict(zip(names, session.run(names, arrays), strict=True))}
    return {name: (min(each.min(), 0), max(each.max(), 0)) for name, each in tensors.items()}


class _Writer:
    def __init__(self, graph: onnx.GraphProto, ranges: dict[str, tuple[Any, Any]]) -> None:
        self.graph, self.ranges = graph, ranges
        self.scales: dict[str, np.float32] = {}
        # For each activation, its name after it was quantised and restored.
        self.restored: dict[str, str] = {}

    def activation(self, name: str, source: str) -> None:
        low, high = self.ranges[name]
        scale = self.scales[name] = np.float32(float(high - low) / 255)
        zero = np.uint8(np.round(-low / scale))
        grid = [self._constant(f"{name}_scale", scale), self._constant(f"{name}_zero", zero)]
        quantized = self._node("QuantizeLinear", [source, *grid], f"{name}_quantized")
        self.restored[name] = self._node("DequantizeLinear", [quantized, *grid], f"{name}_restored")

    def weights(self, source: str, *weight_and_bias: tuple[str, NDArray[Any]]) -> list[str]:
        """Quantise each output channel by itself."""
        (weight_name, weight), (bias_name, bias) = weight_and_bias
        rows = weight.reshape(len(weight), -1)
        scale = np.abs(rows).max(axis=1) / WEIGHT_LIMIT
        whole = np.rint(rows / scale[:, None]).astype(np.int8).reshape(weight.shape)
        bias_scale = scale * self.scales[source]
        return [
            self._stored(weight_name, whole, scale),
            self._stored(bias_name, np.rint(bias / bias_scale).astype(np.int32), bias_scale),
        ]

    def _stored(self, name: str, whole: NDArray[Any], scale: NDArray[Any]) -> str:
        parts = {"quantized": whole, "scale": scale, "zero": np.zeros(len(scale), whole.dtype)}
        inputs = [self._constant(f"{name}_{part}", value) for part, value in parts.items()]
        return self._node("DequantizeLinear", inputs, name, axis=0)

    def _constant(self, name: str, value: Any) -> str:
        self.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def _node(self, operator: str, inputs: list[str], output: str, **attributes: Any) -> str:
        self.graph.node.append(helper.make_node(operator, inputs, [output], output, **attributes))
        return output
