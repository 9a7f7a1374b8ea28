import gzip
import hashlib
import random
import socket
import time
from http.server import BaseHTTPRequestHandler

import pytest

from pts_py.harness.download.digests import Digest
from pts_py.harness.download.mirrors import download
from pts_py.harness.errors import Failure
from pts_py.reporting.errors import InputError

BODY = random.Random(0).randbytes(300_000)
DIGEST = Digest("sha256", hashlib.sha256(BODY).hexdigest())
TOKEN = "hf_madeUpForThisTest"


@pytest.fixture
def target(tmp_path):
    return tmp_path / "files" / "model.bin"


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


def visible_files(folder):
    return [path.name for path in folder.iterdir() if not path.name.startswith(".")]


def test_a_cut_transfer_resumes(file_server, target, capsys):
    url, requests = file_server(BODY, cuts=[65536] * 4)
    download([url], target, DIGEST)
    assert target.read_bytes() == BODY
    assert [r.get("Range") for r in requests[1:]] == [f"bytes={n * 65536}-" for n in (1, 2, 3, 4)]
    assert visible_files(target.parent) == ["model.bin"]
    assert "Downloading model.bin (0.3 MB), resuming at 65.5 kB" in capsys.readouterr().err


def test_a_server_without_ranges_starts_again(file_server, target):
    download([file_server(BODY, cuts=[100_000], ranges=False)[0]], target, DIGEST)
    assert target.read_bytes() == BODY


@pytest.mark.parametrize("left", [BODY[:1000], BODY, b"wrong", BODY + b"more"], ids=len)
def test_whatever_an_earlier_command_left_ends_as_the_right_file(file_server, target, left):
    target.parent.mkdir()
    target.with_name("model.bin.part").write_bytes(left)
    download([file_server(BODY)[0]], target, DIGEST)
    assert target.read_bytes() == BODY


def test_without_a_hash_two_versions_are_never_joined(file_server, target):
    old, requests = file_server(BODY[::-1], cuts=[65536, 0, 0, 0], headers={"ETag": '"old"'})
    with pytest.raises(Failure, match="broke off"):
        download([old], target)
    assert requests[-1]["Range"] == "bytes=65536-"
    assert not target.exists()
    download([file_server(BODY, headers={"ETag": '"new"'})[0]], target)
    assert target.read_bytes() == BODY


def test_bad_mirrors_are_passed_over(file_server, target, capsys):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        closed = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        bad = [file_server(status=404)[0], file_server(status=503)[0], file_server(b"wrong")[0]]
        download([closed, "gopher:x", *bad, file_server(BODY)[0]], target, DIGEST)
    assert target.read_bytes() == BODY
    said = capsys.readouterr().err
    assert all(text in said for text in ("not be reached", "HTTP 404", "HTTP 503", "wrong bytes"))


def test_a_packed_file_keeps_its_bytes_when_the_server_calls_it_encoded(file_server, target):
    packed = gzip.compress(b"text")
    url, _ = file_server(packed, headers={"Content-Encoding": "gzip"})
    download([f"{url}/source.tar.gz"], target)
    assert target.read_bytes() == packed
    download([f"{url}/notes.txt"], target)
    assert target.read_bytes() == b"text"


def test_a_file_address(tmp_path, target):
    (tmp_path / "a b").write_bytes(BODY)
    download([(tmp_path / "absent").as_uri(), (tmp_path / "a b").as_uri()], target, DIGEST)
    assert target.read_bytes() == BODY


def test_an_empty_answer_is_no_file(file_server, target):
    with pytest.raises(Failure, match="empty"):
        download([file_server()[0]], target)


def test_the_token_goes_to_the_hub_and_not_to_its_storage(file_server, target, monkeypatch):
    storage, storage_requests = file_server(BODY, cuts=[65536])
    hub, hub_requests = file_server(status=302, headers={"Location": storage}, ranges=False)
    monkeypatch.setenv("HF_ENDPOINT", f"{hub}/")
    monkeypatch.setenv("HF_TOKEN", f" {TOKEN}\r\n")
    download([f"{hub}/a/b/resolve/main/model.bin"], target, DIGEST)
    download([storage], target, DIGEST)
    assert {request["Authorization"] for request in hub_requests} == {f"Bearer {TOKEN}"}
    assert storage_requests[1]["Range"] == "bytes=65536-"
    assert TOKEN not in repr(storage_requests)


def test_the_saved_token_is_used_and_never_shown(file_server, target, tmp_path, monkeypatch):
    hub, requests = file_server(status=401)
    monkeypatch.setenv("HF_ENDPOINT", hub)
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    (tmp_path / "token").write_text(f"{TOKEN}\n")
    with pytest.raises(Failure, match=r"HTTP 401.*set HF_TOKEN") as refused:
        download([f"{hub}/gated"], target)
    assert requests[0]["Authorization"] == f"Bearer {TOKEN}"
    (tmp_path / "token").write_text(f"{TOKEN}\nsecond line")
    with pytest.raises(InputError) as malformed:
        download([f"{hub}/gated"], target)
    assert TOKEN not in f"{refused.value}{malformed.value}"


def test_messages_hide_passwords_and_signatures(file_server, target):
    url = file_server(status=403)[0].replace("//", "//kim:hunter2@") + "/file?signature=abc"
    with pytest.raises(Failure, match=r"//127\.0\.0\.1:\d+/file: HTTP 403$"):
        download([url], target)


@pytest.mark.parametrize(
    ("status", "headers", "pause"),
    [
        (429, {"RateLimit": '"resolvers";r=0;t=55'}, 56),
        (429, {"Retry-After": "7"}, 8),
        (503, {"RateLimit": '"resolvers";r=2990;t=55'}, 1),
        (408, {"Retry-After": "soon"}, 1),
    ],
)
def test_a_busy_server_gets_the_time_that_it_asks_for(
    serve, target, pauses, status, headers, pause
):
    class Busy(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if pauses else status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(b"weights")

    download([serve(Busy)], target)
    assert (pauses, target.read_bytes()) == ([pause], b"weights")


def test_a_long_wait_is_left_to_the_user(file_server, target, pauses, monkeypatch):
    hub, _ = file_server(status=429, headers={"Retry-After": "3600"})
    monkeypatch.setenv("HF_ENDPOINT", hub)
    with pytest.raises(Failure, match=r"too many requests.*HF_TOKEN.*try again in 3600 s"):
        download([f"{hub}/model"], target)
    assert not pauses


def test_the_token_wins_over_netrc_and_the_hubs_switches_hold(
    file_server, target, tmp_path, monkeypatch
):
    hub, requests = file_server(BODY)
    (tmp_path / "netrc").write_text("default login anonymous password guest\n")
    for name, value in {"HF_ENDPOINT": hub, "HF_TOKEN": TOKEN, "NETRC": tmp_path / "netrc"}.items():
        monkeypatch.setenv(name, str(value))
    download([hub], target)
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "true")
    download([hub], target)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(Failure, match="HF_HUB_OFFLINE"):
        download([hub], target)
    assert [TOKEN in request["Authorization"] for request in requests] == [True, False]
