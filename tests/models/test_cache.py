from concurrent.futures import ThreadPoolExecutor

import pytest

from pts_py.profiles.common.cache import cached


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PTS_PY_CACHE", str(tmp_path))


def test_an_interrupted_build_leaves_nothing_and_the_next_one_succeeds(tmp_path):
    def interrupted(path):
        path.write_text("half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("model", interrupted)
    assert not any(path.stat().st_size for path in tmp_path.rglob("*"))
    assert cached("model", lambda path: path.write_text("whole")).read_text() == "whole"


def test_many_callers_build_once():
    built = []

    def build(path):
        built.append(path.write_text("whole"))

    with ThreadPoolExecutor(8) as pool:
        texts = set(pool.map(lambda _: cached("models/a", build).read_text(), range(8)))
    assert (texts, len(built)) == ({"whole"}, 1)


@pytest.mark.parametrize("damaged", ["", "who", "whale"])
def test_preparing_builds_a_damaged_file_again_and_no_other(monkeypatch, damaged):
    monkeypatch.setenv("PTS_PY_PREPARE", "1")
    cached("model", lambda path: path.write_text("whole")).write_text(damaged)
    assert cached("model", lambda path: path.write_text("again")).read_text() == "again"
    assert cached("model", lambda path: path.write_text("needless")).read_text() == "again"


def test_a_folder_that_has_lost_a_file_is_built_again(monkeypatch):
    def build(folder):
        folder.mkdir()
        for name in ("graph", "weights"):
            (folder / name).write_text(name)

    monkeypatch.setenv("PTS_PY_PREPARE", "1")
    (cached("model", build) / "weights").unlink()
    assert (cached("model", build) / "weights").read_text() == "weights"
