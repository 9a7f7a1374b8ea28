"""The sensors, under the names that PTS's `MONITOR` knows them by."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import psutil

from pts_py.harness.system.cpu import CPUS
from pts_py.harness.system.gpu import Gpu, nvidia_gpus, visible_gpus
from pts_py.harness.system.power import EnergyMeter, rapl_zones
from pts_py.harness.system.sysfs import THIS_MACHINE, Tree
from pts_py.reporting.errors import unknown_name

Reader = Callable[[], float | None]
Combine = Callable[[list[float]], float]

_CPU_THERMOMETERS = re.compile(r"coretemp|k10temp|zenpower|x86_pkg_temp|(?:cpu|soc)[\w-]*thermal")
# Known to PTS, so a script that names one gets a warning and not an error.
_NOT_SUPPORTED = (
    "ambient.temp",
    "cpu.fan-speed",
    "cpu.voltage",
    "gpu.fan-speed",
    "gpu.voltage",
    "hdd.read-speed",
    "hdd.temp",
    "hdd.write-speed",
    "memory.temp",
    "network.usage",
    "sys.fan-speed",
    "sys.temp",
    "sys.voltage",
)


class Unreadable(Exception):
    """The message says why this machine cannot give the sensor's reading."""


class Sensor(NamedTuple):
    name: str
    title: str
    unit: str
    # Begins a series, or raises Unreadable.
    start: Callable[[], Reader]
    # Whether a reading is the mean since the previous one, and not the state at one moment.
    averages: bool = False

    @property
    def is_power(self) -> bool:
        return self.unit == "Watts"


def choose_sensors(
    names: list[str], tree: Tree = THIS_MACHINE
) -> tuple[list[Sensor], dict[str, str]]:
    """The named sensors that can be read, and the reason for each that cannot.

    A name may be a comma-separated list, `all`, or a group such as `all.cpu`.
    """
    known = {sensor.name: sensor for sensor in _sensors(tree)}
    chosen, unreadable = [], {}
    for name in dict.fromkeys(_expand(names, list(known))):
        if name not in known:
            unreadable[name] = "pts-py does not read it"
            continue
        try:
            known[name].start()
        except Unreadable as reason:
            unreadable[name] = str(reason)
        else:
            chosen.append(known[name])
    return chosen, unreadable


def _expand(names: list[str], known: list[str]) -> Iterable[str]:
    for name in re.findall(r"[^,;\s]+", ",".join(names).lower()):
        group = name.removeprefix("all.").removesuffix(".all")
        members = [each for each in known if name == "all" or each.startswith(f"{group}.")]
        if not members and name not in (*known, *_NOT_SUPPORTED):
            raise unknown_name("sensor", name, ["all", *known])
        yield from members or [name]


def _sensors(tree: Tree) -> list[Sensor]:
    def gpu(read: Callable[[Gpu], float | None], combine: Combine) -> Callable[[], Reader]:
        return partial(_gpu_gauge, read, combine)

    return [
        Sensor("cpu.usage", "CPU Usage", "Percent", partial(_TimeShare, _busy), True),
        Sensor("cpu.freq", "CPU Frequency", "Megahertz", partial(_frequency, tree, fmean)),
        Sensor("cpu.peak-freq", "CPU Peak Frequency", "Megahertz", partial(_frequency, tree, max)),
        Sensor("cpu.temp", "CPU Temperature", "Celsius", partial(_temperature, tree)),
        Sensor(
            "cpu.power", "CPU Power Consumption", "Watts", partial(_rapl, tree, "package"), True
        ),
        Sensor("memory.usage", "Memory Usage", "Megabytes", partial(_gauge, _used_memory)),
        Sensor("swap.usage", "Swap Usage", "Megabytes", partial(_gauge, _used_swap)),
        Sensor("sys.iowait", "System Iowait", "Percent", partial(_TimeShare, _waiting), True),
        Sensor(
            "sys.power", "System Power Consumption", "Watts", partial(_rapl, tree, "psys"), True
        ),
        Sensor("gpu.usage", "GPU Usage", "Percent", gpu(Gpu.percent_busy, max)),
        Sensor("gpu.freq", "GPU Frequency", "Megahertz", gpu(Gpu.megahertz, max)),
        Sensor("gpu.temp", "GPU Temperature", "Celsius", gpu(Gpu.celsius, max)),
        Sensor("gpu.power", "GPU Power Consumption", "Watts", gpu(Gpu.watts, sum)),
        Sensor("gpu.memory-usage", "GPU Memory Usage", "Megabytes", gpu(Gpu.used_memory_mb, sum)),
    ]


