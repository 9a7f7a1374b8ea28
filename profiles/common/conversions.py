"""A model in another precision, made once by the runtime's own tool."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pts_py.profiles.common.cache import Made, made, timed
from pts_py.profiles.common.graph import read_graph
from pts_py.profiles.common.inputs import Inputs
from pts_py.profiles.common.workload import WorkloadError, brief

CALIBRATION_REQUESTS = 128
CONVERSION = "Conversion time (ms)"
# A file of this name lies beside a model whose quantiser needed data.
CALIBRATED = ".calibrated"
_QUANTISED = {"DequantizeLinear", "FakeQuantize", "MatMulInteger", "ConvInteger", "MatMulNBits"}
_FIRST_PER_CHANNEL_OPSET = 13

# The source, the target, and what gives the inputs to calibrate on.
Converter = Callable[[Path, Path, Callable[[], Inputs]], None]


def converted(
    convert: Converter, source: Made, name: str, inputs: Callable[[], Inputs], key: object
) -> Made:
    """`key` must change with the source, the inputs and the tool."""

    def build(target: Path) -> None:
        try:
            convert(source.path, target, inputs)
        except (WorkloadError, ModuleNotFoundError):
            raise
        except Exception as error:
            raise WorkloadError(f"the model cannot be converted: {brief(error)}") from error

    result = made(name, (convert.__name__, key), build)
    return result._replace(costs=source.costs | result.costs)


def is_quantised(path: Path) -> bool:
    operators = {node.operator for node in read_graph(path).nodes}
    return any(name in _QUANTISED or name.startswith("QLinear") for name in operators)


def is_convolutional(path: Path) -> bool:
    count = Counter(node.operator for node in read_graph(path).nodes)
    return count["Conv"] + count["Convolution"] > count["MatMul"] + count["Gemm"]


def onnx_int8(source: Path, target: Path, inputs: Callable[[], Inputs]) -> None:
    """Static for convolutions and dynamic for the rest, as ONNX Runtime advises."""
    import onnx
    from onnxruntime import quantization

    model = onnx.load(source)
    # The quantiser rewrites nodes, and then trips over the shapes that an exporter left.
    del model.graph.value_info[:]
    opset = max(each.version for each in model.opset_import if each.domain in ("", "ai.onnx"))
    # With 8-bit weights, x86 processors without VNNI saturate and answer wrongly.
    how = {"per_channel": opset >= _FIRST_PER_CHANNEL_OPSET, "reduce_range": True}
    how["use_external_data_format"] = True
    if not is_convolutional(source):
        with timed(target, CONVERSION):
            operators = ["MatMul", "Attention", "LSTM"]
            quantization.quantize_dynamic(model, target, operators, **how)
        return
    target.with_name(CALIBRATED).touch()
    names = [each.name for each in model.graph.input]
    requests = iter(inputs().requests[:CALIBRATION_REQUESTS])

    class Reader:
        def get_next(self) -> dict[str, Any] | None:
            arrays = next(requests, {})
            return {name: arrays[name] for name in names if name in arrays} or None

    with timed(target, CONVERSION):
        unsigned = quantization.QuantType.QUInt8
        quantization.quantize_static(model, target, Reader(), activation_type=unsigned, **how)


def onnx_f16(source: Path, target: Path, _inputs: Callable[[], Inputs]) -> None:
    import onnx
    from onnxruntime.transformers.float16 import convert_float_to_float16

    with timed(target, CONVERSION):
        model = convert_float_to_float16(onnx.load(source), keep_io_types=True)
        onnx.save(model, target, save_as_external_data=True, location=f"{target.name}.data")


def openvino_int8(source: Path, target: Path, inputs: Callable[[], Inputs]) -> None:
    """NNCF's post-training quantisation."""
    from pts_py.profiles.common.runtimes import openvino_model as runtime

    import nncf  # isort: skip
    import openvino  # isort: skip

    with runtime.without_links(source, read_graph(source).external) as readable:
        model = runtime.read_model(readable)
        names = [spec.name for spec in runtime.input_specs(model, None)]
        requests = inputs().requests[:CALIBRATION_REQUESTS]
        data = nncf.Dataset([[arrays[name] for name in names] for arrays in requests])
        kind = None if is_convolutional(source) else nncf.ModelType.TRANSFORMER
        with timed(target, CONVERSION):
            model = nncf.quantize(model, data, subset_size=len(requests), model_type=kind)
            openvino.save_model(model, target, compress_to_fp16=False)
