"""Loads a transformers model from a folder, and never any code that the folder holds."""

import inspect
import json
from pathlib import Path
from typing import Any

import torch
import transformers

from pts_py.profiles.common.model_folders import CONFIG
from pts_py.profiles.common.models.registry import RESOLUTION, TOKENS
from pts_py.profiles.common.workload import SEED, BadInput, brief

# Heads that are a model's purpose. Any other, such as one for pre-training, is left off.
_HEADS = ("Classification", "QuestionAnswering", "CTC", "Segmentation", "Detection", "Estimation")
_SPEECH_SAMPLES = 5 * 16000
_OWN_FUNCTION = "Load it in a function of your own, and give model=FILE.py:FUNCTION"


def load(folder: Path) -> Any:
    """In f32, however it is stored. Of an encoder and a decoder, only the encoder."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if not (folder / CONFIG).is_file():
        raise BadInput(f"the folder has no {CONFIG}, so it holds no transformers model")
    # Layers that the file lacks get the same weights in every process.
    torch.manual_seed(SEED)
    safely = {"trust_remote_code": False, "local_files_only": True}
    try:
        config = transformers.AutoConfig.from_pretrained(folder, **safely)
        name = next(iter(config.architectures or ()), "")
        has_head = name.endswith(_HEADS) and hasattr(transformers, name)
        kind = getattr(transformers, name) if has_head else transformers.AutoModel
        model = kind.from_pretrained(folder, dtype=torch.float32, **safely).eval()
    except ImportError:
        raise
    except Exception as error:
        if "trust_remote_code" in str(error):
            raise BadInput(f"the model needs code of its own to run. {_OWN_FUNCTION}") from None
        raise BadInput(f"transformers cannot load the model: {brief(error)}") from error
    model.config.use_cache = False
    return model.get_encoder() if config.is_encoder_decoder and not has_head else model


def describe(folder: Path) -> dict[str, Any]:
    model = load(folder)
    config, main = model.config, model.main_input_name
    takes = inspect.signature(model.forward).parameters
    if "input_ids" in takes and "pixel_values" in takes:
        raise BadInput(f"the model reads both text and images. {_OWN_FUNCTION}")
    dims: list[int | str]
    names, dtype = [main], "float32"
    if main == "input_ids":
        names += ["attention_mask"] * ("attention_mask" in takes)
        types = getattr(config, "type_vocab_size", 0)
        names += ["token_type_ids"] * bool(types and "token_type_ids" in takes)
        dtype, dims = "int64", ["sequence_length"]
        longest = getattr(config, "max_position_embeddings", 0) or 0
        sizes = [longest if 0 < longest < TOKENS else TOKENS]
    elif main == "pixel_values":
        dims, sizes = (
            [getattr(config, "num_channels", 3), "height", "width"],
            _image(folder, config),
        )
    elif main == "input_values":
        dims, sizes = ["samples"], [_SPEECH_SAMPLES]
    elif main == "input_features" and hasattr(config, "num_mel_bins"):
        dims, sizes = [config.num_mel_bins, 2 * config.max_source_positions], []
    else:
        raise BadInput(f"the shape of the model's {main} is not known. {_OWN_FUNCTION}")
    return {
        "module": type(model).__name__,
        "inputs": [(name, dtype, ["batch_size", *dims]) for name in names],
        "sizes": sizes,
        "tokens": getattr(config, "vocab_size", 0),
    }


def _image(folder: Path, config: Any) -> list[int]:
    """The height and width that the model's own preprocessing gives."""
    file = folder / "preprocessor_config.json"
    processor = json.loads(file.read_bytes()) if file.is_file() else {}
    crop = processor.get("do_center_crop") and processor.get("crop_size")
    for size in (crop, processor.get("size"), getattr(config, "image_size", None)):
        if isinstance(size, dict):
            size = (
                [size["height"], size["width"]] if "height" in size else size.get("shortest_edge")
            )
        if size:
            return [size, size] if isinstance(size, int) else list(size)
    return [RESOLUTION, RESOLUTION]
