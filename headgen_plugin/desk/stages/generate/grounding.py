"""The guarantees that ground a headline: its words, names, quotations and symbols come from its article."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from headgen_plugin.desk.stages.generate.draft import Chunk, Draft, Guarantee, parse_chunk
from headgen_plugin.desk.stages.generate.quantities import GroundedNumbers as GroundedNumbers
from headgen_plugin.desk.text.english import BLAME, BLAMING_WORDS, FUNCTION_WORDS
from headgen_plugin.desk.text.lemmas import present_tense
from headgen_plugin.desk.text.numbers import is_number
from headgen_plugin.desk.text.terms import DOTTED, TERM, fold, inflections, name_forms, stem, without_possessive

_OPENING, _CLOSING = frozenset("\"“‘'«"), frozenset("\"”’'»")
_MOST_ENDINGS = 8
_BLAMING = {stem(word): word for word in BLAMING_WORDS}


class GroundedWords(Guarantee):
    """A name is the article's. Any other word is the article's, an inflection of one, or a common word.

    A common word that blames someone needs one of its family in the article.
    """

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
            if word.islower():  # Denied the present tense of a rare verb, a model writes a look-alike.
                self.inflected.update(filter(None, (present_tense(word, plural) for plural in (False, True))))
            else:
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
        common = (key in self.lexicon and not self._blames_anew(key)) or key in FUNCTION_WORDS
        if word == key:
            return common or key in self.folded or key in self.inflected
        if word[1:] == key[1:]:
            return key in self.folded or (first and (common or key in self.inflected))
        # Nasa grounds NASA, but "us" doesn't ground US.
        return word.isupper() and not common and word.capitalize() in self.spellings

    def _blames_anew(self, key: str) -> bool:
        if not (word := _BLAMING.get(stem(key))):
            return False
        starts = tuple(start for family in BLAME if word.startswith(family) for start in family)
        return not any(known.startswith(starts) for known in self.folded)


class _Quotation(NamedTuple):
    """Where a draft stands with its last quotation. A required phrase answers for itself, and starts the words anew."""

    words: str = " "  # Each with a space after it.
    open: bool = False
    has_last: bool = False  # Whether the draft's last chunk is part of it.
    resumable: bool = False  # What closed 'workers' may have been an apostrophe, as a later mark would show.

    def plus(self, chunk: Chunk) -> "_Quotation":
        opens = not self.open and not _OPENING.isdisjoint(chunk.shape.partition("w")[0])
        closes = bool(chunk.terms) and not _CLOSING.isdisjoint(chunk.shape.rpartition("w")[2])
        more = "".join(f"{without_possessive(fold(term.text))} " for term in chunk.terms)
        words = " " if chunk.phrase else (" " if opens else self.words) + more
        has_last = opens or self.open or (self.resumable and closes)
        resumable = has_last and chunk.text.endswith(("s'", "s’")) if closes else self.resumable
        return _Quotation(words, (opens or self.open) and not closes, has_last, resumable)


class GroundedQuotations(Guarantee):
    """The words between quotation marks follow each other in the article."""

    _MARK = re.compile(r"""["“‘'«](?<!\w.)""")

    def __init__(self, article: str) -> None:
        self.article = article
        self._quotations = {"": _Quotation()}

    def allows(self, draft: Draft) -> bool:
        if not self._MARK.search(draft.text):
            return True
        quotation = self._after(draft.chunks, draft.text)
        return not quotation.has_last or quotation.words in self._words

    def endings(self, draft: Draft, chunk: str) -> Iterator[str]:
        if not (self._MARK.search(chunk) or self._MARK.search(draft.text)):
            return
        quotation = self._after(draft.chunks, draft.text).plus(parse_chunk(chunk))
        start = quotation.words[:-1] if chunk[-1:].isalnum() else quotation.words
        if quotation.open and start.strip():
            yield from (rest.partition(" ")[0] for rest in self._words.split(start, _MOST_ENDINGS)[1:])

    def _after(self, chunks: Sequence[Chunk], text: str) -> _Quotation:
        if text not in self._quotations:
            before = text[: -len(chunks[-1].text)].rstrip()
            self._quotations[text] = self._after(chunks[:-1], before).plus(chunks[-1])
        return self._quotations[text]

    @cached_property
    def _words(self) -> str:
        sentences = fold(self.article).split("\n")
        return "\n".join(f" {' '.join(map(without_possessive, TERM.findall(each)))} " for each in sentences)


class GroundedSymbols(Guarantee):
    """Apart from ordinary punctuation, a symbol is the article's, or stands for one of its words."""

    _ORDINARY = "w.,:;?!-–—'\"‘’“”()/"
    _NAMED = (
        ("%", "per ?cent"),
        ("$", "dollar|USD"),
        ("£", "pound|GBP"),
        ("€", r"euros?\b|EUR\b"),
        ("¥", r"yen\b"),
        ("₹", r"rupee|\bRs\b|INR"),
    )

    def __init__(self, article: str) -> None:
        self.article = article

    def admits(self, chunk: Chunk) -> bool:
        return chunk.shape == "w" or all(mark in self._ORDINARY or self._has(mark) for mark in chunk.shape)

    def _has(self, mark: str) -> bool:
        # These two stand for text that was lost, in an article as in a headline.
        if mark in "⁇\ufffd":
            return False
        return mark in self.article or any(mark == sign and re.search(name, self.article) for sign, name in self._NAMED)
