"""The real OpenVINO, on a generated model and on a tiny IR file."""

import hashlib
import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler

import msgspec
import pytest
from lxml import etree

from pts_py.harness.catalog.downloads import read_downloads
from pts_py.harness.catalog.lookup import find
from pts_py.harness.catalog.selection import select
from pts_py.harness.measure.execute.protocol import WorkloadReport, reported_metrics
from pts_py.harness.measure.metrics import expected_metrics
from pts_py.profiles.common.threads import auto_threads
from pts_py.profiles.common.timing import Timing, WarmUp
from pts_py.profiles.common.usage import Usage
from pts_py.profiles.common.workload import Report
from pts_py.profiles.openvino.openvino_workload import report_results

SMALL = "model=Small CNN"
ZOO = ["Face Detection FP16", "Face Detection FP16-INT8", "Machine Translation EN To DE FP16"]
NO_16_BIT_TYPES = {"ONEDNN_MAX_CPU_ISA": "AVX2"}
WRITE_MODELS = """
import numpy as np, onnx, openvino as ov, openvino.opset13 as ops
from pts_py.profiles.common.workload import run_workload

def save(name, shape, layer):
    x = ops.parameter(shape, np.float32, name="x")
    ov.save_model(ov.Model([layer(x)], [x]), f"{folder}/{{name}}.xml")

save("dense", [-1, 64], lambda x: ops.matmul(x, np.ones((64, 32), "f"), False, False))
save("fixed", [1, 64], ops.relu)
save("shapeless", ov.PartialShape.dynamic(), ops.relu)
save("nan", [1, 64], lambda x: ops.sqrt(ops.subtract(x, np.float32(2))))
header = '<ir_version: 8, opset_import: ["": 17]>'
graph = "g (float[batch, length] x) => (float[batch, length] y) {{ y = Relu(x) }}"
onnx.save(onnx.parser.parse_model(header + graph), "{folder}/named.onnx")
external = onnx.parser.parse_model(header + graph.replace("Relu(x)", "Add(x, w)"))
external.graph.initializer.append(onnx.numpy_helper.from_array(np.ones(512, "f"), "w"))
onnx.save(external, "{folder}/external.onnx", save_as_external_data=True, location="weights")

def save_typed(name, kind, layer):
    x = ops.parameter([1, 2], kind, name="x")
    ov.save_model(ov.Model([layer(x)], [x]), f"{folder}/{{name}}.xml")

packed = ops.convert(ops.constant(np.ones((2, 3), np.int8)), np.float32)
save_typed("packed", np.float32, lambda x: ops.matmul(x, packed, False, False))
save_typed("bf16", ov.Type.bf16, ops.sqrt)
save_typed("lookup", np.int64, lambda x: ops.gather(np.ones((2, 1), "f"), x, 0))

x = ops.parameter([-1, 1], np.float32, name="x")
beam = ops.parameter([-1], np.int32, name="beam_idx")
info = ov.op.util.VariableInfo()
info.data_shape, info.data_type, info.variable_id = ov.PartialShape([1, -1]), ov.Type.f32, "cache"
variable = ov.op.util.Variable(info)
past = ops.read_value(ops.constant(np.zeros((1, 1), "f")), variable)
cache = ops.concat([ops.gather(past, beam, 0), x], 1)
decoder = ov.Model([ops.result(ops.relu(cache))], [ops.assign(cache, variable)], [x, beam])
ov.save_model(decoder, "{folder}/stateful.xml")
run_workload(lambda report: None)
"""
PATCHED = """
from pts_py.profiles.common.runtimes import openvino_model
from pts_py.profiles.common.workload import run_workload
from pts_py.profiles.openvino import openvino_workload
{}
run_workload(openvino_workload.main)
"""


@pytest.fixture(scope="module")
def model_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("my models")


@pytest.fixture
def models(model_folder, trial):
    """A folder of tiny models, written once."""
    if not any(model_folder.iterdir()):
        trial("openvino", SMALL, code=WRITE_MODELS.format(folder=model_folder))
    return model_folder


def test_f32_is_what_the_layers_compute_in_and_is_recorded(trial):
    done = trial("openvino", SMALL, "threads=1")
    assert done.status == 0, done.log
    assert re.fullmatch(r"\d+ f32", done.side.settings["Layer types"])
    expected = {"Precision": "f32", "Device": "CPU", "Hint": "latency", "Threads": "1"}
    assert done.side.settings.items() >= expected.items()
    assert (done.side.facts.runtime, done.side.facts.precision) == ("OpenVINO", "f32")


