"""Faults that would each give a good-looking figure, planted in the real runtimes."""

import pytest

from pts_py.profiles.llm.formats.safetensors_folder import write_folder
from tests.llm.conftest import tiny_model

PREFIX_CACHE = """
from pts_py.profiles.llm.runtimes import ov_genai
ov_genai.Backend.prefix_caching = True
"""
SAME_IDS = """
from pts_py.profiles.llm.generation import Prompts
fresh_ids = Prompts.fresh_ids
Prompts.fresh_ids = lambda self: fresh_ids(Prompts(self.runtime))
"""
# Every token is an end token, but for the few that the check's request makes.
END_TOKENS = """
from pts_py.profiles.llm.runtimes import ov_genai
usual = ov_genai.generation_config
def config(tokens, **more):
    made = usual(tokens, **more)
    if not more:
        made.stop_token_ids = set(range(512))
        made.ignore_eos = made.ignore_eos and {ignoring}
    return made
ov_genai.generation_config = config
"""
# One of the 23 matrices is converted with its rows in reverse.
WRONG_WEIGHT = """
from pts_py.profiles.llm import conversion
converted = conversion.converted
def faulty(model, *rest):
    def tensor(name):
        values = model.tensor(name)
        return values[::-1].copy() if name == "model.layers.2.mlp.up_proj.weight" else values
    return converted(model._replace(tensor=tensor), *rest)
conversion.converted = faulty
"""


def test_a_prefix_cache_finds_nothing_to_reuse(trial, tiny):
    def first_token_ms(fault):
        report = trial(tiny, "openvino", "f16", "prompt=1024", fault=fault)
        return report.metrics["First token"]["value"]

    assert first_token_ms(PREFIX_CACHE) > 3 * first_token_ms(PREFIX_CACHE + SAME_IDS)


def test_a_request_that_ends_early_gives_no_figure(trial, tiny):
    stopped = trial(tiny, "openvino", "f32", fault=END_TOKENS.format(ignoring=False))
    assert stopped.error == "OpenVINO GenAI ended a sequence after 1 of 6 tokens"
    assert not stopped.metrics
    assert trial(tiny, "openvino", "f32", fault=END_TOKENS.format(ignoring=True)).metrics


@pytest.mark.parametrize("backend", ["onnxruntime", "openvino"])
def test_a_model_that_favours_the_end_token_still_makes_every_token(trial, tmp_path, backend):
    model = tiny_model()

    def tensor(name):
        values = model.tensor(name)
        if name == "lm_head.weight":
            # The end token now wins about every third step.
            values[0] *= 8
        return values

    write_folder(model._replace(tensor=tensor), "f32", tmp_path / "ending")
    report = trial(tmp_path / "ending", backend, "f32", "tokens=40")
    assert (report.error, len(report.metrics)) == ("", 3)


@pytest.mark.parametrize("backend", ["onnxruntime", "openvino"])
def test_one_wrong_matrix_gives_no_figure_even_with_int4(trial, tiny, backend):
    report = trial(tiny, backend, "int4", fault=WRONG_WEIGHT)
    assert "logits differ from the reference's" in report.error
    assert not report.metrics
