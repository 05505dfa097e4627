"""An article's names and amounts, as its own capitals show them, whatever the case of a headline."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from headgen_plugin.desk.text.casing import ScannedWord, scan
from headgen_plugin.desk.text.english import FUNCTION_WORDS, PARTICLES

_JOINERS = PARTICLES | {"of"}
DATES = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:jan|febr)uary|march|april|may|ju(?:ne|ly)|august"
    "|(?:septem|octo|novem|decem)ber"
)
_LONGEST_KEYWORD = 3


class Names:
    """An index of one article's names and amounts.

    Words are asked for in lower case, as `scan` gives them: without a possessive or a last full stop.
    """

    def __init__(self, sentences: Sequence[str]) -> None:
        self.capitalised: Counter[str] = Counter()
        """Only where the word's place doesn't explain the capital."""
        self.spellings: dict[str, str] = {}
        self.lower: Counter[str] = Counter()
        self.opening: Counter[str] = Counter()
        self.joined: Counter[tuple[str, str]] = Counter()
        """Neighbours within a name."""
        self.numbered: set[tuple[str, str]] = set()
        """A name and its number, such as Apollo 11."""
        for sentence in sentences:
            if not sentence.isupper():
                self._read(list(scan(sentence)))

    def is_name(self, key: str) -> bool:
        return self.capitalised[key] > self.lower[key] and key != "i"

    def in_name(self, before: str, key: str, after: str) -> bool:
        return self.is_name(key) or (before, key) in self.joined or (key, after) in self.joined

    def keyword(self, headline: str) -> str:
        """The name in a headline that its article mentions most, or "" if it has none."""
        words = list(scan(headline))
        best = max(self._phrases(words), key=lambda phrase: phrase[0], default=None)
        return headline[words[best[1]].start : words[best[2]].start + len(words[best[2]].text)] if best else ""

    def _phrases(self, words: Sequence[ScannedWord]) -> Iterator[tuple[int, int, int]]:
        """Each whole name's mentions, first word and last word."""
        keys, first = [word.text.lower() for word in words], 0
        for at, key in enumerate(keys):
            if at + 1 < len(keys) and (key, keys[at + 1]) in self.joined:
                continue
            run = range(max(first, at + 1 - _LONGEST_KEYWORD), at + 1)
            named = [n for n in run if self.capitalised[keys[n]] and keys[n] not in _JOINERS]
            if named and (len(named) > 1 or (self.is_name(keys[named[0]]) and not DATES.fullmatch(keys[named[0]]))):
                yield self.capitalised[keys[named[-1]]] + self.opening[keys[named[-1]]], run[0], named[-1]
            first = at + 1

    def _read(self, words: Sequence[ScannedWord]) -> None:
        keys = [word.text.lower() for word in words]
        for word, key in zip(words, keys, strict=True):
            has_capital = word.text != key
            placed = word.opens and word.text.istitle()
            (self.opening if placed else self.capitalised if has_capital else self.lower)[key] += 1
            if has_capital:
                self.spellings.setdefault(key, word.text)
        is_capital = [
            word.text != key and not (word.opens and key in FUNCTION_WORDS and not word.text[1:].isupper())
            for word, key in zip(words, keys, strict=True)
        ]
        for at, (word, following) in enumerate(pairwise(words)):
            pair, adjacent = (
                (keys[at], keys[at + 1]),
                following.start - len(following.gap) == word.start + len(word.text),
            )
            if not adjacent or following.opens or following.gap not in (" ", ". ", "-"):
                continue
            if is_capital[at] and is_capital[at + 1] and not DATES.fullmatch(pair[1]):
                self.joined[pair] += 1
            elif is_capital[at] and pair[1] in _JOINERS:
                rest = next((n for n in range(at + 2, len(words)) if keys[n] not in _JOINERS), None)
                if rest and is_capital[rest]:
                    self.joined.update(pairwise(keys[at : rest + 1]))
            elif is_capital[at] and pair[1].isdigit():
                self.numbered.add(pair)


def neighbours(text: str, start: int, end: int) -> tuple[str, str]:
    """The words just before and after a span, in lower case; "" where punctuation or nothing stands there."""
    before, after = re.search(r"(\w[\w.]*?)\.?[\s-]$", text[:start]), re.match(r"[\s-](\w+)", text[end:])
    return before[1].lower() if before else "", after[1].lower() if after else ""
