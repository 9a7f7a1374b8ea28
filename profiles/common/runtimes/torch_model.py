"""A model loaded into Torch, with its inputs already on the device."""

import json
import os
import shutil
import sys
import sysconfig
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch

from pts_py.profiles.common.cache import cache_folder, made, timed
from pts_py.profiles.common.conversions import CALIBRATION_REQUESTS, CONVERSION
from pts_py.profiles.common.cycle import Request, in_turn
from pts_py.profiles.common.inputs import Inputs, naming_seeded
from pts_py.profiles.common.own.exports import EXPORT, exported, giving_reason
from pts_py.profiles.common.runtimes import torch_forms as forms
from pts_py.profiles.common.sources import Program, Source
from pts_py.profiles.common.workload import Skip, WorkloadError, brief

_GRAPH_WARM_UP_CALLS = 3


class TorchSetup(NamedTuple):
    threads: int
    device: str = "cpu"
    precision: str = "f32"
    # "eager", "compiled" for torch.compile, or "ahead" for AOTInductor.
    mode: str = "eager"
    channels_last: bool = False
    # "on", "off", or "auto" for wherever the model allows one.
    cuda_graph: str = "off"


class TorchRequest:
    """Each call is one whole inference, in the inference mode that `TorchModel` has entered."""

    def __init__(self, run: Callable[[], Any], on_gpu: bool) -> None:
        self.run, self.on_gpu = run, on_gpu
        self.last: Any = None

    def __call__(self) -> None:
        # Freed first, as in a plain loop: a kept output splits the heap and costs page faults.
        self.last = None
        self.last = self.run()
        if self.on_gpu:
            torch.cuda.synchronize()

    def outputs(self) -> list[Any]:
        tensors = forms.output_tensors(self.last)
        return [(t.float() if t.is_floating_point() else t).numpy(force=True) for t in tensors]


