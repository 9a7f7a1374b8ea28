"""Makes the int8 form of a generated model with ONNX Runtime's own quantiser."""

from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace

from onnxruntime import quantization

from pts_py.profiles.common.inputs import make_inputs
from pts_py.profiles.common.shapes import InputSpec

CALIBRATION_BATCH = 4
# Weights keep to 7 bits: with 8, x86 processors without VNNI saturate and answer wrongly.
WEIGHTS = {"weight_type": quantization.QuantType.QInt8, "reduce_range": True, "per_channel": True}


def quantize_convolutions(source: Path, target: Path, specs: Sequence[InputSpec]) -> None:
    """Static QDQ with uint8 activations: the fast form for CNNs, and one that OpenVINO reads."""
    feeds = iter([make_inputs(specs, CALIBRATION_BATCH).arrays])
    quantization.quantize_static(
        source,
        target,
        SimpleNamespace(get_next=lambda: next(feeds, None)),
        quant_format=quantization.QuantFormat.QDQ,
        activation_type=quantization.QuantType.QUInt8,
        **WEIGHTS,
    )


def quantize_matrix_products(source: Path, target: Path) -> None:
    """Dynamic quantisation, as is usual for transformers."""
    quantization.quantize_dynamic(source, target, op_types_to_quantize=["MatMul"], **WEIGHTS)
