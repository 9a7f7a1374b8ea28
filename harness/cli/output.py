"""Where an export goes. `--output` means the same for every format."""

import os
import re
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from pts_py.harness.cli.result_arguments import Opened
from pts_py.harness.messages import notify
from pts_py.reporting.errors import InputError
from pts_py.reporting.home import typed_path
from pts_py.reporting.results.atomic import write_atomically
from pts_py.reporting.results.store import COMPOSITE

STANDARD_OUTPUT = "-"
_RESULT_START = re.compile(
    rb"PK\x03\x04|[^<]{0,3}\s*(?:(?:<\?.*?\?>|<!--.*?-->)\s*)*+<(?:!DOCTYPE )?PhoronixTestSuite",
    re.DOTALL,
)


def add_output_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--output", "-o", metavar="PATH", help="the file to write; - is standard output"
    )


def export(
    content: Iterable[str] | Iterable[bytes],
    output: str | None,
    opened: Opened,
    suffix: str,
    announcement: str = "Saved Output To",
) -> None:
    """Write to `output`, or with none to where PTS would. `suffix` ends a name that we choose."""
    if output == STANDARD_OUTPUT:
        show(content)
        return
    chunks = map(_encoded, content)
    path = export_path(output, opened, suffix)
    if path.exists() and not path.is_file():
        # A pipe or a device must be written to, not replaced.
        with path.open("wb") as stream:
            stream.writelines(chunks)
    else:
        write_atomically(path.resolve(), chunks, durable=False)
    # A path that the user did not give is data: PTS's scripts read it from this line.
    (notify if output else print)(f"{announcement}: {path}")


def show(content: Iterable[str] | Iterable[bytes]) -> None:
    """Print in UTF-8, so that the bytes are those of the file, whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.writelines(map(_encoded, content))
    sys.stdout.buffer.flush()


def export_path(output: str | None, opened: Opened, suffix: str) -> Path:
    """`output`, else `OUTPUT_FILE`, else a free name in `OUTPUT_DIR` or the home folder."""
    given = output or os.environ.get("OUTPUT_FILE")
    typed = given or os.environ.get("OUTPUT_DIR") or "~"
    path = typed_path(typed).absolute()
    if not given or given.endswith("/") or path.is_dir():
        stems = (f"{opened.name}-{number}" if number > 1 else opened.name for number in count(1))
        return next(free for stem in stems if not (free := path / f"{stem}{suffix}").exists())
    if _is_result(path):
        raise InputError(f"{path} is a result, which is never replaced. Give another --output.")
    return path


def _is_result(path: Path) -> bool:
    """Whether the file starts as a result or a zip does. It may be damaged further on."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        # Without its zero bytes, UTF-16 matches too.
        start = stream.read(2**16).replace(b"\0", b"")
    return path.resolve().name == COMPOSITE or bool(_RESULT_START.match(start))


def _encoded(part: str | bytes) -> bytes:
    return part if isinstance(part, bytes) else part.encode(errors="replace")
