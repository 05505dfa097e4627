"""Sentences with tags, entities and dependencies, as a corpus gives them or as spaCy does."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from headgen_plugin.errors import UserError

MAX_PARSED = 5
"""The most sentences of an article that are parsed."""
ROOT = -1
SPACY_MODEL = "en_core_web_sm"


class ParsedWord(NamedTuple):
    """A word with its part of speech, its entity type and its place in the dependency tree."""

    text: str
    tag: str
    """Of the Penn Treebank."""
    entity: str
    head: int
    """The index of the word that it depends on, or ROOT."""
    relation: str


Parse = tuple[ParsedWord, ...]


def parse(sentences: Sequence[str]) -> list[Parse]:
    if not sentences:
        return []
    return [
        tuple(
            ParsedWord(
                token.text, token.tag_, token.ent_type_, ROOT if token.head == token else token.head.i, token.dep_
            )
            for token in document
        )
        for document in _parser().pipe(sentences)
    ]


@cache
def _parser() -> Any:
    if not (find_spec("spacy") and find_spec(SPACY_MODEL)):
        raise UserError(
            "these articles come without tags and parses, so they need spaCy and its English model; in headgen's "
            f"folder, run: pip install '.[parser]' && python -m spacy download {SPACY_MODEL}"
        )
    import spacy

    return spacy.load(SPACY_MODEL, exclude=["lemmatizer"])


Word = ParsedWord  # Its released name.
