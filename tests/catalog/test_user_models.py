"""A model as a folder, a transformers repository or a function."""

import hashlib
import os
import shlex
from pathlib import Path

import pytest

from pts_py.harness.catalog.selection import select
from pts_py.profiles.common.digests import content_hash
from pts_py.reporting.errors import InputError
from tests.catalog.definitions import option, write_profile, write_result

KEPT = {"config.json": b"{}", "tokenizer.json": b"[]", "model.safetensors": b"weights"}
OTHERS = {"README.md": b"text", "pytorch_model.bin": b"same", "code.py": b"", "onnx/m.onnx": b"x"}


@pytest.fixture
def case_of(shelf, tmp_path, monkeypatch):
    accepts = "file, folder, function, hub-file, hub-repository"
    model = option("model", ["Tiny"], ArgumentPrefix="--model ", Accepts=accepts)
    write_profile(shelf / "pts" / "runner-1.0.0", model)
    monkeypatch.chdir(tmp_path)
    return lambda text: select(["pts/runner"], [f"model={text}"]).cases[0]


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def test_a_repository_and_its_clone_are_one_case_without_code_or_second_weights(
    case_of, hub, tmp_path
):
    commit = hub.commit("org/net", KEPT | OTHERS)
    fetched = case_of("hf:org/net")
    folder = Path(shlex.split(fetched.command_line)[1])
    assert folder.name == commit
    assert {path.name for path in folder.iterdir()} == KEPT.keys()
    clone = write_folder(tmp_path / "net", KEPT | OTHERS)
    assert fetched.description == case_of("net/").description
    assert fetched.description.startswith("Model: net@")
    (clone / "model.safetensors").write_bytes(b"trained")
    assert fetched.description != case_of(clone).description


def test_a_repository_without_torch_weights_means_its_onnx_file(case_of, hub):
    hub.commit("org/net", {"config.json": b"{}", "onnx/m.onnx": b"one"})
    assert [file.name for file in case_of("hf:org/net").files] == ["m.onnx"]


def test_a_large_file_is_read_again_only_when_it_has_changed(tmp_path, monkeypatch):
    file = tmp_path / "weights"
    file.write_bytes(bytes(2**24))
    first, before = content_hash([file], tmp_path), file.stat()
    with monkeypatch.context() as patch:
        patch.delattr(hashlib, "file_digest")
        assert content_hash([file], tmp_path) == first
    file.write_bytes(b"1" * 2**24)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert content_hash([file], tmp_path) == hashlib.sha256(b"1" * 2**24).hexdigest()[:12]


def test_a_function_is_named_by_its_file_or_module(case_of, tmp_path):
    (tmp_path / "my net.py").write_text("raise SystemExit")
    case = case_of("my net.py:build")
    assert shlex.split(case.command_line)[1] == f"{tmp_path}/my net.py:build"
    assert case.description.startswith("Model: my net.py:build@")
    assert case_of("nets.small:build").description == "Model: nets.small:build"
    with pytest.raises(InputError, match=r"my net\.py:FUNCTION"):
        case_of("my net.py")
    with pytest.raises(InputError, match="There is no file"):
        case_of("gone.py:build")


@pytest.mark.parametrize("text", ["net.py:build", "nets.small:build", "net.pt2"])
def test_a_repeated_result_never_runs_the_code_that_it_names(case_of, tmp_path, text):
    write_folder(tmp_path, {"net.py": b"pass", "net.pt2": b"PK"})
    case = case_of(text)
    rows = [(case.profile.id, case.arguments, case.description)]
    rows.append((case.profile.id, f"--model {text}", f"Model: {text}"))
    result = write_result(tmp_path / "r.xml", *rows)
    with pytest.raises(InputError, match="given again with --option"):
        select([result])
    assert select([result], [f"model={text}"]).cases == [case]
