"""NVIDIA GPUs, through the management library (NVML) that comes with the driver."""

import os
from contextlib import suppress
from functools import cache
from typing import Any

import psutil
import pynvml

# What the pinned CUDA builds need: CUDA 13, which runs on Turing and later.
_OLDEST_DRIVER, _OLDEST_CAPABILITY = 580, (7, 5)


class Gpu:
    """One device. A reading that it does not support is None."""

    def __init__(self, handle: object) -> None:
        self._handle = handle
        self.name: str = self._ask("Name") or ""
        self._earlier_processes = self._processes()

    def memory_mb(self) -> int | None:
        return int(memory.total >> 20) if (memory := self._ask("MemoryInfo")) else None

    def used_memory_mb(self) -> int | None:
        return int(memory.used >> 20) if (memory := self._ask("MemoryInfo")) else None

    def watts(self) -> float | None:
        return None if (milliwatts := self._ask("PowerUsage")) is None else milliwatts / 1000

    def celsius(self) -> Any:
        # Older drivers have only the second function, and CUDA 14's only the first.
        sensor = pynvml.NVML_TEMPERATURE_GPU
        return self._ask("TemperatureV", sensor) or self._ask("Temperature", sensor)

    def megahertz(self) -> Any:
        return self._ask("ClockInfo", pynvml.NVML_CLOCK_GRAPHICS)

    def percent_busy(self) -> int | None:
        return int(rates.gpu) if (rates := self._ask("UtilizationRates")) else None

    def is_too_old(self) -> bool:
        return bool((self._ask("CudaComputeCapability") or _OLDEST_CAPABILITY) < _OLDEST_CAPABILITY)

    def has_uuid(self, start: str) -> bool:
        return str(self._ask("UUID")).startswith(start)

    def runs_our_process(self) -> bool:
        """Whether a child of ours uses it. In a container, any new ID that we cannot see counts."""
        ours = {child.pid for child in psutil.Process().children(recursive=True)}
        new = self._processes() - self._earlier_processes
        return any(pid in ours or not psutil.pid_exists(pid) for pid in new)

    def _processes(self) -> set[int]:
        lists = (self._ask(f"{kind}RunningProcesses_v3") for kind in ("Compute", "Graphics"))
        return {process.pid for found in lists for process in found or ()}

    def _ask(self, what: str, *arguments: int) -> Any:
        return _call(f"nvmlDeviceGet{what}", self._handle, *arguments)


def has_nvidia_gpu() -> bool:
    return bool(nvidia_gpus())


@cache
def nvidia_gpus() -> list[Gpu]:
    _call("nvmlInit")
    count = _call("nvmlDeviceGetCount") or 0
    handles = (_call("nvmlDeviceGetHandleByIndex", index) for index in range(count))
    return [Gpu(handle) for handle in handles if handle]


def visible_gpus() -> list[Gpu]:
    """Those that `CUDA_VISIBLE_DEVICES` names, which NVML ignores; all, if that is unclear."""
    gpus = nvidia_gpus()
    # Among different models, CUDA's numbers are NVML's only in bus order.
    same_order = len({gpu.name for gpu in gpus}) == 1
    same_order |= os.environ.get("CUDA_DEVICE_ORDER") == "PCI_BUS_ID"
    names = os.environ.get("CUDA_VISIBLE_DEVICES", "").replace(",", " ").split()
    return [
        gpu
        for index, gpu in enumerate(gpus)
        if any(gpu.has_uuid(name) or (same_order and name == str(index)) for name in names)
    ] or gpus


def nvidia_driver() -> str:
    return (nvidia_gpus() and _call("nvmlSystemGetDriverVersion")) or ""


def pinned_cuda_obstacle() -> str:
    """Why the pinned CUDA builds cannot run on this machine's GPUs, or nothing."""
    driver = nvidia_driver()
    # A forward-compatibility package gives an old driver a newer CUDA.
    has_cuda_13 = (_call("nvmlSystemGetCudaDriverVersion_v2") or 0) >= 13_000
    if driver and int(driver.partition(".")[0]) < _OLDEST_DRIVER and not has_cuda_13:
        return f"NVIDIA driver {_OLDEST_DRIVER} or newer, and this machine has {driver}"
    if driver and all(gpu.is_too_old() for gpu in visible_gpus()):
        return f"a Turing or later GPU, and this machine has {visible_gpus()[0].name}"
    return ""


def _call(function: str, *arguments: object) -> Any:
    """The answer, or None if the library, the function or the reading is missing."""
    with suppress(pynvml.NVMLError, AttributeError):
        return getattr(pynvml, function)(*arguments)
    return None
