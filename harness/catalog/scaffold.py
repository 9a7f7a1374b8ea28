"""Writes a new profile around a shell command or a Python function."""

import os
import re
import shlex
from collections.abc import Sequence
from html import escape
from pathlib import Path

from pts_py.harness.catalog.model import Profile
from pts_py.harness.catalog.names import existing_path
from pts_py.harness.catalog.results_definition import MAXIMUM, MINIMUM, RESULT
from pts_py.reporting.errors import InputError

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
    <OutputTemplate>{template}</OutputTemplate>
  </ResultsParser>"""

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
{command}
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


run_workload(main)
'''

_REPORT = """\
    timing = measure(step)
    report.result("Milliseconds", timing.mean_ms, timing.min_ms, timing.max_ms)
    report.settled = timing.warm_up.settled"""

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


def command_profile(name: str, command: str, template: str, unit: str, proportion: str) -> Files:
    """A plain PTS profile. Its result is the number that the template finds, or else the time."""
    if not command.strip():
        raise InputError("--command is empty.")
    if not template and (unit or proportion):
        raise InputError("The result is the command's time, unless --template finds a number.")
    if template and (RESULT not in template or not unit or not proportion):
        raise InputError(
            f"--template takes a line of the output with {RESULT} for the number, "
            "and needs --unit and --better."
        )
    end = "END_OF_PROGRAM"
    while end in command:
        end += "_"
    script = _INSTALL.format(
        name=name, end=end, folder=shlex.quote(str(Path.cwd())), command=_text(command)
    )
    block = _PARSER.format(template=escape(_text(template), quote=False)) if template else _TIMER
    files = _definitions(name, name, "Runs a command.", unit or "Seconds", proportion, block)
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
    template = f"Milliseconds: {RESULT} min: {MINIMUM} max: {MAXIMUM}"
    block = _PARSER.format(template=template)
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
        unit=escape(_text(unit), quote=False),
        proportion=proportion or "LIB",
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
        folder, module = file.resolve().parent, file.resolve().stem
    is_name = all(part.isidentifier() for part in attribute.split("."))
    if not is_name or not re.fullmatch(r"[\w -]+(\.[\w -]+)*", module):
        raise InputError(f"--function takes FILE.py:NAME or MODULE:NAME, not {function!r}.")
    return folder, module, attribute


def _text(text: str) -> str:
    if not "".join(text.split()).isprintable() or re.search(r"[\x0b\x0c\x1c-\x1f]", text):
        raise InputError(f"{text!r} holds a control character or is not valid text.")
    return text
