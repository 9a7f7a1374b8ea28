"""Builds a network from the modules and functions that a Torch user would write it with."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import fx, nn
from torch.nn import functional

from pts_py.profiles.common.models.network import EPSILON, Layer, Network

ACTIVATIONS: dict[str, Callable[[], Any]] = {
    "relu": partial(nn.ReLU, inplace=True),
    "relu6": partial(nn.ReLU6, inplace=True),
    "silu": partial(nn.SiLU, inplace=True),
    "sigmoid": nn.Sigmoid,
    "tanh": nn.Tanh,
    "gelu": nn.GELU,
    "gelu_tanh": partial(nn.GELU, approximate="tanh"),
}
# Where each of a normalised convolution's weights goes in its pair of modules.
CONV_NORM_KEYS = {
    "weight": "0.weight",
    "scale": "1.weight",
    "bias": "1.bias",
    "running_mean": "1.running_mean",
    "running_var": "1.running_var",
}


def seeded_state(net: Network) -> dict[str, Any]:
    state = {}
    for layer in net.layers:
        for key in layer.weights:
            place = CONV_NORM_KEYS[key] if "scale" in layer.weights else key
            state[f"{layer.name}.{place}"] = torch.from_numpy(layer.values(key))
    return state


def to_torch(net: Network, state: dict[str, Any]) -> Any:
    """A module in evaluation mode whose `forward` is straight-line Python."""
    graph, modules = fx.Graph(), {}
    nodes = {spec.name: graph.placeholder(spec.name) for spec in net.inputs}
    for layer in net.layers:
        arguments = tuple(nodes[tensor.name] for tensor in layer.inputs)
        if layer.kind in FUNCTIONS:
            nodes[layer.name] = graph.call_function(
                FUNCTIONS[layer.kind], arguments, layer.settings
            )
        else:
            modules[layer.name] = _module(layer)
            nodes[layer.name] = graph.call_module(layer.name, arguments)
    graph.output(tuple(nodes[tensor.name] for tensor in net.outputs))
    model = fx.GraphModule(modules, graph)
    model.load_state_dict(state, assign=True)
    return model.eval()


def _module(layer: Layer) -> Any:
    shape = layer.weights["weight"].shape if layer.weights else ()
    settings = layer.settings
    # On the meta device no time goes into weights that are about to be replaced.
    makers: dict[str, Callable[[], Any]] = {
        "conv": lambda: _conv(layer),
        "linear": lambda: nn.Linear(shape[1], shape[0], device="meta"),
        "layer_norm": lambda: nn.LayerNorm(shape, EPSILON, device="meta"),
        "embed": lambda: nn.Embedding.from_pretrained(torch.empty(shape, device="meta"), False),
        "add_positions": lambda: Learnt(shape, _add_positions),
        "patch_tokens": lambda: Learnt(shape, _patch_tokens),
        "activate": lambda: ACTIVATIONS[settings["function"]](),
        "max_pool": lambda: nn.MaxPool2d(
            settings["kernel"], settings["stride"], settings["padding"]
        ),
        "global_pool": lambda: nn.AdaptiveAvgPool2d(1),
        "flatten": nn.Flatten,
        "upsample": lambda: nn.Upsample(scale_factor=2),
    }
    return makers[layer.kind]()


def _conv(layer: Layer) -> Any:
    width, _, kernel, _ = layer.weights["weight"].shape
    normalised = "scale" in layer.weights
    conv = nn.Conv2d(
        layer.inputs[0].width, width, kernel, bias=not normalised, device="meta", **layer.settings
    )
    return nn.Sequential(conv, nn.BatchNorm2d(width, EPSILON)) if normalised else conv


class Learnt(nn.Module):  # type: ignore[misc]  # Torch is not there when types are checked.
    """A function of one input and one parameter."""

    def __init__(self, shape: tuple[int, ...], function: Callable[[Any, Any], Any]) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(shape, device="meta"))
        self.function = function

    def forward(self, x: Any) -> Any:
        return self.function(x, self.weight)


def _add_positions(x: Any, table: Any) -> Any:
    return x + table[: x.shape[1]]


def _patch_tokens(patches: Any, class_token: Any) -> Any:
    tokens = patches.flatten(2).transpose(1, 2)
    return torch.cat([class_token.expand(tokens.shape[0], -1, -1), tokens], dim=1)


def _add(branch: Any, shortcut: Any) -> Any:
    return branch.add_(shortcut)


def _concat(*parts: Any) -> Any:
    return torch.cat(parts, dim=1)


def _padding_mask(mask: Any) -> Any:
    return (1.0 - mask[:, None, None, :].float()) * torch.finfo(torch.float32).min


def _attention(
    query: Any, key: Any, value: Any, mask: Any = None, *, heads: int, causal: bool
) -> Any:
    mask = mask if mask is None else mask.to(query.dtype)
    by_head = [x.view(*x.shape[:2], heads, -1).transpose(1, 2) for x in (query, key, value)]
    mixed = functional.scaled_dot_product_attention(*by_head, attn_mask=mask, is_causal=causal)
    return mixed.transpose(1, 2).flatten(2)


def _first_token(x: Any) -> Any:
    return x[:, 0]


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "add": _add,
    "multiply": torch.mul,
    "concat": _concat,
    "padding_mask": _padding_mask,
    "attention": _attention,
    "first_token": _first_token,
}
