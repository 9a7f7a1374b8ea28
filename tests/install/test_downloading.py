import gzip
import hashlib
import random
import shutil
import socket
import ssl
import subprocess
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import BaseRequestHandler

import pytest
import truststore

from pts_py.harness.catalog.downloads import read_downloads
from pts_py.harness.catalog.profiles import load_profile
from pts_py.harness.download.checks import FileCheck
from pts_py.harness.download.mirrors import download
from pts_py.harness.errors import Failure

BODY = random.Random(0).randbytes(300_000)
DIGEST = FileCheck("sha256", hashlib.sha256(BODY).hexdigest())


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
    assert "Downloading model.bin (300.0 kB), resuming at 65.5 kB" in capsys.readouterr().err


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
    old, requests = file_server(BODY[::-1], cuts=[65536, *[0] * 5], headers={"ETag": '"old"'})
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


def test_messages_hide_passwords_and_signatures(file_server, target):
    url = file_server(status=403)[0].replace("//", "//kim:hunter2@") + "/file?signature=abc"
    with pytest.raises(Failure, match=r"//127\.0\.0\.1:\d+/file: HTTP 403$"):
        download([url], target)


@pytest.mark.parametrize(
    ("status", "headers", "pause"),
    [
        (429, {"Retry-After": "7"}, 8),
        (503, {}, 1),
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


def test_a_long_wait_is_left_to_the_user(file_server, target, pauses):
    url, _ = file_server(status=429, headers={"Retry-After": "3600"})
    with pytest.raises(Failure, match=r"too many requests; try again in 3600 s"):
        download([url], target)
    assert not pauses


def test_a_passing_fault_is_tried_again_after_growing_pauses(file_server, target, pauses):
    gone, gone_requests = file_server(status=404)
    download([file_server(BODY, cuts=[0] * 4)[0], gone], target, DIGEST)
    assert (pauses, len(gone_requests)) == ([1, 2, 4, 8], 1)


def test_without_a_hash_the_size_must_be_right(file_server, target):
    with pytest.raises(Failure, match="the size is 18 bytes, not 100,000"):
        download([file_server(b"<html>Login</html>")[0]], target, FileCheck(size=100_000))
    assert not visible_files(target.parent)
    download([file_server(BODY)[0]], target, FileCheck(size=len(BODY)))
    download([file_server(BODY)[0]], target, DIGEST._replace(size=1))


def test_an_archive_that_was_packed_again_may_differ_a_little_in_size(tmp_path):
    (tmp_path / "weights").write_bytes(BODY)
    archive = Path(shutil.make_archive(tmp_path / "m", "gztar", tmp_path, "weights"))
    assert not FileCheck(size=len(BODY) - 1000).mismatch(archive)
    assert FileCheck(size=2 * len(BODY)).mismatch(archive)
    assert FileCheck(size=len(BODY) - 1).mismatch(tmp_path / "weights")


def test_a_github_page_stands_for_its_file(make_profile, add_downloads):
    url = "https://github.com/zoo/models/blob/4c46/blob/m.tar.gz"
    (file,) = read_downloads(load_profile(add_downloads(make_profile("p", ""), {"URL": url})))
    assert file.urls == ("https://github.com/zoo/models/raw/4c46/blob/m.tar.gz",)


def test_a_handshake_that_is_cut_off_is_a_passing_fault(serve, target, pauses):
    class HangsUp(BaseRequestHandler):
        def handle(self):
            self.request.recv(65536)

    with pytest.raises(Failure, match="secure connection broke off"):
        download([serve(HangsUp).replace("http", "https")], target)
    assert pauses == [1, 2, 4, 8]


def test_a_certificate_is_trusted_once_the_system_trusts_it(
    serve, target, pauses, tmp_path, monkeypatch, require_program
):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = [require_program("openssl"), *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    truststore.extract_from_ssl()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    class Secure(BaseHTTPRequestHandler):
        def setup(self):
            self.request = context.wrap_socket(self.request, server_side=True)
            super().setup()

        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 7\r\n\r\nweights")

    url = serve(Secure).replace("http", "https")
    with pytest.raises(Failure, match=r"could not be verified.*SSL_CERT_FILE"):
        download([url], target)
    assert not pauses
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    download([url], target)
    assert target.read_bytes() == b"weights"
