"""Reads a suite's `suite-definition.xml`."""

from pathlib import Path
from typing import NamedTuple

from pts_py.harness.catalog.locations import SUITES
from pts_py.harness.catalog.model import OptionPairs
from pts_py.harness.catalog.names import BUNDLED, local_id, split_version
from pts_py.harness.catalog.xml_fields import Node, read_definition


class Member(NamedTuple):
    """One `Execute` block: a profile or a nested suite."""

    test: str
    # `BATCH`, `DEFAULTS` or nothing.
    mode: str = ""
    settings: OptionPairs = ()
    arguments: str = ""
    description: str = ""


class Suite(NamedTuple):
    id: str
    title: str
    description: str = ""
    test_type: str = ""
    members: tuple[Member, ...] = ()
    # Shown before the run.
    message: str = ""

    @property
    def name(self) -> str:
        return split_version("", self.id.rpartition("/")[2]).name


def load_suite(folder: Path, id: str | None = None) -> Suite:
    folder = folder.resolve()
    root = read_definition(folder / SUITES.definition)
    own_id = (
        f"{BUNDLED}/{folder.name}" if folder.parent == SUITES.bundled else local_id(folder.name)
    )
    return Suite(
        id=id or own_id,
        title=root.text("SuiteInformation/Title") or folder.name,
        description=" ".join(root.text("SuiteInformation/Description").split()),
        test_type=root.text("SuiteInformation/TestType"),
        members=tuple(_member(node) for node in root.all("Execute")),
        message=root.text("SuiteInformation/PreRunMessage"),
    )


def _member(node: Node) -> Member:
    if not node.text("Test"):
        raise node.error("An Execute block needs a Test.")
    return Member(
        test=node.text("Test"),
        mode=node.word("Mode", ("BATCH", "DEFAULTS")),
        settings=tuple(pair for found in node.all("OptionSelect") for pair in found.settings(",")),
        arguments=node.text("Arguments"),
        description=node.text("Description"),
    )
