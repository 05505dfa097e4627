"""What some models read of an article besides its opening and its sentence vectors. Each is an array of ids."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from headgen_plugin.desk.text.facts import facts
from headgen_plugin.desk.text.features import FEATURE_SIZES, Frequencies, align, word_features
from headgen_plugin.desk.text.parses import Parse
from headgen_plugin.desk.text.segmenting import TextRules
from headgen_plugin.desk.text.subwords import BEGIN, END, Subwords

Extra = Literal["text", "tags", "facts"]
PARSED: frozenset[Extra] = frozenset({"tags", "facts"})
"""Those that need the opening's parse."""
MAX_TOKENS = 400
SEPARATOR = BEGIN
"""Stands between two facts. No text is spelled with it."""


def text_ids(sentences: Sequence[str], rules: TextRules, subwords: Subwords) -> np.ndarray:
    """Every sentence's subwords, each followed by </s>."""
    encoded = (subwords.encode(rules.mask(sentence))[:MAX_TOKENS] for sentence in sentences)
    return np.array([token for tokens in encoded for token in (*tokens, END)], dtype=id_type(subwords))


def fact_ids(parses: Sequence[Parse], rules: TextRules, subwords: Subwords) -> np.ndarray:
    """The facts' subwords, joined by the separator and followed by </s>."""
    encoded = (subwords.encode(rules.mask(fact)) for words in parses for fact in facts(words))
    joined = [token for tokens in encoded for token in (SEPARATOR, *tokens)][1:]
    return np.array([*joined[:MAX_TOKENS], END], dtype=id_type(subwords))


def tag_ids(
    sentences: Sequence[str],
    parses: Sequence[Parse],
    length: int,
    rules: TextRules,
    subwords: Subwords,
    frequencies: Frequencies,
) -> np.ndarray:
    """[length + 1, 4] for an opening of `length` subwords and </s>: each one's word's features, or zeros."""
    pieces = [piece for sentence in sentences[: len(parses)] for piece in subwords.split(rules.mask(sentence))]
    words = [word for parsed in parses for word in parsed]
    features = word_features(words, sentences, frequencies)
    rows = np.zeros((length + 1, len(FEATURE_SIZES)), dtype=features.dtype)
    for place, word in enumerate(align(pieces[:length], words, lambda text: subwords.fold(rules.mask(text)))):
        if word is not None:
            rows[place] = features[word]
    return rows


def id_type(subwords: Subwords) -> np.dtype:
    return np.min_scalar_type(len(subwords))
