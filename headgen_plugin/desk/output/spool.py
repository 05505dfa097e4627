"""A bulk run's input, read once to its end before any work is done."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.errors import explaining_os_errors

_MAKE_ROOM = "make room there for twice the input's uncompressed size, or choose an --out on another disk"


@contextmanager
def scratch_file(folder: Path) -> Iterator[IO[bytes]]:
    """A file with no name, so that no kill can leave it behind."""
    scratch = TemporaryFile(dir=folder)  # noqa: SIM115
    try:
        yield scratch
    finally:
        with suppress(OSError):  # On a full disk, closing fails again over what was to be thrown away.
            scratch.close()


class Spool:
    """The articles, copied to a scratch file.

    The copy finds a bad record before hours are spent, gives the header every column and the progress bar its total,
    and tells whether a resumed run has the same input, even from a pipe. It holds the articles' `headlines` only if
    asked, and `folder` is where it lies.
    """

    def __init__(
        self, articles: Iterable[Article], scratch: IO[bytes], headlines: bool = False, folder: Path = Path()
    ) -> None:
        self._scratch = scratch
        self.count = 0
        failure = f"can't copy the input into {folder.absolute()}"
        digest = hashlib.sha256()
        columns: dict[str, None] = {}
        for article in articles:
            record = [article.id, article.text, article.sentences, dict(article.fields)]
            line = json.dumps([*record, *(article.headlines if headlines else ())]).encode() + b"\n"
            with explaining_os_errors(failure, _MAKE_ROOM):
                scratch.write(line)
            digest.update(line)
            columns.update(dict.fromkeys(article.fields))
            self.count += 1
        with explaining_os_errors(failure, _MAKE_ROOM):
            scratch.flush()
        self.columns = list(columns)
        self.checksum = digest.hexdigest()

    def batches(self, start: int, size: int) -> Iterator[list[Article]]:
        """The articles after the first `start`."""
        self._scratch.seek(0)
        articles = (
            Article(id, text, tuple(headlines), None if sentences is None else tuple(sentences), fields)
            for id, text, sentences, fields, *headlines in map(json.loads, islice(self._scratch, start, None))
        )
        return iter(lambda: list(islice(articles, size)), [])
