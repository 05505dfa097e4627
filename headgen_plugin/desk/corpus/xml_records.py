"""The records of an XML file of any length, one in memory at a time, through defusedxml."""

import re
from collections.abc import Collection, Iterator
from typing import Any
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler

from headgen_plugin.desk.corpus import limits, markup
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.errors import UserError

_ROOT = re.compile(r"<(?![?!])([\w:.-]+)")
_COMMENT = re.compile(r"<!--.*?(?:-->|$)")
_TOP_LINES = 60
_TOP_CHARS = 20_000
# The parser reads an unfinished tag again from its start with every piece.
_MAX_TAG_CHARS = 1_000_000
# Exports hold bare ampersands, HTML's entities and the numbers of control characters, none of which XML allows. While
# the file is parsed, a noncharacter stands for such an ampersand, which is right within CDATA too.
_STRAY_AMPERSAND = re.compile(
    r"&(?!(?:amp|lt|gt|quot|apos|#0*(?:9|1[03]|3[2-9]|[4-9]\d|[1-9]\d{2,})|"
    r"#x0*(?i:[9ad]|[2-9a-f][\da-f]|[1-9a-f][\da-f]{2,}));|[#\w]{0,8}\Z)"
)
_AMPERSAND = "\ufdd0"
_ENTITIES = "the XML declares entities, which can unpack without limit or read other files; remove its DOCTYPE"


def top(source: Source) -> str:
    """The start of the file without its comments, or "" if it isn't markup."""
    return _COMMENT.sub("", source.opening(_TOP_LINES)[:_TOP_CHARS]) if source.opening().startswith("<") else ""


def root(source: Source) -> str:
    start = _ROOT.search(top(source))
    return start[1] if start else ""


def whole(source: Source) -> str:
    """All of a file that is parsed at once, with its common faults mended. What is taken from it needs `restored`."""
    text = source.text("the XML", limits.MAX_RECORD_CHARS).lstrip("\ufeff \t\n")
    if "<!ENTITY" in text:
        raise UserError(f"{source.name}: {_ENTITIES}")
    return _mended(text)


def restored(text: str) -> str:
    return text.replace(_AMPERSAND, "&")


def _mended(text: str) -> str:
    return _STRAY_AMPERSAND.sub(_AMPERSAND, markup.storable(text))


def records(source: Source, path: str, wanted: Collection[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each element at `path`, as its place and the text at the `wanted` paths in it. Of repeats, the last counts."""
    from defusedxml import DefusedXmlException
    from defusedxml.expatreader import create_parser

    parser = create_parser()
    collector = _Collector(parser, source.name, path.split("/"), wanted)
    parser.setContentHandler(collector)
    try:
        for piece in _from_first_tag(source.pieces, collector):
            collector.unparsed += len(piece)
            parser.feed(_mended(piece))
            if collector.unparsed > _MAX_TAG_CHARS:
                raise limits.too_long(collector.place, "a tag or comment", _MAX_TAG_CHARS, "export the file again")
            yield from collector.finished
            collector.finished.clear()
        parser.close()
    except SAXParseException as error:
        place = f"{source.name}, line {(error.getLineNumber() or 1) + collector.skipped_lines}"
        raise UserError(f"{place}: the XML is cut short or damaged ({error.getMessage()}); export it again") from error
    except DefusedXmlException as error:
        raise UserError(f"{collector.place}: {_ENTITIES}") from error
    yield from collector.finished


class _Collector(ContentHandler):
    def __init__(self, parser: Any, name: str, path: list[str], wanted: Collection[str]) -> None:
        super().__init__()
        self.finished: list[tuple[str, dict[str, str]]] = []
        self.skipped_lines = self.unparsed = 0
        self._parser, self._name, self._path, self._wanted = parser, name, path, wanted
        self._open: list[str] = []
        self._record: dict[str, list[str]] = {}
        self._text: list[str] | None = None
        self._start = ""
        self._size = 0

    @property
    def place(self) -> str:
        return f"{self._name}, line {self._parser.getLineNumber() + self.skipped_lines}"

    def startElement(self, name: str, attrs: Any) -> None:
        self.unparsed = 0
        self._open.append(name)
        if len(self._open) > limits.MAX_DEPTH:
            raise UserError(
                f"{self.place}: XML nested deeper than the limit of {limits.MAX_DEPTH} levels; export it again"
            )
        if self._open == self._path:
            self._record, self._start = {}, self.place
        elif (key := self._key()) in self._wanted:
            self._text = self._record[key] = []
            self._size = 0

    def characters(self, content: str) -> None:
        self.unparsed = 0
        if self._text is not None:
            self._text.append(content)
            self._size += len(content)
            if self._size > limits.MAX_MARKUP_CHARS:
                raise limits.too_long(self._start, "the markup", limits.MAX_MARKUP_CHARS, "shorten or remove it")

    def endElement(self, name: str) -> None:
        if self._open == self._path:
            record = {key: restored("".join(parts)) for key, parts in self._record.items()}
            self.finished.append((self._start, record))
        elif self._text is not None and self._key() in self._wanted:
            self._text = None
        self._open.pop()

    def _key(self) -> str:
        depth = len(self._path)
        return "/".join(self._open[depth:]) if self._open[:depth] == self._path else ""


def _from_first_tag(pieces: Iterator[str], collector: _Collector) -> Iterator[str]:
    """WordPress plugins print blank lines before the XML declaration, where none may be."""
    for piece in pieces:
        if piece.strip():
            yield piece.lstrip()
            break
        collector.skipped_lines += 1
    yield from pieces
