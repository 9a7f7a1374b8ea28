"""What pts-py refuses everywhere, and what this machine skips."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from pts_py.harness.catalog.machine import architecture
from pts_py.harness.catalog.model import PLATFORM, RUN_SCRIPTS, MenuEntry, Profile
from pts_py.harness.pts_variables import is_switched_on

# The release of PTS whose formats we follow, as profiles write it.
CORE_VERSION = 10860


def refusals(profile: Profile) -> list[str]:
    """The features of a profile that pts-py does not have, by name."""
    from pts_py.harness.catalog.results_definition import unsupported
    from pts_py.harness.catalog.shell_scripts import is_utf16

    screens = [option.id for option in profile.options if option.id.startswith("auto-resolution")]
    found = [f"screen modes ({identifier})" for identifier in screens]
    if profile.display_format.startswith("IMAGE_"):
        found.append(f"image results ({profile.display_format})")
    if profile.agreement:
        found.append("a prompt for a licence (InstallationAgreement)")
    if not profile.core_version_min <= CORE_VERSION < (profile.core_version_max or 10**9):
        found.append("another version of PTS than 10.8.6 (RequiresCoreVersion)")
    scripts = filter(None, map(profile.script, ("install", *RUN_SCRIPTS)))
    found += (f"UTF-16 (save {script.name} as UTF-8)" for script in scripts if is_utf16(script))
    return found + unsupported(profile)


def profile_skip(profile: Profile) -> str:
    """Why this machine cannot run a profile, or nothing."""
    if not _checks_support():
        return ""
    if profile.platforms and PLATFORM.lower() not in map(str.lower, profile.platforms):
        return f"it runs only on {', '.join(profile.platforms)}"
    if profile.architectures and architecture() not in map(str.lower, profile.architectures):
        return f"it runs only on {', '.join(profile.architectures)}"
    if profile.needs_display and not (
        os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    ):
        return "it needs a display"
    if (profile.needs_root or profile.needs_root_to_install) and os.geteuid() != 0:
        return "it must run as root, and pts-py never calls sudo"
    return ""


def entry_skip(profile: Profile, entry: MenuEntry) -> str:
    """Why this machine cannot run a menu entry, or nothing."""
    if entry.needs == "nvidia-gpu" and _checks_support() and not _has_nvidia_gpu():
        return "this machine has no NVIDIA GPU"
    return hidden_because(profile, entry)


def hidden_because(profile: Profile, entry: MenuEntry) -> str:
    """PTS hides an entry whose name mentions something that the machine lacks."""
    if profile.is_python or not _checks_support():
        return ""
    mentioned = re.findall(rf"\b(?:{'|'.join(_PRESENT)})(?![A-Za-z])", entry.name)
    return next((f"this machine has no {word}" for word in mentioned if not _PRESENT[word]()), "")


def _checks_support() -> bool:
    return not is_switched_on("SKIP_TEST_SUPPORT_CHECKS")


def _has_nvidia_gpu() -> bool:
    from pts_py.harness.system.gpu import has_nvidia_gpu

    return has_nvidia_gpu()


def _has_driver(*folders: str) -> bool:
    return PLATFORM != "Linux" or any(any(Path(folder).glob("*")) for folder in folders)


_PRESENT: dict[str, Callable[[], bool]] = {
    **dict.fromkeys(("Direct3D", "D3D", "Windows"), lambda: PLATFORM == "Windows"),
    **dict.fromkeys(("Apple", "macOS"), lambda: PLATFORM == "MacOSX"),
    **dict.fromkeys(("NVIDIA", "CUDA"), _has_nvidia_gpu),
    **dict.fromkeys(("Radeon", "ROCm"), Path("/sys/module/amdgpu").exists),
    "Linux": lambda: PLATFORM == "Linux",
    "OpenCL": lambda: _has_driver("/etc/OpenCL/vendors"),
    "Vulkan": lambda: _has_driver("/usr/share/vulkan/icd.d", "/etc/vulkan/icd.d"),
    "x86_64": lambda: architecture() == "x86_64",
}
