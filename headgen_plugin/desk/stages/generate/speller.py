"""How a word that has been started can go on. It lets the search refuse a dead end at its first subword."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter

import numpy as np

from headgen_plugin.desk.stages.generate.grounding import GroundedWords
from headgen_plugin.desk.stages.generate.quantities import GroundedNumbers
from headgen_plugin.desk.text.english import FUNCTION_WORDS
from headgen_plugin.desk.text.terms import DOTTED, TERM, fold

_OPEN_TERM = re.compile(rf"(?:{TERM.pattern})[-–.,:/'’]?$")
_MARKS = ".,:;?!-'\"”’)]%"
_TRIES = 4


class Pieces:
    """A vocabulary, indexed by what its ids spell."""

    def __init__(self, spellings: Sequence[bytes]) -> None:
        self.spellings = spellings
        self.widths = np.array([len(spelling.decode(errors="ignore")) for spelling in spellings])
        self._longest = max(map(len, spellings))
        self.spelled = np.array([bool(spelling) for spelling in spellings])
        self.texts: list[str | None] = []  # None for an id that isn't whole characters.
        self._by_text: dict[str, list[int]] = defaultdict(list)
        self._by_byte: dict[int, int] = {}
        for token, spelling in enumerate(spellings):
            try:
                text = spelling.decode()
            except UnicodeDecodeError:
                self.texts.append(None)
                if len(spelling) == 1:
                    self._by_byte[spelling[0]] = token
            else:
                self.texts.append(text)
                self._by_text[fold(text)].append(token)

    def starting(self, texts: Iterable[str]) -> list[int]:
        """The ids that spell the start of any of the folded texts, in any case."""
        starts = {text[:end] for text in texts for end in range(1, min(len(text), self._longest) + 1)}
        return [token for start in starts for token in self._by_text.get(start, ())]

    def next_bytes(self, characters: Iterable[str], partial: bytes) -> list[int]:
        """The ids that carry on from `partial` towards one of the characters."""
        rests = (code[len(partial) :] for code in map(str.encode, characters) if code.startswith(partial))
        return [self._by_byte[rest[0]] for rest in rests if rest[0] in self._by_byte]


class WordList:
    """Words that can be looked up by their folded start."""

    def __init__(self, words: Iterable[str], pieces: Pieces) -> None:
        self._words = {fold(word): word for word in sorted(words, reverse=True)}
        self._keys = sorted(self._words)
        self._pieces = pieces
        self._endings: dict[str, list[str]] = {}
        self._tokens: dict[str, np.ndarray] = {}

    def __contains__(self, key: str) -> bool:
        return key in self._words

    def endings(self, start: str) -> list[str]:
        """The few shortest ways to finish a word."""
        if start not in self._endings:
            shortest = sorted(self._longer(start), key=len)[:_TRIES]
            if not shortest:
                return []
            self._endings[start] = [self._words[key][len(start) :] for key in shortest]
        return self._endings[start]

    def tokens(self, start: str) -> np.ndarray:
        """The ids that carry on a word, or that open one if `start` is a space."""
        if start not in self._tokens:
            rests = (
                [" " + key for key in self._keys] if start == " " else [k[len(start) :] for k in self._longer(start)]
            )
            if not rests:
                return np.empty(0, dtype=int)
            self._tokens[start] = np.array(self._pieces.starting(rests), dtype=int)
        return self._tokens[start]

    def _longer(self, start: str) -> list[str]:
        return self._keys[bisect_left(self._keys, start + "\0") : bisect_left(self._keys, start + "\U0010ffff")]


def common_words(lexicon: Collection[str], pieces: Pieces) -> WordList:
    return WordList({*lexicon, *FUNCTION_WORDS}, pieces)


class FreeSpeller:
    """The speller for a search without grounding: any letters may follow any others."""

    def __init__(self, pieces: Pieces) -> None:
        self.pieces = pieces

    def may_be_whole(self, chunk: str) -> bool:
        """False if the chunk is surely no word, which is quicker to tell than by asking the guarantees."""
        return True

    def endings(self, chunk: str) -> Iterable[str]:
        """Texts to try after an unfinished chunk. If one of them leads anywhere, the chunk may stay."""
        return ("q", "qq")

    def characters(self, partial: bytes) -> Iterable[str]:
        """Characters to try for the first bytes of one."""
        return ("é",)

    def tokens(self, chunk: str, partial: bytes, can_close: bool) -> np.ndarray:
        """A mask of the ids that may come next."""
        return self.pieces.spelled.copy()


class GroundedSpeller(FreeSpeller):
    """The speller for a grounded search: it spells only the article's words and numbers, and the common words."""

    def __init__(
        self, pieces: Pieces, common: WordList, article: str, words: GroundedWords, numbers: GroundedNumbers
    ) -> None:
        super().__init__(pieces)
        self.article = article
        self.common = common
        spellings = {word + "." if "." in word and DOTTED.fullmatch(word) else word for word in words.spellings}
        number_terms = {term for phrase in numbers.spellings for term in phrase.lstrip("-").split()}
        number_terms |= {term[2:] for term in number_terms if term.startswith("0.")}
        self._negatives = sorted(phrase[1:].split()[0] for phrase in numbers.spellings if phrase[0] == "-")
        self._fractions = sorted(term[2:] for term in number_terms if term.startswith("0."))
        self.from_article = WordList(spellings | words.inflected | number_terms, pieces)

    own = property(attrgetter("from_article"), doc="Its released name.")

    def may_be_whole(self, chunk: str) -> bool:
        return not chunk.isalpha() or (key := chunk.lower()) in self.common or key in self.from_article

    def endings(self, chunk: str) -> Iterator[str]:
        start = _open_term(chunk)
        if start:
            yield from self.from_article.endings(start)
            yield from self.common.endings(start)
        if chunk.endswith(("'", "’")):
            yield "s"
        elif chunk in ("-", "−", "."):
            yield from self._fractions if chunk == "." else self._negatives
        if not chunk[-1:].isalnum():
            yield from self._short_words

    def characters(self, partial: bytes) -> Iterable[str]:
        return [character for character in self._rare_characters if character.encode().startswith(partial)]

    def tokens(self, chunk: str, partial: bytes, can_close: bool) -> np.ndarray:
        mask = np.zeros(len(self.pieces.spellings), dtype=bool)
        mask[self.pieces.next_bytes(self._rare_characters, partial)] = True
        if partial:
            return mask
        starts = {_open_term(chunk)}
        if not chunk[-1:].isalnum():
            starts.add("")
        if can_close:
            starts.add(" ")
            mask[self.pieces.starting(_MARKS)] = True
        for start in starts:
            mask[self.from_article.tokens(start)] = mask[self.common.tokens(start)] = True
        return mask

    @cached_property
    def _rare_characters(self) -> list[str]:
        characters = set(self.article)
        return sorted(character for character in characters if not character.isascii() and character.isprintable())

    @cached_property
    def _short_words(self) -> list[str]:
        """Words to try where any word could start. "up" is as short as a last word can be."""
        words = {word for word in TERM.findall(self.article, 0, 400) if fold(word) not in FUNCTION_WORDS}
        return ["up", *sorted(words, key=lambda word: (len(word), word))[:_TRIES]]


def _open_term(chunk: str) -> str:
    if chunk.isalpha():
        return fold(chunk)
    match = _OPEN_TERM.search(chunk)
    return fold(match[0]) if match else ""
