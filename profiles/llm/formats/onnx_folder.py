"""A folder that ONNX Runtime GenAI loads, with the fused operators that its model builder uses.

The builder itself needs Torch and the whole model in memory, and rounds in its own way.
"""

import json
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from pts_py.profiles.llm.architecture import EMBEDDING, END, LAST_NORM, Architecture, Floats
from pts_py.profiles.llm.models import Model
from pts_py.profiles.llm.weights import BITS, BLOCK, blocks, is_integer

_FUSED = "com.microsoft"
_GRAPH, _DATA = "model.onnx", "model.onnx.data"
_ALIGNMENT = 4096
# Integer weights multiply int8 activations, as the builder chooses for a CPU.
_INT8_ACTIVATIONS = 4
_PAST, _PRESENT = "past_key_values.%d.", "present.%d."


def write_folder(model: Model, weights: str, floats: str, folder: Path) -> None:
    """`floats` is the type of the activations and the cache."""
    folder.mkdir()
    with (folder / _DATA).open("wb") as data:
        graph = _Graph(model, weights, np.dtype(f"f{BITS[floats] // 8}"), data).build()
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid(_FUSED, 1)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=10), folder / _GRAPH)
    (folder / "genai_config.json").write_text(json.dumps(_config(model.architecture)))


def _config(sizes: Architecture) -> dict[str, Any]:
    inputs = {f"past_{part}_names": _PAST + part for part in ("key", "value")}
    outputs = {f"present_{part}_names": _PRESENT + part for part in ("key", "value")}
    decoder = {
        "filename": _GRAPH,
        "head_size": sizes.head_size,
        "hidden_size": sizes.width,
        "num_attention_heads": sizes.heads,
        "num_key_value_heads": sizes.cache_heads,
        "num_hidden_layers": sizes.layers,
        "inputs": {"input_ids": "input_ids", "attention_mask": "attention_mask", **inputs},
        "outputs": {"logits": "logits", **outputs},
    }
    model = {
        "type": sizes.family,
        "context_length": sizes.context,
        "vocab_size": sizes.vocabulary,
        "eos_token_id": END,
        "pad_token_id": END,
        "decoder": decoder,
    }
    return {"model": model, "search": {"do_sample": False, "past_present_share_buffer": True}}


