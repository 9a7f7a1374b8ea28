import pytest

from pts_py.harness.system.sysfs import Tree


@pytest.fixture
def machine(tmp_path):
    """Make up a machine from its files' contents."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / "machine" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{content}\n")
        return Tree(tmp_path / "machine")

    return write
