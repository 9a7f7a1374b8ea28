"""Lets a round's workers take turns, so that a change in the machine's speed hits all alike."""

import json
import os
import random
import select
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from statistics import median

import psutil
from msgspec.structs import replace

from pts_py.harness.measure.execute.executor import Outcome
from pts_py.harness.measure.execute.launcher import Launcher
from pts_py.harness.measure.plan import shuffled
from pts_py.harness.measure.record.journal import Slice
from pts_py.harness.process.supervisor import Finished, Supervisor
from pts_py.harness.system.conditions import available_memory_mb
from pts_py.profiles.common import turns
from pts_py.profiles.common.timing import MIN_ITERATIONS

_SLICE_SECONDS = 0.04
_FEWEST_SLICES = 4
# A fixed length could keep step with something that a workload does every so many calls.
_JITTER = 0.5
# A slice that lost this much more of its time to other processes than its siblings did was hit.
_HIT_SHARE = 0.08
_MOST_LEFT_OUT = 0.25
_MEMORY_MARGIN = 1.25
# A worker that uses no CPU for this long may be waiting for a lock that a stopped one holds.
_IDLE_SECONDS = 5


class Stuck(Exception):
    """The workers cannot run side by side."""


class Worker:
    """A trial's process, which is held stopped between its turns: its thread pools would spin."""

    def __init__(
        self, launcher: Launcher, supervisor: Supervisor, timeout: float, variables: dict[str, str]
    ) -> None:
        self.launcher = launcher
        self.slices: list[Slice] = []
        self.answer: list[float] = []
        self.finished: Finished | None = None
        self._supervisor = supervisor
        self._seconds = 0.0
        pipes = [supervisor.scratch / name for name in (turns.ORDERS, turns.ANSWERS)]
        for pipe in pipes:
            pipe.unlink(missing_ok=True)
            os.mkfifo(pipe)
        launcher.start(supervisor, timeout, variables | {turns.VARIABLE: str(supervisor.scratch)})
        # Opened both ways, so that neither side waits for the other to open them.
        self._orders, self._answers = (os.open(pipe, os.O_RDWR) for pipe in pipes)

    @property
    def cpu_seconds(self) -> float:
        return self.finished.cpu_seconds if self.finished else 0

    def processes(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self._supervisor.pid:
                leader = psutil.Process(self._supervisor.pid)
                return [leader, *leader.children(recursive=True)]
        return []

    def advance(self, order: turns.Order | None = None, *, may_be_blocked: bool = False) -> None:
        """Let the process run until it answers or ends."""
        started, cpu = time.perf_counter(), -1.0
        if order is not None:
            os.write(self._orders, json.dumps(order).encode() + b"\n")
            self._supervisor.signal(signal.SIGCONT)
        watched, ready = [self._answers, self._supervisor.fileno()], list[int]()
        # Only the worker's own turns count towards its time limit.
        deadline = started + self.launcher.timeout - self._seconds
        while not ready and (left := deadline - time.perf_counter()) > 0:
            ready, _, _ = select.select(watched, [], [], min(left, _IDLE_SECONDS))
            if not ready and may_be_blocked and cpu == (cpu := self._cpu_so_far()):
                raise Stuck
        if self._answers in ready:
            self._supervisor.signal(signal.SIGSTOP)
            self.answer = json.loads(os.read(self._answers, select.PIPE_BUF))
        else:
            if not ready:
                self._supervisor.signal(signal.SIGKILL)
            self.finished = self._supervisor.wait()._replace(timed_out=not ready)
        self._seconds += time.perf_counter() - started

    def close(self) -> None:
        os.close(self._orders)
        os.close(self._answers)
        if self._supervisor.pid:
            self._supervisor.reopen()

    def outcome(self, number: int, conditions: dict[str, float], together: bool) -> Outcome:
        assert self.finished
        finished = self.finished._replace(seconds=self._seconds)
        trial = self.launcher.trial(self._supervisor, finished, number)
        slices = self.slices if together else []
        trial = replace(trial, conditions=conditions | trial.conditions, slices=slices)
        return Outcome(trial, self.launcher.transcript(self._supervisor))

    def _cpu_so_far(self) -> float:
        with suppress(psutil.Error):
            return round(sum(sum(each.cpu_times()[:4]) for each in self.processes()), 1)
        return time.monotonic()


def fits_in_memory(launcher: Launcher, held: Sequence[Worker]) -> bool:
    """Whether there is room for one more. Until it has run, it counts as the largest so far."""
    if not held:
        return True
    needed = launcher.peak_memory_mb
    with suppress(psutil.Error):
        needed = needed or max(
            sum(each.memory_info().rss for each in worker.processes()) / 2**20 for worker in held
        )
    return needed * _MEMORY_MARGIN <= available_memory_mb()


def take_turns(workers: Sequence[Worker], order: random.Random) -> None:
    """Run workers that are ready to their ends. One with several steps gets ready for each."""
    while ready := [worker for worker in workers if not worker.finished]:
        taken = _time_step(ready, order)
        hit = hit_cycles(list(taken.values())) if len(taken) > 1 else []
        for worker, slices in taken.items():
            worker.slices += slices
            worker.advance(turns.Order(0, hit))


def hit_cycles(workers: Sequence[Sequence[Slice]]) -> list[int]:
    """The cycles in which other processes took the CPU from one worker and not from another.

    The kernel's counters decide, never the calls' times, so a workload's own slow calls all count.
    """
    losses = []
    for slices in workers:
        waiting = [each.waiting_seconds / each.seconds for each in slices]
        cpu = [each.cpu_seconds / each.seconds for each in slices]
        usual_waiting, usual_cpu = median(waiting), median(cpu)
        # Threads that wait for each other's CPU do not lower the process's own use of it.
        pairs = zip(waiting, cpu, strict=True)
        losses.append([median([0, w - usual_waiting, 2 * (usual_cpu - c)]) for w, c in pairs])
    gaps = [max(cycle) - min(cycle) for cycle in zip(*losses, strict=True)]
    worst = sorted(range(len(gaps)), key=lambda cycle: -gaps[cycle])
    return [cycle for cycle in worst[: int(_MOST_LEFT_OUT * len(gaps))] if gaps[cycle] > _HIT_SHARE]


def _time_step(workers: list[Worker], order: random.Random) -> dict[Worker, list[Slice]]:
    """The slices of each worker that lived through the step."""
    seconds = max(worker.answer[0] for worker in workers)
    # All get the same time in a cycle, so the slowest call sets the least.
    length = max(min(_SLICE_SECONDS, seconds / _FEWEST_SLICES), *(w.answer[1] for w in workers))
    by_job = {worker.launcher.job.index: worker for worker in workers}
    taken: dict[Worker, list[Slice]] = {worker: [] for worker in workers}
    while any(
        sum(s.seconds for s in slices) < seconds or sum(s.calls for s in slices) < MIN_ITERATIONS
        for slices in taken.values()
    ):
        turn = turns.Order(length * order.uniform(1 - _JITTER, 1 + _JITTER))
        for job in shuffled([worker.launcher.job for worker in taken], order):
            (worker := by_job[job.index]).advance(turn)
            if worker.finished:
                del taken[worker]
            else:
                timed, calls, waiting, cpu = (round(number, 6) for number in worker.answer)
                taken[worker].append(Slice(timed or 1e-6, int(calls), waiting, cpu))
    return taken
