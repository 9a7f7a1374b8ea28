"""Made-up result files for the page's tests."""

import random
from statistics import fmean

from pts_py.reporting.catalog_info import About, ProfileInfo, SuiteInfo
from pts_py.reporting.pages.page import render_page
from pts_py.reporting.results.extras import (
    Distribution,
    EntryExtras,
    OptionChoice,
    OutputAgreement,
    PairedOption,
    RunExtras,
    Skip,
    WorkloadFacts,
)
from pts_py.reporting.results.model import Entry, Result, ResultFile, Run, json_text

ABOUT = About(
    {"py/onnx": ProfileInfo("py/onnx-1.0.0", "ONNX Runtime", "Times one model's inference.")},
    (
        SuiteInfo("ml", "Machine Learning", frozenset({"onnx", "onednn"})),
        SuiteInfo("python", "Python", frozenset({"pybench"})),
        SuiteInfo("absent", "Not Here", frozenset({"other"})),
    ),
)


def write_page(folder, file, **options):
    path = folder / "page.html"
    path.write_text(render_page(file, ABOUT, **options), encoding="utf-8")
    return path


def run(name, cores=8, *, processor="Acme", data=None, price="", **extras):
    return Run(
        name=name,
        hardware_text=f"Processor: {processor} ({cores} Cores / {2 * cores} Threads), Memory: 32GB",
        software_text="OS: Debian 12, Kernel: 6.1",
        user="somebody",
        timestamp="2026-03-01 10:00:00",
        price_text=price,
        json_text=json_text(data or {}, RunExtras(**extras)),
    )


def choices(**names):
    return [OptionChoice(id, id.title(), name) for id, name in names.items()]


def around(centre, scatter=0.004):
    return [centre * (1 + scatter * step) for step in (-1, 0.5, 1, -0.5, 0.2, -0.2)]


def entry(name, samples, data=None, **extras):
    samples = around(samples) if isinstance(samples, int | float) else samples
    text = json_text(data or {}, EntryExtras(**extras)) if data or extras else ""
    value = f"{fmean(samples):.6g}" if samples else ""
    return Entry(name, value, ":".join(map(repr, samples)), text)


def result(description, entries, *, test="onnx", scale="Inferences Per Second", **fields):
    titles = {"onnx": "ONNX Runtime", "onednn": "oneDNN", "pybench": "PyBench"}
    defaults = {
        "profile": f"py/{test}-1.0.0",
        "title": titles.get(test, test),
        "proportion": "LIB" if scale == "ms" else "HIB",
        "arguments": description,
    }
    return Result(description=description, scale=scale, entries=tuple(entries), **defaults | fields)


def three_runs():
    """Something for every control: old, new and big over three tests."""

    def each(*values, **extras):
        return [entry(n, v, **extras) for n, v in zip(("old", "new", "big"), values, strict=False)]

    extremes = {"min-result": 9.5, "max-result": 12.25, "test-run-times": "60:60:60"}
    detailed = {
        "stop": "stable",
        "version": "1.20",
        "details": {"Load time (ms)": 81.25},
        "distributions": {"latency": Distribution(p99=12.5)},
        "peak_memory_mb": 412.0,
        "settings": {"Threads": "8"},
    }
    watched = result(
        "Model: ResNet - Batch: 1",
        [
            entry("old", 100, extremes, watts=50.0, **detailed),
            entry("new", 130, watts=50.0, disturbances=["other processes used 40%"], **detailed),
            entry("big", 300, watts=200.0, **detailed),
        ],
    )
    series = [Entry("old", "50,60,70,60"), Entry("new", "40,45,50,55,60"), Entry("big", "80,90")]
    outcomes = [Entry("old", "PASS"), Entry("new", "FAIL"), Entry("big", "PASS,PASS")]
    crashed = entry("new", [], {"error": "Segmentation fault"})
    results = (
        watched,
        result("Model: ResNet - Batch: 16", each(9, 12, 40)),
        result("Model: ResNet - Batch: 4", each(30, 38, 110)),
        result("Model: BERT - Batch: 1", each(20, [15, 15.1, 14.9, 15.05, 14.95, 15, 30], 45)),
        result("Harness: Flat", each(5, 5.02, 5.04), test="onednn", scale="ms"),
        result("Harness: RNN", each(800, 640, 1000), test="onednn", scale="ms"),
        result("Harness: Crash", [*each(3), crashed], test="onednn", scale="ms"),
        result("Total", each(700, 560, 900), test="pybench", scale="ms"),
        result(
            "CPU Temperature Monitor",
            series,
            scale="Celsius",
            profile="",
            proportion="LIB",
            display_format="LINE_GRAPH",
            parent=watched.key,
        ),
        result("", outcomes, test="Self-check", scale="", profile="", display_format="PASS_FAIL"),
    )
    notes = {"security": "meltdown: Not affected", "python": "Python 3.12"}
    skipped = [Skip(title="ONNX Runtime", description="Device: CUDA", reason="No NVIDIA GPU.")]
    runs = (
        run("old", data=notes, virtual=False, skipped=skipped),
        run("new", data=notes, virtual=False, duration_s=4000.0),
        run("big", 64, processor="Zenith", virtual=False),
    )
    return ResultFile(title="Three runs", last_modified="2026-03-01", runs=runs, results=results)


