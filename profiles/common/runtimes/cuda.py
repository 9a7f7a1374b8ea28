"""What NVIDIA's driver says of itself and of a GPU, numbered as CUDA numbers them."""

import ctypes
from typing import NamedTuple

# CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR in cuda.h.
_CAPABILITY_MAJOR = 75


class Gpu(NamedTuple):
    name: str
    # Major versions: the GPU's compute capability, and the newest CUDA that the driver runs.
    capability: int
    cuda: int


def find_gpu(index: int) -> Gpu | None:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    device, capability, version = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    name = ctypes.create_string_buffer(256)
    failed = (
        driver.cuInit(0)
        or driver.cuDriverGetVersion(ctypes.byref(version))
        or driver.cuDeviceGet(ctypes.byref(device), index)
        or driver.cuDeviceGetName(name, len(name), device)
        or driver.cuDeviceGetAttribute(ctypes.byref(capability), _CAPABILITY_MAJOR, device)
    )
    return None if failed else Gpu(name.value.decode(), capability.value, version.value // 1000)


def tensorrt_version() -> int | None:
    try:
        return int(ctypes.CDLL("libnvinfer.so.10").getInferLibVersion())
    except OSError:
        return None
