"""Writes a new profile around a shell command or a Python function."""

import os
import re
import shlex
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from pts_py.harness.catalog.model import Profile
from pts_py.harness.catalog.names import existing_path
from pts_py.harness.catalog.results_definition import RESULT
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.names import distinct_name

_DEFINITION = """\
<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>{name}</Title>
    <Description>{description}</Description>
    <ResultScale>{unit}</ResultScale>
    <Proportion>{proportion}</Proportion>
    <Executable>{executable}</Executable>
    <TimesToRun>3</TimesToRun>
  </TestInformation>
  <TestProfile>
    <Version>1.0.0</Version>
    <SupportedPlatforms>Linux, MacOSX</SupportedPlatforms>
    <SoftwareType>Benchmark</SoftwareType>
    <TestType>System</TestType>
    <License>Free</License>
    <Status>Unverified</Status>
  </TestProfile>
  <TestSettings>
    <!-- An option's value reaches the program as an argument. For example:
    <Option>
      <DisplayName>Size</DisplayName>
      <Identifier>size</Identifier>
      <Menu>
        <Entry><Name>Small</Name><Value>1000</Value></Entry>
        <Entry><Name>Large</Name><Value>100000</Value></Entry>
      </Menu>
    </Option>
    -->
  </TestSettings>
</PhoronixTestSuite>
"""

_RESULTS = """\
<?xml version="1.0"?>
<PhoronixTestSuite>
{block}
</PhoronixTestSuite>
"""

_PARSER = """\
  <ResultsParser>
    <OutputTemplate>{template}</OutputTemplate>{labels}
  </ResultsParser>"""

_LABELS = """
    <ResultScale>{unit}</ResultScale>
    <ResultProportion>{proportion}</ResultProportion>
    <AppendToArgumentsDescription>{name}</AppendToArgumentsDescription>"""

_TIMER = """\
  <SystemMonitor>
    <Sensor>sys.time</Sensor>
    <MinimumTime>0</MinimumTime>
  </SystemMonitor>"""

_INSTALL = """\
#!/bin/sh
# Runs once, in the install folder. Build or unpack here whatever the program needs.
cat > {name} <<'{end}'
#!/usr/bin/env bash
# One trial. The values of the options arrive as "$@".
(
export HOME="$DEBUG_REAL_HOME"
cd {folder} || exit
# A stage that fails ends the trial. Status 141 in a pipeline means that the next stage read enough.
check() {{
    for code; do [[ $code = {sound} ]] || exit "$code"; done
}}
set -o pipefail -o errtrace
trap 'check "${{PIPESTATUS[@]}}"' ERR
{command}
set -- $? "${{PIPESTATUS[@]}}"
[[ $1 = 0 ]] || check "$@"
) > "$LOG_FILE" 2>&1
echo $? > ~/test-exit-status
{end}
chmod +x {name}
"""

_WORKLOAD = '''\
"""One trial: warms the function up, then times its calls."""

{imports}from pts_py.profiles.common.timing import measure
from pts_py.profiles.common.workload import {names}

{body}


# A process pool imports this file again in each worker.
if __name__ == "__main__":
    run_workload(main)
'''

_REPORT = """\
    timing = measure(step)
    report.result("Milliseconds", timing.mean_ms, timing.min_ms, timing.max_ms)
    report.timed(timing)"""

_EXAMPLE = f"""\

def main(report: Report) -> None:
    # Set-up goes here, and is not timed. The values of the options are in sys.argv.
    numbers = [n * 7919 % 10007 for n in range(10_000)]

    def step() -> None:
        sorted(numbers)

{_REPORT}"""

_FUNCTION = f"""\
# Where the function's module is, and where it runs.
SOURCE = (Path(__file__).resolve().parent / {{folder!r}}).resolve()


def main(report: Report) -> None:
    os.chdir(SOURCE)
    sys.path.insert(0, str(SOURCE))
    # Importing is not timed. The values of the options are in sys.argv.
    step = importlib.import_module({{module!r}}).{{function}}
    lazy = (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)
    if any(test(step) for test in lazy):
        raise WorkloadError("A call of {{function}} returns before it has done its work.")
{_REPORT}"""


# A profile's files, by name.
Files = dict[str, str]


class Template(NamedTuple):
    """A line of a command's output that holds one metric."""

    line: str
    unit: str
    proportion: str


