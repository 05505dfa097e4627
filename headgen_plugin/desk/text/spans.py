"""Where a model's words and sentences, which were cleaned, stand in the text that the user gave."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from headgen_plugin.desk.text.cleaning import clean_line

_CHUNK = re.compile(r"[^\s▁]+")


class Span(NamedTuple):
    """`text[start:end]`, in code points."""

    start: int
    end: int


def chunks(text: str) -> list[tuple[Span, str]]:
    """What stands between spaces, and its cleaned form. A chunk that cleaning removes is left out."""
    return [(Span(*match.span()), cleaned) for match in _CHUNK.finditer(text) if (cleaned := clean_line(match[0]))]


def word_spans(text: str, sentences: Iterable[str]) -> list[list[Span]]:
    """For each of the text's cleaned sentences, the span of each of its space-separated words.

    Spaces are ignored on both sides, because cleaning joins wrapped lines and takes a dateline out of a chunk.
    """
    found = chunks(text)
    letters = "".join(cleaned for _, cleaned in found)
    starts = list(accumulate((len(cleaned) for _, cleaned in found), initial=0))

    def character(offset: int) -> Span:
        index = bisect_right(starts, offset) - 1
        span, cleaned = found[index]
        if text[span.start : span.end] != cleaned:
            return span  # Cleaning moved the characters within it.
        start = span.start + offset - starts[index]
        return Span(start, start + 1)

    spans: list[list[Span]] = []
    offset = 0
    for sentence in sentences:
        offset = letters.index(sentence.replace(" ", ""), offset)
        spans.append([])
        for word in sentence.split():
            spans[-1].append(Span(character(offset).start, character(offset + len(word) - 1).end))
            offset += len(word)
    return spans
