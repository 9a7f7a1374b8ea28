"""Results and a site that pts-py 0.1 wrote. They are never made again."""

import shutil

import pytest

from pts_py.harness.catalog.selection import select
from pts_py.reporting.results.sources import open_result
from pts_py.reporting.results.store import saved_names
from tests.conftest import ROOT
from tests.results.made_up import values

STORED = ROOT / "tests/stored/format-1"


@pytest.fixture(autouse=True)
def stored(home):
    shutil.copytree(STORED / "results", home / "test-results")
    select([str(STORED / "llama-3.1")])


def test_they_open_by_the_names_that_they_were_given():
    for name, folder in {"ort 1.22": "ort-122", "ORT-122": "ort-122", "C++ 2.0": "c-20"}.items():
        source = open_result(name)
        assert (source.name, values(source.file)) == (folder, [{"desk": 7}])


def test_another_name_of_the_same_folder_changes_nothing(pts):
    assert "no saved result" in pts("remove-result", "ort 12.2", status=2).stderr
    # A clone's title is its source's, so the name that it was given is unknown.
    assert "'c-20'" in pts("remove-result", "C# 2.0", status=2).stderr
    pts("merge-results", "pair", "--name", "ort 12.2")
    assert values(open_result("ort 1.22").file) == [{"desk": 7}]
    pts("rename-result-file", "c-20", "C++ 2.0")
    assert saved_names() == ["c++-2.0", "ort-12.2", "ort-122", "pair"]


def test_they_merge_with_their_logs(pts):
    pts("merge-results", "ort 1.22", "C++ 2.0", "pair", "--name", "all")
    merged = open_result("all")
    assert values(merged.file) == [{"desk": 7}, {"a": 8, "b": 9}]
    assert "Score: 7" in (merged.folder / "index.html").read_text()


def test_they_are_repeated_on_their_own_rows(pts):
    pts("benchmark", "ort 1.22", "--id", "new", "--trials", 1)
    pts("benchmark", "local/llama-3.1", "--name", "ort 1.22", "--id", "added", "--trials", 1)
    pts("benchmark", "pair", "--id", "new", "--trials", 1)
    assert values(open_result("ort-122").file) == [{"desk": 7, "new": 7, "added": 7}]
    assert values(open_result("pair").file) == [{"a": 8, "b": 9, "new a": 8, "new b": 9}]


def test_publishing_onto_the_site_keeps_its_links(pts, tmp_path):
    site = shutil.copytree(STORED / "site", tmp_path / "site")
    before = set(site.rglob("*"))
    pts("merge-results", "pair", "--name", "ort 1.22")
    pts("publish", "pair", "--output", site)
    assert before <= set(site.rglob("*"))
    pts("rename-result-file", "ort-122", "ort 1.22")
    pts("publish", "ort 1.22", "--output", site)
    assert before <= set(site.rglob("*"))
    assert sorted(path.name for path in site.glob("results/*")) == ["ort-122", "pair"]
    assert len(open_result(site / "results/ort-122").file.runs) == 3
