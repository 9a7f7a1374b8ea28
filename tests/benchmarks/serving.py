"""Holds the load generator to queueing theory, and a recommended rate to MLPerf's LoadGen.

python -m tests.benchmarks.serving queue
python tests/benchmarks/serving.py loadgen SNIPPET.py INPUTS.npz RATE LIMIT_MS SECONDS WORKERS

The second needs mlcommons-loadgen and the runtime. Give it a time limit: LoadGen can hang.
"""

import json
import runpy
import sys
import tempfile
import threading
import time
from pathlib import Path
from queue import SimpleQueue
from statistics import fmean, median


def queue():
    from pts_py.profiles.common.load import serve

    def step(seconds):
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            pass

    for load, count in ((0.5, 10_000), (0.8, 30_000)):
        served = serve([lambda: step(0.001)], 1000 * load, count, "theory")
        waited, formula = fmean(served.latency_ms) - fmean(served.call_ms), load / (2 * (1 - load))
        print(f"load {load}: waited {waited:.3f} ms, M/D/1 {formula:.3f} ms")
    delays = serve([lambda: step(0.0001)], 1000, 3000, "cost").delay_ms
    print(f"generator at 1,000 a second: mean {fmean(delays):.3f}, median {median(delays):.3f} ms")


def loadgen(snippet, inputs, rate, limit_ms, seconds, workers):
    import mlperf_loadgen as lg
    import numpy as np

    built, feed, waiting = runpy.run_path(snippet), dict(np.load(inputs)), SimpleQueue()

    def work():
        request = built["compiled"].create_infer_request() if "compiled" in built else None

        def call():
            if request is None:
                built["session"].run(None, feed)
            elif int(workers) == 1:
                request.infer(feed, share_outputs=True)
            else:
                request.start_async(feed)
                request.wait()

        for _ in range(20):
            call()
        warm.wait()
        while True:
            sample = waiting.get()
            call()
            lg.QuerySamplesComplete([lg.QuerySampleResponse(sample, 0, 0)])

    def issue(samples):
        for sample in samples:
            waiting.put(sample.id)

    warm = threading.Barrier(int(workers) + 1)
    for _ in range(int(workers)):
        threading.Thread(target=work, daemon=True).start()
    warm.wait()
    settings, log = lg.TestSettings(), lg.LogSettings()
    settings.scenario, settings.mode = lg.TestScenario.Server, lg.TestMode.PerformanceOnly
    settings.server_target_qps = float(rate)
    settings.server_target_latency_ns = int(float(limit_ms) * 1e6)
    settings.min_duration_ms, settings.min_query_count = int(float(seconds) * 1000), 459
    settings.schedule_rng_seed = time.time_ns()
    with tempfile.TemporaryDirectory() as folder:
        log.log_output.outdir, log.enable_trace = folder, False
        library = lg.ConstructQSL(1, 1, lambda _: None, lambda _: None)
        lg.StartTestWithLogSettings(lg.ConstructSUT(issue, lambda: None), library, settings, log)
        for line in Path(folder, "mlperf_log_detail.txt").read_text().splitlines():
            record = json.loads(line.removeprefix(":::MLLOG "))
            if any(word in record["key"] for word in ("validity", "99.00", "query_count")):
                print(record["key"], record["value"])


if __name__ == "__main__":
    {"queue": queue, "loadgen": loadgen}[sys.argv[1]](*sys.argv[2:])
