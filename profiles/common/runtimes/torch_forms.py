"""A Torch module and its inputs in the precision and layout that were asked for."""

import copy
import dataclasses
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import torch
from torch import nn
from torch.utils._python_dispatch import TorchDispatchMode

from pts_py.profiles.common.given_inputs import Arrays
from pts_py.profiles.common.sources import Program
from pts_py.profiles.common.workload import BadInput

# The type of the floats. In int8, those are what is left unquantised.
DTYPES = {"f32": torch.float32, "bf16": torch.bfloat16, "f16": torch.float16, "int8": torch.float32}
_NAMES = {torch.float64: "f64", torch.float32: "f32", torch.bfloat16: "bf16", torch.float16: "f16"}
# The operators that do a network's multiplications.
_HEAVY = re.compile(r"conv(olution|\dd|_transpose)|linear|mm$|matmul|attention|lstm|gru|encoder")


def tensors_of(
    arrays: Arrays, device: str = "cpu", dtype: Any = None, channels_last: bool = False
) -> list[Any]:
    tensors = [torch.tensor(array, device=device) for array in arrays.values()]
    tensors = [t.to(dtype) if dtype and t.is_floating_point() else t for t in tensors]
    layout = torch.channels_last
    return [t.to(memory_format=layout) if channels_last and t.ndim == 4 else t for t in tensors]


def output_tensors(value: Any) -> list[Any]:
    """The tensors in what a module returned, in order."""
    if tensors := list(_tensors(value)):
        return tensors
    raise BadInput(f"the model returns {type(value).__name__}, which holds no tensor")


def _tensors(value: Any) -> Iterator[Any]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, Mapping):
        yield from _tensors(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _tensors(item)
    elif dataclasses.is_dataclass(value):
        yield from _tensors([getattr(value, field.name) for field in dataclasses.fields(value)])


class Flat(nn.Module):  # type: ignore[misc]  # Torch is not there when types are checked.
    """Tensors in and tensors out, as exporters want. With `cast`, it computes in that type."""

    def __init__(self, program: Program, cast: Any = None) -> None:
        super().__init__()
        self.inner, self.arrange = program
        self.cast, self.training = None if cast == torch.float32 else cast, False

    def forward(self, *tensors: Any) -> tuple[Any, ...]:
        args, kwargs = self.arrange(self._floats(tensors, self.cast))
        return self._floats(output_tensors(self.inner(*args, **kwargs)), torch.float32)

    def _floats(self, tensors: Sequence[Any], dtype: Any) -> tuple[Any, ...]:
        return tuple(t.to(dtype) if self.cast and t.is_floating_point() else t for t in tensors)


def layer_types(call: Callable[[], object]) -> dict[str, int]:
    """How many of one call's multiplications, or else of all its operators, use each type."""
    heavy, light = Counter[str](), Counter[str]()

    class Watcher(TorchDispatchMode):  # type: ignore[misc]
        def __torch_dispatch__(
            self, operator: Any, _: Any, args: Any = (), kwargs: Any = None
        ) -> Any:
            space, _, name = operator.name().partition(".")[0].partition("::")
            dtype = next((each.dtype for each in args if isinstance(each, torch.Tensor)), None)
            is_heavy = _HEAVY.search(name)
            is_int8 = is_heavy and ("quantized" in space + name or name == "_int_mm")
            if found := "int8" if is_int8 else _NAMES.get(dtype):
                (heavy if is_heavy else light)[found] += 1
            return operator(*args, **kwargs or {})

    with torch.no_grad(), Watcher():
        call()
    return dict((heavy or light).most_common())


def quantised(module: Any, calibrate: Callable[[Any], None]) -> Any:
    """In int8: statically if it is mostly convolutions, and otherwise dynamically."""
    from torch.ao import quantization
    from torch.ao.quantization.quantize_fx import convert_fx

    kinds = Counter(type(each).__name__[:4] for each in module.modules())
    holder = nn.Sequential(module)
    if kinds["Conv"] <= kinds["Line"]:
        config = quantization.per_channel_dynamic_qconfig
        layers = {nn.Linear: config, nn.LSTM: config, nn.GRU: config}
        return quantization.quantize_dynamic(holder, layers, inplace=True)[0]
    places = list(_observed(holder))
    calibrate(holder[0])
    for parent, name in places:
        setattr(parent, name, convert_fx(getattr(parent, name)))
    return holder[0]


def _observed(parent: Any) -> Iterator[tuple[Any, str]]:
    """Put observers into the largest parts that can be traced, and tell where those are."""
    from torch.ao.quantization import get_default_qconfig_mapping
    from torch.ao.quantization.quantize_fx import prepare_fx

    mapping = get_default_qconfig_mapping(torch.backends.quantized.engine)
    for name, child in list(parent.named_children()):
        if not any(isinstance(each, nn.modules.conv._ConvNd) for each in child.modules()):
            continue
        whole = child if list(child.children()) else nn.Sequential(child)
        try:
            setattr(parent, name, prepare_fx(copy.deepcopy(whole), mapping, ()))
        except Exception:
            yield from _observed(child)
        else:
            yield parent, name