class TorchModel:
    def __init__(self, source: Source, inputs: Inputs, setup: TorchSetup) -> None:
        _check(setup)
        self.source, self.inputs, self.setup = source, inputs, setup
        self.version = str(torch.__version__)
        self.costs: dict[str, float] = {}
        self.settings = {"Device": setup.device.upper()}
        torch.set_num_threads(setup.threads)
        # Shapes seldom change here, so a deployment would let cuDNN pick its best kernels too.
        torch.backends.cudnn.benchmark = True
        tensors = [self._tensors(arrays) for arrays in inputs.requests]
        with naming_seeded(inputs):
            bind = self._compiled_ahead() if setup.mode == "ahead" else self._loaded()
        self._runs = runs = [bind(each) for each in tensors]
        # Entered once and never left, as around a deployment's loop.
        self._mode = torch.inference_mode()
        self._mode.__enter__()
        if setup.device == "cuda" and setup.cuda_graph != "off":
            runs[0] = self._captured(runs[0])
        self.request = in_turn([TorchRequest(run, setup.device == "cuda") for run in runs])
        self._describe()

    def callers(self, count: int) -> list[Request]:
        """They share the module. Inference mode holds for one thread, so each enters it."""
        if count == 1:
            return [self.request]
        if self.setup.mode != "eager":
            raise Skip("a compiled Torch model is timed with one worker")
        self.settings["Concurrent requests"] = str(count)
        return [
            in_turn([TorchRequest(torch.inference_mode()(run), False) for run in self._runs])
            for _ in range(count)
        ]

    def _tensors(self, arrays: Any) -> list[Any]:
        setup = self.setup
        dtype = forms.DTYPES[setup.precision]
        return forms.tensors_of(arrays, setup.device, dtype, setup.channels_last)

    def _program(self) -> Program:
        setup, start = self.setup, time.perf_counter()
        program = self.source.program()
        program.module.to(setup.device, forms.DTYPES[setup.precision])
        if setup.channels_last:
            for weight in (each for each in program.module.parameters() if each.ndim == 4):
                weight.data = weight.data.to(memory_format=torch.channels_last)
        self.load_ms = (time.perf_counter() - start) * 1000
        if setup.precision != "int8":
            return program

        def calibrate(module: Any) -> None:
            self.settings["Calibrated on"] = self.inputs.origin
            for arrays in self.inputs.requests[:CALIBRATION_REQUESTS]:
                _bound(program._replace(module=module), self._tensors(arrays))()

        start = time.perf_counter()
        with torch.no_grad(), giving_reason("Torch's quantiser"):
            program = program._replace(module=forms.quantised(program.module, calibrate))
        self.costs[CONVERSION] = (time.perf_counter() - start) * 1000
        return program

    def _loaded(self) -> Callable[[list[Any]], Callable[[], Any]]:
        program = self._program()
        key = (self.source.key(), self.setup.device, self.setup.precision, self.version)
        self._read_types(made("types.json", key, partial(self._write_types, program)).path)
        if self.setup.mode == "compiled":
            # A whole graph or an error: no part of a "compiled" model may quietly run eagerly.
            varies = any(None in dims for dims in self.inputs.shapes.values())
            module = torch.compile(program.module, fullgraph=True, dynamic=varies and None)
            program = program._replace(module=module)
            self.settings["Frozen weights"] = "yes" if torch._inductor.config.freezing else "no"
        return partial(_bound, program)

    def _compiled_ahead(self) -> Callable[[list[Any]], Callable[[], Any]]:
        def build(target: Path) -> None:
            import torch._inductor

            program = self._program()
            self._write_types(program, target.with_name("types.json"))
            with timed(target, EXPORT), giving_reason("torch.export"):
                graph = exported(program, self._tensors(self.inputs.arrays), self.inputs)
            # Inductor's own cache would keep a second copy of the weights.
            os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(scratch := target.with_name("scratch"))
            with timed(target, "Compile time (ms)"), giving_reason("AOTInductor"), torch.no_grad():
                torch._inductor.aoti_compile_and_package(graph, package_path=str(target))
            shutil.rmtree(scratch, ignore_errors=True)

        # The library is built for this processor, and for this number of threads.
        gpu = torch.cuda.get_device_name() if self.setup.device == "cuda" else ""
        machine = (gpu, _processor(), self.version, _compiler_variables())
        setup = self.setup._replace(cuda_graph="")
        package = made(
            "model.pt2", (self.source.content(), self.inputs.shapes, setup, machine), build
        )
        self._read_types(package.path.with_name("types.json"))
        self.costs |= package.costs
        self.settings["Compiler"] = "AOTInductor"
        start = time.perf_counter()
        # What `aoti_load_package` calls, without the seconds that importing the compiler takes.
        loader = torch._C._aoti.AOTIModelPackageLoader(str(package.path), "model", True, 1, -1)
        self.load_ms = (time.perf_counter() - start) * 1000
        return lambda tensors: partial(loader.run, tensors)

    def _write_types(self, program: Program, path: Path) -> None:
        types = forms.layer_types(_bound(program, self._tensors(self.inputs.arrays)))
        path.write_text(json.dumps(types))

    def _read_types(self, path: Path) -> None:
        types, asked = json.loads(path.read_bytes()), self.setup.precision
        found = "int8" if "int8" in types else next(iter(types), "")
        if asked != "f32" and found != asked:
            raise Skip(f"Torch computes no part of this model in {asked}")
        self.settings["Precision"] = found
        if len(types) > 1:
            self.settings["Layer types"] = " + ".join(f"{n} {name}" for name, n in types.items())

    def _captured(self, run: Callable[[], Any]) -> Callable[[], Any]:
        """The call as a CUDA graph, which replays its kernels without launching each."""
        stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(_GRAPH_WARM_UP_CALLS):
                run()
        torch.cuda.synchronize()
        try:
            with torch.cuda.graph(graph):
                outputs = run()
        except RuntimeError as error:
            if self.setup.cuda_graph == "on":
                raise WorkloadError(f"no CUDA graph can be captured: {brief(error)}") from error
            self.settings["CUDA graph"] = "cannot be captured"
            return run

        def replay(_kept: object = run) -> Any:
            graph.replay()
            return outputs

        self.settings["CUDA graph"] = "yes"
        return replay

    def _describe(self) -> None:
        self.settings |= {"Threads": str(torch.get_num_threads()), "Batch": str(self.inputs.batch)}
        if self.setup.channels_last:
            self.settings["Layout"] = "channels last"
        if self.setup.device == "cuda" and torch.backends.cudnn.allow_tf32:
            self.settings["TF32"] = "allowed in convolutions"
        self.facts = {
            "runtime": "Torch",
            "device": self.settings["Device"],
            "precision": self.settings["Precision"],
        }


