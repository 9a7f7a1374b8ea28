"""Transformers: the model's forward pass with its default cache, as `generate` calls it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from pts_py.profiles.common.workload import Skip
from pts_py.profiles.llm.reference import Answer, Ids
from pts_py.profiles.llm.runtime import Runtime, Setup, logits_error

_TYPES = {"f32": torch.float32, "f16": torch.float16}
# Named here, so that the seconds that their import takes are no part of the load time.
_CLASSES = {
    "llama": transformers.LlamaForCausalLM,
    "mistral": transformers.MistralForCausalLM,
    "qwen2": transformers.Qwen2ForCausalLM,
    "qwen3": transformers.Qwen3ForCausalLM,
}


class Backend(Runtime):
    name = "Transformers"

    def __init__(self, folder: Path, setup: Setup) -> None:
        super().__init__(setup)
        if setup.device == "cuda":
            if not torch.cuda.is_available():
                raise Skip(f"Torch {torch.__version__} finds no GPU that it can use")
            self.device = torch.cuda.get_device_name()
        torch.set_num_threads(setup.threads)
        transformers.logging.disable_progress_bar()
        model = _CLASSES[setup.architecture.family].from_pretrained(
            folder, dtype=_TYPES[setup.weights], local_files_only=True
        )
        self._model = model.to(setup.device)
        self._last: Any = None
        self.version = transformers.__version__
        self.activations = self.cache = next(k for k, v in _TYPES.items() if v == model.dtype)
        self.settings = {"Torch": torch.__version__, "Attention": model.config._attn_implementation}

    def clear(self) -> None:
        self._last = None

    def start(self, prompts: Ids) -> Sequence[int]:
        return self._forward(
            torch.tensor(prompts, dtype=torch.long, device=self.setup.device), None
        )

    def step(self) -> Sequence[int]:
        return self._forward(self._chosen, self._last.past_key_values)

    def error(self, answer: Answer) -> float:
        return logits_error(self, answer, lambda: self._last.logits[:, -1].float().cpu().numpy())

    def _forward(self, ids: Any, cache: Any) -> Sequence[int]:
        # Newer releases call the argument `cache`; older ones know only this name.
        with torch.inference_mode():
            self._last = self._model(ids, past_key_values=cache, use_cache=True, logits_to_keep=1)
            self._chosen = self._last.logits.argmax(-1)
        # Reading the tokens also waits for a GPU.
        return list(self._chosen[:, 0].tolist())
