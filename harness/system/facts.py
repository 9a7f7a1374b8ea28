"""The machine's hardware and software under PTS's labels. What cannot be read is left out."""

import os
import sys
from typing import NamedTuple

from pts_py.harness.system import cpu, devices, gpu, macos, notes, software
from pts_py.harness.system.sysfs import THIS_MACHINE, Tree
from pts_py.harness.system.virtualization import linux_layers
from pts_py.reporting.home import data_home


class SystemFacts(NamedTuple):
    hardware: dict[str, str]
    software: dict[str, str]
    # The System JSON.
    notes: dict[str, str]
    virtual: bool
    processor_name: str


def describe_system() -> SystemFacts:
    if sys.platform == "darwin":
        return describe_mac(macos.sysctl())
    return describe_linux(THIS_MACHINE)


def memory_mb() -> int:
    """The machine's memory, or 0 if it cannot be read."""
    if sys.platform == "darwin":
        return macos.count(macos.sysctl(), "hw.memsize") // 2**20
    return devices.memory_bytes(THIS_MACHINE) // 2**20


def operating_system() -> software.OperatingSystem:
    if sys.platform == "darwin":
        return _mac_release(macos.sysctl())
    return software.distribution(THIS_MACHINE)


def describe_linux(tree: Tree) -> SystemFacts:
    processor = cpu.linux_processor(tree)
    layers = linux_layers(tree, processor)
    pci = devices.pci_components(tree)
    mount = software.mount_of(tree, data_home().resolve())
    driver = gpu.nvidia_driver()
    return SystemFacts(
        hardware=_known(
            {
                "Processor": processor.component,
                "Motherboard": devices.motherboard(tree),
                "Chipset": pci.get("Chipset", ""),
                "Memory": devices.memory_size(devices.memory_bytes(tree)),
                "Disk": devices.disks(tree),
                "Graphics": _nvidia_graphics() or pci.get("Graphics", ""),
                "Audio": pci.get("Audio", ""),
                "Network": pci.get("Network", ""),
            }
        ),
        software=_known(
            {
                **_system_software(software.distribution(tree)),
                "Desktop": software.desktop(),
                "Display Driver": driver and f"NVIDIA {driver}",
                "Compiler": software.compilers(),
                "File-System": mount.file_system,
                "System Layer": layers.component,
            }
        ),
        notes=_known(
            {
                **_common_notes(processor),
                "disk-scheduler": mount.scheduler,
                "disk-mount-options": mount.options,
                **notes.linux_notes(tree),
            }
        ),
        virtual=bool(layers.hypervisor),
        processor_name=processor.name,
    )


def describe_mac(sysctl: dict[str, str]) -> SystemFacts:
    processor = cpu.mac_processor(sysctl)
    model = sysctl.get("hw.model", "")
    virtual = bool(macos.count(sysctl, "kern.hv_vmm_present"))
    layers = {"Rosetta 2": macos.count(sysctl, "sysctl.proc_translated"), "VM": virtual}
    return SystemFacts(
        hardware=_known(
            {
                "Processor": processor.component,
                "Motherboard": model and f"Apple {model}",
                "Memory": devices.memory_size(macos.count(sysctl, "hw.memsize")),
                "Graphics": processor.name if processor.name.startswith("Apple") else "",
            }
        ),
        software=_known(
            {
                **_system_software(_mac_release(sysctl)),
                # Without the developer tools, asking a compiler opens an installer's window.
                "Compiler": software.compilers() if macos.has_developer_tools() else "",
                "System Layer": " + ".join(name for name, present in layers.items() if present),
            }
        ),
        notes=_known(_common_notes(processor)),
        virtual=virtual,
        processor_name=processor.name,
    )


def _mac_release(sysctl: dict[str, str]) -> software.OperatingSystem:
    return software.OperatingSystem("macos", "macOS", sysctl.get("kern.osproductversion", ""))


def _system_software(release: software.OperatingSystem) -> dict[str, str]:
    kernel = os.uname()
    return {
        "OS": f"{release.name} {release.version}".strip(),
        "Kernel": f"{kernel.release} ({kernel.machine})",
    }


def _common_notes(processor: cpu.Processor) -> dict[str, str]:
    return {
        "cpu-family": processor.family,
        "cpu-extensions": " + ".join(processor.extensions),
        "cpu-microcode": processor.microcode,
        "python": f"Python {sys.version.split()[0]}",
        "environment-variables": notes.speed_variables(),
    }


def _nvidia_graphics() -> str:
    sizes = ((device.name, device.memory_mb()) for device in gpu.visible_gpus())
    return devices.device_list(f"{name} {round(mb / 1024)}GB" if mb else name for name, mb in sizes)


def _known(facts: dict[str, str]) -> dict[str, str]:
    return {label: value for label, value in facts.items() if value}