def one_run():
    """A sweep over batch sizes, which failed at 4."""

    def case(batch, rate):
        ms = 1000 / rate
        quantiles = [ms * share for share in (0.9, 0.95, 1, 1.1, 2)]
        extras = {
            "choices": choices(model="ResNet", batch=str(batch)),
            "facts": WorkloadFacts(batch=batch),
            "items_per_second": rate * batch,
            "distributions": {"latency": Distribution(count=500, p50=ms, quantiles=quantiles)},
            "rounds": list(range(6)),
            "version": "1.20",
        }
        measured = entry("only", rate, **extras)
        if batch == 4:
            measured = entry("only", [], {"error": "Out of memory"}, choices=extras["choices"])
        return result(f"Model: ResNet - Batch: {batch}", [measured])

    results = case(1, 100), case(2, 80), case(4, 1), case(10, 20)
    return ResultFile(title="onnx-2026-03-01", runs=(run("only"),), results=results)


def backends():
    def choice(backend, speed):
        extras = {
            "choices": choices(model="ResNet-50", device="CPU", backend=backend),
            "paired_option": PairedOption(name="Backend", baseline="Torch"),
            "rounds": list(range(6)),
            "facts": WorkloadFacts(runtime=backend),
            "version": str(speed),
        }
        if backend != "Torch":
            extras["agreement"] = OutputAgreement(
                against="Torch", cosine=0.9999, largest_error=2e-5 if speed < 40 else 0.1
            )
        entries = [entry("laptop", speed, **extras), entry("server", 3 * speed, **extras)]
        description = f"Model: ResNet-50 - Device: CPU - Backend: {backend}"
        return result(description, entries, test="backends", scale="FPS")

    results = choice("Torch", 20), choice("ONNX Runtime", 30), choice("OpenVINO", 44)
    return ResultFile(title="Backends", runs=(run("laptop"), run("server", 32)), results=results)


def fleet(hosts=24, results=4):
    """Three kinds of host, of which `host-004` runs at 70% of its peers' speed."""
    chance = random.Random(1)
    kinds = ("Acme", 8, 1), ("Zenith", 16, 1.6), ("Nadir", 4, 0.6)
    runs, speeds = [], {}
    for number in range(hosts):
        processor, cores, speed = kinds[number % 3]
        runs.append(run(f"host-{number:03}", cores, processor=processor, fleet="f", virtual=False))
        speeds[runs[-1].name] = speed * chance.gauss(1, 0.015) * (0.7 if number == 4 else 1)
    made = [
        result(
            f"Model: {n}", [entry(h, 10 * (n + 1) * s, stop="stable") for h, s in speeds.items()]
        )
        for n in range(results)
    ]
    return ResultFile(title="Fleet", runs=tuple(runs), results=tuple(made))
