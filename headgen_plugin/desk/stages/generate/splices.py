"""What it costs a headline to depart from its article's wording.

A small model goes wrong where it leaves the sentence that it was copying: it guesses a verb, joins halves of two
phrases, or stops too soon. Such a place is a splice. From "An attack on the prison was repelled", the headline "Prison
repelled" skips to the middle of the subject. Good headlines skip words too, so a splice isn't forbidden, but has a
price in log-probability.

The headline's content words are matched with those of the article's opening, and it pays for the cheapest matching. A
*phrase* here is a run of content words, and a *link* is a word between two phrases, such as "on" or "and".
"""

from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from headgen_plugin.desk.stages.generate.draft import Term
from headgen_plugin.desk.text.english import ARTICLES, AUXILIARIES, IRREGULAR_VERBS, MODALS, TIME_WORDS
from headgen_plugin.desk.text.terms import TERM, fold, is_content, root

NEW_WORD = 5.0
WRONG_LINK = 2.5  # A preposition or conjunction is added, changed or dropped.
CUT_PHRASE = 3.0  # Leaving a word that runs straight on into another.
NO_VERB = 3.0
JUMP = 0.3
SKIPPED_LINK = 0.5  # Also for each one before the headline's first word, since a subject comes early.
FAR_JUMP = 2.5  # Backwards, or into another sentence. Skipped links cost no more than this.
_SENTENCES = 4
_FINITE = MODALS | {"are", "is"}
_VERB_MARKS = MODALS | AUXILIARIES | {"to"}
_FREE = ARTICLES | AUXILIARIES | {"its", "their", "will"}


class _Place(NamedTuple):
    """A content word of the article, and how it is joined to its neighbours."""

    sentence: int
    phrase: int  # Where its run of content words starts.
    links: frozenset[str]  # The linking words before that run.
    links_so_far: int  # In its sentence.
    runs_on: bool  # Whether its phrase goes on, or it takes an object.
    verb: bool


class _Aligned(NamedTuple):
    """The start of a headline, aligned with the article."""

    costs: dict[int | None, float]  # The lowest price so far, for each place that its last matched word could be.
    links: frozenset[str] = frozenset()  # Those that it has written since that word.
    verb: bool = False  # Whether it has one yet.


class Splices:
    """The prices for one article, which has a sentence a line. Each is multiplied by `weight`."""

    def __init__(self, article: str, weight: float) -> None:
        self.weight = weight
        self.places: list[_Place] = []
        self.by_root: dict[str, list[int]] = defaultdict(list)
        self._keys: list[str] = []
        for number, sentence in enumerate(article.split("\n", _SENTENCES)[:_SENTENCES]):
            self._index(number, sentence)
        self._keys.sort()
        self._readings: dict[tuple[Term, ...], _Aligned] = {(): _Aligned({None: 0.0})}

    def may_continue(self, chunk: str) -> bool:
        """Whether a half-written word could become one of the article's, and so can't be priced yet."""
        key = fold(chunk)
        at = bisect_right(self._keys, key)
        return bool(key) and at < len(self._keys) and self._keys[at].startswith(key) and root(key) not in self.by_root

    def cost(self, terms: tuple[Term, ...], finished: bool = False) -> float:
        """The price of a headline's terms so far, in log-probability. A finished one also pays for how it stops."""
        reading = self._read(terms)
        if not finished:
            return self.weight * min(reading.costs.values())
        ends = (cost + self._stop(at, reading.links) for at, cost in reading.costs.items())
        return self.weight * (min(ends) + (0.0 if reading.verb else NO_VERB))

    def _index(self, number: int, sentence: str) -> None:
        """Add a place for each of the sentence's content words."""
        terms = list(TERM.finditer(sentence))
        keys = [fold(term[0]) for term in terms]
        self._keys += keys
        links, count, phrase, in_phrase = frozenset[str](), 0, 0, False
        for at, (term, key) in enumerate(zip(terms, keys, strict=True)):
            if not is_content(term[0]):
                links |= _as_link(key)
                continue
            if not in_phrase:
                phrase, count = len(self.places), count + bool(links)
            following = terms[at + 1] if at + 1 < len(terms) else None
            joined = following is not None and sentence[term.end() : following.start()] in (" ", "-")
            in_phrase = joined and is_content(terms[at + 1][0]) and keys[at + 1] not in TIME_WORDS
            verb = term[0].islower() and _is_verb(key, keys[at - 1] if at else "")
            runs_on = in_phrase or (joined and keys[at + 1] in ARTICLES)
            self.by_root[root(key)].append(len(self.places))
            self.places.append(_Place(number, phrase, links, count, runs_on, verb))
            if not in_phrase:
                links = frozenset()

    def _read(self, terms: tuple[Term, ...]) -> _Aligned:
        reading = self._readings.get(terms)
        if reading is None:
            reading = self._readings[terms] = self._advance(self._read(terms[:-1]), terms[-1])
        return reading

    def _advance(self, reading: _Aligned, term: Term) -> _Aligned:
        """The alignment with one more term of the headline."""
        key = fold(term.text)
        if term.required:
            return _Aligned({None: min(reading.costs.values())}, verb=reading.verb)
        if not term.content:
            return _Aligned(reading.costs, reading.links | _as_link(key), reading.verb or key in _FINITE)
        starts, ends = reading.costs.items(), self.by_root.get(root(key))
        if not ends:
            # A word that the opening lacks is most often the headline's verb, so it doesn't also pay NO_VERB.
            return _Aligned({at: cost + NEW_WORD for at, cost in starts}, reading.links, verb=True)
        costs: dict[int | None, float] = {
            end: min(cost + self._move(at, reading.links, end) for at, cost in starts) for end in ends
        }
        return _Aligned(costs, verb=reading.verb or any(self.places[end].verb for end in ends))

    def _move(self, start: int | None, links: frozenset[str], end: int) -> float:
        """The price of going from one of the article's content words to another, by way of the headline's `links`."""
        to = self.places[end]
        if start is None:
            return min(SKIPPED_LINK * to.links_so_far, FAR_JUMP)
        origin = self.places[start]
        if origin.phrase == to.phrase and start < end:
            return WRONG_LINK * len(links - {"to"}) + JUMP * (end > start + 1)
        # A headline's "to" before a verb is its future tense.
        added = links - to.links - ({"to"} if to.verb else set())
        cost = WRONG_LINK * (len(added) or bool(to.links and not links))
        if to.phrase == start + 1 and origin.sentence == to.sentence:
            return cost + JUMP * (end > start + 1)
        cost += JUMP + CUT_PHRASE * origin.runs_on
        if end <= start or origin.sentence != to.sentence:
            return cost + FAR_JUMP
        return cost + min(SKIPPED_LINK * (to.links_so_far - origin.links_so_far), FAR_JUMP)

    def _stop(self, at: int | None, links: frozenset[str]) -> float:
        """The price of ending the headline after this word of the article."""
        if at is None:
            return 0.0
        following = self.places[at + 1].links if at + 1 < len(self.places) else links
        return CUT_PHRASE * self.places[at].runs_on + WRONG_LINK * len(links - following)


def _as_link(word: str) -> frozenset[str]:
    """The word as a set of links. It is empty for an article or auxiliary, which headlines add and drop freely."""
    return frozenset() if word in _FREE else frozenset({word})


def _is_verb(word: str, before: str) -> bool:
    return before not in ARTICLES and (word.endswith("ed") or word in IRREGULAR_VERBS or before in _VERB_MARKS)
