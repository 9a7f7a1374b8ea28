"""Progress and warnings. They go to standard error, because standard output carries data."""

import sys


def notify(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
