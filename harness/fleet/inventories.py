"""Which hosts a command means, and what the result calls them."""

import base64
import ipaddress
import json
import re
from pathlib import Path

from pts_py.harness.fleet.playbook import YAML_ENDINGS, TaskResult, play
from pts_py.harness.fleet.runs import FleetHost, Inventory
from pts_py.reporting.errors import InputError
from pts_py.reporting.home import typed_path
from pts_py.reporting.results.names import checked_run_name, distinct_name

_LISTED_HOST = re.compile(
    r"(?:(?P<user>\w[\w.-]*)@)?"
    r"(?:(?P<name>\w[\w.-]*)|\[(?P<bracketed>[\da-fA-F:]+)\]|(?P<bare>[\da-fA-F]*:[\da-fA-F:]+(?=$)))"
    r"(?::(?P<port>\d{1,5}))?"
)
_PARSER_COMPLAINT = re.compile(
    r" plugin: (?:Failed to parse inventory: )?(.*?)(?= Failed to parse| \[[A-Z]+\]:|$)"
)
# Clouds name hosts after their address: ip-10-0-0-1, ec2-203-0-113-7.compute.amazonaws.com.
_SPELLED_ADDRESS = re.compile(r"(?<!\d)\d{1,3}(?:[._-]\d{1,3}){3}(?!\d)")


def given_inventory(paths: list[str]) -> Inventory:
    sources = [typed_path(path).absolute() for path in paths]
    for source in sources:
        if not source.exists():
            raise InputError(f"There is no inventory {source}. To list hosts, use --hosts a,b,c.")
    return Inventory(list(map(str, sources)), str(Path.cwd()))


def write_inventory(listed: str, folder: Path) -> Inventory:
    """An inventory of `[USER@]HOST[:PORT],...`. A host may be a name in ~/.ssh/config."""
    hosts: dict[str, dict[str, str]] = {}
    for text in listed.replace(",", " ").split():
        found = _LISTED_HOST.fullmatch(text)
        if not found or int(found["port"] or 0) > 65535:
            raise InputError(f"--hosts takes [USER@]HOST[:PORT] with commas between, not {text!r}.")
        address = found["name"] or found["bracketed"] or found["bare"]
        settings = {"host": address, "user": found["user"], "port": found["port"]}
        variables = {f"ansible_{key}": value for key, value in settings.items() if value}
        if variables not in hosts.values():
            # Ansible would read a colon in a name as the start of a port.
            hosts[distinct_name(address.replace(":", "_"), hosts).replace(" #", "-")] = variables
    if not hosts:
        raise InputError("--hosts names no host.")
    path = folder / "hosts.json"
    path.write_text(json.dumps({"all": {"hosts": hosts}}))
    return Inventory([str(path)], str(Path.cwd()))


def host_names(inventory: Inventory, limit: str | None) -> list[str]:
    answers: list[TaskResult] = []
    complaint = play("list_hosts.yml", inventory, answers.append, limit=lambda _: limit or "all")
    if not answers or answers[0].outcome != "ok":
        cause = answers[0].error if answers else _cause(complaint, inventory)
        raise InputError(f"No host was found in {', '.join(inventory.sources)}. {cause[:1500]}")
    names: list[str] = json.loads(base64.b64decode(answers[0].output))
    for name in names:
        if not name.isprintable():
            raise InputError(
                f"The inventory has a host {name!r}. Save it as UTF-8 without a byte order mark."
            )
    return names


def _cause(complaint: str, inventory: Inventory) -> str:
    """The complaint of the one parser that the file is meant for. Ansible quotes all it tried."""
    if "hosts list is empty" in complaint:
        return "It lists none."
    causes = _PARSER_COMPLAINT.findall(complaint)
    is_yaml = any(Path(source).suffix.lower() in YAML_ENDINGS for source in inventory.sources)
    cause = causes[0 if is_yaml else -1] if causes else complaint
    line = re.search(r"Origin: \S+?:(\d+)", complaint) if causes else None
    # The INI parser's words for a bracket that is not closed.
    cause = re.sub(r"not enough values to unpack.*", "A [section] line is malformed.", cause)
    return f"Line {line[1]}: {cause}" if line else cause


def labelled(names: list[str], suffix: str = "") -> list[FleetHost]:
    """Label hosts by their inventory names, without addresses and logins, as results are public."""
    hosts: list[FleetHost] = []
    taken: set[str] = set()
    for number, name in enumerate(names, start=1):
        bare = name.rpartition("@")[2]
        label = f"host-{number}" if _holds_address(bare) else bare
        hosts.append(FleetHost(name, distinct_name(checked_run_name(f"{label} {suffix}"), taken)))
        taken.add(hosts[-1].label)
    return hosts


def _holds_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name.replace("_", ":").partition("-")[0])
    except ValueError:
        return bool(_SPELLED_ADDRESS.search(name))
    return True