def write_profile(files: Files, folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists already. Choose another name, or give --output.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


def write_stub(profile: Profile, shelf: Path) -> Path | None:
    """Write the definition without which PTS blanks a result's ID, unless one is there."""
    path = shelf / profile.id / "test-definition.xml"
    if path.exists():
        return None
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((profile.folder / path.name).read_bytes())
    return path


def checked_name(name: str) -> str:
    # PTS forgets the ID of a result if it is over 64 characters long.
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{1,49}", name):
        raise InputError(f"A profile's name is 2 to 50 letters, digits, -, _ and ., not {name!r}.")
    return name


def command_profile(name: str, command: str, templates: Sequence[Template]) -> Files:
    """A plain PTS profile. Its results are the numbers that the templates find, or the time."""
    if not command.strip():
        raise InputError("--command is empty.")
    if any(RESULT not in template.line or not template.unit for template in templates):
        raise InputError(
            f"--template takes a line of the output with {RESULT} for the number, and needs a unit."
        )
    end = "END_OF_PROGRAM"
    while end in command:
        end += "_"
    script = _INSTALL.format(
        name=name,
        end=end,
        folder=shlex.quote(str(Path.cwd())),
        command=_text(command),
        sound="0 || $code = 141" if "|" in command else "0",
    )
    _, unit, proportion = templates[0] if templates else ("", "Seconds", "LIB")
    block = _parsers(templates) or _TIMER
    files = _definitions(name, name, "Runs a command.", unit, proportion, block)
    return {**files, "install.sh": script}


def function_profile(name: str, folder: Path, function: str, requirements: Sequence[str]) -> Files:
    """A Python profile that times `MODULE:FUNCTION` or `FILE.py:FUNCTION`, or else an example."""
    if function:
        source, module, attribute = _located(function)
        relative = os.path.relpath(source, folder.resolve())
        workload = _WORKLOAD.format(
            imports="import importlib\nimport inspect\nimport os\nimport sys\n"
            "from pathlib import Path\n\n",
            names="Report, WorkloadError, run_workload",
            body=_FUNCTION.format(folder=relative, module=module, function=attribute),
        )
    else:
        workload = _WORKLOAD.format(imports="", names="Report, run_workload", body=_EXAMPLE)
    executable = f"{re.sub('[.-]', '_', name)}_workload.py"
    block = "  <Metric>\n    <Name>Milliseconds</Name>\n  </Metric>"
    files = _definitions(name, executable, "Times a Python function.", "ms", "LIB", block)
    pins = ["# What the workload imports, pinned as NAME==VERSION.", *map(_text, requirements)]
    return {**files, executable: workload, "requirements.txt": "\n".join(pins) + "\n"}


def _definitions(
    name: str, executable: str, description: str, unit: str, proportion: str, block: str
) -> Files:
    definition = _DEFINITION.format(
        name=name,
        executable=executable,
        description=description,
        unit=_xml(unit),
        proportion=proportion,
    )
    return {
        "test-definition.xml": definition,
        "results-definition.xml": _RESULTS.format(block=block),
    }


def _located(function: str) -> tuple[Path, str, str]:
    """The folder to import from, the module, and the function's name in it."""
    module, _, attribute = function.strip().removesuffix("()").rpartition(":")
    folder = Path.cwd()
    if module.endswith(".py"):
        if (file := existing_path(module)) is None:
            raise InputError(f"There is no file {module}.")
        folder, module = _import_path(file.resolve())
    is_name = all(part.isidentifier() for part in attribute.split("."))
    if not is_name or not re.fullmatch(r"[\w -]+(\.[\w -]+)*", module):
        raise InputError(f"--function takes FILE.py:NAME or MODULE:NAME, not {function!r}.")
    return folder, module, attribute


def _import_path(file: Path) -> tuple[Path, str]:
    """The folder to import a file from, and its module's name, which includes its packages."""
    dots = re.findall(rb"^\s*from\s+(\.+)", file.read_bytes(), re.MULTILINE)
    # A package needs no __init__.py, so a relative import also shows that there is one.
    depth = max(map(len, dots), default=0)
    folder, parts = file.parent, [file.stem]
    while folder.name and (len(parts) <= depth or (folder / "__init__.py").is_file()):
        folder, parts = folder.parent, [folder.name, *parts]
    return folder, ".".join(parts).removesuffix(".__init__")


def _parsers(templates: Sequence[Template]) -> str:
    """A block for each template. Several are told apart by the words around their numbers."""
    blocks, names = [], list[str]()
    for line, unit, proportion in templates:
        words = (part.strip(" \t:=") for part in line.split(RESULT))
        names.append(distinct_name(next(filter(None, words), unit), names))
        labels = _LABELS.format(unit=_xml(unit), proportion=proportion, name=_xml(names[-1]))
        labels = labels if templates[1:] else ""
        before, _, after = (part.strip() for part in line.partition(RESULT))
        # Only the text before the number finds a line, unless there is a hint.
        if not before and (hint := after.partition("#_")[0].strip()):
            labels += f"\n    <LineHint>{_xml(hint)}</LineHint>"
        blocks.append(_PARSER.format(template=_xml(line), labels=labels))
    return "\n".join(blocks)


def _xml(text: str) -> str:
    return escape(_text(text), quote=False)


def _text(text: str) -> str:
    if not "".join(text.split()).isprintable() or re.search(r"[\x0b\x0c\x1c-\x1f]", text):
        raise InputError(f"{text!r} holds a control character or is not valid text.")
    return text
