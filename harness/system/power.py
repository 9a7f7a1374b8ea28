"""Power from the processor's energy counters (RAPL)."""

import time
from collections.abc import Callable
from pathlib import Path

from pts_py.harness.system.sysfs import Tree


class EnergyMeter:
    """Gives the mean watts of some RAPL zones since it was made or last called."""

    def __init__(
        self, tree: Tree, zones: list[Path], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._tree = tree
        self._clock = clock
        self._ranges = {zone: tree.number(zone / "max_energy_range_uj") for zone in zones}
        self._counts = self._read_counts()
        self._time = clock()

    def __call__(self) -> float | None:
        earlier, began = self._counts, self._time
        self._counts, self._time = self._read_counts(), self._clock()
        microjoules = 0
        for zone, counter_range in self._ranges.items():
            first, last = earlier[zone], self._counts[zone]
            if first is None or last is None or (last < first and not counter_range):
                return None
            # The counter starts again from zero every few minutes under load.
            microjoules += last - first + (counter_range or 0) * (last < first)
        return microjoules / 1e6 / (self._time - began) if self._time > began else None

    def _read_counts(self) -> dict[Path, int | None]:
        return {zone: self._tree.number(zone / "energy_uj") for zone in self._ranges}


def rapl_zones(tree: Tree, kind: str) -> list[Path]:
    """The zones of one kind, `package` or `psys`. AMD's are named `intel-rapl` too."""
    zones = tree.glob("sys/class/powercap/intel-rapl:*")
    return [zone for zone in zones if tree.text(zone / "name").startswith(kind)]
