"""Made-up inputs never choose a cheaper path, and every type goes in and is checked coming out."""

import ml_dtypes
import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import TensorProto, helper

from pts_py.profiles.common.graph import read_graph
from pts_py.profiles.common.inputs import digest, make_inputs
from pts_py.profiles.common.outputs import record_outputs
from pts_py.profiles.common.shapes import InputSpec
from pts_py.profiles.common.workload import BadInput, Report, WorkloadError
from tests.models.small_models import from_text

MERGED_DECODER = """(float[batch, 4] x, float[batch, past_length, 4] past, bool[1] {0}) => (y) {{
    y = If({0}) <then_branch = a () => (p) {{ p = Relu(past) }},
                 else_branch = b () => (q) {{ q = Relu(x) }}>
}}"""
SPEECH = """(int64[batch, phonemes] input, int64[batch] input_lengths, float[3] scales) => (y)
    <float[5, 2] table = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, float zero = {0}, float one = {1}> {
    embedded = Gather(table, input)
    frames = ReduceSum<keepdims = 0>(scales)
    y = Range(zero, frames, one)
}"""


def seeded(tmp_path, text, **options):
    """The arrays for a model, by the types that it declares."""
    path = from_text(tmp_path / "model.onnx", text)
    types = (each.type.tensor_type.elem_type for each in onnx.load(path).graph.input)
    graph = read_graph(path)
    specs = [
        spec._replace(dtype=helper.tensor_dtype_to_np_dtype(element).name)
        for spec, element in zip(graph.inputs, types, strict=True)
    ]
    return make_inputs(specs, graph=graph, **options).arrays


@pytest.mark.parametrize(("past", "flag", "output"), [(0, "false", "1x4"), (64, "true", "1x64x4")])
def test_a_merged_decoder_reads_its_past_if_it_has_one(onnx_trial, tmp_path, past, flag, output):
    model = from_text(tmp_path / "a.onnx", MERGED_DECODER.format("use_cache_branch"))
    settings = onnx_trial("--model", model, "--shape", f"past_length:{past}").settings
    assert settings["Seeded values"] == f"use_cache_branch:{flag}"
    assert settings["Output shape"] == output


def test_a_flag_that_chooses_a_branch_is_asked_for(tmp_path):
    model, shape = MERGED_DECODER.format("deep"), "past_length:8"
    with pytest.raises(BadInput, match=r"deep steers the model's If.*input=deep:VALUE$"):
        seeded(tmp_path, model, shape=shape)
    assert seeded(tmp_path, model, shape=shape, values="deep:True")["deep"].tolist() == [True]


def test_lengths_and_indices_agree_with_the_model_and_scales_are_asked_for(tmp_path):
    with pytest.raises(BadInput, match=r"inferred: scales steers.*scales:VALUE\+VALUE\+VALUE$"):
        seeded(tmp_path, SPEECH, shape="phonemes:400")
    arrays = seeded(tmp_path, SPEECH, batch=2, shape="phonemes:400", values="scales:0.5+1+2e+1")
    assert arrays["input_lengths"].tolist() == [400, 400]
    assert arrays["scales"].tolist() == [0.5, 1, 20]
    assert set(arrays["input"].flat) == {1, 2, 3, 4}


def test_a_detector_is_timed_on_noise_only_when_the_user_says_so(tmp_path):
    detector = "(float[1, 64] image) => (y) { scores = Relu(image) y = NonZero(scores) }"
    with pytest.raises(BadInput, match="input=image:seeded"):
        seeded(tmp_path, detector)
    assert seeded(tmp_path, detector, values="image:seeded")["image"].shape == (1, 64)


def test_an_input_that_gives_only_its_shape_steers_nothing(tmp_path):
    assert seeded(tmp_path, "(float[2] x) => (y) { size = Shape(x) y = ConstantOfShape(size) }")


def test_positions_follow_the_past_and_beams_stay_in_the_batch():
    specs = [
        InputSpec("position_ids", "int64", ("batch", 2)),
        InputSpec("past", "float32", ("batch", "past_length", 4)),
        InputSpec("beam_idx", "int32", ("batch",)),
    ]
    arrays = make_inputs(specs, 3, "past_length:7").arrays
    assert arrays["position_ids"].tolist() == [[7, 8]] * 3
    assert arrays["beam_idx"].tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("", "max_length holds a length"),
        ("max_length:1.5", "wants int32"),
        ("max_length:3000000000", "wants int32"),
        ("max_length:many", "takes int32"),
        ("max_length:1+2", "gives 2 values"),
        ("max_length:none", "not optional"),
        ("length:1", "no input length"),
        ("max_length:1+max_length:2", "twice"),
    ],
)
def test_a_typed_value_that_does_not_suit_is_refused(values, message):
    with pytest.raises(BadInput, match=message):
        make_inputs([InputSpec("max_length", "int32", (1,))], values=values)


