"""fairseq-generate's log as one headline per article."""

import re
import sys
from pathlib import Path

from headgen_plugin.corpus.lines import decode_lines, read_lines
from headgen_plugin.errors import UserError
from headgen_plugin.prepare.directory import DataDirectory

_HEADLINE = re.compile(r"D-(\d+)\t[^\t]*(?:\t(.*))?")
_SUMMARY = re.compile(r"Generate (\S+) with beam=")


def collect(log: Path, data_folder: Path, split: str | None = None) -> list[str]:
    """Each article's best headline. A log that lacks any is refused, since every later line would be misplaced."""
    data = DataDirectory(data_folder)
    headlines: dict[int, str] = {}
    for line in decode_lines(sys.stdin.buffer, "stdin", "utf-8") if str(log) == "-" else read_lines(log):
        if found := _HEADLINE.fullmatch(line):
            headlines.setdefault(int(found[1]), found[2] or "")
        elif summary := _SUMMARY.match(line):
            split = split or summary[1]
    size = data.size(split := split or "test")
    if headlines.keys() != set(range(size)):
        raise UserError(
            f"{log} has headlines for {len(headlines)} articles, but the {split} split of {data_folder} has {size}; "
            "check that fairseq-generate finished, on this data and without --quiet"
        )
    return [headlines[index] for index in range(size)]
