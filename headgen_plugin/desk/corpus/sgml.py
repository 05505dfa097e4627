"""The LDC's markup for news, which Gigaword and DUC share. It has no root and stray `&`, so XML parsers refuse it."""

import html
import re
from collections.abc import Iterable, Iterator

from headgen_plugin.desk.corpus import limits
from headgen_plugin.errors import UserError

_DOCUMENT_START = re.compile(r"<DOC[ >]")
_PARAGRAPH_TAG = re.compile(r"</?P>")
_ENTITY = re.compile(r"&#?\w{1,10};")
_TYPEWRITER_QUOTE = re.compile(r"``|''")


def documents(lines: Iterable[str], name: str, annotated: int = 0) -> Iterator[str]:
    """Each DOC's markup as far as the end of its TEXT, or of the annotations of its first `annotated` sentences.

    The annotations follow the text, and are most of a file that has them.
    """
    markup: list[str] = []
    start, size, left = 0, 0, 0
    for number, line in enumerate(lines, 1):
        if "<DOC" in line and _DOCUMENT_START.search(line):
            if markup:
                break
            start, size, left = number, 0, 1 + annotated
        if left > 0:
            markup.append(line)
            if (size := size + len(line) + 1) > limits.MAX_RECORD_CHARS:
                raise limits.too_long(
                    f"{name}, line {start}", "the DOC", limits.MAX_RECORD_CHARS, "copy the file again"
                )
            left = 0 if "</sentences>" in line else left - ("</TEXT>" in line) - line.count("</sentence>")
        if markup and "</DOC>" in line:
            yield "\n".join(markup)
            markup, left = [], 0
    if markup:
        raise UserError(
            f"{name}, line {start}: this DOC never ends, so the file is cut short or damaged; copy it again"
        )
    if not start:
        raise UserError(f"{name} holds no DOC element, so it isn't the corpus file that it seems; copy it again")


def element(markup: str, tag: str) -> str:
    """The content of the first such element, or "" if there is none."""
    return markup.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def paragraphs(markup: str) -> list[str]:
    """The content of each P in TEXT, or all of TEXT if it has no P."""
    return list(filter(str.strip, _PARAGRAPH_TAG.split(element(markup, "TEXT"))))


def body(markup: str) -> str:
    """TEXT as plain text, with a blank line between paragraphs."""
    return "\n\n".join(map(plain_text, paragraphs(markup)))


def unescape(text: str) -> str:
    # Only whole entities: HTML's rules would also find `&not` in "cash&notes".
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def plain_text(content: str) -> str:
    """Hard-wrapped content on one line, with ordinary double quotes."""
    return " ".join(_TYPEWRITER_QUOTE.sub('"', unescape(content)).split())
