"""Finds this machine's sources of noise and the remedy for each. It changes nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from pts_py.harness.system import conditions, notes
from pts_py.harness.system.cpu import linux_processor
from pts_py.harness.system.devices import dmi, memory_bytes
from pts_py.harness.system.facts import SystemFacts
from pts_py.harness.system.sysfs import Tree
from pts_py.profiles.common.threads import cpu_quotas

_BURSTABLE_INSTANCES = ("t2.", "t3.", "t3a.", "t4g.")
_LOW_MEMORY_SHARE = 0.1

_REMEDIES = {
    conditions.OTHER_CPU: (
        "Other processes are using {:.0f}% of the CPUs.",
        "Stop them, or wait for them; `top` shows which they are.",
    ),
    conditions.STEAL: (
        "The hypervisor is withholding {:.0f}% of CPU time.",
        "Use an instance with dedicated cores, or try another one.",
    ),
    conditions.HEAT_THROTTLING: (
        "The processor is slowing down to stay cool.",
        "Improve the cooling, or use `--trial-seconds 60` to measure the sustained speed.",
    ),
    conditions.SWAP: ("The machine is swapping {:.0f} MB a second.", "Close other programs."),
    conditions.BATTERY: ("The machine is on battery.", "Plug it in."),
}


class NoiseSource(NamedTuple):
    problem: str
    remedy: str


def diagnose(tree: Tree, facts: SystemFacts, idle: dict[str, float]) -> list[NoiseSource]:
    """The sources of noise: current load first, then settings."""
    return [
        *(
            NoiseSource(problem.format(idle[name]), remedy)
            for name, (problem, remedy) in _REMEDIES.items()
            if idle.get(name, 0) >= conditions.DISTURBANCES[name].threshold
        ),
        *_memory(tree),
        *_sharing(tree, facts),
        *_clock(tree),
        *_layout(tree),
        *_environment(facts),
    ]


def _memory(tree: Tree) -> Iterator[NoiseSource]:
    fields = tree.fields("proc/meminfo", ":")
    kilobytes = fields.get("MemAvailable", "").removesuffix(" kB")
    free = 1024 * int(kilobytes) if kilobytes.isdigit() else 0
    if 0 < free < _LOW_MEMORY_SHARE * memory_bytes(tree):
        yield NoiseSource(
            f"Only {free // 2**20} MB of memory is available.", "Close other programs."
        )


def _sharing(tree: Tree, facts: SystemFacts) -> Iterator[NoiseSource]:
    if facts.virtual:
        yield NoiseSource(
            "This is a virtual machine: its speed drifts with the host's other guests.",
            "Compare settings with `--variant`, which measures them in the same rounds. To "
            "compare machines, use `--spread 60` and several instances of each.",
        )
    if (instance := dmi(tree, "product_name")).startswith(_BURSTABLE_INSTANCES):
        yield NoiseSource(
            f"A {instance} instance slows down when its CPU credits run out.",
            "Use a type with fixed performance, or set its credits to unlimited.",
        )
    if quota := min(cpu_quotas(tree.root), default=0):
        yield NoiseSource(
            f"A quota of {quota:g} CPUs pauses any test that uses more.",
            "Give the container whole cores instead, as with `docker run --cpuset-cpus`.",
        )


def _clock(tree: Tree) -> Iterator[NoiseSource]:
    if others := [name for name in notes.governors(tree) if name not in ("performance", "")]:
        yield NoiseSource(
            f"The {'/'.join(others)} governor changes the clock with the load.",
            "Run `sudo cpupower frequency-set --governor performance`.",
        )
    if notes.boost_enabled(tree):
        yield NoiseSource(
            "Boost is on, so the clock follows the temperature.",
            "Leave it on if production does, and use `--trial-seconds 60` for the sustained "
            "speed. For steadier comparisons, turn it off in the firmware.",
        )
    if (profile := tree.text("sys/firmware/acpi/platform_profile")) not in ("performance", ""):
        yield NoiseSource(
            f"The power profile is {profile}.", "Run `powerprofilesctl set performance`."
        )


def _layout(tree: Tree) -> Iterator[NoiseSource]:
    processor = linux_processor(tree)
    if processor.nodes > 1:
        yield NoiseSource(
            f"Memory is split over {processor.nodes} NUMA nodes, so speed depends on placement.",
            "Keep to one node: `numactl --cpunodebind 0 --membind 0 pts-py benchmark ...`.",
        )
    if " + " in processor.name or tree.has("sys/devices/cpu_atom"):
        yield NoiseSource(
            "The cores are of several kinds, so speed depends on which a thread gets.",
            "Keep to the fast ones, which `lscpu -e` shows: `taskset -c 0-7 pts-py benchmark ...`.",
        )


def _environment(facts: SystemFacts) -> Iterator[NoiseSource]:
    if variables := facts.notes.get("environment-variables"):
        yield NoiseSource(
            f"Variables that affect speed are set: {variables}",
            "Unset any that production does not set. They are recorded with the run.",
        )
    if "Rosetta" in facts.software.get("System Layer", ""):
        yield NoiseSource(
            "This Python is an x86 one, run by emulation.", "Install an arm64 Python."
        )
