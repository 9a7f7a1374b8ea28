"""OpenVINO GenAI, through the batching pipeline that `LLMPipeline` wraps: it can make one token."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pts_py.profiles.common.runtimes.openvino_model import core, require_device
from pts_py.profiles.llm.architecture import END
from pts_py.profiles.llm.reference import Answer, Ids, log_softmax
from pts_py.profiles.llm.runtime import Runtime, Setup
from pts_py.profiles.llm.weights import is_integer

# After the module above, which spares OpenVINO's import its slowest part.
import openvino as ov  # isort: skip
import openvino_genai as genai  # isort: skip

_CACHE_TYPES = {"f32": "f32", "f16": "f16"}


class Backend(Runtime):
    name = "OpenVINO GenAI"
    prefix_caching = False

    def __init__(self, folder: Path, setup: Setup) -> None:
        super().__init__(setup)
        device = setup.device.upper()
        require_device(device, "auto")
        usual = core().get_property(device, "INFERENCE_PRECISION_HINT").get_type_name()
        floats = "f32" if setup.weights == "f32" else usual
        self.cache = _CACHE_TYPES.get(setup.weights, "u8")
        self.properties = {"INFERENCE_PRECISION_HINT": floats, "KV_CACHE_PRECISION": self.cache}
        if device == "CPU":
            self.properties["INFERENCE_NUM_THREADS"] = str(setup.threads)
        else:
            self.device = core().get_property(device, "FULL_DEVICE_NAME")
        scheduler = genai.SchedulerConfig()
        # As in `LLMPipeline`, a prompt is read in one pass.
        scheduler.max_num_batched_tokens = setup.batch * setup.length
        scheduler.max_num_seqs = setup.batch
        scheduler.enable_prefix_caching = self.prefix_caching
        self._pipeline = genai.ContinuousBatchingPipeline(
            folder, scheduler, device, self.properties
        )
        self._handles: list[Any] = []
        self._requests = 0
        self._config = generation_config(setup.tokens)
        self.version = genai.__version__.partition("-")[0]
        self.activations = floats
        if is_integer(setup.weights):
            # The pipeline does not tell whether the device's kernels made use of it.
            group = core().get_property(device, "DYNAMIC_QUANTIZATION_GROUP_SIZE")
            self.settings["Dynamic quantisation group"] = str(group)

    def clear(self) -> None:
        for handle in self._handles:
            handle.cancel()
        self._handles = []
        while self._pipeline.has_non_finished_requests():
            self._pipeline.step()

    def start(self, prompts: Ids) -> Sequence[int]:
        self._add(prompts, self._config)
        return self.step()

    def step(self) -> Sequence[int]:
        if self._pipeline.has_non_finished_requests():
            self._pipeline.step()
        outputs = (handle.read() for handle in self._handles if handle.can_read())
        return [
            token for output in outputs for each in output.values() for token in each.generated_ids
        ]

    def error(self, answer: Answer) -> float:
        """It shows no logits, but the probability of each prompt token and of each chosen one."""
        self.clear()
        config = generation_config(len(answer.tokens), echo=True, logprobs=1)
        self._add(np.tile(answer.prompt, (self.setup.batch, 1)), config)
        while self._pipeline.has_non_finished_requests():
            self._pipeline.step()
        errors = []
        for (output,) in (handle.read_all() for handle in self._handles):
            scores, read = output.generated_log_probs, len(answer.prompt)
            differences = list(scores[1:read] - answer.prompt_scores)
            for place, expected in enumerate(log_softmax(answer.logits)):
                token = output.generated_ids[read + place]
                # Against the likeliest token, so that a choice that is not greedy shows too.
                differences += [
                    scores[read + place] - expected[token],
                    expected[token] - expected.max(),
                ]
                if token != answer.tokens[place]:
                    break
            errors.append(np.sqrt(np.mean(np.square(differences))))
        return float(np.max(errors))

    def _add(self, prompts: Ids, config: Any) -> None:
        for prompt in prompts.astype(np.int64):
            self._requests += 1
            ids = ov.Tensor(prompt[None])
            self._handles.append(self._pipeline.add_request(self._requests, ids, config))


def generation_config(tokens: int, **more: Any) -> Any:
    return genai.GenerationConfig(max_new_tokens=tokens, ignore_eos=True, eos_token_id=END, **more)