class _TimeShare:
    """The percentage of all CPUs' time that went to one use since the last call."""

    def __init__(self, part: Callable[[dict[str, float]], float]) -> None:
        self._part = part
        try:
            self._counts = self._read_counts()
        except (OSError, KeyError):
            raise Unreadable("this system does not count it") from None

    def __call__(self) -> float:
        earlier, self._counts = self._counts, self._read_counts()
        part, whole = (now - then for now, then in zip(self._counts, earlier, strict=True))
        return min(100, max(0, 100 * part / whole)) if whole > 0 else 0

    def _read_counts(self) -> tuple[float, float]:
        # Guests' time is part of `user` already.
        times = {use: s for use, s in psutil.cpu_times()._asdict().items() if "guest" not in use}
        return self._part(times), sum(times.values())


def _busy(times: dict[str, float]) -> float:
    return sum(s for use, s in times.items() if use not in ("idle", "iowait", "steal"))


def _waiting(times: dict[str, float]) -> float:
    return times["iowait"]


def _used_memory() -> float:
    memory = psutil.virtual_memory()
    return (memory.total - memory.available) / 2**20


def _used_swap() -> float:
    return psutil.swap_memory().used / 2**20


def _gauge(read: Reader, missing: str = "this system does not report it") -> Reader:
    try:
        works = read() is not None
    except (OSError, KeyError):
        works = False
    if not works:
        raise Unreadable(missing)
    return read


def _thousandths(tree: Tree, files: list[Path], combine: Combine) -> float | None:
    values = [value / 1000 for path in files if (value := tree.number(path))]
    return combine(values) if values else None


def _frequency(tree: Tree, combine: Combine) -> Reader:
    # /proc/cpuinfo is no substitute: in a virtual machine it shows a constant.
    files = tree.glob(f"{CPUS}/cpufreq/*/scaling_cur_freq")
    return _gauge(partial(_thousandths, tree, files, combine), "there is no CPU frequency driver")


def _temperature(tree: Tree) -> Reader:
    files = [
        path
        for pattern, label in (("hwmon/*/temp*_input", "name"), ("thermal/*/temp", "type"))
        for path in tree.glob(f"sys/class/{pattern}")
        if _CPU_THERMOMETERS.fullmatch(tree.text(path.with_name(label)))
    ]
    return _gauge(partial(_thousandths, tree, files, max), "there is no CPU thermometer")


def _rapl(tree: Tree, kind: str) -> Reader:
    zones = rapl_zones(tree, kind)
    if not zones:
        raise Unreadable("there is no energy counter (RAPL) for it")
    counts = [tree.number(zone / "energy_uj") for zone in zones]
    if None in counts:
        raise Unreadable(
            "only root may read the energy counters; to allow it, run "
            "`sudo chmod a+r /sys/class/powercap/intel-rapl:*/energy_uj`"
        )
    if not any(counts):
        raise Unreadable("the energy counters stand at zero, as in a virtual machine")
    return EnergyMeter(tree, zones)


def _gpu_gauge(read: Callable[[Gpu], float | None], combine: Combine) -> Reader:
    """Reads the GPUs that the trial has used so far, or else the only one that it can see."""
    visible, used = visible_gpus(), set[Gpu]()

    def read_used() -> float | None:
        if len(nvidia_gpus()) > 1:
            used.update(gpu for gpu in nvidia_gpus() if gpu.runs_our_process())
        gpus = list(used) or (visible if len(visible) == 1 else [])
        values = [value for gpu in gpus if (value := read(gpu)) is not None]
        return combine(values) if values and len(values) == len(gpus) else None

    if not visible:
        raise Unreadable("there is no NVIDIA GPU with a driver")
    _gauge(partial(read, visible[0]), "the GPU does not report it")
    return read_used