def _bound(program: Program, tensors: list[Any]) -> Callable[[], Any]:
    args, kwargs = program.arrange(tensors)
    return partial(program.module, *args, **kwargs)


def _check(setup: TorchSetup) -> None:
    """Skip what this machine or Torch cannot do, or would only emulate."""
    if setup.device == "cuda" and not torch.cuda.is_available():
        cuda = torch.version.cuda
        cause = f"no GPU whose driver runs CUDA {cuda}" if cuda else "no CUDA in this build"
        raise Skip(f"Torch {torch.__version__} finds {cause}")
    if setup.precision == "int8" and (setup.device, setup.mode) != ("cpu", "eager"):
        raise Skip("Torch's own quantiser serves only eager models on a CPU")
    if setup.precision in ("bf16", "f16") and not _computes_in(setup.precision, setup.device):
        raise Skip(f"Torch cannot compute in {setup.precision} on this {setup.device.upper()}")
    if setup.mode != "eager":
        _prepare_compiler(setup)


def _computes_in(precision: str, device: str) -> bool:
    if device == "cuda":
        return precision == "f16" or bool(torch.cuda.is_bf16_supported(including_emulation=False))
    names = ("avx512_bf16", "amx_bf16", "bf16")
    names = names if precision == "bf16" else ("avx512_fp16", "amx_fp16", "fp16_arith")
    return any(_processor().get(name) for name in names)


def _processor() -> dict[str, Any]:
    return dict(sorted(torch.cpu.get_capabilities().items()))


def _compiler_variables() -> list[tuple[str, str]]:
    ours = ("TORCHINDUCTOR_", "AOT_INDUCTOR_", "ATEN_CPU_CAPABILITY", "CXX")
    chosen = (name for name in os.environ if name.startswith(ours) and "CACHE_DIR" not in name)
    return [(name, os.environ[name]) for name in sorted(chosen)]


def _prepare_compiler(setup: TorchSetup) -> None:
    # Those that Inductor looks for on a CPU, and Triton on a GPU.
    if setup.device == "cpu" or setup.mode == "ahead":
        variable, usual = "CXX", ["clang++" if sys.platform == "darwin" else "g++"]
    else:
        variable, usual = "CC", ["gcc", "clang"]
    compilers = [os.environ[variable]] if os.environ.get(variable) else usual
    if not any(map(shutil.which, compilers)):
        raise Skip(f"Torch needs a compiler, and there is no {' or '.join(compilers)}")
    if sys.platform == "linux" and not Path(sysconfig.get_path("include"), "Python.h").exists():
        raise Skip("Torch's compiler needs Python's headers (Debian: python3-dev)")
    if setup.mode == "ahead" and setup.device == "cuda":
        from torch.utils.cpp_extension import CUDA_HOME

        if not CUDA_HOME:
            raise Skip("AOTInductor needs the CUDA toolkit; set CUDA_HOME")
    os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", str(cache_folder() / "torch-compile"))
    # Freezing makes the weights constants. Without it, compiling gains a CPU next to nothing.
    os.environ.setdefault("TORCHINDUCTOR_FREEZING", "1")
