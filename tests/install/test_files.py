"""A profile's downloads: caches, hashes, options and platforms."""

import hashlib

import pytest

from pts_py.harness.errors import Failure
from pts_py.harness.install.installer import Installer
from pts_py.reporting.errors import InputError

BODY = b"Score: 42\n"
SHA256 = hashlib.sha256(BODY).hexdigest()


@pytest.fixture
def needing(make_profile, add_downloads):
    def write(*packages, **settings):
        return add_downloads(make_profile("fetcher", "cat data.txt", **settings), *packages)

    return write


def test_dead_and_changed_mirrors_cache_nothing_and_say_what_to_do(needing, file_server, pts, home):
    urls = f"{file_server(status=404)[0]}/data.txt, {file_server(b'changed')[0]}/data.txt"
    folder = needing({"URL": urls, "SHA256": SHA256})
    said = pts("install", folder, status=1).stderr
    manual_copy = home / "download-cache" / "data.txt"
    for expected in ("HTTP 404", SHA256, hashlib.sha256(b"changed").hexdigest(), str(manual_copy)):
        assert expected in said
    assert not list(home.rglob("data.txt*"))
    manual_copy.parent.mkdir()
    manual_copy.write_bytes(BODY)
    pts("install", folder)


@pytest.mark.parametrize("algorithm", ["MD5", "SHA256", "SHA384"])
def test_each_kind_of_hash_is_checked(needing, file_server, case_of, algorithm):
    urls = f"{file_server(b'changed')[0]}/data.txt, {file_server(BODY)[0]}"
    digest = hashlib.new(algorithm, BODY).hexdigest().upper()
    installation = Installer()(case_of(needing({"URL": urls, algorithm: f" {digest}\n"})))
    assert (installation.folder / "data.txt").read_bytes() == BODY


def test_the_cache_of_pts_is_used_and_left_alone(needing, case_of, tmp_path, home):
    cached = tmp_path / "user/.phoronix-test-suite/download-cache/data.txt"
    cached.parent.mkdir(parents=True)
    cached.write_bytes(BODY)
    (home / "download-cache").mkdir(parents=True)
    (home / "download-cache/data.txt").write_text("another file of that name")
    folder = needing({"FileName": "data.txt", "SHA256": SHA256})
    with (folder / "install.sh").open("a") as script:
        script.write("echo edited >> data.txt\n")
    assert (Installer()(case_of(folder)).folder / "data.txt").read_bytes() == BODY + b"edited\n"
    assert (list(cached.parent.iterdir()), cached.read_bytes()) == ([cached], BODY)


def test_a_reinstall_keeps_the_download(needing, file_server, case_of):
    url, requests = file_server(BODY)
    case = case_of(needing({"URL": f"{url}/data.txt"}))
    Installer()(case)
    Installer(force=True)(case)
    assert len(requests) == 1


def test_only_the_files_for_this_machine_and_case_are_fetched(needing, file_server, case_of):
    url, requests = file_server(BODY)
    folder = needing(
        {"URL": f"{url}/windows.zip", "PlatformSpecific": "Windows"},
        {"URL": f"{url}/sparc.zip", "ArchitectureSpecific": "sparc"},
        {"URL": f"{url}/small.bin", "ForOption": "mode=small"},
        {"URL": f"{url}/large.bin", "ForOption": "mode=large"},
        modes=["small", "large"],
    )
    Installer()(case_of(folder, "mode=small"))
    assert [request["path"] for request in requests] == ["/small.bin"]
    assert (Installer()(case_of(folder, "mode=large")).folder / "large.bin").exists()


def test_only_an_optional_file_may_be_missing(needing, case_of, add_downloads):
    folder = needing({"FileName": "extra", "Optional": "TRUE"})
    Installer()(case_of(folder))
    add_downloads(folder, {"FileName": "needed", "Optional": "FALSE"})
    with pytest.raises(Failure, match="needed has no address"):
        Installer()(case_of(folder))


def test_a_file_name_cannot_leave_the_install_folder(needing, case_of):
    with pytest.raises(InputError, match="FileName must be the name of a file"):
        Installer()(case_of(needing({"FileName": "../data.txt"})))
