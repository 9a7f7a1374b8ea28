"""The commands for results and installs, where the machine is not as they would like it."""

import os
import subprocess

import pytest

from tests.conftest import PTS_PY
from tests.results.made_up import result, save, write


@pytest.fixture
def saved(home):
    return save(home, "demo", result({"alt": 1, "néu": 2}))


@pytest.fixture
def unprivileged(tmp_path, require_program):
    """Run the command bound by file modes, which root otherwise is not."""
    rights = "-dac_override,-dac_read_search"
    prefix = []
    if os.geteuid() == 0:
        prefix = [require_program("setpriv"), f"--bounding-set={rights}", f"--inh-caps={rights}"]

    def run(*arguments, status=0):
        command = [*prefix, PTS_PY, *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


def make_read_only(folder):
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o555)


def test_a_read_only_data_folder_is_read_and_a_change_names_it(unprivileged, home, saved):
    before = saved.read_bytes()
    make_read_only(home)
    for command in (["list-saved-results"], ["compare", "demo"], ["info", "demo"]):
        assert "néu" in unprivileged(*command).stdout
    for command in (["edit-result-file", "demo", "--title", "New"], ["install", "pybench"]):
        said = unprivileged(*command, status=1).stderr
        assert "Permission denied. PTS_PY_HOME moves the data folder." in said
    assert saved.read_bytes() == before


def test_comparing_files_needs_no_access_to_the_data_folder(unprivileged, home, saved, tmp_path):
    home.chmod(0)
    write(tmp_path / "loose.xml", result({"a": 12.5}))
    assert "12.5" in unprivileged("compare", "loose.xml").stdout


def test_a_file_that_may_not_be_read_or_written_is_named(unprivileged, saved, tmp_path):
    write(tmp_path / "locked/theirs.xml", result({"a": 1})).chmod(0)
    (tmp_path / "locked").chmod(0o555)
    assert "Permission denied" in unprivileged("compare", "locked/theirs.xml", status=2).stderr
    said = unprivileged("result-file-to-csv", "demo", "-o", "locked/new.csv", status=1).stderr
    assert said == f"pts-py: {tmp_path}/locked/new.csv: Permission denied.\n"


@pytest.mark.parametrize("command", ["list-saved-results", "list-installed-tests", "list-tests"])
def test_a_listing_needs_no_data_folder_and_makes_none(pts, home, command):
    pts(command)
    assert not home.exists()


def test_closed_streams(saved):
    def run(line):
        return subprocess.run(["sh", "-c", f'"$0" {line}', PTS_PY], capture_output=True)

    without_output = run("compare demo >&-")
    assert (without_output.returncode, without_output.stderr) == (0, b"")
    without_messages = run("compare absent 2>&-")
    assert (without_messages.returncode, without_messages.stdout) == (2, b"")


def test_the_locale_changes_no_export(pts, saved):
    command = ("compare", "demo", "--format", "csv")
    german = {"LC_ALL": "de_DE.ISO-8859-1", "LANGUAGE": "de", "PYTHONIOENCODING": "latin-1"}
    assert pts(*command, env=german).stdout == pts(*command).stdout


def test_a_result_named_like_a_profile_is_exported_by_name(pts, home):
    save(home, "onnx", result({"a": 12.5}))
    assert "12.5" in pts("result-file-to-csv", "onnx", "--output", "-").stdout


def test_an_output_path_as_people_type_it(pts, saved, tmp_path):
    pts("compare", "demo", "--output=~/report.md", env={"HOME": str(tmp_path)})
    assert "|:--|" in (tmp_path / "report.md").read_text()
    assert "result-file-to-pdf" in pts("compare", "demo", "-o", "report.pdf", status=2).stderr
    assert not (tmp_path / "report.pdf").exists()
