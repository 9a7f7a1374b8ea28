"""The command: on real runtimes, and on a made-up machine where the figures must be known."""

import json
import subprocess
from argparse import ArgumentParser, ArgumentTypeError

import pytest

from pts_py.harness.catalog.selection import select
from pts_py.harness.cli import benchmark, tune
from pts_py.harness.install.installer import install
from pts_py.harness.measure.execute.protocol import WorkloadReport
from pts_py.harness.measure.variants import Variant
from pts_py.harness.search import tune as search
from pts_py.profiles.common.workload import NO_TELEMETRY
from pts_py.reporting.results.extras import Target
from tests.models.small_models import classifier
from tests.search.made_up import OPTIONS, Machine, costs


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `tune`, or with no flags `finish-run`, on a made-up machine. Gives status and words."""

    def run(machine, name, *flags):
        machine.described = lambda plan, case: WorkloadReport(snippet="print('<b>')")
        monkeypatch.setattr(search, "_Machine", lambda installer: machine)
        for module in (tune, benchmark):
            monkeypatch.setattr(module, "catch_interrupts", lambda: None)
        options = [f"--option={option}" for option in OPTIONS]
        if flags:
            status = tune.tune(ArgumentParser(), ["MobileNetV2", "--name", name, *options, *flags])
        else:
            status = benchmark.finish_run(ArgumentParser(), [name])
        return status, " ".join(capsys.readouterr().out.split())

    return run


def recommended(pts, result):
    return json.loads(pts("compare", result, "--format", "json").stdout)["recommendation"]


@pytest.mark.parametrize("backend", ["ONNX Runtime", "OpenVINO"])
def test_the_snippet_builds_the_set_up(pts, installed_home, tmp_path, backend):
    model = classifier(tmp_path / "it's mine.onnx")
    options = [f"backend={backend}", "precision=f32", "batch=1", "threads=1", "concurrency=2"]
    case = select(["backends"], [f"model={model}", *options]).cases[0]
    if backend == "OpenVINO":
        plan = tune.make_plan([case], [Variant()], tune.Settings(), tune.Destination("", ""))
        snippet = search._Machine(install).described(plan, case).snippet
        call = "queue[0].infer([x])[0]"
    else:
        name = tmp_path.parent.name + tmp_path.name
        printed = pts("tune", model, "--name", name, *(f"--option={o}" for o in options)).stdout
        assert f"Run the Python above in: {tmp_path}\n" in printed
        assert str(tmp_path) not in (installed_home / f"test-results/{name}/index.html").read_text()
        snippet = next(part for part in printed.split("\n\n") if part.startswith("import "))
        call = "session.run(None, {'x': x})[0]"
    check = f"import numpy\nx = numpy.ones((1, 8, 6, 6), 'f')\nassert {call}.shape == (1, 10)"
    installation = install(case)
    subprocess.run(
        [installation.program[0], "-c", f"{snippet}\n{check}"],
        cwd=tmp_path,
        env=installation.environment_with(NO_TELEMETRY),
        check=True,
    )


def test_the_terminal_the_page_and_the_json_give_one_answer(command, pts, home):
    flags = ("--target", "p99=50ms", "--price", "0.36/h")
    status, words = command(Machine(costs(99, 99, 99, 10)), "one", *flags)
    found = recommended(pts, "one")
    assert (status, found["options"]["backend"]) == (0, "OpenVINO")
    assert found["cost_per_million"] == pytest.approx(100 / found["rate"])
    assert 10 < found["p99_ms"] <= 50
    answer = f"OpenVINO int8, 2 threads serves {found['rate']:.1f} requests a second with p99"
    page = (home / "test-results/one/index.html").read_text()
    assert answer in words
    assert answer in page
    assert "Latency against Load" in page
    assert "print('<b>')" in words
    assert "print('<b>')" not in page


def test_an_unmet_target_names_the_closest_and_recommends_nothing(command, pts):
    status, words = command(Machine(costs(90, 80, 60, 70)), "unmet", "--target", "p99=50ms")
    assert status == 1
    assert "No set-up meets p99 within 50 ms. The closest is OpenVINO, 2 threads" in words
    assert recommended(pts, "unmet") is None


def test_a_search_resumes_and_the_cheapest_machine_is_named(command, pts, home):
    slow = costs(40, 40, 40, 20)
    assert command(Machine(slow, stop_after=6), "small", "--price=0.1", "--id=small")[0] == 130
    assert recommended(pts, "small") is None
    assert command(Machine(slow), "small")[0] == 0
    assert not list(home.glob("plans/*"))
    command(Machine(costs(20, 20, 20, 10)), "large", "--price=0.4", "--id=large")
    pts("merge-results", "large", "small", "--name", "both")
    assert recommended(pts, "both")["run"] == "small"
    assert "small is the cheapest" in pts("compare", "both").stdout


@pytest.mark.parametrize("text", ["p99=50ms", " P99 <= 0.05 s", "p99.0:50000us"])
def test_a_target_has_many_spellings(text):
    assert tune.target(text) == Target(percentile=99, limit_ms=50)


@pytest.mark.parametrize("text", ["p99=50", "50ms", "p100=5ms", "p99=0ms", "p99=1,5ms"])
def test_an_unclear_target_is_refused(text):
    with pytest.raises(ArgumentTypeError, match="such as p99=50ms"):
        tune.target(text)


def test_a_price_is_by_the_hour():
    assert tune.hourly_price("$0.10/hour") == tune.hourly_price(".1") == 0.1
    with pytest.raises(ArgumentTypeError, match="dollars an hour"):
        tune.hourly_price("70/month")