def test_a_quantised_model_is_reported_as_int8(trial, models):
    packed = trial("openvino", f"model={models}/packed.xml")
    assert packed.side.facts.precision == "int8 weights in f32"
    assert trial("openvino", "model=ResNet-50 int8", "threads=1").side.facts.precision == "int8"


def test_a_models_state_is_reset_before_each_call(trial, models):
    settings = trial("openvino", f"model={models}/stateful.xml").side.settings
    assert (settings["Output shape"], settings["Seeded values"]) == ("1x2", "beam_idx:0")


def test_indices_stay_within_the_table_of_an_ir_file(trial, models):
    # OpenVINO answers 0 for an index beyond the table.
    assert trial("openvino", f"model={models}/lookup.xml").side.outputs == [1, 1]


def test_bf16_values_go_in_and_are_checked_coming_out(trial, models):
    assert trial("openvino", f"model={models}/bf16.xml", "input=x:4+9").side.outputs == [2, 3]
    assert "NaN" in trial("openvino", f"model={models}/bf16.xml", "input=x:-1").side.error


def test_a_model_loads_through_the_links_of_a_hubs_cache(trial, models, tmp_path):
    for name in ("external.onnx", "weights"):
        (tmp_path / name).symlink_to(models / name)
    done = trial("openvino", f"model={tmp_path}/external.onnx", "shape=length:512")
    assert done.status == 0, done.log
    assert min(done.side.outputs) >= 1


def test_auto_leaves_the_threads_to_openvino_unless_a_quota_lowers_them(trial):
    code = """
from pts_py.profiles.common.runtimes import openvino_model as runtime
from pts_py.profiles.common.workload import run_workload
runtime.allowed_cores = lambda: [[0], [1], [2], [3]]
for threads, auto in ((4, True), (3, True), (4, False)):
    print(runtime._config("CPU", "f32", "latency", threads, auto).get("INFERENCE_NUM_THREADS"))
run_workload(lambda report: None)
"""
    assert trial("openvino", SMALL, code=code).output.split() == ["None", "3", "4"]


def test_the_devices_own_precision_is_recorded_by_name(trial, models):
    settings = trial("openvino", f"model={models}/dense.xml", "precision=Auto").side.settings
    assert settings["Precision"] in ("f32", "bf16", "f16")
    assert settings["Layer types"] == f"1 {settings['Precision']}"


def test_a_precision_that_the_processor_lacks_is_a_skip(trial):
    done = trial("openvino", SMALL, "precision=bf16", env=NO_16_BIT_TYPES)
    assert (done.status, done.side.skip) == (0, "OpenVINO cannot compute in bf16 on this CPU")


def test_a_silent_fall_back_to_another_precision_is_a_failure(trial, models):
    # Past the check of capabilities, OpenVINO accepts bf16 and computes in f32.
    code = PATCHED.format("openvino_model.CAPABILITIES['bf16'] = 'FP32'")
    options = (f"model={models}/dense.xml", "precision=bf16")
    done = trial("openvino", *options, env=NO_16_BIT_TYPES, code=code)
    assert (done.status, done.side.error) == (1, "Precision: asked for bf16, but OpenVINO uses f32")


def test_more_threads_than_openvino_will_use_is_a_failure(trial, models):
    done = trial("openvino", f"model={models}/dense.xml", "threads=4096")
    assert done.side.error.startswith("Threads: asked for 4096, but OpenVINO uses ")


def test_a_model_that_is_not_computed_in_int8_cannot_bear_that_name(trial, models):
    code = PATCHED.format(f"openvino_workload.onnx_file = lambda key: '{models}/dense.xml'")
    done = trial("openvino", "model=ResNet-50 int8", code=code)
    assert done.side.error == "OpenVINO computes no layer of resnet-50-int8 in int8 on this CPU"


def test_four_requests_of_eight_items_in_10_ms_are_3200_fps_and_10_ms():
    report = Report()
    report_results(report, Timing([10.0] * 400, 10, 400, WarmUp(10, 3, True, 10), Usage()), batch=8)
    (case,) = select(["openvino"], ["batch=8", "hint=Throughput"], False).cases
    metrics = reported_metrics(
        expected_metrics(case), msgspec.convert(vars(report), WorkloadReport)
    )
    found = [(metric.value, metric.scale, metric.proportion) for metric in metrics]
    assert found == [(3200, "FPS", "HIB"), (10, "ms", "LIB")]


