import threading
from itertools import count

import pytest

from pts_py.harness.system.cpu import CPUS
from pts_py.harness.system.monitor import Monitor
from pts_py.harness.system.power import EnergyMeter, rapl_zones
from pts_py.harness.system.sensors import Sensor, choose_sensors
from pts_py.reporting.errors import InputError

RAPL = "sys/class/powercap/intel-rapl"


def test_power_sums_packages_across_a_wrap(machine):
    names = {":0": "package-0", ":1": "package-1", ":0:0": "core", "-mmio:0": "package-0"}
    files = {"max_energy_range_uj": 100_000_000, "energy_uj": 90_000_000}
    machine({f"{RAPL}{zone}/{file}": value for zone in names for file, value in files.items()})
    tree = machine({f"{RAPL}{zone}/name": name for zone, name in names.items()})
    meter = EnergyMeter(tree, rapl_zones(tree, "package"), clock=count(step=2).__next__)
    machine({f"{RAPL}{zone}/energy_uj": 20_000_000 for zone in names})
    machine({f"{RAPL}:1/energy_uj": 96_000_000})
    assert meter() == (30 + 6) / 2


def test_sensors_are_read_or_named_as_unreadable(machine):
    tree = machine(
        {
            f"{CPUS}/cpufreq/policy0/scaling_cur_freq": 1_000_000,
            f"{CPUS}/cpufreq/policy1/scaling_cur_freq": 3_000_000,
            "sys/class/hwmon/hwmon0/name": "nvme",
            "sys/class/hwmon/hwmon0/temp1_input": 90_000,
            "sys/class/hwmon/hwmon1/name": "k10temp",
            "sys/class/hwmon/hwmon1/temp1_input": 55_500,
            f"{RAPL}:0/name": "package-0",
        }
    )
    sensors, unreadable = choose_sensors([" ALL.cpu, hdd.temp"], tree)
    readings = {sensor.name: sensor.start()() for sensor in sensors}
    assert 0 <= readings.pop("cpu.usage") <= 100
    assert readings == {"cpu.freq": 2000, "cpu.peak-freq": 3000, "cpu.temp": 55.5}
    assert list(unreadable) == ["cpu.power", "hdd.temp"] and "root" in unreadable["cpu.power"]
    with pytest.raises(InputError, match=r"cpu\.temp"):
        choose_sensors(["cpu.tmp"])


def test_a_trial_shorter_than_the_interval_gets_a_reading():
    with Monitor(choose_sensors(["memory.usage"])[0], interval=60) as monitor:
        pass
    assert len(monitor.series["memory.usage"]) == 1 and monitor.watts is None


def test_the_series_spans_the_trial_and_powers_add_up():
    reads = threading.Semaphore(0)
    cpu = Sensor("cpu.power", "", "Watts", lambda: lambda: reads.release() or 40.0, averages=True)
    gpu = Sensor("gpu.power", "", "Watts", lambda: lambda: 60.0)
    with Monitor([cpu, gpu], interval=0.01) as monitor:
        assert all(reads.acquire(timeout=10) for _ in range(5))
    assert len(monitor.series["gpu.power"]) >= 5 and monitor.watts == pytest.approx(100)


@pytest.mark.parametrize(
    ("whole", "power"), [(70, {"cpu.power": 40, "gpu.power": 60}), (130, {"sys.power": 130})]
)
def test_power_is_never_below_cpu_plus_gpu(whole, power):
    readings = {"cpu.power": 40, "gpu.power": 60, "sys.power": whole}
    sensors = [Sensor(name, "", "Watts", lambda w=w: lambda: w) for name, w in readings.items()]
    with Monitor(sensors, interval=60) as monitor:
        pass
    assert monitor.power == pytest.approx(power)
    assert monitor.watts == pytest.approx(max(whole, 100))
