"""Where an article has each word of a headline. It is found from the two texts, so it holds for any writer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from headgen_plugin.desk.stages.check.alignment import Alignment, Mention
from headgen_plugin.desk.stages.check.amounts import amounts, is_same
from headgen_plugin.desk.stages.check.missing import PEOPLE
from headgen_plugin.desk.stages.check.scopes import parse
from headgen_plugin.desk.stages.check.sentence import Word, key_of, likeness
from headgen_plugin.desk.stages.read import Reading
from headgen_plugin.desk.text import tags
from headgen_plugin.desk.text.spans import Span
from headgen_plugin.desk.text.terms import TERM, fold, without_possessive

_CHUNK = re.compile(r"\S+")
_SAME_WORD = 0.5
"""What it is worth to be the word itself and not a synonym. A word that a sentence shares is worth up to 1."""
_REACH = 2
"""How many words a small word may stand from its neighbour: "in" is two from "Ansel" in "in Port Ansel"."""


@dataclass
class PlacedWord:
    """A word of a headline, and where the article has it.

    `span` is of the headline. `place` is of the article as it was given, or None if that lacks the word.
    """

    span: Span
    place: Span | None
    sentence: Span | None
    """None also for a place outside the sentences that are read, such as the dateline."""


@dataclass
class Evidence:
    """A headline's words, in order. A phrase with one meaning, such as "calls off", is one word."""

    headline: str
    words: list[PlacedWord]


def evidence(reading: Reading, headline: str) -> Evidence:
    places = _Places(Alignment(reading, parse(headline)))
    return Evidence(headline, [places.of(word) for word in places.headline.words])


class _Places:
    def __init__(self, alignment: Alignment) -> None:
        self.alignment, self.reading, self.headline = alignment, alignment.reading, alignment.headline
        self.mentions = {word: found for word in alignment.content if (found := self._best_mention(word))}

    def of(self, word: Word) -> PlacedWord:
        mention = self.mentions.get(word) if word.is_content else self._beside_a_neighbour(word)
        place = self._amount(word, mention)
        if place is None and mention:
            place = self._in_article(mention.number, Span(mention.word.start, mention.word.end))
        if place is None and word.is_content:
            place = next(self._anywhere(word), None)
        holding = (span for span in self.reading.spans if place and span.start <= place.start < span.end)
        return PlacedWord(Span(word.start, word.end), place, next(holding, None))

    def _best_mention(self, word: Word) -> Mention | None:
        """In the sentence that is most like the headline, and there in the likest company."""
        ours = self.headline.company(word)

        def fit(mention: Mention) -> float:
            company = likeness(ours, mention.sentence.company(mention.word))
            return self.alignment.scores[mention.number] + company + _SAME_WORD * (mention.word.key == word.key)

        return max(self.alignment.mentions(word.sense, self.alignment.closest(word)), key=fit, default=None)

    def _beside_a_neighbour(self, word: Word) -> Mention | None:
        """A small word is all over an article, so it has a place only beside that of the word that it goes with."""
        following = [each for each in self.headline.after(word, _REACH) if each.is_content][:1]
        preceding = [each for each in self.headline.before(word, _REACH) if each.is_content][-1:]
        for neighbour in following + preceding:
            if neighbour in self.mentions:
                number, sentence, theirs = self.mentions[neighbour]
                near = (
                    sentence.before(theirs, _REACH)[::-1] if neighbour in following else sentence.after(theirs, _REACH)
                )
                if same := next((each for each in near if each.low == word.low), None):
                    return Mention(number, sentence, same)
        return None

    def _amount(self, word: Word, mention: Mention | None) -> Span | None:
        """The whole of the same amount, however each writes it: "$22m" is at "22 million"."""
        ours = (
            each for each in amounts(self.headline.text) if each.span.start < word.end and word.start < each.span.end
        )
        if (amount := next(ours, None)) is None:
            return None
        same = [
            (number, theirs.span)
            for number, sentence in enumerate(self.reading.sentences)
            for theirs in amounts(sentence)
            if is_same(amount, theirs)
        ]

        def fit(found: tuple[int, Span]) -> tuple[float, bool]:
            number, span = found
            is_mention = (
                mention is not None and mention.number == number and span.start <= mention.word.start < span.end
            )
            return self.alignment.scores[number], is_mention

        return self._in_article(*max(same, key=fit)) if same else None

    def _in_article(self, number: int, span: Span) -> Span | None:
        """A span of a cleaned sentence, in the text that was given. A word that cleaning changed is taken whole."""
        pieces = []
        for chunk, given in zip(
            _CHUNK.finditer(self.reading.sentences[number]), self.reading.word_spans[number], strict=False
        ):
            start, end = max(span.start, chunk.start()), min(span.end, chunk.end())
            if start < end and given.start < given.end:
                shift = given.start - chunk.start()
                pieces.append(Span(start + shift, end + shift) if given.end - shift == chunk.end() else given)
        return Span(pieces[0].start, pieces[-1].end) if pieces else None

    @cached_property
    def _shown(self) -> str:
        return tags.blanked(self.reading.article.text)

    @cached_property
    def _terms(self) -> dict[str, Span]:
        """Each term of the whole text, where it first stands."""
        first: dict[str, Span] = {}
        for match in TERM.finditer(self._shown):
            if match[0] not in first:
                first[match[0]] = Span(*match.span())
        return first

    def _anywhere(self, word: Word) -> Iterator[Span]:
        """In the dateline or past the sentences that are read; or as a name's long form, or its people's name."""
        yield from (span for term, span in self._terms.items() if key_of(term) == word.key)
        name = without_possessive(word.text).replace(".", "")
        if name.isupper() and name.isalpha() and len(name) > 1:
            long_form = r"\w+\s(?:(?:of|and|for|the|on)\s){0,2}".join(name)
            yield from (Span(*match.span()) for match in re.finditer(rf"\b{long_form}\w+", self._shown))
        if name.istitle():
            yield from (span for term, span in self._terms.items() if term.istitle() and _land(term) == _land(name))


def _land(name: str) -> str:
    """What "Italy" and "Italian" share."""
    return PEOPLE.sub("", fold(without_possessive(name)))
