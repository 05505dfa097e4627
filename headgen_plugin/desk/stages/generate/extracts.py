"""The last resort, for when the model's own choices lead nowhere: it picks among runs of the article's words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from headgen_plugin.desk.stages.generate.guide import HeadlineGuide, Node
from headgen_plugin.desk.text.terms import DOTTED, TERM
from headgen_plugin.desk.text.vocabulary import Vocabulary

_MAX_WORDS = 120  # How far into the article to look.
_MAX_TRIES = 20_000
_PER_START = 8


class ExtractGuide:
    """Keeps a search to a list of headlines that already meet every guarantee. A position is the ids so far."""

    start: tuple[int, ...] = ()
    banks = 1

    def __init__(self, guide: HeadlineGuide, article: str, vocabulary: Vocabulary, max_tokens: int, count: int) -> None:
        encoded = ((text, tuple(vocabulary.encode(text))) for text in _Extracts(guide, article))
        # A vocabulary that loses letters would write something other than what was checked.
        usable = (
            tokens
            for text, tokens in encoded
            if len(tokens) <= max_tokens
            and b"".join(vocabulary.spellings[token] for token in tokens).strip() == text.encode()
        )
        self.headlines = set(islice(usable, count))
        self.following: dict[tuple[int, ...], set[int]] = defaultdict(set)
        for tokens in self.headlines:
            for length, token in enumerate(tokens):
                self.following[tokens[:length]].add(token)

    def bank(self, position: tuple[int, ...]) -> int:
        return 0

    def extend(self, position: tuple[int, ...], token: int) -> None:
        return None

    def proposals(self, position: tuple[int, ...]) -> list[tuple[int, tuple[int, ...]]]:
        return [(token, (*position, token)) for token in sorted(self.following[position])]

    def shortlist(self, position: tuple[int, ...]) -> np.ndarray:
        return np.empty(0, dtype=int)

    def can_end(self, position: tuple[int, ...]) -> bool:
        return position in self.headlines

    def cost(self, position: tuple[int, ...], finished: bool = False) -> float:
        return 0.0


class _Extracts:
    """Headlines made of the required phrases and then the article's words, in order, skipping those that don't fit."""

    def __init__(self, guide: HeadlineGuide, article: str) -> None:
        self.guide = guide
        terms = (match[0] for match in islice(TERM.finditer(article), _MAX_WORDS))
        self.words = [term + "." if DOTTED.fullmatch(term) else term for term in terms]
        self.tries = 0

    def __iter__(self) -> Iterator[str]:
        node: Node | None = self.guide.start.node
        for phrase in self.guide.phrases:
            node = node and self.guide.add(node, phrase, phrase)
        if node is None:
            return
        if node.draft.text and self.guide.accepts(node):
            yield node.draft.text
        for start in range(len(self.words)):
            if first := self.guide.add(node, self.words[start]):
                self.tries = _MAX_TRIES // len(self.words)
                yield from islice(self._grown(first, self.words[start + 1 :] + self.words[:start]), _PER_START)

    def _grown(self, node: Node, words: Sequence[str]) -> Iterator[str]:
        if self.guide.accepts(node):
            yield node.draft.text
        for index, word in enumerate(words):
            self.tries -= 1
            if self.tries < 0:
                return
            if longer := self.guide.add(node, word):
                yield from self._grown(longer, words[index + 1 :])
