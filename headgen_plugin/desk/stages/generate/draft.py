"""A headline in the making, as the guarantees see it: whole words only."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from headgen_plugin.desk.text.numbers import is_number
from headgen_plugin.desk.text.terms import TERM, is_content, stem, stems


class Term(NamedTuple):
    """A word or a number. `content` is false for a word of grammar, such as "the"."""

    text: str
    stem: str
    content: bool
    required: bool  # Part of a phrase that the user asked for.


class Chunk(NamedTuple):
    """A piece of a headline: what stands between two spaces, or a required phrase with the punctuation after it."""

    text: str
    phrase: str  # The required phrase that it starts with, if any.
    terms: tuple[Term, ...]
    shape: str  # Its punctuation, with "w" for each term or required phrase: '("w-w",'.
    numeric: bool

    @property
    def stems(self) -> tuple[str, ...]:
        return stems(self.text)


class Draft(NamedTuple):
    """The start of a headline, up to its last whole chunk."""

    text: str = ""
    chunks: tuple[Chunk, ...] = ()
    terms: tuple[Term, ...] = ()

    def plus(self, chunk: Chunk) -> "Draft":
        text = f"{self.text} {chunk.text}" if self.text else chunk.text
        return Draft(text, (*self.chunks, chunk), self.terms + chunk.terms)


@lru_cache(maxsize=50_000)
def parse_chunk(text: str, phrase: str = "") -> Chunk:
    if text.isalpha() and not phrase:
        return Chunk(text, "", (Term(text, stem(text), is_content(text), False),), "w", is_number(text))
    words = TERM.findall(text)
    terms = tuple(Term(word, stem(word), is_content(word), bool(phrase)) for word in words)
    if phrase:
        return Chunk(text, phrase, terms, "w" + re.sub("^['’]s", "", text[len(phrase) :]), numeric=False)
    return Chunk(text, phrase, terms, TERM.sub("w", text), any(map(is_number, words)))


class Guarantee:
    """One promise about a headline. It is asked after each word, and again before the end."""

    def admits(self, chunk: Chunk) -> bool:
        """Whether the chunk may stand anywhere at all. The answer is remembered."""
        return True

    def allows(self, draft: Draft) -> bool:
        """Whether the draft's last chunk may follow the others, which have been allowed already."""
        return True

    def owed(self, draft: Draft) -> int:
        """At least how many more characters the draft needs. The search keeps room for them."""
        return 0

    def endings(self, draft: Draft, chunk: str) -> Iterable[str]:
        """Ways to finish the chunk after the draft, where it allows so few that a speller would miss them."""
        return ()

    def accepts(self, draft: Draft) -> bool:
        """Whether the headline may end here."""
        return self.owed(draft) == 0


Limits = Callable[[Sequence[Guarantee]], list[Guarantee]]
"""Given the other guarantees, those that measure the final text, in place of MinLength and MaxLength."""
