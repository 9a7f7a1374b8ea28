"""ONNX Runtime GenAI, driven through its `Generator`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnxruntime_genai as genai

from pts_py.profiles.common.runtimes.cuda import find_gpu
from pts_py.profiles.common.workload import Skip, WorkloadError
from pts_py.profiles.llm.reference import Answer, Ids
from pts_py.profiles.llm.runtime import Runtime, Setup, logits_error
from pts_py.profiles.llm.weights import is_integer


class Backend(Runtime):
    name = "ONNX Runtime GenAI"

    def __init__(self, folder: Path, setup: Setup) -> None:
        super().__init__(setup)
        config = genai.Config(str(folder))
        session = {"intra_op_num_threads": setup.threads}
        config.overlay(json.dumps({"model": {"decoder": {"session_options": session}}}))
        if setup.device == "cuda":
            if not (gpu := find_gpu(0)):
                raise Skip("NVIDIA's driver finds no GPU")
            config.append_provider("cuda")
            self.device = gpu.name
        self._model = genai.Model(config)
        if (used := self._model.device_type.lower()) != setup.device:
            raise WorkloadError(f"{self.name} fell back to {used}")
        self._request = genai.GeneratorParams(self._model)
        # No end token may win before the full length, which no request reaches.
        lengths = dict.fromkeys(("min_length", "max_length"), setup.length)
        self._request.set_search_options(batch_size=setup.batch, **lengths)
        self._generator: Any = None
        self.version = genai.__version__
        self.cache = "f32" if setup.device == "cpu" else "f16"
        self.activations = "int8" if is_integer(setup.weights) and used == "cpu" else self.cache
        self.block_bytes = 4 if used == "cpu" else 2

    def clear(self) -> None:
        # The old cache goes before the new one is made.
        self._generator = None
        self._generator = genai.Generator(self._model, self._request)

    def start(self, prompts: Ids) -> Sequence[int]:
        self._generator.append_tokens(prompts)
        return self.step()

    def step(self) -> Sequence[int]:
        if self._generator.is_done():
            return []
        self._generator.generate_next_token()
        return list(self._generator.get_next_tokens())

    def error(self, answer: Answer) -> float:
        return logits_error(self, answer, lambda: self._generator.get_output("logits")[:, -1])
