"""Models and a function whose amount of work is known."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

LAYERS, MORE_LAYERS = 100, 103

# With SLOW set, one call in twenty does its work twice.
FUNCTION = """
import itertools, os
import numpy as np, onnxruntime

session = onnxruntime.InferenceSession("base.onnx")
feed = {"x": np.ones(session.get_inputs()[0].shape, "float32")}
calls, slow = itertools.count(), bool(os.environ.get("SLOW"))

def step():
    for _ in range(2 if next(calls) % 20 == 0 and slow else 1):
        session.run(None, feed)
"""


def write_model(path, layers, channels=32, size=28):
    """A chain of equal convolutions, each of which keeps the size of its input."""
    rng, nodes, weights = np.random.default_rng(0), [], []
    names = ["x", *(f"h{layer}" for layer in range(layers))]
    for layer in range(layers):
        kernel = rng.normal(0, (9 * channels) ** -0.5, (channels, channels, 3, 3))
        weights.append(numpy_helper.from_array(kernel.astype("float32"), f"w{layer}"))
        inputs = [names[layer], f"w{layer}"]
        nodes.append(helper.make_node("Conv", inputs, [names[layer + 1]], pads=[1] * 4))
    first, last = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, channels, size, size])
        for name in (names[0], names[-1])
    )
    graph = helper.make_graph(nodes, "chain", [first], [last], weights)
    opset = [helper.make_opsetid("", 17)]
    onnx.save(helper.make_model(graph, opset_imports=opset, ir_version=8), path)


def write_all(folder):
    folder.mkdir(parents=True, exist_ok=True)
    write_model(folder / "base.onnx", LAYERS)
    write_model(folder / "deeper.onnx", MORE_LAYERS)
    write_model(folder / "tiny.onnx", 3, size=8)
    write_model(folder / "tinier.onnx", 2, size=8)
    (folder / "work.py").write_text(FUNCTION)
