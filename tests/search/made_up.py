"""A made-up machine whose set-ups have known costs."""

import random
from contextlib import nullcontext

from msgspec.structs import replace

from pts_py.harness.measure.execute.executor import Outcome
from pts_py.harness.measure.execute.protocol import WorkloadReport
from pts_py.harness.measure.metrics import expected_metrics
from pts_py.harness.measure.record.journal import Trial
from pts_py.harness.measure.schedule import Clock
from pts_py.harness.search.space import options_of
from pts_py.profiles.common.load import arrivals

OPTIONS = ("backend=ONNX Runtime,OpenVINO", "precision=f32,int8", "threads=2", "batch=1")


class Machine:
    """A call takes `costs[backend, precision]` ms, times `under_load()` at a rate."""

    def __init__(self, costs, wrong=(), under_load=lambda: 1, stop_after=None):
        self.costs, self.wrong, self.under_load = costs, wrong, under_load
        self.now, self.tried, self.stop_after = 0.0, [], stop_after
        self.clock = Clock(lambda: self.now, lambda seconds: None)

    def prepared(self, plan):
        self.plan = plan
        return [], nullcontext(self)

    def run(self, jobs, number):
        if len(self.tried) >= (self.stop_after or 1e9):
            raise KeyboardInterrupt
        for job in jobs:
            options, seconds = options_of(job.case), self.plan.settings.trial_seconds
            key, rate = (options["backend"], options["precision"]), float(options.get("rate", 0))
            self.tried.append((*key, rate))
            self.now += 1 + seconds
            noise = random.Random(f"{self.plan.seed}/{key}").gauss(1, 0.01)
            ms = self.costs[key] * noise * (self.under_load() if rate else 1)
            times, free = {"latency": [ms] * 40}, 0
            if rate:
                due = arrivals(rate / 1000, max(round(rate * seconds), 10), str(self.plan.seed))
                waits = [(free := max(free, at) + ms) - at for at in due]
                times = {"latency": waits, "service": [ms] * len(waits)}
            outputs = [1, 0.5 if key in self.wrong else 0]
            report = WorkloadReport(
                distributions=times, items_per_second=1000 / ms, inputs_digest="x", outputs=outputs
            )
            metrics = [replace(label, value=1000 / ms) for label in expected_metrics(job.case)]
            yield Outcome(Trial(job.index, number, 1 + seconds, metrics, report=report))

    def finish(self):
        return iter(())

    def probe(self, number):
        return None


def costs(*ms):
    keys = [(b, p) for b in ("ONNX Runtime", "OpenVINO") for p in ("f32", "int8")]
    return dict(zip(keys, ms, strict=True))
