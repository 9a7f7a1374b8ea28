"""Finding profiles by name, ID and folder, and in upstream sources."""

import io
import shutil
import subprocess
import tarfile
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest

from pts_py.harness.catalog import upstream
from pts_py.harness.catalog.catalog_info import about
from pts_py.harness.catalog.lookup import find
from pts_py.harness.catalog.selection import select
from pts_py.harness.errors import Failure
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.sources import open_result
from tests.catalog.definitions import write_profile, write_result


@pytest.mark.parametrize(
    ("reference", "id"),
    [
        ("zip", "pts/zip-1.10.0"),
        ("ZIP ", "pts/zip-1.10.0"),
        ("pts/zip-1.2", "pts/zip-1.2.5"),
        ("zip-1.2.0", "pts/zip-1.2.0"),
        ("system/zip", "system/zip-2.0.0"),
        ("zip-7", "pts/zip-7-1.0.0"),
        ("onnx", "py/onnx-1.0.1"),
        ("py/onnx-1.0.9", "py/onnx-1.0.1"),
        ("pts/onnx", "pts/onnx-1.19.0"),
    ],
)
def test_what_is_left_out_of_an_id_is_filled_in(shelf, reference, id):
    for stem in ("zip-1.2.0", "zip-1.2.5", "zip-1.10.0", "zip-7-1.0.0", "onnx-1.19.0"):
        write_profile(shelf / "pts" / stem)
    write_profile(shelf / "system/zip-2.0.0")
    assert find(reference).id == id


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("onxx", "Did you mean: onnx"),
        ("pts/ziper", "Did you mean: pts/zipper"),
        ("pts/zipper-9.0.0", "newest version here is pts/zipper-1.2.0"),
        ("py/onnx-9.0.0", "newest version here is py/onnx-1.0.1"),
        ("/", "holds no test-definition.xml"),
        ("", "There is no"),
        ("x" * 5000, "There is no"),
        ("~nobody-at-all/x", "There is no"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unknown_test(zipper, reference, message):
    with pytest.raises(InputError, match=message):
        find(reference)


def test_a_folder_is_known_by_its_id_once_it_was_selected(tmp_path):
    folder = write_profile(tmp_path / "My Probe")
    assert find(str(folder / "test-definition.xml")).id == "local/My-Probe"
    with pytest.raises(InputError):
        find("local/My-Probe")
    select([str(folder)])
    assert find("local/My-Probe") == find("my-probe") == find(str(folder))
    moved = write_profile(tmp_path / "elsewhere" / "My Probe")
    select([str(moved)])
    assert find("local/My-Probe").folder == moved


def test_the_data_folder_of_pts_is_searched_and_only_read(zipper, tmp_path, monkeypatch):
    theirs = tmp_path / "pts-data"
    write_profile(theirs / "test-profiles/pts/zipper-1.1.0")
    write_profile(theirs / "test-profiles/local/mine")
    write_profile(theirs / "test-profiles/py/onnx-1.0.1")
    monkeypatch.setenv("PTS_USER_PATH_OVERRIDE", f"{theirs}/")
    before = sorted(theirs.rglob("*"))
    cases = select(["zipper-1.1", "zipper", "mine", "py/onnx"]).cases
    ids = ["pts/zipper-1.1.0", "pts/zipper-1.2.0", "local/mine"]
    assert [case.profile.id for case in cases[:3]] == ids
    assert cases[3].profile.is_python
    assert sorted(theirs.rglob("*")) == before


def test_an_upstream_profile_with_a_bundled_twin_gets_a_note(shelf):
    write_profile(shelf / "pts/onnx-1.19.0")
    (note,) = select(["pts/onnx"]).notes
    assert "pts-py benchmark onnx" in note and "not comparable" in note
    assert select(["onnx"]).notes == []


@pytest.fixture
def public(tmp_path, serve, monkeypatch):
    """Stands in for the public repositories. Gives their folder and the paths asked for."""
    requests, site = [], tmp_path / "site"

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *details):
            requests.append(self.path)

    write_profile(site / "phoronix-test-suite/ob-cache/test-profiles/pts/zipper-1.3.0")
    write_profile(site / "test-profiles/pts/zipper-1.0.0")
    write_profile(tmp_path / "pts-data/test-profiles/pts/zipper-1.1.0")
    for name in ("phoronix-test-suite", "test-profiles"):
        shutil.make_archive(site / name, "gztar", site, name)
    url = serve(partial(Handler, directory=site))
    monkeypatch.setattr(upstream, "_PUBLIC", url + "/{repository}.tar.gz")
    monkeypatch.setenv("PTS_USER_PATH_OVERRIDE", f"{tmp_path}/pts-data/")
    monkeypatch.delenv("PTS_PY_UPSTREAM")
    return site, requests


