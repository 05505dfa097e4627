"""From the scores of an article's sentences to the passage that a model writes from."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Passage
from headgen_plugin.desk.stages.read import Reading
from headgen_plugin.desk.stages.select.selector import Selector, SentenceScores
from headgen_plugin.desk.text.terms import contains, is_content, stems
from headgen_plugin.errors import UserError

FURNITURE = 0.8
"""A sentence that is furniture with more than this probability is left out."""
OPENING_ODDS = 10.0
"""How many times likelier than the story's first sentence a later one must be to take its place."""
REACH, DECAY = 8, 0.8
"""Past this many sentences of the story, which is as far as training cases go, each further one counts for less."""
_PRONOUNS = ("He ", "She ", "They ", "His ", "Her ", "Their ")


def select(reading: Reading, pipeline: TextPipeline, options: Options, selector: Selector | None = None) -> Passage:
    """The sentences that the user chose, or else the selector, or else the opening, as far as the model has room."""

    def fitting(numbers: Sequence[int]) -> list[int]:
        return list(numbers[: pipeline.opening_count([reading.sentences[number] for number in numbers])])

    if options.passage and reading.sentences:
        return Passage(reading, fitting(_chosen(reading, options)))
    if selector is None or len(reading.sentences) < 2:
        return Passage(reading, fitting(range(len(reading.sentences))))
    return Passage(reading, sorted(fitting(_wanted(reading, selector.scores(reading.sentences), options.require))))


def key_sentence(scores: SentenceScores) -> int:
    """The place of the sentence that holds the news."""
    is_story = scores.furniture <= FURNITURE
    odds = scores.news * DECAY ** np.maximum(is_story.cumsum() - REACH, 0)
    odds[is_story.argmax()] *= OPENING_ODDS
    return int(odds.argmax())


def _wanted(reading: Reading, scores: SentenceScores, required: Sequence[str]) -> list[int]:
    """The sentences that the passage may hold, the most needed first.

    Models learn from articles that open with the news, and write about what they read first. So nothing comes before
    the sentences that the headline is to be about, unless it says who "she" is.
    """
    sentences, key = reading.sentences, key_sentence(scores)
    story = [number for number, chance in enumerate(scores.furniture) if chance <= FURNITURE]
    order = [key, *(number for number in story if number > key), *story, *range(len(sentences))]
    holders = {
        phrase: number
        for phrase in required
        if (number := next((n for n in order if contains(stems(sentences[n]), stems(phrase))), None)) is not None
    }
    needed = list(holders.values())
    # Given the main news too, a model would pin it on a person who has another part in the story.
    if not any(_is_full_name(phrase, sentences[number]) for phrase, number in holders.items()):
        needed.append(key)
    first = min(needed)
    if sentences[first].startswith(_PRONOUNS) and first - 1 in story:
        needed.append(first - 1)
    return list(dict.fromkeys([*needed, *(number for number in story if number > first)]))


def _is_full_name(phrase: str, sentence: str) -> bool:
    """Whether the sentence has a word of the phrase in a name of several words, as a person's is when first given."""
    runs = (list(run) for is_name, run in groupby(sentence.split(), _is_capitalised) if is_name)
    return any(len(run) > 1 and not set(stems(phrase)).isdisjoint(stems(" ".join(run))) for run in runs)


def _is_capitalised(word: str) -> bool:
    return word[0].isupper() and is_content(word)


def _chosen(reading: Reading, options: Options) -> list[int]:
    numbers = [
        number
        for number, sentence in enumerate(reading.spans)
        if any(start < sentence.end and sentence.start < end for start, end in options.passage)
    ]
    if not numbers:
        raise UserError(f"passage covers no sentence of article {reading.article.id}; give spans within its text")
    return numbers
