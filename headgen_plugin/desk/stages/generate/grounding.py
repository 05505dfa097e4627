"""The promises that tie a headline to its article: its words, names, numbers and symbols."""

import re
from collections.abc import Collection
from itertools import takewhile

from headgen_plugin.desk.stages.generate.draft import Chunk, Draft, Guarantee
from headgen_plugin.desk.text.english import FUNCTION_WORDS
from headgen_plugin.desk.text.numbers import find_numbers, is_number, number_spellings
from headgen_plugin.desk.text.terms import DOTTED, TERM, fold, inflections, name_forms, without_possessive


class GroundedWords(Guarantee):
    """A name is the article's. Any other word is the article's, an inflection of one, or a common word."""

    def __init__(self, article: str, lexicon: Collection[str]) -> None:
        self.lexicon = lexicon
        self.spellings: set[str] = set()  # As the article has them, with the variants of its names.
        self.inflected: set[str] = set()
        for term in set(TERM.findall(article)):
            word = without_possessive(term).replace("’", "'")
            if is_number(word):
                # COVID-19 also grounds COVID.
                word = word.partition("-")[0]
                if is_number(word):
                    continue
            self.spellings.add(word)
            if word.islower() or (word.istitle() and word.lower() in lexicon):
                self.inflected.update(inflections(word.lower(), lexicon))
            if not word.islower():
                self.spellings.update(name_forms(word))
        self.folded = set(map(fold, self.spellings))

    def admits(self, chunk: Chunk) -> bool:
        return self._grounds(chunk, opens=True)

    def allows(self, draft: Draft) -> bool:
        chunk = draft.chunks[-1]
        return len(draft.terms) == len(chunk.terms) or chunk.text.islower() or self._grounds(chunk, opens=False)

    def _grounds(self, chunk: Chunk, opens: bool) -> bool:
        for index, term in enumerate(chunk.terms):
            if not (term.required or self._knows(term.text, chunk, opens and index == 0) or is_number(term.text)):
                return False
        return True

    def _knows(self, term: str, chunk: Chunk, first: bool) -> bool:
        word = without_possessive(term).replace("’", "'")
        key = fold(word)
        if "." in word and DOTTED.fullmatch(word) and f"{word}." not in chunk.text:
            return False
        if word in self.spellings:
            return True
        common = key in self.lexicon or key in FUNCTION_WORDS
        if word == key:
            return common or key in self.folded or key in self.inflected
        if word[1:] == key[1:]:
            return key in self.folded or (first and (common or key in self.inflected))
        # Nasa grounds NASA, but "us" doesn't ground US.
        return word.isupper() and not common and word.capitalize() in self.spellings


class GroundedNumbers(Guarantee):
    """A number is the article's, however it is spelled. 4.2 has to go on to "billion" if it does there."""

    def __init__(self, article: str) -> None:
        self.spellings = number_spellings(article)
        self.unfinished: dict[str, int] = {}  # The start of a spelling, and the fewest characters that finish it.
        for spelling in sorted(self.spellings, key=len, reverse=True):
            for space in re.finditer(" ", spelling):
                if spelling[: space.start()] not in self.spellings:
                    self.unfinished[spelling[: space.start()]] = len(spelling) - space.start()

    def allows(self, draft: Draft) -> bool:
        return self._owed(draft) is not None

    def owed(self, draft: Draft) -> int:
        return self._owed(draft) or 0

    def _owed(self, draft: Draft) -> int | None:
        chunks = draft.chunks
        if not (chunks[-1].numeric or (len(chunks) > 1 and chunks[-2].numeric)):
            return 0
        run = takewhile(lambda chunk: chunk.numeric or chunk.text == "and", reversed(chunks[:-1]))
        last = "," if chunks[-1].phrase else chunks[-1].text
        text = " ".join([*reversed([chunk.text for chunk in run]), last])
        for phrase, _, end in find_numbers(text):
            if phrase not in self.spellings:
                return self.unfinished.get(phrase) if end == len(text) and text[-2:] not in ("'s", "’s") else None
        return 0


class GroundedSymbols(Guarantee):
    """Apart from ordinary punctuation, a symbol is the article's, or stands for one of its words."""

    _ORDINARY = "w.,:;?!-–—'\"‘’“”()/&"
    _NAMED = (("%", "per ?cent"), ("$", "dollar|USD"), ("£", "pound|GBP"), ("€", r"euros?\b|EUR\b"), ("¥", r"yen\b"))

    def __init__(self, article: str) -> None:
        self.article = article

    def admits(self, chunk: Chunk) -> bool:
        return chunk.shape == "w" or all(mark in self._ORDINARY or self._has(mark) for mark in chunk.shape)

    def _has(self, mark: str) -> bool:
        # These two stand for text that was lost, in an article as in a headline.
        if mark in "⁇\ufffd":
            return False
        return mark in self.article or any(mark == sign and re.search(name, self.article) for sign, name in self._NAMED)
