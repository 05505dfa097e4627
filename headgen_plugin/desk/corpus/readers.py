"""One stream of articles from files, folders and pipes in any known format."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from headgen_plugin.desk.corpus import (
    aligned,
    delimited,
    docx,
    duc,
    feeds,
    folders,
    foreign,
    gigaword,
    jsonl,
    limits,
    mail,
    markdown,
    markup,
    mediawiki,
    news_xml,
    parquet,
    plain,
    webpage,
    wire,
    wordpress,
    xlsx,
)
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.columns import COMMON, Columns
from headgen_plugin.desk.corpus.gigaword import gigaword_files
from headgen_plugin.desk.corpus.lines import decode_pieces
from headgen_plugin.desk.corpus.source import Source, files_under
from headgen_plugin.errors import UserError

__all__ = ["gigaword_files", "is_named_as_corpus", "read_articles", "read_source", "read_stream", "source_files"]

_log = logging.getLogger(__name__)


class Format(NamedTuple):
    """How to recognise a kind of input, and how to read it."""

    matches: Callable[[Source], bool]
    read: Callable[[Source], Iterator[Article]]


def _read_documents(source: Source) -> Iterator[Article]:
    for path in folders.documents(source):
        document = Source.of(path, source.encoding, source.columns, source.path)
        yield from read_source(replace(document, keep_markup=source.keep_markup))


_NAMED_FORMATS = (
    Format(gigaword.is_folder, gigaword.read_folder),
    Format(duc.is_folder, duc.read_folder),
    Format(parquet.is_folder, parquet.read_folder),
    Format(lambda source: source.is_folder, _read_documents),
    Format(parquet.is_file, parquet.read_file),
    Format(xlsx.is_named, xlsx.read),
    Format(jsonl.is_named, jsonl.read),
    Format(delimited.is_named, delimited.read),
    Format(markdown.is_named, markdown.read),
    Format(webpage.is_named, webpage.read),
    Format(docx.is_named, docx.read),
    Format(mail.is_named, mail.read),
    Format(foreign.has_foreign_suffix, foreign.refuse),
)
# The first match wins. Names are tried before contents, which only a text file has. JSON is the first of those, since
# the others look further ahead, and on a pipe they would wait.
_FORMATS = (
    Format(aligned.matches, aligned.read),
    *_NAMED_FORMATS,
    Format(jsonl.opens_like_json, jsonl.read),
    Format(gigaword.is_file, gigaword.read_file),
    Format(duc.is_document, duc.read_document),
    Format(wordpress.matches, wordpress.read),
    Format(mediawiki.matches, mediawiki.read),
    Format(feeds.matches, feeds.read),
    Format(news_xml.matches, news_xml.read),
    Format(webpage.opens_like_html, webpage.read),
    Format(foreign.has_foreign_opening, foreign.refuse),
    Format(markdown.has_front_matter, markdown.read),
    Format(mail.opens_like_mail, mail.read),
    Format(wire.matches, wire.read),
    Format(delimited.opens_like_table, delimited.read),
    Format(lambda source: True, plain.read),
)


def read_articles(
    paths: Sequence[Path], *, encoding: str = "utf-8", columns: Columns = COMMON, keep_markup: bool = False
) -> Iterator[Article]:
    """Every article in `paths`, in order, one in memory at a time. The text has no markup, but isn't yet cleaned.

    With `keep_markup`, the text of a row or a JSON record stays as it was given, so that spans of it are the user's.
    """
    _check_paths(paths)
    for path in aligned.without_partners(paths):
        yield from read_source(replace(Source.of(path, encoding, columns), keep_markup=keep_markup))


def read_stream(
    stream: BinaryIO, name: str, *, encoding: str = "utf-8", columns: Columns = COMMON, keep_markup: bool = False
) -> Iterator[Article]:
    """The articles in an uncompressed stream of text, such as standard input. JSON Lines are yielded as they arrive."""
    pieces = decode_pieces(stream, name, encoding)
    yield from read_source(Source(name, pieces, encoding, None, columns, keep_markup=keep_markup))


def read_source(source: Source) -> Iterator[Article]:
    """The articles of one input, as the first format that recognises it reads them."""
    article = None
    try:
        for article in next(row for row in _FORMATS if row.matches(source)).read(source):
            place = f"{source.name}, id {article.id}"
            if len(article.text) > limits.MAX_ARTICLE_CHARS:  # Markup that was kept has a limit of its own.
                limits.check_article(len(markup.plain_text(article.text, place)), place)
            yield article
    except MemoryError as error:
        raise UserError(
            f"{source.name} takes more memory to read than there is; split it, or save it as CSV"
        ) from error
    if article is None:
        _log.warning("%s holds no article", source.name)


def is_named_as_corpus(source: Source) -> bool:
    """Whether it is a folder, or a file that isn't meant as lines of text."""
    return any(row.matches(source) for row in _NAMED_FORMATS)


def source_files(paths: Sequence[Path]) -> list[Path]:
    """Every file that `read_articles` may open, to tell whether a corpus has changed."""
    _check_paths(paths)
    # An editor's lock is a link to nothing.
    files = [file for path in paths for file in (filter(Path.exists, files_under(path)) if path.is_dir() else [path])]
    return list(dict.fromkeys(files + [partner for path in paths for partner in aligned.headline_files(path)]))


def _check_paths(paths: Sequence[Path]) -> None:
    """Refuse a path that doesn't exist.

    A mistyped last path shouldn't wait to be reported until the others have been read.
    """
    for path in paths:
        if not path.exists():
            raise UserError(f"{path} doesn't exist; check the path")
