"""llama.cpp, through the C interface that llama-cpp-python binds, with the library's defaults."""

from collections.abc import Sequence
from pathlib import Path

import llama_cpp as llama
import numpy as np

from pts_py.profiles.common.runtimes.cuda import find_gpu
from pts_py.profiles.common.workload import Skip, WorkloadError
from pts_py.profiles.llm.architecture import Floats
from pts_py.profiles.llm.instructions import built_sets, missing_sets, processor_flags
from pts_py.profiles.llm.reference import Answer, Ids
from pts_py.profiles.llm.runtime import Runtime, Setup, logits_error


class Backend(Runtime):
    name = "llama.cpp"
    cache = "f16"

    def __init__(self, file: Path, setup: Setup) -> None:
        super().__init__(setup)
        llama.llama_backend_init()
        self.settings["Instruction sets"] = " ".join(_require_vector_build())
        on_gpu = setup.device == "cuda"
        if on_gpu:
            if not (llama.llama_supports_gpu_offload() and (gpu := find_gpu(0))):
                raise Skip("this build of llama.cpp finds no NVIDIA GPU")
            self.device = gpu.name
        loading = llama.llama_model_default_params()
        loading.n_gpu_layers = -1 if on_gpu else 0
        loading.split_mode = llama.LLAMA_SPLIT_MODE_NONE if on_gpu else loading.split_mode
        model = llama.llama_model_load_from_file(bytes(file), loading)
        options = llama.llama_context_default_params()
        options.n_ctx, options.n_seq_max = setup.length * setup.batch, setup.batch
        options.n_threads = options.n_threads_batch = setup.threads
        # A build with Metal or CUDA would otherwise read long prompts on the GPU.
        options.op_offload = options.offload_kqv = on_gpu
        self._context = model and llama.llama_init_from_model(model, options)
        if not self._context:
            raise WorkloadError("llama.cpp could not load the model; the log has its reason")
        self._most = llama.llama_n_batch(self._context)
        self._batch = llama.llama_batch_init(self._most, 0, 1)
        self._logits = np.empty((setup.batch, setup.architecture.vocabulary), np.float32)
        self._depth = 0
        self._chosen: list[int] = []
        self.version = f"llama-cpp-python {llama.__version__}"
        self.activations = setup.weights if setup.weights in ("f32", "f16") else "int8"

    def clear(self) -> None:
        llama.llama_memory_clear(llama.llama_get_memory(self._context), False)
        self._depth = 0

    def start(self, prompts: Ids) -> Sequence[int]:
        return self._read(prompts.tolist())

    def step(self) -> Sequence[int]:
        return self._read([[token] for token in self._chosen])

    def error(self, answer: Answer) -> float:
        return logits_error(self, answer, lambda: self._logits)

    def _read(self, rows: list[list[int]]) -> Sequence[int]:
        """Append a row of ids to each sequence, in as many calls as the library's limit needs."""
        last = self._depth + len(rows[0]) - 1
        items = [
            (sequence, position, token)
            for sequence, row in enumerate(rows)
            for position, token in enumerate(row, self._depth)
        ]
        batch = self._batch
        for first in range(0, len(items), self._most):
            part = items[first : first + self._most]
            batch.n_tokens = len(part)
            for place, (sequence, position, token) in enumerate(part):
                batch.token[place], batch.pos[place] = token, position
                batch.n_seq_id[place], batch.seq_id[place][0] = 1, sequence
                batch.logits[place] = position == last
            if status := llama.llama_decode(self._context, batch):
                raise WorkloadError(f"llama_decode failed with status {status}")
            for place, (sequence, position, _) in enumerate(part):
                if position == last:
                    self._logits[sequence] = self._logits_at(place)
        self._depth = last + 1
        self._chosen = list(map(int, self._logits.argmax(-1)))
        return self._chosen

    def _logits_at(self, place: int) -> Floats:
        pointer = llama.llama_get_logits_ith(self._context, place)
        return np.ctypeslib.as_array(pointer, self._logits.shape[1:])


def _require_vector_build() -> list[str]:
    sets = built_sets(llama.llama_print_system_info().decode())
    if missing := missing_sets(sets, processor_flags()):
        raise WorkloadError(
            f"this build of llama.cpp lacks {', '.join(missing)}, which the processor has, so its "
            "speed would not be llama.cpp's. Build it on this machine"
        )
    return sets
