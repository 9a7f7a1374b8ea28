"""The packages in a workload's environment."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata

from pts_py.profiles.common.workload import BadInput, brief, preparing


def versions(*packages: str) -> list[str]:
    """Of those that are installed, without importing them."""
    return [f"{name} {d.version}" for name in packages for d in metadata.distributions(name=name)]


@contextmanager
def importing_quickly() -> Iterator[None]:
    """Keep the garbage collector from scanning Torch's many objects, on loading and on exit."""
    if not preparing():
        gc.disable()
    yield
    gc.freeze()
    gc.enable()


@contextmanager
def naming_packages() -> Iterator[None]:
    """Turn a failed import into the way to get the package."""
    try:
        yield
    except ImportError as error:
        name = isinstance(error, ModuleNotFoundError) and (error.name or "").partition(".")[0]
        cause = f"this Python lacks the module {name}" if name else brief(error).rstrip(".")
        raise BadInput(
            f"{cause}. Give --python an environment that has it, or add its package with "
            f"--variant mine:pip={name or 'PACKAGE'}"
        ) from error
