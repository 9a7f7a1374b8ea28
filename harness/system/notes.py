"""Settings that move results, under the keys of PTS's System JSON."""

import os
import re

from pts_py.harness.system.cpu import CPUS
from pts_py.harness.system.software import chosen_setting
from pts_py.harness.system.sysfs import Tree
from pts_py.reporting.results.privacy import affects_speed, recordable_variable

# The rest of the kernel's command line holds disk IDs, addresses and sometimes secrets.
_SPEED_PARAMETER = re.compile(
    r"(?:mitigations|nosmt|isolcpus|nohz|nohz_full|rcu_nocbs|idle|preempt|maxcpus|numa_balancing"
    r"|(?:intel|amd)_pstate|\w+\.max_cstate|transparent_hugepage|(?:default_)?hugepages\w*"
    r"|(?:intel_|amd_)?iommu|nopti|pti|nospectre_v\d|spectre_v2|tsx)(?:=.*)?"
)


def linux_notes(tree: Tree) -> dict[str, str]:
    huge_pages = chosen_setting(tree.text("sys/kernel/mm/transparent_hugepage/enabled"))
    parameters = tree.text("proc/cmdline").partition(" -- ")[0].split()
    return {
        "cpu-scaling-governor": _governor(tree),
        "platform-profile": tree.text("sys/firmware/acpi/platform_profile"),
        "kernel-parameters": " ".join(filter(_SPEED_PARAMETER.fullmatch, parameters)),
        "kernel-extra-details": huge_pages and f"Transparent Huge Pages: {huge_pages}",
        "security": " + ".join(
            f"{path.name}: {state.replace('Mitigation: ', 'Mitigation of ').replace(',', '')}"
            for path in tree.glob(f"{CPUS}/vulnerabilities/*")
            if (state := tree.text(path))
        ),
    }


def speed_variables() -> str:
    names = sorted(filter(affects_speed, os.environ))
    return " ".join(recordable_variable(name, os.environ[name]) for name in names)


def governors(tree: Tree) -> list[str]:
    return sorted({tree.text(path) for path in tree.glob(f"{CPUS}/cpufreq/*/scaling_governor")})


def boost_enabled(tree: Tree) -> bool | None:
    if (forbidden := tree.number(f"{CPUS}/intel_pstate/no_turbo")) is not None:
        return not forbidden
    allowed = tree.number(f"{CPUS}/cpufreq/boost")
    return None if allowed is None else bool(allowed)


def _governor(tree: Tree) -> str:
    policy = f"{CPUS}/cpufreq/policy0"
    details = []
    if (boost := boost_enabled(tree)) is not None:
        details.append(f"Boost: {'Enabled' if boost else 'Disabled'}")
    if preference := tree.text(f"{policy}/energy_performance_preference"):
        details.append(f"EPP: {preference}")
    setting = f"{tree.text(f'{policy}/scaling_driver')} {'/'.join(governors(tree))}".strip()
    return f"{setting} ({' '.join(details)})" if setting and details else setting
