"""A generated model loaded into Torch, with its inputs already on the device."""

import os
import shutil
import sys
import sysconfig
import time
from pathlib import Path
from typing import Any

import torch

from pts_py.profiles.common.cache import cache_folder, cached
from pts_py.profiles.common.inputs import Inputs
from pts_py.profiles.common.models.registry import CACHE, GENERATED, RESOLUTION
from pts_py.profiles.common.models.to_torch import seeded_state, to_torch
from pts_py.profiles.common.workload import Skip


class TorchModel:
    """Each call is one whole inference."""

    def __init__(
        self,
        key: str,
        inputs: Inputs,
        *,
        threads: int,
        device: str = "cpu",
        compiled: bool = False,
        resolution: int = RESOLUTION,
    ) -> None:
        if device == "cuda" and not torch.cuda.is_available():
            cuda = torch.version.cuda
            cause = f"no GPU whose driver runs CUDA {cuda}" if cuda else "no CUDA in this build"
            raise Skip(f"Torch {torch.__version__} finds {cause}")
        if compiled:
            _prepare_compiler(device)
        torch.set_num_threads(threads)
        # Shapes never change here, so a deployment would let cuDNN pick its best kernels too.
        torch.backends.cudnn.benchmark = True
        net = GENERATED[key].network(resolution)
        weights = cached(
            f"{CACHE}/{key}-{resolution}.pt", lambda path: torch.save(seeded_state(net), path)
        )
        start = time.perf_counter()
        module = to_torch(net, torch.load(weights, weights_only=True)).to(device)
        # A whole graph or an error: no part of a "compiled" model may quietly run eagerly.
        self.module = torch.compile(module, fullgraph=True, dynamic=False) if compiled else module
        self.load_ms = (time.perf_counter() - start) * 1000
        self.version = str(torch.__version__)
        self.tensors = [torch.tensor(array, device=device) for array in inputs.arrays.values()]
        self.on_gpu = device == "cuda"
        self.compiled = compiled
        self.last: tuple[Any, ...] = ()

    def __call__(self) -> None:
        # Freed first, as in a plain loop: a kept output splits the heap and costs page faults.
        self.last = ()
        with torch.inference_mode():
            self.last = self.module(*self.tensors)
        if self.on_gpu:
            torch.cuda.synchronize()

    def outputs(self) -> list[Any]:
        return [tensor.cpu().numpy() for tensor in self.last]

    def facts(self) -> dict[str, str]:
        settings = self.settings()
        return {
            "runtime": "Torch",
            "device": settings["Device"],
            "precision": settings["Precision"],
        }

    def settings(self) -> dict[str, str]:
        """How the latest inference really ran, read from what it gave."""
        output = self.last[0]
        settings = {
            "Device": output.device.type.upper(),
            "Threads": str(torch.get_num_threads()),
            "Precision": str(output.dtype).replace("torch.float", "f"),
            "Batch": str(output.shape[0]),
        }
        if self.on_gpu and torch.backends.cudnn.allow_tf32:
            settings["TF32"] = "allowed in convolutions"
        if self.compiled:
            settings["Frozen weights"] = "yes" if torch._inductor.config.freezing else "no"
        return settings


def _prepare_compiler(device: str) -> None:
    # Those that Inductor looks for on a CPU, and Triton on a GPU.
    if device == "cpu":
        variable, usual = "CXX", ["clang++" if sys.platform == "darwin" else "g++"]
    else:
        variable, usual = "CC", ["gcc", "clang"]
    compilers = [os.environ[variable]] if os.environ.get(variable) else usual
    if not any(map(shutil.which, compilers)):
        raise Skip(f"torch.compile needs a compiler, and there is no {' or '.join(compilers)}")
    if sys.platform == "linux" and not Path(sysconfig.get_path("include"), "Python.h").exists():
        raise Skip("torch.compile needs Python's headers (Debian: python3-dev)")
    os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", str(cache_folder() / "torch-compile"))
    # Freezing makes the weights constants. Without it, compiling gains a CPU next to nothing.
    os.environ.setdefault("TORCHINDUCTOR_FREEZING", "1")
