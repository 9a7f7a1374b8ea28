"""Tiny ONNX files that stand for a user's own."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def save(path, nodes, inputs, weights=(), opset=17, **saving):
    graph = helper.make_graph(
        nodes,
        "small",
        [helper.make_tensor_value_info(*each) for each in inputs],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(array, name) for name, array in dict(weights).items()],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", opset)])
    onnx.save(model, path, **saving)
    return path


def elementwise(path, dims=("batch", 4), operator="Relu", opset=17):
    node = helper.make_node(operator, ["x"], ["y"])
    return save(path, [node], [("x", TensorProto.FLOAT, dims)], opset=opset)


def text_encoder(path):
    """Two integer inputs with a free length, and weights in a file of their own."""
    nodes = [
        helper.make_node("Mul", ["input_ids", "attention_mask"], ["ids"]),
        helper.make_node("Gather", ["table", "ids"], ["y"]),
    ]
    dims = ("batch_size", "sequence_length")
    inputs = [(name, TensorProto.INT64, dims) for name in ("input_ids", "attention_mask")]
    table = np.arange(400, dtype=np.float32).reshape(100, 4)
    external = {"save_as_external_data": True, "location": "weights.data"}
    return save(path, nodes, inputs, {"table": table}, **external)


def classifier(path):
    """Two convolutions, and ten scores for each image."""
    nodes = [
        helper.make_node("Conv", ["x", "first"], ["a"]),
        helper.make_node("Relu", ["a"], ["b"]),
        helper.make_node("Conv", ["b", "second"], ["c"]),
        helper.make_node("Flatten", ["c"], ["y"]),
    ]
    shapes = {"first": (16, 8, 3, 3), "second": (10, 16, 4, 4)}
    random = np.random.default_rng(0)
    weights = {name: random.normal(size=shape).astype("float32") for name, shape in shapes.items()}
    return save(path, nodes, [("x", TensorProto.FLOAT, ("batch", 8, 6, 6))], weights)


def from_text(path, graph):
    """A model in ONNX's text syntax, from its signature on."""
    header = '<ir_version: 10, opset_import: ["": 21, "ai.onnx.ml": 1, "custom": 1]> small '
    onnx.save(onnx.parser.parse_model(header + graph), path)
    return path