class _Graph:
    def __init__(self, model: Model, weights: str, floats: np.dtype[Any], data: BinaryIO) -> None:
        self._tensor, self._sizes = model.tensor, model.architecture
        self._weights, self._floats, self._data = weights, floats, data
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def build(self) -> onnx.GraphProto:
        sizes, shared = self._sizes, self._attention_inputs()
        state = self._embedding()
        normed = self._norm(state, "model.layers.0.input_layernorm.weight")
        for number in range(sizes.layers):
            layer = f"model.layers.{number}"
            mixed = self._attention(normed, number, shared)
            normed, state = self._add_norm(state, mixed, f"{layer}.post_attention_layernorm.weight")
            gate, up = (self._linear(normed, f"{layer}.mlp.{p}_proj") for p in ("gate", "up"))
            inner = self._node("Mul", self._node("Mul", gate, self._node("Sigmoid", gate)), up)
            following = f"model.layers.{number + 1}.input_layernorm.weight"
            normed, state = self._add_norm(
                state,
                self._linear(inner, f"{layer}.mlp.down_proj"),
                following if number + 1 < sizes.layers else LAST_NORM,
            )
        last = self._node("Gather", normed, self._integers([-1]), axis=1)
        self._linear(last, sizes.head.removesuffix(".weight"))
        self._nodes[-1].output[0] = "logits"
        return helper.make_graph(self._nodes, "decoder", *self._ends(), self._constants)

    def _ends(self) -> tuple[list[onnx.ValueInfoProto], list[onnx.ValueInfoProto]]:
        sizes, floats = self._sizes, helper.np_dtype_to_tensor_dtype(self._floats)
        value = helper.make_tensor_value_info

        def caches(pattern: str, length: str) -> list[onnx.ValueInfoProto]:
            shape = ("batch_size", sizes.cache_heads, length, sizes.head_size)
            names = (pattern % n + part for n in range(sizes.layers) for part in ("key", "value"))
            return [value(name, floats, shape) for name in names]

        inputs = [
            value("input_ids", TensorProto.INT64, ("batch_size", "sequence_length")),
            value("attention_mask", TensorProto.INT64, ("batch_size", "total_sequence_length")),
            *caches(_PAST, "past_sequence_length"),
        ]
        logits = value("logits", floats, ("batch_size", 1, sizes.vocabulary))
        return inputs, [logits, *caches(_PRESENT, "total_sequence_length")]

    def _attention_inputs(self) -> list[str]:
        """The last position of each sequence, the longest length, and the rotations."""
        one = self._integers([1])
        last = self._node("Sub", self._node("ReduceSum", "attention_mask", one, keepdims=0), one)
        longest = self._node("Gather", self._node("Shape", "attention_mask"), self._integers(1))
        lengths = [self._node("Cast", each, to=TensorProto.INT32) for each in (last, longest)]
        return [*lengths, *map(self._real, self._sizes.rotations(self._sizes.context))]

    def _embedding(self) -> str:
        table = self._tensor(EMBEDDING)
        if not is_integer(self._weights):
            return self._node("Gather", self._real(table), "input_ids")
        codes, scales = blocks(table, self._weights)
        inputs = (self._stored(codes.reshape(len(table), -1)), "input_ids", self._real(scales))
        form = {"bits": BITS[self._weights], "block_size": BLOCK, "quantize_axis": 1}
        return self._node("GatherBlockQuantized", *inputs, domain=_FUSED, **form)

    def _attention(self, state: str, number: int, shared: list[str]) -> str:
        sizes, name = self._sizes, f"model.layers.{number}.self_attn"
        if sizes.family == "qwen3":
            parts = [self._normed_heads(state, f"{name}.{part}") for part in "qk"]
            parts.append(self._linear(state, f"{name}.v_proj"))
        else:
            parts = [self._linear(state, *(f"{name}.{part}_proj" for part in "qkv")), "", ""]
        mixed = self._node(
            "GroupQueryAttention",
            *(*parts, _PAST % number + "key", _PAST % number + "value", *shared),
            domain=_FUSED,
            num_heads=sizes.heads,
            kv_num_heads=sizes.cache_heads,
            do_rotary=1,
        )
        self._nodes[-1].output.extend([_PRESENT % number + "key", _PRESENT % number + "value"])
        return self._linear(mixed, f"{name}.o_proj")

    def _normed_heads(self, state: str, name: str) -> str:
        by_head = self._integers([0, 0, -1, self._sizes.head_size])
        heads = self._node("Reshape", self._linear(state, f"{name}_proj"), by_head)
        normed = self._norm(heads, f"{name}_norm.weight")
        return self._node("Reshape", normed, self._integers([0, 0, -1]))

    def _linear(self, state: str, *names: str) -> str:
        """One product for all the named layers, with their outputs side by side."""
        matrix = np.concatenate([self._tensor(f"{name}.weight") for name in names])
        if is_integer(self._weights):
            codes, scales = blocks(matrix, self._weights)
            product = self._node(
                "MatMulNBits",
                *(state, self._stored(codes), self._real(scales)),
                domain=_FUSED,
                N=matrix.shape[0],
                K=matrix.shape[1],
                bits=BITS[self._weights],
                block_size=BLOCK,
                accuracy_level=_INT8_ACTIVATIONS if self._floats == np.float32 else 0,
            )
        else:
            product = self._node("MatMul", state, self._real(matrix.T))
        if f"{names[0]}.bias" not in self._sizes.tensors():
            return product
        bias = np.concatenate([self._tensor(f"{name}.bias") for name in names])
        return self._node("Add", product, self._real(bias))

    def _norm(self, state: str, name: str) -> str:
        inputs = (state, self._real(self._tensor(name)))
        return self._node("SimplifiedLayerNormalization", *inputs, epsilon=self._sizes.epsilon)

    def _add_norm(self, state: str, change: str, name: str) -> tuple[str, str]:
        """The sum with its norm applied, and without."""
        inputs = (state, change, self._real(self._tensor(name)))
        normed = self._node(
            "SkipSimplifiedLayerNormalization", *inputs, domain=_FUSED, epsilon=self._sizes.epsilon
        )
        self._nodes[-1].output.extend(["", "", f"{normed}.sum"])
        return normed, f"{normed}.sum"

    def _node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}.{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def _integers(self, values: int | list[int]) -> str:
        name = f"constant.{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.array(values, np.int64), name))
        return name

    def _real(self, values: Floats | NDArray[np.float16]) -> str:
        return self._stored(values.astype(self._floats, copy=False))

    def _stored(self, values: NDArray[Any]) -> str:
        kind = helper.np_dtype_to_tensor_dtype(values.dtype)
        tensor = TensorProto(name=f"constant.{len(self._constants)}", data_type=kind)
        tensor.dims.extend(values.shape)
        tensor.data_location = TensorProto.EXTERNAL
        self._data.write(bytes(-self._data.tell() % _ALIGNMENT))
        place = {"location": _DATA, "offset": self._data.tell(), "length": values.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._data.write(np.ascontiguousarray(values).data)
        self._constants.append(tensor)
        return str(tensor.name)
