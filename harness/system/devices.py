"""The board, memory, disks and PCI devices of a Linux machine."""

import re
from collections import Counter
from collections.abc import Iterable

from pts_py.harness.system.sysfs import Tree

DMI = "sys/class/dmi/id"

_PLACEHOLDER = re.compile(
    r"(?i)to be filled.*|default string|not (?:specified|applicable|available)|none|n/a|unknown"
    r"|system (?:product name|manufacturer|version)"
)
_COMPANY_SUFFIX = re.compile(
    r"(?i),? (?:computer|technology|international|corporation|corp|inc|co|ltd|gmbh)\b\.?"
)
_PCI_CLASSES = {"0x0600": "Chipset", "0x03": "Graphics", "0x0403": "Audio", "0x02": "Network"}
_PCI_NAME_FILES = ("usr/share/misc/pci.ids", "usr/share/hwdata/pci.ids")
_PCI_VENDORS = {
    "1002": "AMD",
    "1022": "AMD",
    "10de": "NVIDIA",
    "14e4": "Broadcom",
    "15b3": "Mellanox",
    "1a03": "ASPEED",
    "1d0f": "Amazon",
    "8086": "Intel",
}
_SECTOR_BYTES = 512
_GIBIBYTE = 2**30


def device_list(names: Iterable[str]) -> str:
    """PTS's way to list devices: `2 x A + B`."""
    counts = Counter(filter(None, names))
    return " + ".join(f"{count} x {name}" if count > 1 else name for name, count in counts.items())


def dmi(tree: Tree, field: str) -> str:
    text = " ".join(_COMPANY_SUFFIX.sub("", tree.text(f"{DMI}/{field}")).split())
    return "" if _PLACEHOLDER.fullmatch(text) else text


def motherboard(tree: Tree) -> str:
    vendor, model = dmi(tree, "board_vendor"), dmi(tree, "board_name")
    if not (vendor and model):
        vendor, model = dmi(tree, "sys_vendor"), dmi(tree, "product_name")
    if not model:
        return tree.text("sys/firmware/devicetree/base/model")
    name = model if model.startswith(vendor) else f"{vendor} {model}"
    bios = dmi(tree, "bios_version")
    return f"{name} ({bios} BIOS)" if bios else name


def memory_bytes(tree: Tree) -> int:
    """The memory that the kernel can use, or 0 if it does not say."""
    total = re.search(r"MemTotal:\s+(\d+) kB", tree.text("proc/meminfo"))
    return int(total[1]) * 1024 if total else 0


def memory_size(usable_bytes: int) -> str:
    """Round up to the nominal size, as firmware and kernel reserve a varying few percent."""
    gibibytes = usable_bytes / _GIBIBYTE
    if gibibytes < 0.8:
        return f"{usable_bytes // 2**20}MB" if usable_bytes >= 2**20 else ""
    for step in (128, 64, 32, 16, 8, 4, 2, 1):
        size = -(-usable_bytes // (step * _GIBIBYTE)) * step
        if gibibytes >= 0.94 * size:
            break
    return f"{size}GB"


def disks(tree: Tree) -> str:
    found = []
    for disk in tree.glob("sys/block/*"):
        gigabytes = round((tree.number(disk / "size") or 0) * _SECTOR_BYTES / 1e9)
        # Loop, RAM and mapped devices have no `device`; a second path to one disk is hidden.
        fixed = not tree.number(disk / "removable") and not tree.number(disk / "hidden")
        if gigabytes and fixed and tree.has(disk / "device"):
            found.append(f"{gigabytes}GB {tree.text(disk / 'device/model')}".strip())
    return device_list(found)


def pci_components(tree: Tree) -> dict[str, str]:
    """Chipset, Graphics, Audio and Network, as far as the machine's list of PCI names goes."""
    identities: dict[str, list[tuple[str, str]]] = {}
    for device in tree.glob("sys/bus/pci/devices/*"):
        kind = tree.text(device / "class")
        if label := _PCI_CLASSES.get(kind[:6]) or _PCI_CLASSES.get(kind[:4]):
            identity = (tree.text(device / "vendor")[2:], tree.text(device / "device")[2:])
            identities.setdefault(label, []).append(identity)
    if "Chipset" in identities:
        del identities["Chipset"][1:]
    names = "".join(tree.text(path) for path in _PCI_NAME_FILES if identities)
    return {
        label: device_list(_pci_name(names, *identity) for identity in found)
        for label, found in identities.items()
    }


def _pci_name(names: str, vendor: str, device: str) -> str:
    start = names.find(f"\n{vendor}  ")
    section = re.match(r"\n\w+  (.*)((?:\n[\t#].*)*)", names[start:]) if start >= 0 else None
    if section is None:
        return f"{_PCI_VENDORS[vendor]} Device {device}" if vendor in _PCI_VENDORS else ""
    maker = _PCI_VENDORS.get(vendor) or _COMPANY_SUFFIX.sub("", section[1])
    listed = re.search(rf"\n\t{re.escape(device)}  (.*)", section[2])
    if listed is None:
        return f"{maker} Device {device}"
    # The name on the box is in brackets after the chip's: `GA102 [GeForce RTX 3090]`.
    boxed = re.search(r"\[(.*)\]", listed[1])
    return f"{maker} {boxed[1] if boxed else listed[1]}"
