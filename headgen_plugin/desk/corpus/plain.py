"""A text file as one article."""

from collections.abc import Iterator

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.desk.text.bylines import split_title


def read(source: Source) -> Iterator[Article]:
    """An empty file is an empty article, so that it keeps its place."""
    yield titled(source.id, source.text().removesuffix("\n"))


def titled(identifier: str, text: str) -> Article:
    """A title above the story is its headline, which lets a folder of such files be trained on."""
    title, story = split_title(text)
    return Article(identifier, story, (title,) if title else ())
