"""The generated models by key, and their cached ONNX files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pts_py.profiles.common.cache import cached
from pts_py.profiles.common.models import classifiers, detectors, transformers
from pts_py.profiles.common.models.network import Network, Tensor
from pts_py.profiles.common.workload import BadInput

# Raise the number with any change to a model, so that no older file is measured.
CACHE = "models-1"
RESOLUTION = 224
TOKENS = 128


class Generated(NamedTuple):
    architecture: Callable[[Network, int], list[Tensor]]
    # Defaults for the free dimensions other than the batch.
    sizes: tuple[int, ...] = ()
    # For an int8 model, the key of the f32 model that it is made from.
    quantizes: str = ""

    @property
    def precision(self) -> str:
        return "int8" if self.quantizes else "f32"

    def network(self, resolution: int = RESOLUTION) -> Network:
        net = Network()
        net.outputs = self.architecture(net, resolution)
        return net


_resnet_50 = partial(classifiers.resnet, depths=(3, 4, 6, 3))

GENERATED = {
    "resnet-50": Generated(_resnet_50),
    "resnet-50-int8": Generated(_resnet_50, quantizes="resnet-50"),
    "resnet-152": Generated(partial(classifiers.resnet, depths=(3, 8, 36, 3))),
    "small-cnn": Generated(classifiers.squeezenet),
    "mobilenet-v2": Generated(classifiers.mobilenet_v2),
    "efficientnet-v2-l": Generated(classifiers.efficientnet_v2_l),
    "mobilenet-v2-ssd": Generated(detectors.mobilenet_v2_ssd),
    "yolov5s": Generated(detectors.yolov5s),
    "vit-b-16": Generated(transformers.vit),
    "bert-base": Generated(transformers.bert, (TOKENS,)),
    "bert-base-int8": Generated(transformers.bert, (TOKENS,), quantizes="bert-base"),
    "gpt-2": Generated(transformers.gpt2, (TOKENS,)),
}


def onnx_file(key: str, resolution: int = RESOLUTION) -> Path:
    """The model's file, generated on first use. Its batch size and sequence length are free."""
    try:
        return cached(f"{CACHE}/{key}-{resolution}.onnx", partial(_write_onnx, key, resolution))
    except ModuleNotFoundError as error:
        raise BadInput(
            f"generating {key} needs the package {error.name}, which this Python lacks. "
            "Install it there, or run the case once in the profile's own environment"
        ) from error


def _write_onnx(key: str, resolution: int, target: Path) -> None:
    # Imported late: a trial that finds its file needs neither onnx nor the time to load it.
    from pts_py.profiles.common.models.to_onnx import write_onnx

    model = GENERATED[key]
    if not model.quantizes:
        write_onnx(model.network(resolution), target)
        return
    from pts_py.profiles.common.models import quantization

    source = onnx_file(model.quantizes, resolution)
    if model.sizes:
        quantization.quantize_matrix_products(source, target)
    else:
        quantization.quantize_convolutions(source, target, model.network(resolution).inputs)
