"""The bundled requirements files, of which the GPU ones cannot be installed without a GPU."""

import pytest
from packaging.requirements import Requirement

from pts_py.harness.catalog.profiles import load_profile
from pts_py.harness.catalog.requirements import pinned_lines
from tests.models.conftest import PROFILES


def pins(path):
    lines = [
        line.partition(" --")[0] for line in pinned_lines(load_profile(path.parent), path.name)
    ]
    return {pin.name.removesuffix("-gpu"): pin.specifier for pin in map(Requirement, lines)}


def each_file(pattern):
    paths = sorted(PROFILES.glob(pattern))
    return pytest.mark.parametrize(
        "path", paths, ids=lambda path: f"{path.parent.name}/{path.name}"
    )


@each_file("*/requirements*.txt")
def test_every_environment_has_what_its_install_imports(path):
    assert set(load_profile(path.parent).python_imports) <= pins(path).keys()


@each_file("*/requirements-*.txt")
def test_a_gpu_gets_the_cpus_versions_but_never_a_cpu_build(path):
    for_gpu, for_cpu = pins(path), pins(path.with_name("requirements.txt"))
    for name in for_gpu.keys() & for_cpu.keys():
        (exact,) = for_cpu[name]
        assert exact.version in for_gpu[name]
        assert name != "torch" or f"{exact.version}+cpu" not in for_gpu[name]