def test_an_id_without_a_version_means_the_newest_of_all_sources(public):
    assert find("pts/zipper-1.1.0").id == find("zipper").id == "pts/zipper-1.1.0"
    assert public[1] == []
    assert find("pts/zipper").id == "pts/zipper-1.3.0"
    assert find("pts/zipper-1.0").id == "pts/zipper-1.0.0"
    assert len(public[1]) == 2


def test_without_the_sources_the_version_that_is_here_serves(public, capsys):
    site, requests = public
    for archive in site.glob("*.tar.gz"):
        archive.unlink()
    assert find("pts/zipper").id == find("pts/zipper").id == "pts/zipper-1.1.0"
    assert "may not be the newest" in capsys.readouterr().err
    assert len(requests) == 2


def test_a_checkout_of_pts_is_a_source(public, monkeypatch):
    monkeypatch.setenv("PTS_PY_UPSTREAM", str(public[0] / "phoronix-test-suite"))
    assert find("pts/zipper").id == "pts/zipper-1.3.0"


@pytest.mark.parametrize("format", ["zip", "gztar"])
@pytest.mark.parametrize("wrapped", [True, False])
def test_a_local_archive(zipper, shelf, tmp_path, monkeypatch, format, wrapped):
    root, base = (tmp_path, shelf.name) if wrapped else (shelf, ".")
    archive = shutil.make_archive(tmp_path / "profiles", format, root, base)
    monkeypatch.setenv("PTS_PY_UPSTREAM", archive)
    assert find("zipper").id == "pts/zipper-1.2.0"


def test_an_archive_on_a_server_is_fetched_once_and_only_when_needed(
    zipper, shelf, tmp_path, serve, monkeypatch, pts
):
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *details):
            requests.append(self.path)

    shutil.make_archive(tmp_path / "HEAD", "gztar", tmp_path, shelf.name)
    url = serve(partial(Handler, directory=tmp_path))
    monkeypatch.setenv("PTS_PY_UPSTREAM", f"{url}/HEAD.tar.gz")
    select(["onnx", "quick"])
    about(open_result(write_result(tmp_path / "r.xml", ("pts/zipper-1.2.0", "", ""))).file)
    assert requests == []
    assert find("pts/zipper") == find("pts/zipper-1.2.0")
    assert len(requests) == 1

    write_profile(shelf / "pts/zipper-1.3.0")
    shutil.make_archive(tmp_path / "HEAD", "gztar", tmp_path, shelf.name)
    pts("openbenchmarking-refresh")
    assert find("pts/zipper").id == "pts/zipper-1.3.0"

    monkeypatch.setenv("PTS_PY_UPSTREAM", f"{url}/gone.zip")
    with pytest.raises(Failure, match="Set PTS_PY_UPSTREAM"):
        find("pts/zipper")


def test_a_git_repository(zipper, shelf, monkeypatch, require_program):
    git = [require_program("git"), "-C", shelf, "-c", "user.name=a", "-c", "user.email=a@invalid"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add"]):
        subprocess.run([*git, *command], check=True)
    monkeypatch.setenv("PTS_PY_UPSTREAM", shelf.as_uri())
    assert not find("pts/zipper").folder.is_relative_to(shelf)
    monkeypatch.setenv("PTS_PY_UPSTREAM", f"{shelf.as_uri()}-gone")
    with pytest.raises(Failure, match="Cloning"):
        find("pts/zipper")


def test_an_archive_writes_nothing_outside_its_folder(tmp_path, home, monkeypatch):
    with tarfile.open(tmp_path / "bad.tar", "w") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        archive.addfile(link)
        for name in ("link/escaped", "../../../escaped"):
            archive.addfile(tarfile.TarInfo(name), io.BytesIO())
    monkeypatch.setenv("PTS_PY_UPSTREAM", str(tmp_path / "bad.tar"))
    with pytest.raises(InputError, match="outside itself"):
        find("pts/zipper")
    assert list(tmp_path.rglob("escaped")) == []


@pytest.mark.parametrize(
    ("name", "message"), [("gone", "not exist"), ("page.zip", "not a readable")]
)
def test_a_source_that_is_none(tmp_path, monkeypatch, name, message):
    (tmp_path / "page.zip").write_text("<html>")
    monkeypatch.setenv("PTS_PY_UPSTREAM", str(tmp_path / name))
    with pytest.raises(InputError, match=message):
        find("pts/zipper")


def test_reports_learn_of_bundled_profiles_and_of_those_that_a_file_names(zipper, shelf, tmp_path):
    write_profile(shelf / "pts/other-1.0.0")
    write_profile(shelf / "pts/broken-1.0.0", information={"TimesToRun": "x"})
    ids = ("pts/zipper-1.0.0", "pts/broken-1.0.0", "pts/gone-1.0.0", "../x")
    file = open_result(write_result(tmp_path / "r.xml", *((id, "", "") for id in ids))).file
    profiles = about(file).profiles
    assert [id for id in profiles if not id.startswith("py/")] == ["pts/zipper"]
    assert profiles["py/onnx"].revisions[-1].version == "1.0.0"
