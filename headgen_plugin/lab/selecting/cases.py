"""Training cases. The corpora put the news first, so most cases put something else before it.

That is the article's own quotations and later sentences, and the model-written lines in `stock/`.
"""

import random
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from headgen_plugin.desk.stages.select.features import WINDOW, SentenceFeatures, sentence_of
from headgen_plugin.desk.text.languages import ENGLISH

STOCK = Path(__file__).with_name("stock")
STORY_SENTENCES = 10
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "today", "yesterday")
_LABELS = ("Topics:", "Tags:", "Filed under:", "Related topics:", "More on:", "Categories:", "Keywords:", "See also:")


class Story(NamedTuple):
    """An article to make cases of. `key` is the place of the sentence that is closest to its headline."""

    texts: Sequence[str]
    sentences: Sequence[SentenceFeatures]
    key: int


class SelectionCase(NamedTuple):
    """One training example: sentences, the place of the news among them, and which are no part of the story."""

    sentences: list[SentenceFeatures]
    key: int
    furniture: list[bool]


def closest(headline: str, sentences: Sequence[SentenceFeatures]) -> int | None:
    """The sentence with most of the headline's topics, or None if none has half of them.

    A later sentence must be well ahead of the first, since one more shared word is as often chance.
    """
    topics = sentence_of(headline, {}).topics
    shared = [len(topics & sentence.topics) for sentence in sentences]
    if not topics or 2 * max(shared, default=0) < len(topics):
        return None
    return shared.index(max(shared)) if max(shared) > shared[0] + 2 or shared[0] < 2 else 0


def story_of(headline: str, texts: Sequence[str], rows: Mapping[str, int]) -> Story | None:
    texts = texts[:STORY_SENTENCES]
    sentences = [sentence_of(text, rows) for text in texts]
    key = closest(headline, sentences)
    return None if key is None or len(texts) < 3 else Story(texts, sentences, key)


class CaseMaker:
    """Makes a new random case of a story each time."""

    def __init__(self, rows: Mapping[str, int], seed: int) -> None:
        self.rows = rows
        self.random = random.Random(seed)
        self.stock = {path.stem: path.read_text(encoding="utf-8").splitlines() for path in STOCK.glob("*.txt")}
        self.days = {rows[day] for day in _DAYS if day in rows}
        self._read = cache(lambda text: sentence_of(text, rows))
        self._split = cache(ENGLISH.sentences)

    def case(self, story: Story) -> SelectionCase:
        if story.key:
            return SelectionCase(list(story.sentences), story.key, [False] * len(story.sentences))
        lead, body = self._lead(story), list(story.sentences[1:])
        furniture = self._furniture(story) if self._chance(0.3) else []
        delay = self._delay(story, body) if self._chance(0.45) else []
        body = body[: self.random.randint(1, WINDOW + 2)]
        rest = [(sentence, False) for sentence in body]
        # Real articles have colour and furniture after their news too.
        if self._chance(0.15):
            at = self.random.randint(0, len(rest))
            rest[at:at] = [(sentence, True) for sentence in self._furniture(story)]
        if self._chance(0.2):
            at = self.random.randint(0, len(rest))
            rest[at:at] = [(sentence, False) for sentence in self._opening(story)]
        if self._chance(0.12):  # So that a written lead isn't the key merely because it is written.
            rest.insert(self.random.randint(0, len(rest)), (self._about(self._line("leads"), story, 3), False))
        marked = [*((each, True) for each in furniture), *((each, False) for each in (*delay, lead)), *rest]
        return SelectionCase([each for each, _ in marked], len(furniture) + len(delay), [mark for _, mark in marked])

    def _lead(self, story: Story) -> SentenceFeatures:
        """The story's lead, at times without its day; or a written one, since the corpora are mostly politics."""
        lead = story.sentences[0]
        if self._chance(0.25):
            written = self._read(self._line("leads"))
            return written._replace(topics=self._some(lead.topics, len(written.topics)))
        days = [at for at, row in enumerate(lead.rows) if row in self.days]
        if not days or len(lead.rows) < 6 or self._chance(0.5):
            return lead
        dropped = {*days, *(at - 1 for at in days if lead.rows[at - 1] == self.rows.get("on"))}
        kept = [at for at in range(len(lead.rows)) if at not in dropped]
        return SentenceFeatures([lead.rows[at] for at in kept], [lead.shapes[at] for at in kept], lead.topics)

    def _delay(self, story: Story, body: list[SentenceFeatures]) -> list[SentenceFeatures]:
        """What holds up the news. Sentences that are moved up are taken out of `body`."""
        delay = []
        for _ in range(self.random.choice((1, 1, 2, 2, 3))):
            quotations = [at for at, each in enumerate(body) if each.rows[0] == self.rows.get('"')]
            if self._chance(0.7) or len(body) < 3:
                delay += self._opening(story)
            elif quotations and self._chance(0.7):
                delay.append(body.pop(self.random.choice(quotations)))
            else:
                delay.append(body.pop(self.random.randrange(2, len(body))))
        return delay

    def _opening(self, story: Story) -> list[SentenceFeatures]:
        texts = self._split(self._line("openings"))
        return [self._about(text, story, 3) for text in texts[: self.random.randint(1, 4)]]

    def _furniture(self, story: Story) -> list[SentenceFeatures]:
        found = []
        for _ in range(self.random.choice((1, 1, 2, 3))):
            kind = self.random.random()
            if kind < 0.3:
                found += [self._about(text, story, 6) for text in self._split(self._caption())]
            elif kind < 0.37:
                found.append(sentence_of(self._topics_line(story), self.rows))
            else:
                found += [self._about(text, story, 1) for text in self._split(self._line("furniture"))]
        return found

    def _caption(self) -> str:
        caption = self._line("captions")
        is_dated = any(day in caption.lower() for day in _DAYS) or any(map(str.isdigit, caption))
        if not is_dated and self._chance(0.6):
            caption = caption.removesuffix(".") + self._line("dates")
        return f"{caption} {self._line('credits')}" if self._chance(0.7) else caption

    def _topics_line(self, story: Story) -> str:
        words = [word for word in " ".join(story.texts).split() if word.isalpha() and len(word) > 4] or ["news"]
        sizes = self.random.choices((1, 1, 2), k=self.random.randint(2, 6))
        topics = [" ".join(self.random.choices(words, k=size)) for size in sizes]
        listed = self.random.choice((", ", ", ", " | ")).join(t.title() if self._chance(0.5) else t for t in topics)
        return f"{self.random.choice(_LABELS)} {listed}"

    def _about(self, text: str, story: Story, most: int) -> SentenceFeatures:
        """A written sentence that shares some topics with the story, as a real one would."""
        sentence = self._read(text)
        count = min(self.random.randint(0, most), len(sentence.topics) // 2)
        shared = self._some(self.random.choice(story.sentences[:WINDOW]).topics, count)
        return sentence._replace(topics=self._some(sentence.topics, len(sentence.topics) - len(shared)) | shared)

    def _some(self, topics: frozenset[str], count: int) -> frozenset[str]:
        return frozenset(self.random.sample(sorted(topics), min(count, len(topics))))

    def _line(self, kind: str) -> str:
        return self.random.choice(self.stock[kind])

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability


Case = SelectionCase  # Its released name.
