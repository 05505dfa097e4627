"""Where a model's words and sentences, which were cleaned, stand in the text that the user gave."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from headgen_plugin.desk.text import tags
from headgen_plugin.desk.text.cleaning import clean_line

_CHUNK = re.compile(r"[^\s▁]+")
_PIECE = re.compile(rf"[^\s▁&]+|{tags.ENTITY.pattern}|&")
_MAX_LETTERS = 300_000
"""More than the sentences that are read of any article."""
# In a sentence that isn't there whole: how many words are looked for together, and how many letters ahead.
_REACHES = ((4, 5000), (2, 500), (1, 100))


class Span(NamedTuple):
    """`text[start:end]`, in code points."""

    start: int
    end: int


def chunks(text: str) -> list[tuple[Span, str]]:
    """What stands between spaces, and its cleaned form. A chunk that cleaning removes is left out."""
    return [(Span(*match.span()), cleaned) for match in _CHUNK.finditer(text) if (cleaned := clean_line(match[0]))]


def word_spans(text: str, sentences: Iterable[str]) -> list[list[Span]]:
    """For each of the text's cleaned sentences, the span of each of its space-separated words.

    The text may hold markup. A word that isn't in it, as in a corpus whose own split is spelled otherwise, gets an
    empty span where it was expected.
    """
    letters = _Letters(text)
    return [[letters.span(*word) for word in words] for words in letters.find(sentences)]


def sentence_spans(text: str, sentences: Sequence[str]) -> list[Span]:
    """Each sentence from the start of its first word to the end of its last, as `word_spans` finds them."""
    if (spans := _verbatim(text, sentences)) is not None:
        return spans
    letters = _Letters(text)
    return [letters.span(words[0][0], words[-1][1]) if words else Span(0, 0) for words in letters.find(sentences)]


def _verbatim(text: str, sentences: Sequence[str]) -> list[Span] | None:
    """The quick way, for a text that cleaning left as it was."""
    shown, spans, end = tags.blanked(text), [], 0
    for sentence in sentences:
        if (start := shown.find(sentence, end)) < 0:
            return None
        spans.append(Span(start, end := start + len(sentence)))
    return spans


def _folded(text: str) -> str:
    """In lower case, letter for letter, since the case of copy in capitals is restored."""
    return text.replace("İ", "i").lower().replace("ς", "σ").replace("ı", "i")


class _Letters:
    """A text's cleaned characters without markup, and the way back from them to the text.

    They have no spaces, because cleaning joins wrapped lines and takes a dateline out of a chunk.
    """

    def __init__(self, text: str) -> None:
        self._starts: list[int] = []
        self._places: list[tuple[int, int, bool]] = []
        parts, size = [], 0
        for match in _PIECE.finditer(tags.blanked(text)):
            piece = given = match[0]
            if not (piece.isascii() and piece.isprintable()) or piece[0] == "&":
                piece = clean_line(tags.unescape(piece)).replace(" ", "")
            if piece:
                parts.append(piece)
                self._starts.append(size)
                self._places.append((*match.span(), piece == given))
                if (size := size + len(piece)) > _MAX_LETTERS:
                    break
        self._letters = _folded("".join(parts))

    def span(self, start: int, end: int) -> Span:
        """The place in the text of the letters from `start` to `end`."""
        last = self._character(end - 1)[1] if end else 0
        return Span(self._character(start)[0] if start < end else last, last)

    def _character(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._starts, offset) - 1
        start, end, is_unchanged = self._places[index]
        at = start + offset - self._starts[index]
        return (at, at + 1) if is_unchanged else (start, end)

    def find(self, sentences: Iterable[str]) -> Iterator[list[tuple[int, int]]]:
        """For each sentence, where each of its words starts and ends among the letters."""
        offset = 0
        for sentence in sentences:
            words, found = _folded(sentence).split(), []
            whole = self._letters.find("".join(words), offset)
            offset = max(offset, whole)
            for number, word in enumerate(words):
                start = offset if whole >= 0 else self._next(words, number, offset)
                found.append((offset, offset) if start < 0 else (start, start + len(word)))
                offset = found[-1][1]
            yield found

    def _next(self, words: Sequence[str], number: int, offset: int) -> int:
        """Where a word is, or -1, in a sentence that had something taken out of it, such as hidden text."""
        if number and self._letters.startswith(words[number], offset):
            return offset
        for count, reach in _REACHES:
            wanted = "".join(words[number : number + count])
            end = offset + len(wanted) + reach if number or count == 1 else None
            if (start := self._letters.find(wanted, offset, end)) >= 0:
                return start
        return -1
