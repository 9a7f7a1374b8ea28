"""One case has one label, and the label is true."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pts_py.harness.catalog.selection import select
from pts_py.profiles.common.option_text import canonical, parse_values
from pts_py.profiles.common.workload import BadInput
from tests.benchmarks import onnx_node_tests
from tests.models import small_models


def case(*options, profile="onnx"):
    return select([profile], list(options), False).cases[0]


@pytest.mark.parametrize(
    ("option", "spellings"),
    [
        ("shape", ["seq:64", "seq=64", " seq : 064"]),
        ("shape", ["1x128", "1X128", "01 \u00d7 128"]),
        ("shape", ["a:1x8+b:0:2", "b:0=2,a=1X8", "b:0:2; a:1x08"]),
        ("provider-options", ["a=True+b.c=1", "b.c=01+a=true", "a = TRUE + b.c = 1"]),
        ("input", ["on:true+x:0.5+1+1e20", "x=.50+1.0+1e+20;on=True"]),
        ("batch", ["8", "08"]),
    ],
)
def test_spellings_of_one_case_share_a_row(option, spellings):
    (only,) = select(["onnx"], [f"{option}={text}" for text in spellings], False).cases
    assert f": {spellings[0]}" in only.description


def test_a_comma_between_typed_values_starts_another_case():
    assert len(select(["onnx"], ["input=rate:8000,rate:16000"], False).cases) == 2


@given(st.text("ab:=+;.01e- ", max_size=12))
def test_the_one_spelling_keeps_the_values(text):
    try:
        values = parse_values(text)
    except BadInput:
        return
    spelt = canonical("values", text)
    assert parse_values(spelt) == values
    assert canonical("values", spelt) == spelt


@pytest.mark.parametrize("profile", ["onnx", "openvino", "backends"])
def test_a_model_that_fixes_its_batch_is_labelled_with_it_unless_one_was_asked_for(
    tmp_path, profile
):
    model = f"model={small_models.elementwise(tmp_path / 'a.onnx', (4, 8))}"
    assert "Batch: 4" in case(model, profile=profile).description
    assert "Batch: 1" in case(model, "batch=1", profile=profile).description


def test_given_shapes_and_inputs_fix_the_batch_too(tmp_path):
    model = f"model={small_models.text_encoder(tmp_path / 'a.onnx')}"
    np.savez(tmp_path / "real.npz", input_ids=np.ones((3, 5), int))
    assert "Batch: 1 " in case(model, "shape=sequence_length:5").description
    assert "Batch: 2 " in case(model, "shape=2x5").description
    assert "Batch: 6 " in case(model, "shape=batch_size:6+sequence_length:5").description
    assert "Batch: 3 " in case(model, f"inputs={tmp_path}/real.npz").description


def test_onnxs_own_operator_tests_are_measured_for_every_type(tmp_path):
    tests = onnx_node_tests.one_of_each_type(onnx_node_tests.runnable(onnx_node_tests.all_cases()))
    errors = {test.name: onnx_node_tests.through_the_workload(test, tmp_path) for test in tests}
    assert len(errors) >= 70
    assert {name: error for name, error in errors.items() if error} == {}
