"""The onnx profile through the real command."""

import hashlib
import re
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from pts_py.harness.catalog.from_result import recorded_case
from pts_py.harness.catalog.selection import select
from tests.models import small_models
from tests.models.conftest import PROFILES

THIS_PYTHON = ("--python", sys.executable)


def descriptions(*options):
    return [case.description for case in select(["onnx"], list(options), False).cases]


def test_the_default_cases_are_named_alike_on_every_machine():
    assert descriptions() == [
        f"Model: {model} - Device: CPU - Executor: Standard - Batch: 1 - Threads: Auto"
        for model in ("ResNet-50", "ResNet-50 int8", "Small CNN", "BERT-base")
    ]


def test_a_comma_starts_another_case_only_where_a_name_comes_again():
    assert len(descriptions("shape=input_ids:1x8,attention_mask:1x8")) == 1
    assert len(descriptions("shape=sequence_length:8,sequence_length:16")) == 2
    assert len(descriptions("shape=1x8,1x16")) == 2


def test_int8_resnet_gives_both_results_with_their_details(benchmark):
    rate, cost = benchmark("onnx", "model=ResNet-50 int8").file.results
    assert (rate.scale, rate.proportion) == ("Inferences Per Second", "HIB")
    assert (cost.scale, cost.proportion) == ("Inference Time Cost (ms)", "LIB")
    assert abs(rate.entries[0].value * cost.entries[0].value - 1000) < 0.1
    assert {"min-result", "max-result"} <= cost.entries[0].data.keys()
    extras = rate.entries[0].extras
    assert extras.settings["Model precision"] == "int8"
    assert {"Load time (ms)", "First inference (ms)", "Warm-up iterations"} <= extras.details.keys()


def test_a_users_model_gives_one_result_for_each_shape(benchmark, tmp_path):
    (tmp_path / "my models").mkdir()
    model = small_models.text_encoder(tmp_path / "my models/text.onnx")
    options = [f"model={model}", "batch=1,8", "shape=sequence_length:16", "concurrency=2"]
    file = benchmark("onnx", *options, flags=THIS_PYTHON).file
    one, eight = (r.entries[0] for r in file.results if r.proportion == "HIB")
    assert eight.extras.settings["Input shape"] == "input_ids:8x16 attention_mask:8x16"
    assert (eight.extras.settings["Seed"], eight.extras.settings["Inputs repeat"]) == ("0", "yes")
    assert abs(eight.extras.items_per_second / eight.value - 8) < 0.001
    assert abs(one.extras.items_per_second / one.value - 1) < 0.001
    assert one.extras.distributions["latency"].p50 > 0
    assert "my models" not in repr(file)


def test_a_library_of_operators_is_loaded_only_when_the_user_names_it(benchmark, pts, tmp_path):
    model = small_models.from_text(tmp_path / "a.onnx", "(float[1] x) => (y) { y = custom.Op(x) }")
    assert (
        "operators=LIBRARY" in benchmark("onnx", f"model={model}", flags=THIS_PYTHON, status=1).text
    )

    options = ["--option", "model=Small CNN", "--trials", 1, "--trial-seconds", 0.01, *THIS_PYTHON]
    harmless = shutil.copy(next(Path(np.__file__).parent.glob("fft/*.so")), tmp_path / "ops.so")
    refused = pts("benchmark", "onnx", *options, "--option", f"operators={harmless}", status=2)
    assert "RegisterCustomOps" in refused.stdout + refused.stderr

    (case,) = select(["onnx"], [f"operators={harmless}"], False).cases
    result = SimpleNamespace(arguments=case.arguments, description=case.description, entries=[])
    assert recorded_case(case.profile, result, {}, ()) is None


def test_a_free_dimension_is_named_with_its_flag(benchmark, tmp_path):
    model = small_models.text_encoder(tmp_path / "text.onnx")
    run = benchmark("onnx", f"model={model}", flags=THIS_PYTHON, status=2)
    assert "shape=sequence_length:N" in run.text


def test_a_model_that_cannot_load_leaves_the_others_saved(benchmark, tmp_path):
    for name, opset in (("first", 17), ("too-new", 999), ("last", 13)):
        small_models.elementwise(tmp_path / f"{name}.onnx", opset=opset)
    run = benchmark("onnx", "model=first.onnx,too-new.onnx,last.onnx", flags=THIS_PYTHON, status=1)
    first, too_new, last = (r.entries[0] for r in run.file.results if r.proportion == "HIB")
    assert [entry.failed for entry in (first, too_new, last)] == [False, True, False]
    assert re.search(r"ONNX Runtime \d\S+ cannot load too-new.onnx: .*999", too_new.data["error"])
    assert first.extras.version


def test_a_zoo_model_is_fetched_only_when_chosen_and_checked(benchmark, hub, tmp_path, monkeypatch):
    content = small_models.elementwise(tmp_path / "zoo.onnx", ("batch_size", 1, 224, 224))
    content = content.read_bytes()
    hub.commit("onnxmodelzoo/super-resolution-10", {"super-resolution-10.onnx": content})
    monkeypatch.setenv("PTS_PY_HOME", str(tmp_path / "own data"))
    profile = shutil.copytree(PROFILES / "onnx", tmp_path / "zoo")
    listing = (profile / "downloads.xml").read_text()
    published = re.search(r"super-resolution-10.onnx</URL>\s*<SHA256>(\w+)", listing)[1]

    refused = benchmark(profile, "model=super-resolution-10", flags=THIS_PYTHON, status=1)
    assert published in refused.text

    own_hash = hashlib.sha256(content).hexdigest()
    (profile / "downloads.xml").write_text(listing.replace(published, own_hash))
    run = benchmark(profile, "model=super-resolution-10", flags=THIS_PYTHON)
    assert run.file.results[0].entries[0].extras.settings["Input shape"] == "x:1x1x224x224"
    asked = {path for _, path, _ in hub.requests}
    assert asked == {"/onnxmodelzoo/super-resolution-10/resolve/main/super-resolution-10.onnx"}
