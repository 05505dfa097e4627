"""A command's work on each article of its input, as printing, bulk runs and workers see it."""

import logging
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, ClassVar, Generic, Self

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.columns import Columns
from headgen_plugin.desk.corpus.readers import read_articles, read_stream, source_files
from headgen_plugin.desk.output.formats import Format, Layout, Outcome
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.errors import UserError

STDIN = Path("-")
logger = logging.getLogger(__name__)


class BaseJob(ABC, Generic[Outcome]):
    """A command's input and settings, and what it does to each article. `WriteJob` and `CheckJob` are the two kinds.

    A subclass is a frozen dataclass, with the next four among its fields. Each article has one `Outcome`.
    """

    inputs: Sequence[Path]
    encoding: str
    columns: Columns
    batch_size: int

    activity: ClassVar[str]
    """The progress bar's label."""
    counted: ClassVar[str]
    """What `codes` gives, as it opens a bulk run's summary."""
    reads_headlines: ClassVar[bool] = False

    @abstractmethod
    def description(self) -> dict[str, Any]:
        """Everything but the input that decides the outcomes, as JSON. A run resumes only if this is unchanged.

        A setting that is newer than some stored runs must be None where it does as they did.
        """

    @abstractmethod
    def layout(self, format: Format, columns: Sequence[str]) -> Layout[Outcome]:
        """How the outcomes are written in a format. `columns` are the input's."""

    @abstractmethod
    def start(self, threads: int | None) -> Callable[[Sequence[Article], Effort], Sequence[Outcome]]:
        """Load the models, and give the function that does a batch. Several threads may call that at once."""

    @abstractmethod
    def codes(self, outcome: Outcome) -> Iterable[str]:
        """An outcome's warning codes or verdicts, which a run adds up for its summary."""

    def resuming(self, earlier: Mapping[str, Any]) -> Self:
        """This job, with whatever the user left open settled as in an unfinished run's description."""
        return self

    def portable(self) -> Self:
        """This job as a worker gets it, which may be on another machine and is handed its articles."""
        return replace(self, inputs=())  # type: ignore[type-var]

    def __post_init__(self) -> None:
        if self.inputs.count(STDIN) > 1:
            raise UserError("standard input can be read only once; give - once")
        self.files()

    def files(self) -> list[Path]:
        """Every file that is read by name."""
        return source_files([path for path in self.inputs if path != STDIN])

    def articles(self) -> Iterator[Article]:
        """The input's articles, in order.

        A record keeps its markup until the read stage, so that spans are of the user's own string.
        """
        for is_stdin, paths in groupby(self.inputs, lambda path: path == STDIN):
            if not is_stdin:
                yield from read_articles(list(paths), encoding=self.encoding, columns=self.columns, keep_markup=True)
                continue
            if sys.stdin.isatty():
                logger.info("Paste an article, then press Ctrl-D on a line of its own.")
            yield from read_stream(
                sys.stdin.buffer, "stdin", encoding=self.encoding, columns=self.columns, keep_markup=True
            )
