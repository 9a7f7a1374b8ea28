import socket
import zipfile
from http.server import BaseHTTPRequestHandler

import pytest

from pts_py.reporting.errors import InputError
from pts_py.reporting.results import reader, xml
from pts_py.reporting.results.remote import is_remote
from pts_py.reporting.results.sources import is_result, open_result, source_labels
from pts_py.reporting.results.writer import result_xml
from tests.results.made_up import result, result_file, save, values, write

XML = result_xml(result_file(result({"a": 1})))
PUBLIC_ID = "2501019-NE-MADEUP12345"


@pytest.fixture
def site(serve, monkeypatch):
    replies = {
        "/runs/monday/composite.xml": XML,
        f"/result/{PUBLIC_ID}&export=xml": XML,
        "/login": b"<!DOCTYPE html><html>",
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.partition("?")[0]
            body = replies.get(path, XML[:50])
            self.send_response(
                {"/moved": 302, "/cut": 200}.get(path, 200 if path in replies else 404)
            )
            self.send_header("Location", "/runs/monday/composite.xml")
            self.send_header("Content-Length", str(len(body) + 9 * (path == "/cut")))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    url = serve(Handler)
    monkeypatch.setenv("PTS_PY_OPENBENCHMARKING_URL", url)
    return url


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_saved_name_title_folder_and_file(home, tmp_path):
    path = save(home, "my-run", result({"a": 1}))
    for reference in ("my-run", "My Run", path, path.parent):
        source = open_result(reference)
        assert (source.name, source.folder) == ("my-run", path.parent)
    loose = open_result(write(tmp_path / "a (new) folder/it's here.xml", result({"a": 2})))
    assert (loose.name, loose.folder, values(loose.file)) == ("it's here", None, [{"a": 2}])


def test_the_folders_of_pts_are_searched_after_ours(home, tmp_path, monkeypatch):
    monkeypatch.setenv("PTS_USER_PATH_OVERRIDE", f"{tmp_path}/pts/")
    for folder, name, value in (
        (tmp_path / "pts", "old", 1),
        (tmp_path / "pts", "both", 2),
        (home, "both", 3),
    ):
        save(folder, name, result({"a": value}))
    assert [values(open_result(name).file) for name in ("old", "both")] == [[{"a": 1}], [{"a": 3}]]


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("mondya", "Did you mean: monday"),
        ("../monday", "no file or folder"),
        ("", "no saved result"),
        ("x" * 5000, "no saved result"),
        ("~nobody-here/a.xml", "no file or folder"),
        (".", "has no composite.xml"),
    ],
    ids=range(6),
)
def test_what_is_not_a_result(home, tmp_path, monkeypatch, reference, message):
    save(home, "monday", result({"a": 1}))
    monkeypatch.chdir(tmp_path)
    assert not is_result(reference)
    with pytest.raises(InputError, match=message):
        open_result(reference)


def test_files_with_one_name_are_told_apart_by_their_folders(tmp_path):
    paths = [write(tmp_path / side / "result.xml", result({"a": 1})) for side in ("base", "head")]
    assert source_labels([open_result(path) for path in paths]) == ["base", "head"]


def test_a_zip_is_read_and_never_unpacked(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    members = {"run/composite.xml": XML, "../outside.txt": "x", "__MACOSX/run/._composite.xml": ""}
    assert values(open_result(zipped(tmp_path / "run.zip", members)).file) == [{"a": 1}]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["run.zip", "work"]


def test_zips_that_cannot_be_used(tmp_path, monkeypatch):
    path = tmp_path / "run.zip"
    with pytest.raises(InputError, match="several results"):
        open_result(zipped(path, {"a/composite.xml": XML, "b/composite.xml": XML}))
    with pytest.raises(InputError, match="holds no composite"):
        open_result(zipped(path, {"notes.txt": ""}))
    path.write_bytes(zipped(path, {"composite.xml": XML}).read_bytes()[:-30])
    with pytest.raises(InputError, match="not a zip that can be read"):
        open_result(path)
    monkeypatch.setattr(xml, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        open_result(zipped(path, {"composite.xml": XML + b" " * 2**21}))


def test_a_small_zip_or_a_flood_of_unknown_elements_is_refused(tmp_path):
    flood = XML.replace(b"<Generated>", b"<a/>" * 2_000_000 + b"<Generated>")
    with zipfile.ZipFile(tmp_path / "small.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("composite.xml", flood)
    with pytest.raises(InputError, match="100 times its size"):
        open_result(tmp_path / "small.zip")
    (tmp_path / "flood.xml").write_bytes(flood)
    with pytest.raises(InputError, match="500,000 tags"):
        open_result(tmp_path / "flood.xml")


def test_a_text_past_the_limit_is_refused_in_plain_words(tmp_path):
    (tmp_path / "odd.xml").write_bytes(b"<PhoronixTestSuite><a>" + b"x" * 2**24)
    with pytest.raises(InputError, match="10 MB"):
        open_result(tmp_path / "odd.xml")


def test_the_middle_of_a_public_id_has_up_to_eight_characters():
    assert is_remote("2302119-ABCDEFGH-ONNXR") and not is_remote("2302119-ABCDEFGHI-ONNX")


def test_a_url_a_redirect_and_a_public_id(site):
    for reference, name in (
        (f"{site}/runs/monday/composite.xml?token=1", "monday"),
        (f"{site}/moved", "moved"),
        (PUBLIC_ID.lower(), PUBLIC_ID),
    ):
        source = open_result(reference)
        assert (source.name, values(source.file)) == (name, [{"a": 1}])


@pytest.mark.parametrize(
    ("path", "message"),
    [("/gone", "404"), ("/login", "a web page"), ("/cut", "could not be fetched")],
)
def test_a_failed_download_names_the_cause_and_no_credentials(site, path, message):
    with pytest.raises(InputError, match=message) as raised:
        open_result(site.replace("//", "//kim:hunter2@") + path + "?token=hunter2")
    assert "hunter2" not in str(raised.value)


def test_a_server_that_is_down():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="could not be reached"):
            open_result(f"http://127.0.0.1:{ours.getsockname()[1]}/a.xml")


def test_a_cloned_result_opens_without_the_site(site, pts, home):
    pts("clone-result", PUBLIC_ID)
    assert open_result(PUBLIC_ID).folder == home / "test-results" / PUBLIC_ID.lower()
    assert "already a result" in pts("clone-result", PUBLIC_ID, status=2).stderr


def test_a_results_own_tags_do_not_count_as_unknown(tmp_path, monkeypatch):
    monkeypatch.setattr(xml, "MAX_UNKNOWN_TAGS", 1000)
    monkeypatch.setattr(reader, "PIECE_BYTES", 1000)
    rows = [result({f"é{run}": 1 for run in range(9)}, f"{row}") for row in range(100)]
    assert open_result(write(tmp_path / "long.xml", *rows)).file.entry_count == 900
