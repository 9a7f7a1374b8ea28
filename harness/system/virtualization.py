"""What lies between the program and the hardware: a hypervisor, a container, or neither."""

import os
from typing import NamedTuple

from pts_py.harness.system.cpu import Processor
from pts_py.harness.system.devices import dmi
from pts_py.harness.system.sysfs import Tree

# Text in the firmware's vendor or product name. The first match counts.
_HYPERVISORS = {
    "Amazon EC2": "amazon",
    "Google Compute Engine": "google",
    "Microsoft Virtual Machine": "microsoft",
    "KVM": "KVM",
    "OpenStack": "KVM",
    "Alibaba Cloud": "KVM",
    "QEMU": "QEMU",
    "VMware": "VMware",
    "VirtualBox": "VirtualBox",
    "Parallels": "Parallels",
    "Apple Virtualization": "Apple Virtualization",
    "Xen": "Xen",
}


class Layers(NamedTuple):
    hypervisor: str
    container: str

    @property
    def component(self) -> str:
        return " + ".join(filter(None, (self.container, self.hypervisor)))


def linux_layers(tree: Tree, processor: Processor) -> Layers:
    return Layers(_hypervisor(tree, processor), _container(tree))


def _hypervisor(tree: Tree, processor: Processor) -> str:
    kernel = tree.text("proc/sys/kernel/osrelease").lower()
    if "microsoft" in kernel:
        return "WSL"
    product = dmi(tree, "product_name")
    firmware = f"{dmi(tree, 'sys_vendor')} {product}"
    named = next((name for text, name in _HYPERVISORS.items() if text in firmware), "")
    # A cloud's bare-metal machines have the firmware of its virtual ones.
    if named and "metal" not in product:
        return named
    if tree.text("sys/hypervisor/type") == "xen":
        return "Xen"
    return "VM" if "hypervisor" in processor.flags or "linuxkit" in kernel else ""


def _container(tree: Tree) -> str:
    if tree.has("run/secrets/kubernetes.io") or "kubepods" in tree.text("proc/self/cgroup"):
        return "Kubernetes"
    if tree.has("run/.containerenv"):
        return "Podman"
    if tree.has(".dockerenv"):
        return "Docker"
    if tree.has(".singularity.d"):
        return "Apptainer"
    return tree.text("run/systemd/container") or os.environ.get("container", "")  # noqa: SIM112
