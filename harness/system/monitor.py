"""Reads sensors at intervals while a trial runs."""

import threading
import time
from contextlib import suppress
from statistics import fmean
from typing import Self

from pts_py.harness.system.sensors import Reader, Sensor, Unreadable

# Counters read over a shorter time than this give mostly rounding error.
_SHORTEST_SPAN_SECONDS = 0.1


class Monitor:
    """A context in which `series` fills. Without sensors it starts no thread."""

    def __init__(self, sensors: list[Sensor], interval: float) -> None:
        self.series: dict[str, list[float]] = {sensor.name: [] for sensor in sensors}
        self._spans: dict[str, list[float]] = {sensor.name: [] for sensor in sensors}
        self._sensors = sensors
        self._interval = interval
        self._readers: dict[Sensor, Reader] = {}
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._last_read = 0.0

    def __enter__(self) -> Self:
        for sensor in self._sensors:
            # Skip a sensor that has become unreadable, so that the trial still runs.
            with suppress(Unreadable):
                self._readers[sensor] = sensor.start()
        self._last_read = time.monotonic()
        if self._readers:
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._readers:
            return
        self._stopped.set()
        self._thread.join()
        # Read the averaging sensors' last span. A gauge would show the idle machine, so it is
        # read only if it has no reading yet.
        has_tail = time.monotonic() - self._last_read >= _SHORTEST_SPAN_SECONDS
        self._read(
            [s for s in self._readers if not self.series[s.name] or (s.averages and has_tail)]
        )

    @property
    def power(self) -> dict[str, float]:
        """The mean watts of the sensors that make up the trial's power.

        `sys.power` serves only if it exceeds CPU plus GPU, as a board may leave the GPU out of it.
        """
        parts = {
            sensor.name: fmean(self.series[sensor.name], self._spans[sensor.name])
            for sensor in self._sensors
            if sensor.is_power and self.series[sensor.name]
        }
        whole = parts.pop("sys.power", 0)
        return {"sys.power": whole} if whole > sum(parts.values()) else parts

    @property
    def watts(self) -> float | None:
        return sum(self.power.values()) or None

    def _watch(self) -> None:
        # The first reading comes early, so that a short trial is seen while it runs.
        wait = self._interval / 2
        while not self._stopped.wait(wait):
            self._read(list(self._readers))
            wait = self._interval

    def _read(self, sensors: list[Sensor]) -> None:
        began, self._last_read = self._last_read, time.monotonic()
        for sensor in sensors:
            if (value := self._readers[sensor]()) is not None:
                self.series[sensor.name].append(round(value, 2))
                self._spans[sensor.name].append(self._last_read - began)
