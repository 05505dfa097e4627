"""fairseq-generate's log as one headline per article."""

import re
import sys
from collections.abc import Callable
from pathlib import Path

from headgen_plugin.desk.corpus.lines import decode_lines, read_lines
from headgen_plugin.errors import UserError
from headgen_plugin.lab.prepare.directory import DataDirectory

_HEADLINE = re.compile(r"D-(\d+)\t[^\t]*(?:\t(.*))?")
_SUMMARY = re.compile(r"Generate (\S+) with beam=")


def collect(
    log: Path, data_folder: Path, split: str | None = None, size_of: Callable[[str], int] | None = None
) -> list[str]:
    """Each article's best headline. A log that lacks any is refused, since every later line would be misplaced.

    `size_of` gives a split's number of articles, for a folder that has no manifest.
    """
    size_of = size_of or DataDirectory(data_folder).size
    headlines: dict[int, str] = {}
    latest = None
    for line in decode_lines(sys.stdin.buffer, "stdin", "utf-8") if str(log) == "-" else read_lines(log):
        if found := _HEADLINE.fullmatch(line):
            index = int(found[1])
            if index in headlines and index != latest:  # An article's candidates come together, best first.
                raise UserError(f"{log} holds more than one run of fairseq-generate; give each run a file of its own")
            headlines.setdefault(latest := index, found[2] or "")
        elif summary := _SUMMARY.match(line):
            if split and split != summary[1]:
                raise UserError(f"{log} is of the {summary[1]} split, not {split}; give one run, and leave out --split")
            split, latest = summary[1], None
    size = size_of(split := split or "test")
    if headlines.keys() != set(range(size)):
        missing = next((f", and there is no headline for article {n}" for n in range(size) if n not in headlines), "")
        raise UserError(
            f"{log} has headlines for {len(headlines)} articles, but the {split} split of {data_folder} has {size}"
            f"{missing}; check that fairseq-generate finished, on this data and without --quiet"
        )
    return [headlines[index] for index in range(size)]
