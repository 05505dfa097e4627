"""A bulk run's input, read once to its end before any headline is written."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO

from headgen_plugin.desk.corpus.article import Article


class Spool:
    """The articles, copied to a scratch file.

    The copy finds a bad record before hours are spent, gives the header every column and the progress bar its total,
    and tells whether a resumed run has the same input, even from a pipe.
    """

    def __init__(self, articles: Iterable[Article], scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self.count = 0
        digest = hashlib.sha256()
        columns: dict[str, None] = {}
        for article in articles:
            line = json.dumps([article.id, article.text, article.sentences, dict(article.fields)]).encode() + b"\n"
            scratch.write(line)
            digest.update(line)
            columns.update(dict.fromkeys(article.fields))
            self.count += 1
        self.columns = list(columns)
        self.checksum = digest.hexdigest()

    def batches(self, start: int, size: int) -> Iterator[list[Article]]:
        """The articles after the first `start`."""
        self._scratch.seek(0)
        articles = (
            Article(id, text, sentences=None if sentences is None else tuple(sentences), fields=fields)
            for id, text, sentences, fields in map(json.loads, islice(self._scratch, start, None))
        )
        return iter(lambda: list(islice(articles, size)), [])
