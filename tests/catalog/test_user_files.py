"""A user's own model, from a path."""

import hashlib
import shlex

import numpy as np
import pytest

from pts_py.harness.catalog.selection import select
from pts_py.reporting.errors import InputError
from tests.catalog.definitions import write_result


def case_of(model):
    (case,) = select(["onnx"], [f"model={model}"]).cases
    return case


def save_split_model(path, location="weights.data", fill=1):
    onnx = pytest.importorskip("onnx")
    weights = onnx.numpy_helper.from_array(np.full(1000, fill, np.float32), "weights")
    model = onnx.helper.make_model(onnx.helper.make_graph([], "graph", [], [], [weights]))
    path.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, path, save_as_external_data=True, location=location, size_threshold=0)
    return path


def test_a_file_is_recorded_by_name_and_hash_and_run_by_path(tmp_path, monkeypatch):
    model = tmp_path / "it's a, $model.onnx"
    model.write_bytes(b"weights")
    monkeypatch.chdir(tmp_path)
    case = case_of(model.name)
    assert f"{model.name}@{hashlib.sha256(b'weights').hexdigest()[:12]}" in case.description
    assert str(tmp_path) not in case.arguments + case.description
    assert shlex.split(case.command_line)[1] == str(model)


@pytest.mark.parametrize("location", ["weights.data", "w" * 200])
def test_external_data_goes_with_the_model_and_into_its_hash(tmp_path, location):
    first, second = (save_split_model(tmp_path / f"{n}/m.onnx", location, n) for n in (1, 2))
    assert first.read_bytes() == second.read_bytes()
    assert case_of(first).files == [first, first.with_name(location)]
    assert case_of(first).description != case_of(second).description


def test_weights_that_are_missing_or_elsewhere_are_errors(tmp_path):
    (tmp_path / "m.xml").write_text("<net/>")
    with pytest.raises(InputError, match=r"m\.bin, which is missing"):
        case_of(tmp_path / "m.xml")
    model = save_split_model(tmp_path / "m.onnx", "xxxweights")
    model.write_bytes(model.read_bytes().replace(b"xxxweights", b"../weights"))
    with pytest.raises(InputError, match="outside its folder"):
        case_of(model)


def test_a_repeated_result_needs_the_same_file_again_and_fetches_nothing(hub, tmp_path):
    model = tmp_path / "mine.onnx"
    model.write_bytes(b"weights")
    case = case_of(model)
    rows = [(case.profile.id, case.arguments, case.description)]
    for name in (str(model), "hf:org/net/onnx/m.onnx"):
        rows.append(tuple(text.replace(case.choices[0].name, name) for text in rows[0]))
    result = write_result(tmp_path / "r.xml", *rows)
    with pytest.raises(InputError, match="given again with --option"):
        select([result])
    assert select([result], [f"model={model}"]).cases == [case]
    model.write_bytes(b"other weights")
    with pytest.raises(InputError, match="nothing to run"):
        select([result], [f"model={model}"])
    assert hub.requests == []


def test_a_model_given_as_a_test_gets_the_command_that_measures_it(pts, tmp_path):
    (tmp_path / "my net.onnx").write_bytes(b"\x08\x09weights")
    said = pts("benchmark", "my net.onnx", status=2).stderr
    assert "pts-py benchmark onnx --option model='my net.onnx'" in said
