"""Wire copy in the style of ANPA 1312, with or without its control characters. No library reads it."""

import re
from collections.abc import Iterator

from headgen_plugin.desk.corpus import limits, markup
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.desk.text.bylines import split_title

# The service and the story's number; then its priority, category, keyword, date and length.
_HEADER = r"[\x01\x16]*(?P<number>[a-z]\d{4})(?:[\x1f -].{0,20})?[\r\n]+[a-z] ?[a-z][\x11\x13 ].*\d\d-\d\d.*"
_SLUG = r"(?:BC|AM|PM|AP)-[A-Z][\w'.]*+-[\w'./-]*+(?: ?[,/].{0,60}| \d\w\w ?Ld.{0,40})?[<\s]*$"
_OPENING = re.compile(rf"[\s\ufeff]*+(?:{_HEADER}|\x02?\^.{{1,200}}[<=][ \r]*$|{_SLUG})", re.MULTILINE)
_START = re.compile(rf"^{_HEADER}", re.MULTILINE)
# A line for the editor starts with a caret. It may be wrapped, and ends with a typesetter's mark.
_LABEL = re.compile(rf"^(?:\^(?:.*(?:\n[^\s^].*){{0,3}}?[<=] *$|.*)|{_SLUG}|(?:Eds|EDS): .*)", re.MULTILINE)
_NOT_TITLE = re.compile(rf"{_SLUG}|Eds?[:.]|EDS|By |With |\w+ (?:Photo|Graphic|Video)s?\b|.*=$")
_TRAILER = re.compile(r"\x03.*|^\s*[A-Z]{2,4}-[A-Z]{2}-\d\d-\d\d-\d\d \d{4}\w*\s*\Z", re.DOTALL | re.MULTILINE)
_INDENT = re.compile(r"\n(?:\t| {3})[ \t]*")


def matches(source: Source) -> bool:
    return is_wire("".join(source.top()))


def is_wire(text: str) -> bool:
    return bool(_OPENING.match(text, 0, 2000))


def read(source: Source) -> Iterator[Article]:
    """The stories in wire copy. A capture of the wire holds many, whose ids are their numbers."""
    text = source.text("the wire copy", limits.MAX_RECORD_CHARS).replace("\x04", "\n").lstrip("\ufeff \t\n")
    headers = list(_START.finditer(text))
    starts = [0, *(header.start() for header in headers if header.start())]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        title, story = title_and_story(text[start:end])
        header = _START.match(text[start:end])
        yield Article(header["number"] if header and len(starts) > 1 else source.id, story, (title,) if title else ())


def title_and_story(text: str) -> tuple[str, str]:
    text = re.sub(r"\r{0,2}\n|\r", "\n", text.lstrip("\ufeff \t\r\n")).replace("\x02", "")
    text = _TRAILER.sub("", _START.sub("", text, count=1))
    story = _INDENT.sub("\n\n", _LABEL.sub("", text))
    story = markup.storable(re.sub(r"< *$", "", story, flags=re.MULTILINE)).strip()
    # Below the start of the story, a label is a subheading.
    labels = (" ".join(label.strip("^< \n").split()) for label in _LABEL.findall(text.partition(story[:20] or "\0")[0]))
    title = next((label for label in labels if label and not _NOT_TITLE.match(label)), "")
    return (title, story) if title else split_title(story)
