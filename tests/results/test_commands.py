import zipfile

import pytest

from pts_py.reporting.results.reader import read_result_file
from pts_py.reporting.results.sources import open_result
from pts_py.reporting.results.store import log_path, saved_names
from tests.results.made_up import result, save, values, write


@pytest.fixture
def demo(home):
    path = save(home, "demo", result({"a": 1, "alpha": 2, "c": 3}), result({"c": 4}, "only c"))
    log = log_of("demo", "a")
    log.parent.mkdir(parents=True)
    log.write_text("the log of a")
    return path


def log_of(name, run):
    source = open_result(name)
    return log_path(source.folder, source.file.results[0].key, run)


def runs_of(name):
    return [run.name for run in open_result(name).file.runs]


def test_merge_keeps_values_hardware_and_logs_together(pts, home, demo):
    save(home, "other", result({"a": 9}), hardware_text="Processor: Other")
    done = pts("merge-results", "other", "demo")
    assert done.stdout == f"Merged Results Saved To: {home}/test-results/merge-1/composite.xml\n"
    assert "now 'a (demo)'" in done.stderr
    merged = open_result("merge-1")
    assert values(merged.file)[0] == {"a": 9, "a (demo)": 1, "alpha": 2, "c": 3}
    assert merged.file.runs[0].hardware == {"Processor": "Other"}
    assert log_of("merge-1", "a (demo)").read_text() == "the log of a"
    assert "alpha" in (merged.folder / "index.html").read_text()


def test_merging_into_an_existing_result_adds_to_it(pts, tmp_path, demo):
    pts("merge-results", "demo", write(tmp_path / "new.xml", result({"d": 5})), "--name", "demo")
    assert runs_of("demo") == ["a", "alpha", "c", "d"]


def test_a_damaged_file_stops_the_merge(pts, tmp_path, demo):
    (tmp_path / "cut.xml").write_bytes(demo.read_bytes()[:-50])
    assert "cut.xml, line" in pts("merge-results", "demo", "cut.xml", status=2).stderr
    assert [path.name for path in demo.parent.parent.iterdir()] == ["demo"]


def test_renaming_a_run_keeps_the_previous_version(pts, demo):
    before = demo.read_bytes()
    pts("rename-identifier-in-result-file", "demo", "a", "latency<5ms")
    assert values(open_result("demo").file)[0] == {"latency<5ms": 1, "alpha": 2, "c": 3}
    assert demo.with_name("composite.previous.xml").read_bytes() == before
    assert log_of("demo", "latency<5ms").read_text() == "the log of a"
    assert "latency&lt;5ms" in demo.with_name("index.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rename-identifier-in-result-file", "demo", "a", "c"], "already a run named 'c'"),
        (["rename-identifier-in-result-file", "demo", "a", " "], "1 to 128"),
        (["remove-run-from-result-file", "demo", "a", "alpah"], "Did you mean: alpha"),
        (["edit-result-file", "demo", "--title", "x", "--price", "a=1,299"], "positive number"),
        (["edit-result-file", "demo"], "--title"),
        (["remove-result", "demo", "../demo"], "no saved result"),
    ],
)
def test_a_refused_edit_changes_nothing(pts, demo, arguments, message):
    before = demo.read_bytes()
    assert message in pts(*arguments, status=2).stderr
    assert demo.read_bytes() == before


def test_edits_of_a_loose_file(pts, tmp_path):
    path = write(tmp_path / "my runs.xml", result({"a": 1, "b": 2, "c": 3}), result({"b": 4}, "b"))
    pts("reorder-result-file", path, "C")
    pts("remove-run-from-result-file", path, "b")
    pts("edit-result-file", path, "--title", "T", "--description", "D", "--price", "a=$99.50")
    file = read_result_file(path)
    assert [list(row.items()) for row in values(file)] == [[("c", 3), ("a", 1)]]
    assert (file.title, file.description) == ("T", "D")
    assert [(run.name, run.price) for run in file.runs] == [("c", None), ("a", 99.5)]
    assert not path.with_name("index.html").exists()


def test_extract_rename_list_and_remove(pts, demo):
    pts("extract-from-result-file", "demo", "a", "--name", "part")
    assert "already a result" in pts("rename-result-file", "part", "Demo", status=2).stderr
    pts("rename-result-file", "part", "Only A")
    assert values(open_result("only-a").file) == [{"a": 1}]
    assert log_of("only-a", "a").exists()
    demo.write_text("damaged")
    listing = pts("list-saved-results").stdout
    assert "Only A\n  Runs: a\n" in listing and "well-formed" in listing
    pts("remove-result", "demo")
    assert saved_names() == ["only-a"]


def test_the_data_of_pts_and_zips_are_never_changed(pts, tmp_path, monkeypatch):
    monkeypatch.setenv("PTS_USER_PATH_OVERRIDE", f"{tmp_path}/pts/")
    path = save(tmp_path / "pts", "old", result({"a": 1}))
    with zipfile.ZipFile(tmp_path / "run.zip", "w") as archive:
        archive.write(path, "composite.xml")
    for arguments in (
        ("remove-result", "old"),
        ("reorder-result-file", "old", "a"),
        ("reorder-result-file", "run.zip", "a"),
    ):
        assert "clone-result" in pts(*arguments, status=2).stderr
    assert list(path.parent.iterdir()) == [path]


def test_a_link_among_the_logs_is_not_followed(pts, tmp_path, demo):
    (tmp_path / "private").write_text("private")
    log_of("demo", "c").symlink_to(tmp_path / "private")
    pts("clone-result", "demo", "--name", "copy")
    assert log_of("copy", "a").exists() and not log_of("copy", "c").exists()
