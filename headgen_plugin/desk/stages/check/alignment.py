"""Which sentences of an article bear on a headline, and where they have its words."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from headgen_plugin.desk.corpus.pasted import pasted_text
from headgen_plugin.desk.stages.check.scopes import CUE_SIGNS, parse
from headgen_plugin.desk.stages.check.sentence import PHRASE_SENSES, Sentence, Word, sense_of
from headgen_plugin.desk.stages.read import Reading
from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.desk.text.segmenting import MAX_ARTICLE_CHARS
from headgen_plugin.desk.text.terms import TERM

# A sentence bears on a headline if it has this share of what the closest sentence has.
_BEARING = 0.7
_MOST_BEARING = 4
_MOST_EVIDENCE = 3


class Mention(NamedTuple):
    """A place where the article has a word of the headline."""

    number: int
    """Of the sentence."""
    sentence: Sentence
    word: Word


@lru_cache(maxsize=2_000)
def _senses(sentence: str) -> frozenset[str]:
    return frozenset(map(sense_of, TERM.findall(sentence)))


def plain_text(reading: Reading) -> str:
    """The article with what isn't read as a sentence, such as its dateline."""
    return clean_line(pasted_text(reading.article.text)[:MAX_ARTICLE_CHARS]) or " ".join(reading.sentences)


class Alignment:
    """A headline beside its article. Only the sentences that matter are parsed, which keeps a check quick."""

    def __init__(self, reading: Reading, headline: Sentence) -> None:
        self.reading = reading
        self.headline = headline
        self.content = [word for word in headline.words if word.is_content]
        wanted = {word.sense for word in self.content}
        self.shared = [_senses(sentence) & wanted for sentence in reading.sentences]
        """For each sentence, the senses that it shares with the headline."""
        counts = Counter(chain.from_iterable(self.shared))
        # A word that is all over the article says little about which sentence is meant.
        self.weights = {sense: 1 / (1 + 0.3 * math.log(count)) for sense, count in counts.items()}
        self.scores = [self.weight(shared) for shared in self.shared]

    def weight(self, senses: frozenset[str]) -> float:
        return math.fsum(self.weights[sense] for sense in senses)

    @cached_property
    def text(self) -> str:
        return plain_text(self.reading)

    @cached_property
    def ranked(self) -> list[int]:
        """The sentences that share a word with the headline, closest first."""
        return sorted((n for n, score in enumerate(self.scores) if score), key=lambda n: -self.scores[n])

    @cached_property
    def bearing(self) -> list[int]:
        return [n for n in self.ranked[:_MOST_BEARING] if self.scores[n] >= _BEARING * self.scores[self.ranked[0]]]

    @cached_property
    def covering(self) -> list[int]:
        """The closest sentence, then each that adds most of the headline's other words."""
        chosen: list[int] = []
        covered: frozenset[str] = frozenset()
        while self.ranked and len(chosen) < _MOST_EVIDENCE:
            best = max(self.ranked, key=lambda n: self.weight(self.shared[n] - covered))
            if self.shared[best] <= covered:
                break
            chosen.append(best)
            covered |= self.shared[best]
        return chosen

    def sentence(self, number: int) -> Sentence:
        return parse(self.reading.sentences[number])

    def having(self, senses: Collection[str]) -> list[int]:
        """The sentences that have one of the senses, whether or not the headline has it."""
        return [n for n, sentence in enumerate(self.reading.sentences) if not _senses(sentence).isdisjoint(senses)]

    def mentions(self, sense: str, numbers: list[int]) -> Iterator[Mention]:
        for number in numbers:
            sentence = self.sentence(number)
            yield from (Mention(number, sentence, word) for word in sentence.words if word.sense == sense)

    def closest(self, word: Word) -> list[int]:
        """The sentences that have a word of the headline, and are most like the headline."""
        having = [n for n in self.ranked if word.sense in self.shared[n]][:_MOST_BEARING]
        close = [n for n in having if self.scores[n] >= _BEARING * self.scores[having[0]]]
        # A phrase, such as "stepped down", shows only once a sentence is parsed.
        return close or (self.bearing if word.sense in PHRASE_SENSES else [])

    def may_qualify(self, number: int) -> bool:
        """False if the sentence has no scope, which is known without parsing it."""
        sentence = self.reading.sentences[number]
        return not _senses(sentence).isdisjoint(CUE_SIGNS) or "n't" in sentence or "n’t" in sentence
