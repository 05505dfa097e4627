"""Headlines on standard output."""

import io
import sys
from collections.abc import Iterable


def print_lines(lines: Iterable[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # As `score` reads it, whatever the locale.
    for line in lines:
        print(line)
