import errno
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pts_py.reporting.errors import InputError
from pts_py.reporting.results.atomic import write_atomically
from pts_py.reporting.results.merge import merge
from pts_py.reporting.results.names import file_name, result_name
from pts_py.reporting.results.sources import open_result
from pts_py.reporting.results.store import claim_name, saved_names, update_result
from tests.results.made_up import result, result_file, save, values


@pytest.mark.parametrize(
    ("title", "name"),
    [("My Probe_1.0", "my-probe_1.0"), ("a - b", "a-b"), ("测试 1", "测试-1"), ("काम", "काम")],
)
def test_folder_names(title, name):
    assert result_name(title) == name


@given(st.lists(st.text("12.+#/_\u093e", max_size=4).map("v{}".format), unique=True))
def test_different_names_give_different_folders(titles):
    names = [result_name(title) for title in titles]
    assert len(set(names)) == len(titles)
    assert all(result_name(name) == name and "/" not in name for name in names)


def test_names_that_are_claimed_at_once_differ(home):
    with ThreadPoolExecutor(8) as pool:
        names = set(pool.map(claim_name, ["onnx"] * 3))
    assert names == {"onnx", "onnx-2", "onnx-3"}


@pytest.mark.parametrize("title", ["", "..", "x" * 127])
def test_titles_that_give_no_name(title):
    with pytest.raises(InputError):
        result_name(title)


@given(st.lists(st.text("a./_<\0 ", max_size=4), unique=True))
def test_run_names_give_distinct_files_inside_the_folder(names):
    files = {file_name(name) for name in names}
    assert len(files) == len(names)
    assert not any("/" in file or "\0" in file or file in ("", ".", "..") for file in files)


def test_writers_at_once_lose_no_run():
    def add(number):
        new = result_file(result({f"run {number}": number}))
        update_result("shared", lambda old: merge([old, new]).file if old else new)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(1, 9)))
    assert values(open_result("shared").file) == [{f"run {n}": n for n in range(1, 9)}]


def test_a_file_that_cannot_be_read_is_not_overwritten(home):
    path = save(home, "cut", result({"a": 1}))
    path.write_bytes(damaged := path.read_bytes()[:-40])
    with pytest.raises(InputError, match="line"):
        update_result("cut", lambda _: result_file())
    assert path.read_bytes() == damaged
    assert saved_names() == ["cut"]


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    def chunks():
        yield b"half"
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "file").write_bytes(b"old")
    with pytest.raises(OSError, match=f"No space left.*{path}"):
        write_atomically(path, chunks())
    assert [(p.name, p.read_bytes()) for p in tmp_path.iterdir()] == [("file", b"old")]
