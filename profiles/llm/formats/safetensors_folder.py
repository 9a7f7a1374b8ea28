"""A folder that transformers loads, in the type that it will compute in."""

import json
import math
from pathlib import Path

from pts_py.profiles.common.model_folders import CONFIG
from pts_py.profiles.llm.models import Model
from pts_py.profiles.llm.weights import BITS


def write_folder(model: Model, weights: str, folder: Path) -> None:
    folder.mkdir()
    # `auto_map` names code in the model's repository, which is never run.
    config = {key: value for key, value in model.config.items() if key != "auto_map"}
    (folder / CONFIG).write_text(json.dumps(config))
    header, end, size = {}, 0, BITS[weights] // 8
    for name, shape in model.architecture.tensors().items():
        start, end = end, end + math.prod(shape) * size
        header[name] = {"dtype": weights.upper(), "shape": shape, "data_offsets": [start, end]}
    text = json.dumps(header).encode()
    # Torch computes on the mapped file, so its tensors start on a cache line.
    text += b" " * (-(8 + len(text)) % 64)
    with (folder / "model.safetensors").open("wb") as file:
        file.write(len(text).to_bytes(8, "little") + text)
        for name in header:
            file.write(model.tensor(name).astype(f"<f{size}", copy=False).data)
