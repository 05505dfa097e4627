"""What the selector sees of an article: each sentence's tokens, and how it stands to the others."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import log1p
from typing import NamedTuple

import numpy as np

from headgen_plugin.desk.text.terms import is_content, root

MAX_TOKENS = 56
"""Of a longer sentence the start and the end are read, since a caption's credit and a lead's source come last."""
ENDINGS = ("ed", "ing", "ly", "s")
SHAPES = 6 + len(ENDINGS)
RELATIONS = 8
PLACES = 6
"""Sentences further down all count as in the last place."""
WINDOW = 5
"""How many sentences on either side a sentence is compared with, so that an article's length doesn't matter."""
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|\S")
_PLAIN_MARKS = str.maketrans("“”„‘’–—", '"""\'\'--')


class SentenceFeatures(NamedTuple):
    """What the selector reads of one sentence."""

    rows: list[int]
    """Each token's row among the word vectors; 0 for an unknown one, as a name is."""
    shapes: list[int]
    topics: frozenset[str]
    """The roots of its content words."""


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def sentence_of(text: str, rows: Mapping[str, int]) -> SentenceFeatures:
    """`rows` gives the row of each known word, in lower case."""
    # Copy in capitals would otherwise look like a menu.
    tokens = tokens_of(text.capitalize() if text.isupper() and text.endswith(".") else text) or ["."]
    if len(tokens) > MAX_TOKENS:
        tokens = tokens[: MAX_TOKENS - 12] + tokens[-12:]
    words, shapes, topics = zip(*map(_token, tokens), strict=True)
    return SentenceFeatures([rows.get(word, 0) for word in words], list(shapes), frozenset(filter(None, topics)))


@lru_cache(maxsize=50_000)
def _token(token: str) -> tuple[str, int, str]:
    """A token's lower case, its shape, and its root if it is a content word."""
    word = token.lower()
    if token[0].isdigit():
        return word, 0 if re.fullmatch(r"(?:19|20)\d\d", token) else 1, word
    if not token.isalpha():
        return word.translate(_PLAIN_MARKS), 2, ""
    topic = root(word) if len(word) > 1 and is_content(token) else ""
    if token[0].isupper():
        return word, 3 if len(token) > 1 and token.isupper() else 4, topic
    return word, next((6 + at for at, ending in enumerate(ENDINGS) if word.endswith(ending)), 5), topic


def relations(sentences: Sequence[SentenceFeatures]) -> np.ndarray:
    """[sentences, RELATIONS]. A lead brings in the topics that the next sentences go on about."""
    topics = [sentence.topics for sentence in sentences]
    table = []
    for at, here in enumerate(topics):
        following = topics[at + 1 : at + 1 + WINDOW]
        before: set[str] = set().union(*topics[max(at - WINDOW, 0) : at])
        after: set[str] = set().union(*following)
        count = len(here) + 1
        table.append(
            [
                log1p(len(sentences[at].rows)) - 3,
                log1p(len(here)) - 2,
                len(here & before) / count * 2,
                len(here & after) / count * 2,
                log1p(len((here - before) & after)),
                log1p(len(here & following[0])) if following else 0,
                sum(not here.isdisjoint(other) for other in following) / max(len(following), 1),
                len(following) / WINDOW,
            ]
        )
    return np.array(table, dtype=np.float32)


Sentence = SentenceFeatures  # Its released name.
