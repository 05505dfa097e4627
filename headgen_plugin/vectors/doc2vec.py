"""Repeatable, batched inference for a trained PV-DM model (thesis section 2.2.2.2).

gensim's `infer_vector` draws a start vector, windows, skipped words and negative samples at random. Here each draw is
replaced by its expected value, and the sentence's vector takes a few full gradient steps from zero. The word weights
are frozen, so all that involves them is computed once, before the steps.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from headgen_plugin.files import read_json, write_json

ARRAYS_FILE = "doc2vec.safetensors"
SETTINGS_FILE = "doc2vec.json"
STEPS = 20
MAX_WORDS = 160
"""Of one sentence. The steps are sized for sentences, and would overshoot on a page without a full stop."""
LENGTH_MULTIPLE = 4
BATCH = 32


@dataclass(frozen=True, eq=False)
class Doc2Vec:
    words: list[str]
    window: int
    total_rate: float
    """gensim's learning rate, summed over its epochs."""
    word_vectors: np.ndarray
    """[words, D]."""
    output_vectors: np.ndarray
    """[words, D], the weights that predict each word."""
    keep: np.ndarray
    """[words] the chance that subsampling keeps a word."""
    noise_words: np.ndarray
    """[K] the words at evenly spaced quantiles of the noise distribution."""
    noise_weights: np.ndarray
    """[K] how many negative samples each stands for."""

    @classmethod
    def load(cls, folder: Path) -> "Doc2Vec":
        return cls(**(read_json(folder / SETTINGS_FILE) | load_file(folder / ARRAYS_FILE)))

    def save(self, folder: Path) -> None:
        write_json(folder / SETTINGS_FILE, {"window": self.window, "total_rate": self.total_rate, "words": self.words})
        names = ("word_vectors", "output_vectors", "keep", "noise_words", "noise_weights")
        # save_file would make it readable by its owner alone.
        (folder / ARRAYS_FILE).write_bytes(save({name: getattr(self, name) for name in names}))

    @property
    def dim(self) -> int:
        return self.word_vectors.shape[1]

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def infer(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """One float16 vector per sentence of lower-cased words; zeros for a sentence with no known word.

        A sentence's padding depends on its own length alone, and NumPy multiplies a stack one matrix at a time, so its
        vector is the same to the last bit whatever it is batched with.
        """
        known = [[self.rows[word] for word in words if word in self.rows][:MAX_WORDS] for words in sentences]
        by_width = defaultdict(list)
        for index, rows in enumerate(known):
            if rows:
                by_width[len(rows) + -len(rows) % LENGTH_MULTIPLE].append(index)
        vectors = np.zeros((len(sentences), self.dim), dtype=np.float16)
        for width, indices in by_width.items():
            for start in range(0, len(indices), BATCH):
                batch = indices[start : start + BATCH]
                vectors[batch] = self._descend(np.array([known[i] + [-1] * (width - len(known[i])) for i in batch]))
        return vectors

    def _descend(self, rows: np.ndarray) -> np.ndarray:
        """Vectors [B, D] for word rows [B, L], padded with -1."""
        keep = self.keep[rows] * (rows >= 0)
        neighbours = self._neighbours(keep)
        # A position's hidden layer is the mean of its neighbours and the sentence vector: context + share * vector.
        share = 1 / (1 + neighbours.sum(2, keepdims=True))
        context = (neighbours * share) @ self.word_vectors[rows].astype(np.float32)
        targets = self.output_vectors[rows].astype(np.float32)
        noise = self.output_vectors[self.noise_words].astype(np.float32)
        # Scores are halved because sigmoid(x) = (1 + tanh(x / 2)) / 2, and tanh neither overflows nor is slow.
        target_scores = (context * targets).sum(2, keepdims=True) / 2
        noise_scores = context @ noise.T / 2
        keep, share = keep[:, None], share / 2
        vector = np.zeros((len(rows), self.dim, 1), dtype=np.float32)
        for _ in range(STEPS):
            misses = 1 - np.tanh(target_scores + share * (targets @ vector))
            scores = share * (noise @ vector).swapaxes(1, 2)
            scores += noise_scores
            false_hits = keep @ np.tanh(scores, out=scores) + keep.sum(2, keepdims=True)
            gradient = (keep * misses.swapaxes(1, 2)) @ targets - (false_hits * self.noise_weights) @ noise
            vector += self.total_rate / STEPS / 2 * gradient.swapaxes(1, 2)
        return vector[..., 0]

    def _neighbours(self, keep: np.ndarray) -> np.ndarray:
        """[B, L, L] the chance that word j is kept and falls in word i's window, whose size is uniform in 1..window."""
        before = np.cumsum(keep, axis=1) - keep
        between = before[:, None, :] - (before + keep)[:, :, None]  # Expected kept words between i and a later j.
        reach = np.triu(np.clip(1 - between / self.window, 0, 1), k=1)
        return (reach + reach.swapaxes(1, 2)) * keep[:, None, :]
