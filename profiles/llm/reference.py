"""The model in plain NumPy, with the same rounded weights: what every backend must agree with."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pts_py.profiles.common.seeded import uniform
from pts_py.profiles.llm.architecture import EMBEDDING, END, LAST_NORM, Architecture, Floats
from pts_py.profiles.llm.models import Model
from pts_py.profiles.llm.weights import rounded

Ids = NDArray[np.int32]
PROMPT, TOKENS = 24, 3
_CANDIDATES = 8
# Rounded weights are kept between tokens up to this many parameters.
_MOST_KEPT = 200_000_000


class Answer(NamedTuple):
    prompt: Ids
    # The logarithm of the probability of each of the prompt's tokens after the first.
    prompt_scores: Floats
    # The greedy tokens, and the logits that each was chosen from.
    tokens: Ids
    logits: Floats


def write_answer(model: Model, weights: str, path: Path) -> None:
    """Of several prompts, keep the one whose tokens win most clearly, so no rounding flips one."""

    def tensor(name: str) -> Floats:
        return rounded(model.tensor(name), weights)

    architecture = model.architecture
    decoder = Decoder(
        architecture, cache(tensor) if architecture.parameters < _MOST_KEPT else tensor
    )
    prompts = uniform("check", (_CANDIDATES, PROMPT), END + 1, architecture.vocabulary).astype(
        np.int32
    )
    read = decoder(prompts)
    steps = [read[:, -1]]
    while len(steps) < TOKENS:
        steps.append(decoder(steps[-1].argmax(-1)[:, None])[:, -1])
    logits = np.stack(steps, axis=1)
    leads = np.diff(np.partition(logits, -2)[..., -2:])[..., 0] * (logits.argmax(-1) != END)
    best = leads.min(axis=1).argmax()
    scores = log_softmax(read[best, :-1])[np.arange(PROMPT - 1), prompts[best, 1:]]
    np.savez(path, *Answer(prompts[best], scores, logits[best].argmax(-1), logits[best]))


def read_answer(path: Path) -> Answer:
    with np.load(path) as arrays:
        return Answer(*arrays.values())


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(-1, keepdims=True)))


class Decoder:
    """Each call reads further ids of each sequence, and gives the logits at all of them."""

    def __init__(self, architecture: Architecture, tensor: Callable[[str], Floats]) -> None:
        self._architecture = architecture
        self._tensor = tensor
        self._names = architecture.tensors()
        self._cache: dict[str, Floats] = {}
        self._depth = 0

    def __call__(self, ids: Ids) -> Floats:
        self._depth += ids.shape[1]
        state = self._tensor(EMBEDDING)[ids]
        for layer in (f"model.layers.{n}" for n in range(self._architecture.layers)):
            normed = self._norm(state, f"{layer}.input_layernorm.weight")
            state = state + self._attention(normed, f"{layer}.self_attn")
            normed = self._norm(state, f"{layer}.post_attention_layernorm.weight")
            gate, up = (self._linear(normed, f"{layer}.mlp.{p}_proj") for p in ("gate", "up"))
            inner = gate * (1 + np.tanh(gate / 2)) / 2 * up
            state = state + self._linear(inner, f"{layer}.mlp.down_proj")
        head = self._architecture.head.removesuffix(".weight")
        return self._linear(self._norm(state, LAST_NORM), head)

    def _norm(self, values: Floats, name: str) -> Floats:
        size = np.sqrt(np.mean(values**2, -1, keepdims=True) + self._architecture.epsilon)
        return np.asarray(values / size * self._tensor(name))

    def _linear(self, values: Floats, name: str) -> Floats:
        product = np.tensordot(values, self._tensor(f"{name}.weight"), (-1, -1))
        return product + self._tensor(f"{name}.bias") if f"{name}.bias" in self._names else product

    def _attention(self, state: Floats, name: str) -> Floats:
        batch, length, _ = state.shape
        queries, keys, values = (self._heads(state, f"{name}.{part}") for part in "qkv")
        scores = queries @ keys.swapaxes(-1, -2) / self._architecture.head_size**0.5
        seen = np.tri(length, self._depth, self._depth - length, dtype=bool)
        mixed = np.exp(log_softmax(np.where(seen, scores, -np.inf))) @ values
        return self._linear(mixed.swapaxes(1, 2).reshape(batch, length, -1), f"{name}.o_proj")

    def _heads(self, state: Floats, name: str) -> Floats:
        """By sequence, head and position. Keys and values include those of earlier calls."""
        sizes, (batch, length, _) = self._architecture, state.shape
        heads = self._linear(state, f"{name}_proj").reshape(batch, length, -1, sizes.head_size)
        heads = heads.swapaxes(1, 2)
        if f"{name}_norm.weight" in self._names:
            heads = self._norm(heads, f"{name}_norm.weight")
        if not name.endswith("v"):
            cos, sin = (table[-length:] for table in sizes.rotations(self._depth))
            low, high = np.split(heads, 2, -1)
            heads = np.concatenate([low * cos - high * sin, high * cos + low * sin], -1)
        if name.endswith("q"):
            return heads
        self._cache[name] = np.concatenate([self._cache.get(name, heads[:, :, :0]), heads], 2)
        return self._cache[name].repeat(sizes.heads // sizes.cache_heads, 1)