def test_an_input_of_unknown_rank_is_not_taken_for_a_scalar(onnx_trial, tmp_path):
    model = from_text(tmp_path / "a.onnx", "(float[] x) => (y) { y = Relu(x) }")
    assert "shape=x:NxN" in onnx_trial("--model", model).error


def test_an_error_on_made_up_inputs_says_so(onnx_trial, tmp_path):
    text = "(float[1, 4] x, int64[1, 4] picks) => (y) { y = GatherElements<axis = 1>(x, picks) }"
    error = onnx_trial("--model", from_text(tmp_path / "a.onnx", text)).error
    assert "The values of x, picks were made up" in error


def test_an_optional_input_is_seeded_unless_it_is_left_out(onnx_trial, tmp_path):
    text = "(optional(float[1, 8]) bias) => (y) { y = OptionalHasElement(bias) }"
    model = from_text(tmp_path / "a.onnx", text)
    assert onnx_trial("--model", model).outputs == [1]
    assert onnx_trial("--model", model, "--input", "bias:none").outputs == [0]


@pytest.mark.parametrize("kind", ["bfloat16", "float16", "float8e4m3fn", "int4", "uint4"])
def test_values_of_a_narrow_type_come_back_as_they_went_in(onnx_trial, tmp_path, kind):
    cast = f"f = Cast<to = 1>(x) y = Cast<to = {getattr(TensorProto, kind.upper())}>(f)"
    model = from_text(tmp_path / "a.onnx", f"({kind}[3] x) => (y, f) {{ {cast} }}")
    trial = onnx_trial("--model", model, "--input", "x:1+7+2")
    assert (trial.error, trial.outputs) == ("", [1, 7, 2] * 2)


def test_a_map_comes_from_a_file(onnx_trial, tmp_path):
    node = 'y = ai.onnx.ml.DictVectorizer<string_vocabulary = ["a", "b"]>(x)'
    model = from_text(tmp_path / "a.onnx", f"(map(string, float) x) => (y) {{ {node} }}")
    np.savez(tmp_path / "x.npz", **{"x/keys": ["b"], "x/values": [2.5]})
    assert onnx_trial("--model", model, "--inputs", "x.npz").outputs == [0, 2.5]


def test_equal_text_has_one_digest_so_that_outputs_are_compared():
    specs = [InputSpec("words", "object", (2,))]
    made = [make_inputs(specs, values=f"words:red+{word}").arrays for word in ("tan", "tan", "oak")]
    assert digest(made[0]) == digest(made[1]) != digest(made[2])


@pytest.mark.parametrize(
    "output",
    [
        [np.ones(2), np.array([np.nan])],
        [{"cat": 0.5, "dog": float("nan")}],
        np.array([np.inf], np.float16),
        np.array([1, np.nan], ml_dtypes.bfloat16),
        np.array([np.nan], ml_dtypes.float8_e4m3fn),
        np.full(3, -np.inf),
    ],
)
def test_no_holder_hides_an_output_that_is_no_number(output):
    with pytest.raises(WorkloadError, match="NaN or infinity"):
        record_outputs(Report(), [None, np.array(["text"], object), output])


def test_a_quantised_file_is_reported_as_int8(onnx_trial, tmp_path):
    text = """(float[1, 2] x) => (y) <int8[2, 1] w = {1, 2}> {
        q, scale, zero = DynamicQuantizeLinear(x)
        y = MatMulInteger(q, w, zero)
    }"""
    assert onnx_trial("--model", from_text(tmp_path / "a.onnx", text)).facts["precision"] == "int8"


@given(st.data())
def test_a_damaged_model_file_never_breaks_the_reader(tmp_path_factory, data):
    path = from_text(tmp_path_factory.getbasetemp() / "damaged.onnx", SPEECH)
    whole = path.read_bytes()
    place = data.draw(st.integers(0, len(whole)))
    path.write_bytes(whole[:place] + data.draw(st.binary(max_size=3)) + whole[place + 1 :])
    assert len(read_graph(path).inputs) <= 4
