"""Fixtures that every area shares: a private data folder, the real command, a web server."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings

from tests.hub_server import Hub
from tests.profile_folders import write_profile

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# A shell's background jobs ignore Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parent.parent
PTS_PY = str(Path(sys.executable).with_name("pts-py"))


@pytest.fixture(scope="session", autouse=True)
def fixtures_home(tmp_path_factory):
    """Keeps the fixtures that outlive a test out of the user's own data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PTS_PY_HOME", str(tmp_path_factory.mktemp("fixtures")))
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep each area on one worker, as its tests share installs, servers and locks."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The data folder, empty for each test."""
    folder = tmp_path / "data"
    monkeypatch.setenv("PTS_PY_UPSTREAM", "")
    monkeypatch.setenv("PTS_PY_HOME", str(folder))
    return folder


@pytest.fixture
def installed_home(tmp_path_factory, monkeypatch, home):
    """A data folder that tests share, so that each bundled profile is installed once."""
    folder = Path(os.environ.get("PTS_PY_TEST_HOME") or tmp_path_factory.getbasetemp() / "data")
    monkeypatch.setenv("PTS_PY_HOME", str(folder))
    return folder


@pytest.fixture
def pts(tmp_path):
    """Run the real command with standard input closed, and check its exit status."""

    def run(*arguments, status=0, env=None, timeout=300):
        done = subprocess.run(
            [PTS_PY, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            timeout=timeout,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout; in CI its absence is a failure."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("the reference files are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def require_program():
    """Find a program, or skip the test; in CI a missing program is a failure."""

    def find(name):
        path = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return path

    return find


@pytest.fixture
def serve():
    """Start a web server on loopback with the given request handler, and return its URL."""
    servers = []

    def start(handler):
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def hub(serve, tmp_path, monkeypatch):
    """An empty Hugging Face hub on loopback, with an empty cache and no token."""
    return Hub(serve, tmp_path / "hub home", monkeypatch)


@pytest.fixture
def make_profile(tmp_path):
    """`write_profile`, by name."""
    return lambda name, script, **more: write_profile(tmp_path / "profiles" / name, script, **more)
