"""A text file as one article, and the refusal of files that only pass for one."""

import re
from collections.abc import Iterator
from typing import NoReturn

from headgen_plugin.corpus.article import Article
from headgen_plugin.corpus.source import Source
from headgen_plugin.errors import UserError

_SUFFIXES = {
    "a table": ".csv .tsv .tab .xls .xlsx .xlsm .ods .parquet .arrow .feather .db .sqlite",
    "a formatted document": ".doc .docx .odt .rtf .pdf .epub",
    "a web page": ".htm .html .xhtml",
    "an archive": ".zip .tar .tgz .7z .rar .zst .lz4",
    "a list of Gigaword files": ".splits",
}
_COLUMN = r'"?(?:\w[\w -]{0,30})?"?'
_OPENINGS = {
    "a JSON array": r"\[\s*(?:\{|\]?$)",
    "XML or HTML": r"<(?:\?xml|!doctype|!--|(?:html|head|body|div|p|article|rss|mediawiki)[\s>])",
    "a formatted document": r"%PDF-",
    "a table": rf'(?=.*[,;\t])(?:{_COLUMN}[,;\t])*"?(?:article|text|body|content|document)"?(?:[,;\t]{_COLUMN})*$',
}
_OPENING_CHARACTERS = 500


def read(source: Source) -> Iterator[Article]:
    """The id is the file's name. An empty file is an empty article, so that it keeps its place."""
    yield Article(source.path.name if source.path else source.name, "\n".join(source.lines))


def has_foreign_suffix(source: Source) -> bool:
    return _kind_by_suffix(source) is not None


def has_foreign_opening(source: Source) -> bool:
    return _kind_by_opening(source) is not None


def refuse(source: Source) -> NoReturn:
    raise UserError(
        f"{source.name} is {_kind_by_suffix(source) or _kind_by_opening(source)}, which headgen doesn't read; convert "
        'it to JSON Lines ({"article": "...", "headline": "..."} on each line), or to plain text if it is one article'
    )


def _kind_by_suffix(source: Source) -> str | None:
    return next((kind for kind, suffixes in _SUFFIXES.items() if source.suffix in suffixes.split()), None)


def _kind_by_opening(source: Source) -> str | None:
    opening = source.opening()[:_OPENING_CHARACTERS]
    return next((kind for kind, pattern in _OPENINGS.items() if re.match(pattern, opening, re.IGNORECASE)), None)
