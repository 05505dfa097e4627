"""One stream of articles from files in any known format."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import smart_open

from headgen_plugin.corpus.article import Article


def read_articles(paths: Sequence[Path], *, encoding: str = "utf-8") -> Iterator[Article]:
    """Every article in `paths`, in order."""
    for path in paths:
        with smart_open.open(path, encoding=encoding, newline="\n") as lines:
            for number, record in enumerate(map(json.loads, filter(str.strip, lines)), 1):
                headline = record.get("headline") or ()
                headlines = (headline,) if isinstance(headline, str) else tuple(headline)
                yield Article(str(record.get("id", number)), record["article"] or "", headlines)
