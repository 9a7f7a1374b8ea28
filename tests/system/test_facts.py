import json
import os

import pytest

from pts_py.harness.system.cpu import CPUS
from pts_py.harness.system.devices import DMI, memory_size
from pts_py.harness.system.doctor import diagnose
from pts_py.harness.system.facts import describe_linux, describe_mac

XEON = "Intel(R) Xeon(R) CPU E5-2680 v2 @ 2.80GHz"


def cpuinfo(*cpus):
    return "\n\n".join(
        "\n".join(f"{key}\t: {value}" for key, value in {"processor": number, **cpu}.items())
        for number, cpu in enumerate(cpus)
    )


def arm(part):
    return {"CPU implementer": "0x41", "CPU architecture": 8, "CPU part": part, "Features": "sve"}


@pytest.fixture
def server(machine):
    cpu = {"vendor_id": "GenuineIntel", "cpu family": 6, "model": 62, "model name": XEON}
    places = [{"physical id": p, "core id": c} for _ in (0, 1) for p in (0, 1) for c in (0, 1)]
    return machine(
        {
            "proc/cpuinfo": cpuinfo(*({**cpu, **at, "microcode": "0x42e"} for at in places)),
            "proc/meminfo": "MemTotal: 65790000 kB\nMemAvailable: 60000000 kB",
            "proc/cmdline": "root=UUID=1234 ip=192.0.2.1 mitigations=off",
            "proc/self/mounts": "/dev/sda / xfs rw,noatime,addr=192.0.2.1 0 0",
            "etc/os-release": 'NAME="Debian GNU/Linux"\nVERSION_ID="12"',
            f"{CPUS}/cpufreq/policy0/cpuinfo_max_freq": 3600000,
            f"{CPUS}/cpufreq/policy0/scaling_driver": "intel_pstate",
            f"{CPUS}/cpufreq/policy0/scaling_governor": "powersave",
            f"{CPUS}/intel_pstate/no_turbo": 0,
            f"{CPUS}/vulnerabilities/meltdown": "Mitigation: PTI",
            "sys/devices/system/node/node0/cpulist": "",
            "sys/devices/system/node/node1/cpulist": "",
            f"{DMI}/board_vendor": "Acme Computer Inc.",
            f"{DMI}/board_name": "Z9",
            f"{DMI}/board_serial": "SERIAL123",
            f"{DMI}/bios_version": "5503",
            **{f"sys/block/{disk}/size": 500118192 for disk in ("sda", "sdb", "loop0")},
            **{f"sys/block/{disk}/device/model": "Fast SSD" for disk in ("sda", "sdb")},
            "sys/bus/pci/devices/1/class": "0x030000",
            "sys/bus/pci/devices/1/vendor": "0x1002",
            "sys/bus/pci/devices/1/device": "0x0002",
            "usr/share/misc/pci.ids": "#\n1002  Micro, Inc.\n\t0001  A\n\t0002  Chip [Radeon 9]",
        }
    )


def test_a_two_socket_server(server, monkeypatch):
    monkeypatch.setenv("OMP_PROC_BIND", "close")
    monkeypatch.setattr("pts_py.harness.system.gpu.nvidia_gpus", list)
    facts = describe_linux(server)
    assert facts.hardware == {
        "Processor": "2 x Intel Xeon E5-2680 v2 @ 3.60GHz (4 Cores / 8 Threads)",
        "Motherboard": "Acme Z9 (5503 BIOS)",
        "Memory": "64GB",
        "Disk": "2 x 256GB Fast SSD",
        "Graphics": "AMD Radeon 9",
    }
    assert (facts.software["OS"], facts.software["File-System"]) == ("Debian 12", "xfs")
    assert facts.notes["cpu-scaling-governor"] == "intel_pstate powersave (Boost: Enabled)"
    assert (facts.notes["cpu-microcode"], facts.notes["cpu-family"]) == ("0x42e", "Ivy Bridge")
    assert facts.notes["security"] == "meltdown: Mitigation of PTI"
    assert facts.notes["kernel-parameters"] == "mitigations=off"
    assert "OMP_PROC_BIND=close" in facts.notes["environment-variables"]
    assert not facts.virtual
    assert "192.0.2.1" not in repr(facts) and "SERIAL" not in repr(facts)