@pytest.mark.skipif(auto_threads() < 2, reason="one core runs one request at a time")
def test_throughput_counts_the_batch_and_every_request_in_flight(trial, models):
    options = (f"model={models}/dense.xml", "batch=8", "hint=Throughput", "threads=2")
    done = trial("openvino", *options)
    expected = {"Batch": "8", "Input shape": "x:8x64", "Concurrent requests": "2"}
    assert done.side.settings.items() >= expected.items()
    assert len(done.side.outputs) == 8 * 32
    (fps,), (ms, least, most) = done.figures("Items per second"), done.figures("Milliseconds")
    assert least <= ms <= most
    assert 2 * 8 * 1000 / most <= fps <= 2 * 8 * 1000 / least
    # One request at a time would make these equal.
    assert fps > 1.01 * 8 * 1000 / ms


@pytest.mark.parametrize(
    ("name", "option", "message"),
    [
        ("fixed", "batch=2", "fix it at 1: use --option batch=1"),
        ("shapeless", "batch=1", "gives x no shape: add --option shape=x:NxN"),
        ("nan", "batch=1", "the model's output holds NaN"),
    ],
)
def test_a_model_that_cannot_be_timed_as_labelled_is_refused(trial, models, name, option, message):
    done = trial("openvino", f"model={models}/{name}.xml", option)
    assert done.status == 1
    assert message in done.side.error


def test_an_onnx_files_free_dimension_can_be_given_by_name(trial, models):
    done = trial("openvino", f"model={models}/named.onnx", "shape=length:7", "batch=3")
    assert done.side.settings["Input shape"] == "x:3x7"


def test_damaged_weights_are_bad_input_in_plain_words(trial, models, tmp_path):
    shutil.copy(models / "dense.xml", tmp_path)
    (tmp_path / "dense.bin").write_bytes(b"short")
    side = trial("openvino", f"model={tmp_path}/dense.xml").side
    assert side.bad_input
    assert side.error == "OpenVINO cannot read dense.xml: Incorrect weights in bin file!"


@pytest.mark.parametrize("model", ZOO)
def test_a_zoo_entry_fetches_its_own_two_files_by_sha384(model):
    (case,) = select(["openvino"], [f"model={model}"], False).cases
    graph, weights = (each for each in read_downloads(case.profile) if each.is_chosen_by(case))
    assert f"--model {graph.name} " in case.command_line
    assert weights.name == graph.name.removesuffix(".xml") + ".bin"
    for each in (graph, weights):
        assert (each.algorithm, len(each.hash)) == ("sha384", 96)
        assert f"/{model.split()[-1]}/" in each.urls[0]


def test_a_zoo_model_runs_only_if_its_download_has_the_right_hash(
    models, serve, benchmark, installed_home, pts, tmp_path
):
    server = serve(partial(SimpleHTTPRequestHandler, directory=models))
    # The folder's name is new each time, so that no earlier download is found installed.
    profile = tmp_path / f"zoo{server.rpartition(':')[2]}"
    shutil.copytree(find("openvino").folder, profile)
    downloads = etree.parse(profile / "downloads.xml")
    for package in downloads.iter("Package"):
        served = models / f"dense{package.findtext('FileName')[-4:]}"
        package.find("URL").text = f"{server}/{served.name}"
        package.find("FileSize").text = str(served.stat().st_size)
        if package.findtext("ForOption") == f"model={ZOO[0]}":
            package.find("SHA384").text = hashlib.sha384(served.read_bytes()).hexdigest()
    downloads.write(profile / "downloads.xml")

    fps, _ = benchmark(profile, f"model={ZOO[0]}")
    assert fps["description"].startswith(f"Model: {ZOO[0]} - ")
    assert all(entry["value"] > 0 for entry in fps["entries"].values())

    refused = pts("install", profile, "--option", f"model={ZOO[1]}", status=1)
    assert hashlib.sha384((models / "dense.xml").read_bytes()).hexdigest() in refused.stderr


def test_benchmark_gives_fps_and_milliseconds(benchmark):
    fps, latency = benchmark("openvino", SMALL, "threads=1")
    assert [(each["scale"], each["proportion"]) for each in (fps, latency)] == [
        ("FPS", "HIB"),
        ("ms", "LIB"),
    ]
    (entry,) = latency["entries"].values()
    assert 0 < entry["min"] <= entry["value"] <= entry["max"]
