from collections import Counter
from functools import partial
from types import SimpleNamespace

import numpy as np
import onnx

from pts_py.profiles.common.inputs import make_inputs
from pts_py.profiles.common.models.classifiers import resnet
from pts_py.profiles.common.models.registry import Generated
from pts_py.profiles.common.models.to_onnx import write_onnx


def test_an_int8_resnet_is_the_one_that_onnx_runtimes_quantiser_makes(tmp_path, monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime as ort
    from onnxruntime import quantization

    from pts_py.profiles.common.models.quantization import CALIBRATION_BATCH, quantize_convolutions

    net = Generated(partial(resnet, depths=(2, 1, 1, 1))).network(32)
    source, ours, theirs = (tmp_path / f"{name}.onnx" for name in ("f32", "ours", "theirs"))
    write_onnx(net, source)
    quantize_convolutions(source, ours, net.inputs)
    arrays = make_inputs(net.inputs, CALIBRATION_BATCH).arrays
    feeds = iter([arrays])
    quantization.quantize_static(
        source,
        theirs,
        SimpleNamespace(get_next=lambda: next(feeds, None)),
        activation_type=quantization.QuantType.QUInt8,
        reduce_range=True,
        per_channel=True,
    )

    def operators(path):
        return Counter(node.op_type for node in onnx.load(path).graph.node)

    assert operators(ours) == operators(theirs)
    answers = [ort.InferenceSession(path).run(None, arrays)[0] for path in (ours, theirs)]
    assert np.linalg.norm(answers[0] - answers[1]) < 0.02 * np.linalg.norm(answers[1])
