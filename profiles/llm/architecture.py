"""The decoder of the Llama family: its sizes and its tensors, by the names of transformers."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pts_py.profiles.common.workload import BadInput

Floats = NDArray[np.float32]
FAMILIES = ("llama", "mistral", "qwen2", "qwen3")
EMBEDDING, HEAD = "model.embed_tokens.weight", "lm_head.weight"
LAST_NORM = "model.norm.weight"
# Runtimes want an end token and one for padding. No prompt holds it, and it ends no request.
END = 0


class Architecture(NamedTuple):
    family: str
    layers: int
    width: int
    inner: int
    heads: int
    cache_heads: int
    head_size: int
    vocabulary: int
    context: int
    epsilon: float
    theta: float
    # Whether the output layer is the embedding.
    tied: bool
    # What each rotary frequency is divided by, if the context is stretched.
    stretch: tuple[float, ...] = ()

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> Self:
        require_family(config.get("model_type"))
        rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
        kind = rope.get("rope_type") or rope.get("type") or "default"
        unknown = [key for key in ("quantization_config", "attention_bias") if config.get(key)]
        unknown += [f"rope_type {kind}"] if kind not in ("default", "llama3") else []
        if unknown:
            raise BadInput(f"llm cannot convert a model with {' and '.join(unknown)}")
        width, heads = config["hidden_size"], config["num_attention_heads"]
        context = config["max_position_embeddings"]
        # Within a sliding window, attention is the usual one.
        window = config.get("use_sliding_window", True) and config.get("sliding_window")
        plain = cls(
            family=config["model_type"],
            layers=config["num_hidden_layers"],
            width=width,
            inner=config["intermediate_size"],
            heads=heads,
            cache_heads=config.get("num_key_value_heads") or heads,
            head_size=config.get("head_dim") or width // heads,
            vocabulary=config["vocab_size"],
            context=min(context, window or context),
            epsilon=config.get("rms_norm_eps", 1e-6),
            theta=float(rope.get("rope_theta") or config.get("rope_theta") or 10_000),
            tied=bool(config.get("tie_word_embeddings")),
        )
        return plain._replace(stretch=_llama3(plain, rope)) if kind == "llama3" else plain

    @property
    def head(self) -> str:
        return EMBEDDING if self.tied else HEAD

    @property
    def frequencies(self) -> NDArray[np.float64]:
        plain = self.theta ** -(np.arange(0, self.head_size, 2) / self.head_size)
        return np.asarray(plain / (self.stretch or 1))

    def rotations(self, positions: int) -> tuple[Floats, Floats]:
        """The cosines and sines, by position and frequency."""
        angles = np.outer(np.arange(positions), self.frequencies)
        return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)

    def tensors(self) -> dict[str, tuple[int, ...]]:
        """Every tensor's shape. A matrix has a row for each output."""
        queries, keys = self.heads * self.head_size, self.cache_heads * self.head_size
        layer: dict[str, tuple[int, ...]] = {
            "input_layernorm.weight": (self.width,),
            "self_attn.q_proj.weight": (queries, self.width),
            "self_attn.k_proj.weight": (keys, self.width),
            "self_attn.v_proj.weight": (keys, self.width),
            "self_attn.o_proj.weight": (self.width, queries),
            "post_attention_layernorm.weight": (self.width,),
            "mlp.gate_proj.weight": (self.inner, self.width),
            "mlp.up_proj.weight": (self.inner, self.width),
            "mlp.down_proj.weight": (self.width, self.inner),
        }
        if self.family == "qwen2":
            layer |= {f"self_attn.{p}_proj.bias": (queries if p == "q" else keys,) for p in "qkv"}
        if self.family == "qwen3":
            layer |= {f"self_attn.{p}_norm.weight": (self.head_size,) for p in "qk"}
        table = (self.vocabulary, self.width)
        layers = {f"model.layers.{n}.{k}": v for n in range(self.layers) for k, v in layer.items()}
        return {EMBEDDING: table, **layers, LAST_NORM: (self.width,), self.head: table}

    @property
    def parameters(self) -> int:
        return sum(map(math.prod, self.tensors().values()))

    @property
    def parameters_read(self) -> int:
        """For each token: all but an embedding, of which one row is looked up."""
        return self.parameters - (0 if self.tied else self.vocabulary * self.width)


def require_family(family: object) -> None:
    if family not in FAMILIES:
        raise BadInput(f"llm takes the architectures {', '.join(FAMILIES)}, and not {family}")


def _llama3(plain: Architecture, rope: Mapping[str, Any]) -> tuple[float, ...]:
    """Slow rotations are stretched by the whole factor, quick ones not at all."""
    turns = rope["original_max_position_embeddings"] * plain.frequencies / (2 * math.pi)
    kept = np.interp(turns, [rope["low_freq_factor"], rope["high_freq_factor"]], [0, 1])
    return tuple(1 / ((1 - kept) / rope["factor"] + kept))
