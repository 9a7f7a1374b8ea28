"""A server on loopback that answers as the Hugging Face hub does."""

import hashlib
import json
import os
import re
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote


class Hub:
    def __init__(self, serve, home, monkeypatch):
        from pts_py.harness.download.hub_client import constants

        # By repository and revision: the commit, and the files' contents by path.
        self.revisions, self.requests = {}, []
        # What a test may set: the one valid token, and bytes to send in place of any file's.
        self.token = self.forged = None
        self.private = False
        self.url = serve(type("Handler", (_Handler,), {"hub": self}))
        for name in list(os.environ):
            if name.startswith(("HF_", "HUGGING", "TRANSFORMERS_")):
                monkeypatch.delenv(name)
        monkeypatch.setenv("HF_HOME", str(home))
        monkeypatch.setenv("HF_ENDPOINT", self.url)
        # The library in this process has read its variables already.
        for name, value in {
            "ENDPOINT": self.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": self.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_TOKEN_PATH": str(home / "token"),
            "HF_HUB_OFFLINE": False,
        }.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", self.url)

    def commit(self, repository, files, branch="main"):
        commit = hashlib.sha1(repr(files).encode()).hexdigest()
        for revision in (branch, commit):
            self.revisions[repository, revision] = commit, files
        return commit


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.hub.requests.append((self.command, self.path, dict(self.headers.items())))
        status, headers, body = self.answer()
        self.send_response(status)
        for header in {"Content-Length": len(body), **headers}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def answer(self):
        allowed = [f"Bearer {self.hub.token}", *([] if self.hub.private else [None])]
        if self.headers.get("Authorization") not in allowed:
            return 401, {}, b""
        asked = re.match(r"/(?:api/models/)?(.+?)/(?:resolve|tree)/([^/?]+)/?([^?]*)", self.path)
        repository, revision, path = map(unquote, asked.groups())
        commit, files = self.hub.revisions.get((repository, revision), ("", {}))
        if commit and not path:
            listing = [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in files]
            return 200, {}, json.dumps(listing).encode()
        if path not in files:
            return 404, {}, b""
        etag = hashlib.sha256(files[path]).hexdigest()
        headers = {"X-Repo-Commit": commit, "X-Linked-Etag": f'"{etag}"'}
        return 200, headers | {"X-Linked-Size": len(files[path])}, self.hub.forged or files[path]

    def log_message(self, *_):
        pass
