"""A model file's structure, read without its weights and without a runtime.

The onnx package would load the weights too, and a user's own environment may lack it.
"""

import json
import mmap
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from pts_py.profiles.common.shapes import InputSpec, Shape

_DAMAGE = (
    *(OSError, ValueError, LookupError, TypeError, RecursionError),
    *(ElementTree.ParseError, zipfile.BadZipFile),
)


class Node(NamedTuple):
    operator: str
    inputs: list[str]
    outputs: list[str]
    axis: int = 0


class Graph(NamedTuple):
    # With dimensions but no types. A sequence, a map or a tensor of unknown rank has none.
    inputs: list[InputSpec]
    # The tensor inputs of unknown rank.
    shapeless: set[str]
    # Those of branches and loop bodies too.
    nodes: list[Node]
    constants: dict[str, Shape]
    # Files of weights, relative to the model's folder.
    external: set[str]


def read_graph(path: Path) -> Graph:
    """Empty for an unknown format, and for a damaged file: the runtime names those."""
    graph = Graph([], set(), [], {}, set())
    try:
        if path.suffix.lower() == ".xml":
            _read_ir(path, graph)
        elif path.suffix.lower() == ".pt2":
            _read_exported(path, graph)
        else:
            _read_onnx(path, graph)
    except _DAMAGE:
        return Graph([], set(), [], {}, set())
    return graph


def _read_onnx(path: Path, graph: Graph) -> None:
    """The numbers here and below are those of the fields in onnx.proto."""
    with path.open("rb") as file:
        model = _fields(memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)))
    main = _child(model, 7)
    _add_nodes(main, graph)
    for info in map(_fields, main[11]):
        name, kind = _text(info[1]), _child(info, 2)
        if name in graph.constants:
            continue
        kind = _child(_child(kind, 9), 1) if kind[9] else kind
        tensor = _child(kind, 1)
        sizes = map(_fields, _child(tensor, 2)[1])
        dims = (d[1][0] if d[1] and d[1][0] < 2**63 else _text(d[2]) or None for d in sizes)
        graph.inputs.append(InputSpec(name, "", tuple(dims)))
        if kind[1] and not tensor[2]:
            graph.shapeless.add(name)


def _add_nodes(body: dict[int, list[Any]], graph: Graph) -> None:
    for tensor in map(_fields, body[5]):
        _add_constant(_text(tensor[8]), tensor, graph)
    for node in map(_fields, body[1]):
        inputs, outputs = ([str(name, "utf-8") for name in node[side]] for side in (1, 2))
        axis = 0
        for attribute in map(_fields, node[5]):
            if _text(attribute[1]) == "axis" and attribute[3]:
                axis = (attribute[3][0] + 2**63) % 2**64 - 2**63
            if attribute[5] and _text(node[4]) == "Constant":
                _add_constant(outputs[0], _child(attribute, 5), graph)
            if attribute[6]:
                inner = _child(attribute, 6)
                _add_nodes(inner, graph)
                results = [_text(_fields(info)[1]) for info in inner[12]]
                graph.nodes.append(Node("Subgraph", results, outputs))
        graph.nodes.append(Node(_text(node[4]), inputs, outputs, axis))


def _add_constant(name: str, tensor: dict[int, list[Any]], graph: Graph) -> None:
    graph.constants[name] = tuple(size for each in tensor[1] for size in _integers(each))
    pairs = map(_fields, tensor[13])
    graph.external.update(_text(pair[2]) for pair in pairs if _text(pair[1]) == "location")


def _fields(*pieces: memoryview) -> dict[int, list[Any]]:
    """A protobuf message's values by field number: integers, or views of bytes."""
    fields: dict[int, list[Any]] = defaultdict(list)
    for piece in pieces:
        at = 0
        while at < len(piece):
            key, at = _varint(piece, at)
            if key & 7 == 0:
                number, at = _varint(piece, at)
                fields[key >> 3].append(number)
            else:
                size, at = _varint(piece, at) if key & 7 == 2 else ({1: 8, 5: 4}[key & 7], at)
                fields[key >> 3].append(piece[at : at + size])
                at += size
    return fields


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    number = 0
    for place in range(10):
        number |= (data[at + place] & 0x7F) << 7 * place
        if data[at + place] < 0x80:
            return number, at + place + 1
    raise ValueError("not a protobuf integer")


def _integers(value: int | memoryview) -> Iterator[int]:
    """One integer, or a packed run of them."""
    if isinstance(value, int):
        yield value
        return
    at = 0
    while at < len(value):
        number, at = _varint(value, at)
        yield number


def _child(fields: dict[int, list[Any]], number: int) -> dict[int, list[Any]]:
    """A message inside another. Protobuf lets it come in several pieces."""
    return _fields(*fields[number])


def _text(values: list[Any]) -> str:
    return str(values[0], "utf-8") if values else ""


def _read_exported(path: Path, graph: Graph) -> None:
    """Only the inputs of a Torch program, which are in JSON. Nothing is unpickled."""
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith("models/model.json")]
        module = json.loads(archive.read(names[0]))["graph_module"]
    for spec in module["signature"]["input_specs"]:
        if tensor := spec.get("user_input", {}).get("arg", {}).get("as_tensor"):
            sizes = module["graph"]["tensor_values"][tensor["name"]]["sizes"]
            graph.inputs.append(
                InputSpec(tensor["name"], "", tuple(s.get("as_int") for s in sizes))
            )


def _read_ir(path: Path, graph: Graph) -> None:
    """OpenVINO's format. A tensor is named `LAYER ID/PORT ID` here."""
    root = ElementTree.parse(path).getroot()
    sources = {
        f"{edge.get('to-layer')}/{edge.get('to-port')}": (
            f"{edge.get('from-layer')}/{edge.get('from-port')}"
        )
        for edge in root.iterfind("edges/edge")
    }
    for layer in root.iterfind("layers/layer"):
        inputs, outputs = (
            [f"{layer.get('id')}/{port.get('id')}" for port in layer.iterfind(f"{side}/port")]
            for side in ("input", "output")
        )
        kind, names = layer.get("type", ""), [sources[port] for port in inputs]
        sizes = [int(dim.text or "") for dim in layer.iterfind("output/port/dim")]
        if kind == "Const":
            graph.constants[outputs[0]] = tuple(sizes)
        elif kind == "Parameter":
            aliases = layer.findall("output/port")[0].get("names") or layer.get("name", "")
            # The runtime calls an input by the first of its names in the alphabet.
            kind, names = "Identity", [min(aliases.split(","))]
            dims = tuple(size if size >= 0 else None for size in sizes)
            graph.inputs.append(InputSpec(names[0], "", dims))
        graph.nodes.append(Node(kind, names, outputs))
