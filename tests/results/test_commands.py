import shlex
import subprocess
import time
import zipfile

import pytest

from pts_py.reporting.results.reader import read_result_file
from pts_py.reporting.results.sources import open_result
from pts_py.reporting.results.store import being_measured, log_path, saved_names
from tests.conftest import PTS_PY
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


@pytest.mark.parametrize(
    ("name", "other"), [("ort 1.22", "ort 12.2"), ("v12", "v1.2"), ("C++", "C#"), ("काम", "कीमा")]
)
def test_different_names_are_different_results(pts, tmp_path, name, other):
    pts("clone-result", write(tmp_path / "a.xml", result({"a": 1})), "--name", name)
    assert "no saved result" in pts("remove-result", other, status=2).stderr
    pts("merge-results", write(tmp_path / "b.xml", result({"b": 2})), "--name", other)
    assert (runs_of(name), runs_of(other)) == (["a"], ["b"])


def test_of_commands_started_together_each_gets_a_name_or_a_refusal(tmp_path):
    files = [write(tmp_path / f"{run}.xml", result({run: 1})) for run in "ab"]
    commands = [("merge-results", file) for file in files]
    commands += [("clone-result", file, "--name", "race") for file in files]
    started = [subprocess.Popen([PTS_PY, *command]) for command in commands]
    assert sorted(process.wait() for process in started) == [0, 0, 0, 2]
    assert sorted([runs_of("merge-1"), runs_of("merge-2")]) == [["a"], ["b"]]


def test_a_benchmark_is_named_after_its_test_and_the_day(pts, make_profile):
    folder = make_profile("quick", "echo Score: 5")
    pts("benchmark", folder, "--variant", "a:option=gone=1", status=2)
    for _ in range(2):
        pts("benchmark", folder, "--trials", 1)
    name = f"quick-{time.strftime('%Y-%m-%d')}"
    assert saved_names() == [name, f"{name}-2"]


def test_a_removed_result_can_be_restored(pts, demo):
    command = pts("remove-result", "demo").stderr.partition("pts-py ")[2]
    assert saved_names() == []
    pts(*shlex.split(command))
    assert runs_of("demo") == ["a", "alpha", "c"] and log_of("demo", "a").exists()


def test_a_removed_run_can_be_restored_after_later_edits(pts, demo):
    trash = pts("remove-run-from-result-file", "demo", "a").stderr.split(" from ")[1].split()[0]
    assert not log_of("demo", "a").exists()
    pts("remove-run-from-result-file", "demo", "alpha")
    pts("merge-results", trash, "--name", "demo")
    assert values(open_result("demo").file)[0] == {"c": 3, "a": 1}
    assert log_of("demo", "a").exists()


def test_finish_run_does_not_bring_back_a_removed_run(pts, demo, make_profile):
    broken = make_profile("broken", "exit 1")
    pts("benchmark", broken, "--name", "demo", "--id", "cut", "--trials", 1, status=1)
    pts("remove-run-from-result-file", "demo", "cut")
    assert "no unfinished run" in pts("finish-run", "demo").stderr
    assert runs_of("demo") == ["a", "alpha", "c"]


def test_what_is_being_measured_is_not_renamed_or_removed(pts, demo):
    before = demo.read_bytes()
    with being_measured("Demo"):
        for arguments in (
            ("remove-result", "demo"),
            ("rename-result-file", "demo", "other"),
            ("remove-run-from-result-file", "demo", "a"),
            ("rename-identifier-in-result-file", "demo", "a", "b"),
        ):
            assert "being measured" in pts(*arguments, status=2).stderr
    assert demo.read_bytes() == before
    pts("rename-result-file", "demo", "other")


def test_no_export_replaces_a_result(pts, tmp_path, demo):
    loose = write(tmp_path / "third.xml", result({"a": 1}))
    wide = tmp_path / "wide.txt"
    wide.write_text("<!-- a > b -->\n<PhoronixTestSuite>", encoding="utf-16")
    with zipfile.ZipFile(archive := tmp_path / "run.zip", "w") as opened:
        opened.write(loose, "composite.xml")
    for command, target in (
        ("compare", loose),
        ("result-file-to-html", demo),
        ("result-file-to-csv", wide),
        ("result-file-to-json", archive),
    ):
        before = target.read_bytes()
        assert "is a result" in pts(command, "demo", "--output", target, status=2).stderr
        assert target.read_bytes() == before
    for _ in range(2):
        pts("compare", "demo", "--output", "junit.xml")


def test_a_run_may_be_named_like_a_variable(pts, demo, tmp_path):
    pts("rename-identifier-in-result-file", "demo", "a", "THREADS=4")
    pts("remove-run-from-result-file", "demo", "THREADS=4")
    assert runs_of("demo") == ["alpha", "c"]
    pts("result-file-to-csv", "demo", "OUTPUT_FILE=demo.csv")
    assert (tmp_path / "demo.csv").exists()
