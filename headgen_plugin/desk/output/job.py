"""What one `headgen write` was asked to do."""

import gc
import logging
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.columns import Columns
from headgen_plugin.desk.corpus.readers import read_articles, read_stream, source_files
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.errors import UserError

if TYPE_CHECKING:
    from headgen_plugin.desk.bundle.headliner import Headliner

STDIN = Path("-")
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    inputs: Sequence[Path]
    encoding: str
    columns: Columns
    model: str
    bf16: bool
    batch_size: int
    options: Options
    int8: bool = False

    def __post_init__(self) -> None:
        if self.inputs.count(STDIN) > 1:
            raise UserError("standard input can be read only once; give - once")
        self.files()

    def files(self) -> list[Path]:
        """Every file that is read by name."""
        return source_files([path for path in self.inputs if path != STDIN])

    def articles(self) -> Iterator[Article]:
        for is_stdin, paths in groupby(self.inputs, lambda path: path == STDIN):
            if not is_stdin:
                yield from read_articles(list(paths), encoding=self.encoding, columns=self.columns)
                continue
            if sys.stdin.isatty():
                logger.info("Paste an article, then press Ctrl-D on a line of its own.")
            yield from read_stream(sys.stdin.buffer, "stdin", encoding=self.encoding, columns=self.columns)

    def load(self) -> "Headliner":
        # torch takes seconds to import, and a mistake in the input shouldn't wait for it.
        from headgen_plugin.desk.bundle.headliner import Headliner

        headliner = Headliner.load(self.model, bf16=self.bf16, int8=self.int8)
        gc.freeze()  # Otherwise every full collection walks all of torch's objects, and so does the exit.
        return headliner
