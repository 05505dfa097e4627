"""The learned model that scores sentences, in NumPy. `lab/selecting/network.py` is its twin for training."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from headgen_plugin.desk.stages.select.features import PLACES, SentenceFeatures, relations, sentence_of
from headgen_plugin.files import read_versioned, verify

FORMAT_VERSION = 1
INDEX = "selector.json"
WEIGHTS = "selector.safetensors"
BUILT_IN = Path(__file__).parents[3] / "builtin" / "select"


class SentenceScores(NamedTuple):
    """Two probabilities for each sentence of an article."""

    news: np.ndarray
    """That it is the one that holds the news. They add up to 1."""
    furniture: np.ndarray
    """That it is no part of the story, as a caption, a promotion or a notice is."""


class Selector:
    """Scores English sentences. `words` names the rows of the word vectors, from row 1."""

    def __init__(self, words: Sequence[str], weights: Mapping[str, np.ndarray]) -> None:
        self.rows = {word: row for row, word in enumerate(words, 1)}
        self.weights = {name: array.astype(np.float32) for name, array in weights.items()}

    @staticmethod
    @cache
    def load(folder: Path = BUILT_IN) -> "Selector":
        index = read_versioned(folder / INDEX, FORMAT_VERSION, "selector")
        verify(folder, index["checksums"], [WEIGHTS], "install headgen again")
        return Selector(index["words"].split(), load_file(folder / WEIGHTS))

    def scores(self, texts: Sequence[str]) -> SentenceScores:
        """For an article's sentences, of which there is at least one."""
        sentences = [sentence_of(text, self.rows) for text in texts]
        alone = _relu(self._layer("sentence", self._vectors(sentences)))
        related = _relu(self._layer("related", np.hstack([alone, relations(sentences)])))
        previous, following = _neighbours(related)
        # What has come before shows whether the news has been told already.
        context = np.hstack([related, previous, following, np.maximum.accumulate(previous)])
        places = self.weights["places.weight"][np.minimum(np.arange(len(texts)), PLACES - 1)]
        news, furniture = self._layer("scores", _relu(self._layer("context", context) + places)).T
        odds = np.exp(news - news.max())
        return SentenceScores(odds / odds.sum(), np.exp(-np.logaddexp(0, -furniture)))

    def _vectors(self, sentences: Sequence[SentenceFeatures]) -> np.ndarray:
        """Each sentence's vector: the mean, the greatest and the first of its three-token phrases."""
        lengths = np.array([len(sentence.rows) for sentence in sentences])
        starts = np.cumsum(lengths) - lengths
        tokens = self.weights["words"][[row for sentence in sentences for row in sentence.rows]]
        tokens += self.weights["shapes.weight"][[shape for sentence in sentences for shape in sentence.shapes]]
        previous, following = _neighbours(tokens)
        previous[starts] = following[starts - 1] = 0
        phrases = _relu(self._layer("phrases", np.hstack([previous, tokens, following])))
        means = np.add.reduceat(phrases, starts) / lengths[:, None].astype(np.float32)
        return np.hstack([means, np.maximum.reduceat(phrases, starts), phrases[starts]])

    def _layer(self, name: str, rows: np.ndarray) -> np.ndarray:
        return rows @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]


def _relu(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0)


def _neighbours(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The row before each row and the row after it, with zeros past the ends."""
    edge = np.zeros_like(rows[:1])
    return np.vstack([edge, rows[:-1]]), np.vstack([rows[1:], edge])


Scores = SentenceScores  # Its released name.
