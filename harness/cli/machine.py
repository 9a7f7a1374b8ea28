"""Commands that describe this machine."""

import time
from argparse import ArgumentParser

from pts_py.harness.cli import status
from pts_py.harness.system.facts import describe_system
from pts_py.harness.system.sysfs import THIS_MACHINE
from pts_py.reporting.export.terminal import wrapped

_LABEL_WIDTH = 25
_SENSOR_SECONDS = 0.25
_WATCH_SECONDS = 1


def system_info(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("--format", choices=("text", "json"), default="text")
    arguments = parser.parse_args(argv)
    facts = describe_system()
    sections = {"hardware": facts.hardware, "software": facts.software, "notes": facts.notes}
    if arguments.format == "json":
        import json

        print(json.dumps(sections, indent=2))
    else:
        print("\n\n".join(_section(title, rows) for title, rows in sections.items()))
    return status.DONE


def system_sensors(parser: ArgumentParser, argv: list[str]) -> int:
    from pts_py.harness.system.sensors import choose_sensors

    parser.parse_args(argv)
    sensors, unreadable = choose_sensors(["all"])
    readers = [sensor.start() for sensor in sensors]
    time.sleep(_SENSOR_SECONDS)
    for sensor, read in zip(sensors, readers, strict=True):
        if (value := read()) is not None:
            print(f"{sensor.name:18}{sensor.title:26}{value:10.2f} {sensor.unit}")
        else:
            print(f"{sensor.name:18}{sensor.title:26}of the GPUs that a trial uses")
    for name, reason in unreadable.items():
        print(_wrapped(f"{name:18}", f"cannot be read: {reason}"))
    return status.DONE


def doctor(parser: ArgumentParser, argv: list[str]) -> int:
    from pts_py.harness.system.conditions import watch_idle_machine
    from pts_py.harness.system.doctor import diagnose

    parser.parse_args(argv)
    findings = diagnose(THIS_MACHINE, describe_system(), watch_idle_machine(_WATCH_SECONDS))
    for problem, remedy in findings:
        print(_wrapped("- ", problem), _wrapped("  Remedy: ", remedy), sep="\n")
    print("Nothing was changed." if findings else "No source of noise was found.")
    return status.DONE


def _section(title: str, rows: dict[str, str]) -> str:
    lines = [title.capitalize()]
    for label, value in rows.items():
        heading = f"  {label}:".ljust(_LABEL_WIDTH)
        for part in value.split(" + ") if label == "security" else [value]:
            lines.append(_wrapped(heading, part))
            heading = " " * _LABEL_WIDTH
    return "\n".join(lines)


def _wrapped(heading: str, text: str) -> str:
    return "\n".join(wrapped(text, heading, hanging=""))
