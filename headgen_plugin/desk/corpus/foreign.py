"""The refusal of files that would otherwise pass for plain text."""

import re
from typing import NoReturn

from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.errors import UserError

_AS_TABLE = "save it as .xlsx, CSV or JSON Lines"
_DOCUMENT = "a formatted document", "save it as .docx or plain text"
_XML = "XML, but not a WordPress export, a feed, NITF, NewsML or a MediaWiki dump", "convert it to CSV or JSON Lines"
_SUFFIXES = {
    ("a table", _AS_TABLE): ".xls .xlsb .ods .numbers .db .sqlite .sql .yaml .yml",
    ("an Arrow file", "save it as Parquet, with the data set's to_parquet()"): ".arrow .feather",
    _DOCUMENT: ".doc .odt .rtf .pdf .epub .pages .mht .mhtml",
    ("an Outlook message", "save it as .eml or plain text"): ".msg",
    ("an archive", "unpack it, and name the files or their folder"): ".zip .tar .tgz .7z .rar .zst .lz4",
    ("a list of Gigaword files", "name the files that it lists"): ".splits",
}
_OPENINGS = {
    _XML: r"<(?:\?xml|!doctype|!--(?! wp:))",
    _DOCUMENT: r"%PDF-|\{\\rtf",
    ("data in a code fence", "remove the lines of backticks"): r"```(?:jsonl?|ndjson|csv|tsv|xml|html)\b",
    ("a Git LFS pointer", "fetch the real file with `git lfs pull`"): r"version https://git-lfs",
}


def has_foreign_suffix(source: Source) -> bool:
    return _by_suffix(source) is not None


def has_foreign_opening(source: Source) -> bool:
    return _by_opening(source) is not None


def refuse(source: Source) -> NoReturn:
    if not has_foreign_suffix(source) and not source.opening():
        raise UserError(f"{source.name} is empty; export it again")
    kind, remedy = _by_suffix(source) or _by_opening(source) or _XML
    raise UserError(f"{source.name} is {kind}, which headgen doesn't read; {remedy}")


def _by_suffix(source: Source) -> tuple[str, str] | None:
    return next((kind for kind, suffixes in _SUFFIXES.items() if source.suffix in suffixes.split()), None)


def _by_opening(source: Source) -> tuple[str, str] | None:
    if source.suffix in (".xml", ".wxr", ".rss", ".atom", ".nitf"):
        return _XML
    return next((kind for kind, pattern in _OPENINGS.items() if re.match(pattern, source.opening(), re.I)), None)
