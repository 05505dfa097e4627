"""Where a story starts, below its title, bylines, dates, photo credits and captions.

As with datelines, losing a real first sentence is the worse mistake. So a line goes only if all of it is accounted
for, and if it isn't merely where a sentence was wrapped.
"""

import re
from collections.abc import Sequence
from itertools import islice, takewhile

from headgen_plugin.desk.text import credits
from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.desk.text.datelines import strip_dateline

_MAX_LINES = 60
_MAX_CAPTION_CHARS = 450
_MAX_TITLE_CHARS = 160
_MAX_TITLE_WORDS = 20
_MAX_TITLES = 3
_MAX_WRAP_WIDTH = 130
# Wrapping by hand or in a proportional font leaves some room.
_FULL_LINE = 0.75

_ENDS_SENTENCE = re.compile(r"""[.!?…。！？]["'”’)\]]*$""")
_MAY_END_TITLE = re.compile(r"""(?:[?!]|\.[A-Z]\.|Inc\.)["'”’)]*$""")
_BY = ("By ", "BY ", "By:")
_HOLDS_SENTENCE = re.compile(r"[a-z]{4}\. ")
_QUOTATION = re.compile(r'["“][^"“]{40,}["”]$')
_RUNS_ON = re.compile(r"(?:[,;:–—/&-]| (?:the|an?|of|in|on|at|to|by|for|from|with|and|that))$")
_SENTENCE_START = re.compile(r"""["“‘'`(\[$£€©*_]*[^\W_]""")
_RULE = re.compile(r"[=_*~-]{3,}")
_LINE_END = re.compile(r"\r{0,2}\n|\r")


def without_bylines(lines: Sequence[str]) -> Sequence[str]:
    """An article's cleaned lines from where its story starts. An empty line ends a paragraph."""
    start = at = titles = 0
    while (at := _next_text(lines, at)) < min(len(lines), _MAX_LINES) and titles <= _MAX_TITLES:
        paragraph = _paragraph(lines, at)
        if size := _furniture(lines, at):
            start = at = at + size
            titles = 0
            continue
        size = _unit(paragraph)
        text = " ".join(paragraph[:size])
        if not _is_title(text, lines, at := at + size):
            break
        # A title or a bare name is known for one only by a byline below it, and a paper's name by one above.
        if start and not titles and credits.is_name(text):
            start = at
        else:
            titles += 1
    return lines[start:]


def split_title(text: str) -> tuple[str, str]:
    """The title of a plain text, or "" if it has none, and the rest. A title is a short line with no full stop."""
    raw = _LINE_END.split(text, maxsplit=_MAX_LINES)
    lines = list(map(clean_line, raw[:_MAX_LINES]))
    at = _next_text(lines, 0)
    while at < len(lines) and (size := _furniture(lines, at)):
        at = _next_text(lines, at + size)
    end = at + _unit(_paragraph(lines, at))
    title = " ".join(lines[at:end])
    if _is_title(title, lines, end):
        return title.lstrip("# ").strip("*"), "\n".join(raw[_next_text(lines, end) :])
    return "", text


def _next_text(lines: Sequence[str], at: int) -> int:
    return next((index for index in range(at, len(lines)) if any(map(str.isalnum, lines[index]))), len(lines))


def _paragraph(lines: Sequence[str], at: int) -> list[str]:
    return list(takewhile(bool, islice(lines, at, at + _MAX_LINES)))


def _starts_afresh(lines: Sequence[str], at: int) -> bool:
    """Whether text follows, and doesn't carry on a sentence."""
    at = _next_text(lines, at)
    if at == len(lines):
        return False
    opens = _SENTENCE_START.match(lines[at]) and not lines[at].split(maxsplit=1)[0].islower()
    return bool(opens) or credits.is_byline(lines[at])


def _may_break(paragraph: Sequence[str], at: int) -> bool:
    return at == len(paragraph) or (_starts_afresh(paragraph, at) and not _RUNS_ON.search(paragraph[at - 1]))


