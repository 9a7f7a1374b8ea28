"""The batch size that a user's model or inputs fix, so that a case is labelled with it."""

import zipfile
from functools import cache
from pathlib import Path

from pts_py.harness.catalog.choices import choose
from pts_py.harness.catalog.model import Choice, Profile


def with_own_batch(
    profile: Profile, choices: tuple[Choice, ...], option: str
) -> tuple[Choice, ...]:
    """The choices with that size for `option`, which the user did not name."""
    by_id = {each.id: each for each in profile.options}
    with_files = tuple(choice for choice in choices if choice.files)
    shapes = [c.name for c in choices if c.listed and "shapes" in by_id[c.option].accepts]
    size = _own_batch(with_files, "".join(shapes)) if with_files else None
    if size is None:
        return choices
    (own,) = choose(profile, by_id[option], str(size))
    return tuple(own if choice.option == option else choice for choice in choices)


@cache
def _own_batch(choices: tuple[Choice, ...], shapes: str) -> int | None:
    """None if the files do not tell. The workload then checks the default, and names any fault."""
    from pts_py.profiles.common.graph import read_graph
    from pts_py.profiles.common.shapes import given_shapes, own_batch
    from pts_py.profiles.common.workload import BadInput

    files = [Path(choice.files[0]) for choice in choices]
    graph = next((g for file in files if (g := read_graph(file)).inputs), None)
    if graph is None:
        return None
    specs = graph.inputs
    real = {name: shape for file in files for name, shape in _array_shapes(file).items()}
    if list(real) == ["arr_0"] and len(specs) == 1:
        real = {specs[0].name: real["arr_0"]}
    try:
        given = given_shapes(shapes, [spec for spec in specs if spec.name not in real])
        return own_batch(specs, given | {s.name: real[s.name] for s in specs if s.name in real})
    except BadInput:
        return None


def _array_shapes(path: Path) -> dict[str, tuple[int, ...]]:
    """The shapes in an `.npz` file, from its headers alone. Empty for any other file."""
    from numpy.lib import format as npy

    shapes = {}
    try:
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                with archive.open(name) as member:
                    npy.read_magic(member)
                    shapes[name.removesuffix(".npy")] = npy.read_array_header_1_0(member)[0]
    except Exception:
        # Between them, zipfile, zlib and numpy raise a dozen types for a damaged file.
        return {}
    return shapes
