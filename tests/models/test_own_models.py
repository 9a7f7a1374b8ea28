"""A user's own Torch model, as a function, a `.pt2` file or a transformers folder."""

import json
import subprocess

import numpy as np
import pytest

NET = """
import os, pathlib, torch

def build():
    class Net(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.table, self.head = torch.nn.Embedding(50, 16), torch.nn.Linear(16, 5)

        def forward(self, ids, scale=1):
            hidden = self.table(ids)
            return {"logits": self.head(hidden.mean(1)) * scale, "more": [hidden, None]}

    with pathlib.Path("calls").open("a") as calls:
        calls.write("x")
    torch.manual_seed(int.from_bytes(os.urandom(4)))
    return Net(), {"ids": torch.randint(50, (2, 7)), "scale": 2}

class Branching(torch.nn.Module):
    def forward(self, x):
        return x + 1 if x.sum() > 0 else x - 1

def branching():
    return Branching(), (torch.ones(1, 4),)

def lacking():
    import no_such_package
"""
SAVE = """
import torch, transformers
layers = torch.nn.Conv2d(3, 4, 3), torch.nn.Flatten(), torch.nn.Linear(144, 3)
program = torch.export.export(torch.nn.Sequential(*layers).eval(), (torch.rand(2, 3, 8, 8),))
torch.export.save(program, "net.pt2")
sizes = dict(hidden_size=16, intermediate_size=16, num_attention_heads=2, num_hidden_layers=1)
config = transformers.BertConfig(vocab_size=40, max_position_embeddings=32, **sizes)
transformers.BertForSequenceClassification(config).to(torch.bfloat16).save_pretrained("tiny")
"""


@pytest.fixture(autouse=True)
def net(tmp_path):
    (tmp_path / "net.py").write_text(NET)


def by_set_up(run):
    return {result.entries[0].extras.set_up: result.entries[0] for result in run.file.results}


def test_a_function_is_called_once_and_every_backend_answers_every_request_alike(
    benchmark, tmp_path
):
    requests = {f"{n}/ids": np.arange(length)[None] for n, length in enumerate((1, 9, 4))}
    np.savez(tmp_path / "texts.npz", **requests)
    found = by_set_up(benchmark("backends", "model=net.py:build", "inputs=texts.npz"))
    assert (tmp_path / "calls").read_text() == "x"
    assert found["Torch"].extras.facts.input_shape == "ids:1x?"
    assert found["Torch compiled"].extras.details["Compile time (ms)"] > 0
    for name in ("Torch compiled", "ONNX Runtime", "OpenVINO"):
        extras = found[name].extras
        assert extras.agreement.largest_error < 1e-5
        assert (extras.agreement.against, extras.agreement.top_1) == ("Torch", 1)
        assert extras.details["Export time (ms)"] > 0


def test_a_failed_export_costs_only_its_own_column(benchmark):
    run = benchmark("backends", "model=net:branching", "backend=Torch,OpenVINO", status=1)
    found = by_set_up(run)
    assert found["Torch"].value > 0
    assert "data-dependent" in found["OpenVINO"].data["error"]


def test_a_missing_package_is_named_with_the_remedy(benchmark):
    said = benchmark("backends", "model=net.py:lacking", "backend=Torch", status=2).text
    assert "--variant mine:pip=no_such_package" in said


def test_pytorch_takes_saved_models_and_runs_no_code_of_a_folder(benchmark, backends, tmp_path):
    python = backends.program[0]
    subprocess.run([python, "-c", SAVE], cwd=tmp_path, check=True, capture_output=True)

    def run(*options, status=0):
        return benchmark("pytorch", *options, flags=["--python", python], status=status)

    (exported,) = run("model=net.pt2").file.results
    assert "Batch Size: 2" in exported.description
    found = by_set_up(run("model=tiny", "precision=f32,int8"))
    full, quantised = found["f32"].extras, found["int8"].extras
    assert (full.facts.precision, quantised.facts.precision) == ("f32", "int8")
    assert full.facts.input_shape.startswith("input_ids:1x32 attention_mask:1x32")
    assert quantised.agreement.cosine > 0.9 and quantised.agreement.largest_error > 0
    remote = {"model_type": "unheard-of", "auto_map": {"AutoConfig": "code.Config"}}
    (tmp_path / "tiny/config.json").write_text(json.dumps(remote))
    (tmp_path / "tiny/code.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert "needs code of its own" in run("model=tiny", status=2).text
    assert not (tmp_path / "ran").exists()