def _unit(paragraph: Sequence[str]) -> int:
    """How many lines go up to the first break that the writer made. A wrapped line has no room for the next word."""
    width = max(map(len, paragraph), default=0)
    for at in range(1, len(paragraph)):
        line, word = paragraph[at - 1], paragraph[at].split(maxsplit=1)[0]
        is_meant = len(line) + len(word) < _FULL_LINE * width or len(line) > _MAX_WRAP_WIDTH
        if _RULE.fullmatch(paragraph[at]):
            return at
        if (is_meant or _is_signed(paragraph, at)) and _may_break(paragraph, at):
            return at
    return len(paragraph)


def _is_signed(paragraph: Sequence[str], at: int) -> bool:
    """Whether a byline stands at this line.

    A byline shows a break even below a title that is the longest line. A date may just end a wrapped sentence.
    """
    is_below_name = at == 1 and credits.is_name(paragraph[0])
    return (is_below_name or paragraph[at].startswith(_BY)) and _is_own_line(paragraph, at)


def _is_own_line(paragraph: Sequence[str], at: int) -> bool:
    """Whether a line is a byline, and not a piece of a sentence."""
    below = paragraph[at + 1] if at + 1 < len(paragraph) else ""
    if paragraph[at].isupper() and below.isupper() and not credits.is_byline(below):
        return False
    return credits.is_byline(paragraph[at], may_be_wrapped=True) and _may_break(paragraph, at + 1)


def _furniture(lines: Sequence[str], at: int) -> int:
    """How many lines from `at` are a byline, a date, a credit or a caption."""
    paragraph = _paragraph(lines, at)
    unit = _unit(paragraph)
    for size in (unit, len(paragraph)):
        if credits.is_byline(" ".join(paragraph[:size])):
            return size
    # Among lines that are all short, as in a block of bylines, their lengths tell nothing.
    if _is_own_line(paragraph, 0):
        return 1
    size = _caption(paragraph, unit)
    return size if size and _starts_afresh(lines, at + size) else 0


def _caption(paragraph: Sequence[str], unit: int) -> int:
    if credits.starts_as_caption(paragraph[0]):
        # Without a blank line below it, the next sentence may be the story's.
        size = next((count for count, line in enumerate(paragraph[:unit], 1) if _ENDS_SENTENCE.search(line)), unit)
        is_short = len(" ".join(paragraph[:size])) <= _MAX_CAPTION_CHARS
        return (_credited(paragraph, unit) or size) if is_short else 0
    size = _credited(paragraph, unit)
    return size if size and strip_dateline(paragraph[0]) == paragraph[0] else 0


def _credited(paragraph: Sequence[str], unit: int) -> int:
    """The lines of a caption that ends in a credit, which may have a line of its own."""
    found = 0
    for size in range(1, min(unit + 1, len(paragraph)) + 1):
        text = " ".join(paragraph[:size])
        if len(text) > _MAX_CAPTION_CHARS or (size > unit and not credits.is_byline(paragraph[unit])):
            break
        if credits.ends_in_credit(text) and _may_break(paragraph, size):
            found = size
    return found


def _is_title(text: str, lines: Sequence[str], end: int) -> bool:
    """Whether `text`, which stops above line `end`, has the shape of a title and something below it."""
    if not 0 < len(text) <= _MAX_TITLE_CHARS or len(text.split()) > _MAX_TITLE_WORDS or not _starts_afresh(lines, end):
        return False
    if _MAY_END_TITLE.search(text):  # A story may open with a question too, but not above its byline.
        below = _next_text(lines, end)
        return lines[below].startswith(_BY) and bool(_furniture(lines, below))
    is_prose = any(sign.search(text) for sign in (_ENDS_SENTENCE, _HOLDS_SENTENCE, _RUNS_ON, _QUOTATION))
    return not is_prose and strip_dateline(text) == text