@pytest.mark.parametrize(("instance", "virtual"), [("c7g.large", True), ("c7g.metal", False)])
def test_an_arm_cloud_machine_in_a_container(machine, instance, virtual):
    files = {f"{DMI}/sys_vendor": "Amazon EC2", f"{DMI}/product_name": instance, ".dockerenv": ""}
    facts = describe_linux(machine({"proc/cpuinfo": cpuinfo(arm("0xd40"), arm("0xd40")), **files}))
    assert facts.hardware["Processor"] == "ARMv8 Neoverse-V1 (2 Cores)"
    assert facts.hardware["Motherboard"] == f"Amazon EC2 {instance}"
    assert facts.software["System Layer"] == ("Docker + amazon" if virtual else "Docker")
    assert (facts.virtual, facts.notes["cpu-extensions"]) == (virtual, "SVE")


def test_a_board_with_two_kinds_of_core(machine):
    files = {"sys/firmware/devicetree/base/model": "Tiny Board 5\0"}
    tree = machine({"proc/cpuinfo": cpuinfo(arm("0xd05"), arm("0xd0b")), **files})
    hardware = describe_linux(tree).hardware
    assert hardware["Processor"] == "ARMv8 Cortex-A55 + ARMv8 Cortex-A76 (2 Cores)"
    assert hardware["Motherboard"] == "Tiny Board 5"


def test_a_mac():
    sysctl = {"machdep.cpu.brand_string": "Apple M2", "hw.physicalcpu": "8", "hw.logicalcpu": "8"}
    facts = describe_mac(sysctl | {"hw.memsize": str(2**34), "kern.osproductversion": "15.1"})
    assert (facts.hardware["Processor"], facts.hardware["Memory"]) == ("Apple M2 (8 Cores)", "16GB")
    assert facts.software["OS"] == "macOS 15.1" and not facts.virtual


@pytest.mark.parametrize("content", ["", "0", "MemTotal: 0 kB", "MemTotal:", "processor: 0\n:[ ="])
def test_what_cannot_be_read_is_left_out(server, content):
    for path in filter(os.path.isfile, server.root.rglob("*")):
        path.write_text(content)
    facts = describe_linux(server)
    assert "Memory" not in facts.hardware and "Core" in facts.hardware["Processor"]
    assert all({**facts.hardware, **facts.software, **facts.notes}.values())
    assert all(remedy for _, remedy in diagnose(server, facts, {}))


@pytest.mark.parametrize(
    ("gibibytes", "size"), [(0.45, "460MB"), (3.7, "4GB"), (23.4, "24GB"), (754.5, "768GB")]
)
def test_memory_is_given_as_sold(gibibytes, size):
    assert memory_size(int(gibibytes * 2**30)) == size


def test_the_doctor_names_each_source_of_noise(server):
    findings = diagnose(server, describe_linux(server), {"Steal (%)": 9, "Swapped (MB)": 1})
    text = " ".join(problem for problem, _ in findings)
    assert all(word in text for word in ("withholding 9%", "powersave", "Boost", "2 NUMA"))
    assert "swapping" not in text and "virtual" not in text


def test_the_commands_describe_this_machine(pts, home):
    described = json.loads(pts("system-info", "--format=json").stdout)
    assert os.uname().release in described["software"]["Kernel"]
    assert described["hardware"]["Memory"] in pts("system-info").stdout
    assert "Megabytes" in pts("system-sensors").stdout
    assert pts("doctor").stdout.endswith(("changed.\n", "found.\n"))
    assert not home.exists()
