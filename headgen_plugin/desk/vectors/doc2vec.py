"""Repeatable, batched inference for a trained PV-DM model (thesis section 2.2.2.2).

gensim's `infer_vector` draws a start vector, windows, skipped words and negative samples at random. Here each draw is
replaced by its expected value, and the sentence's vector takes a few full gradient steps from zero. The word weights
are frozen, so all that involves them is computed once, before the steps.
"""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from headgen_plugin.files import read_json, write_json

ARRAYS_FILE = "doc2vec.safetensors"
SETTINGS_FILE = "doc2vec.json"
STEPS = 20
EXACT_STEPS = (0, 2, 8)
"""At which the negative samples are scored in full. All 20 would differ by about a rounding to float16."""
MAX_WORDS = 160
"""Of one sentence. The steps are sized for sentences, and would overshoot on a page without a full stop."""
LENGTH_MULTIPLE = 4
BATCH = 48


@dataclass(frozen=True, eq=False)
class Doc2Vec:
    words: list[str]
    window: int
    total_rate: float
    """gensim's learning rate, summed over its epochs."""
    word_vectors: np.ndarray
    """[words, D]."""
    output_vectors: np.ndarray
    """[words or more, D], the weights that predict each word. Any further rows are means of noise words."""
    keep: np.ndarray
    """[words] the chance that subsampling keeps a word."""
    noise_words: np.ndarray
    """[K] the rows of `output_vectors` that stand for the noise distribution."""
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

    def infer(self, sentences: Sequence[Sequence[str]], exact_steps: Container[int] = EXACT_STEPS) -> np.ndarray:
        """One float16 vector per sentence of lower-cased words; zeros for a sentence with no known word.

        A vector is the same to the last bit whatever it is batched with: a sentence's padding depends on its own length
        alone, NumPy multiplies a stack one matrix at a time, and a product over several sentences is made in float64.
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
                padded = np.array([known[i] + [-1] * (width - len(known[i])) for i in batch])
                vectors[batch] = self._descend(padded, exact_steps)
        return vectors

    @cached_property
    def _noise(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The noise words' vectors as float32 [D, K] and float64 [D, K], and times their weights as float64 [K, D]."""
        noise = self.output_vectors[self.noise_words].astype(np.float64)
        return noise.T.astype(np.float32, order="C"), noise.T.copy(), noise * self.noise_weights[:, None]

    @cached_property
    def _stiffest(self) -> np.ndarray:
        """[D] the direction that the noise words share most. The loss bends far more along it than any other."""
        _, noise, weighted_noise = self._noise
        return np.linalg.eigh(noise @ weighted_noise)[1][:, -1].copy()

    def _descend(self, rows: np.ndarray, exact_steps: Container[int]) -> np.ndarray:
        """Vectors [B, D] for word rows [B, L], padded with -1."""
        keep = self.keep[rows] * (rows >= 0)
        neighbours = self._neighbours(keep)
        # A position's hidden layer is the mean of its neighbours and the sentence vector: context + share * vector.
        share = 1 / (1 + neighbours.sum(2, keepdims=True))
        context = (neighbours * share) @ self.word_vectors[rows].astype(np.float32)
        targets = self.output_vectors[rows].astype(np.float32)
        noise, wide_noise, weighted_noise = self._noise
        target_scores = np.einsum("bld,bld->bl", context, targets)[..., None]
        false_hits = _FalseHits(context @ noise, keep, share[..., 0])
        rate, stiffest = self.total_rate / STEPS, self._stiffest
        noise_bends = (stiffest @ wide_noise) * (weighted_noise @ stiffest)
        target_bends = share[..., 0] * (targets @ stiffest.astype(np.float32)) ** 2
        vector = np.zeros((len(rows), self.dim), dtype=np.float32)
        for step in range(STEPS):
            fits = np.tanh((target_scores + share * (targets @ vector[..., None]))[..., 0] / 2)
            misses = keep * (1 - fits) / 2
            hits = false_hits.at((vector @ wide_noise).astype(np.float32), step in exact_steps)
            gradient = (misses[:, None] @ targets)[:, 0] - (hits @ weighted_noise).astype(np.float32)
            if step in exact_steps:
                # A long sentence at a high rate would overshoot that way, so there a step stops at Newton's.
                bend = false_hits.slope @ noise_bends + (misses * (1 + fits) / 2 * target_bends).sum(1)
                excess = 1 - 1 / np.maximum(1, rate * bend)
            gradient -= np.outer(excess * (gradient @ stiffest), stiffest).astype(np.float32)
            vector += rate * gradient
        return vector

    def _neighbours(self, keep: np.ndarray) -> np.ndarray:
        """[B, L, L] the chance that word j is kept and falls in word i's window, whose size is uniform in 1..window."""
        before = np.cumsum(keep, axis=1) - keep
        between = before[:, None, :] - (before + keep)[:, :, None]  # Expected kept words between i and a later j.
        reach = np.triu(np.clip(1 - between / self.window, 0, 1), k=1)
        return (reach + reach.swapaxes(1, 2)) * keep[:, None, :]


class _FalseHits:
    """For each noise word k, Σ_l keep_l sigmoid(score_lk + share_l u_k), where u is its product with the vector.

    Its L x K sigmoids are most of the work. It is smooth in u, so between exact steps its Taylor series stands in.
    """

    def __init__(self, scores: np.ndarray, keep: np.ndarray, share: np.ndarray) -> None:
        self.scores, self.share = scores, share[..., None]
        # The series turns back up about this far below its centre, and would drive the vector away for ever.
        self.reach = keep.sum(1, keepdims=True) / (keep * share).sum(1, keepdims=True)
        self.moments = np.stack([keep, keep * share, keep * share**2], axis=1)

    def at(self, u: np.ndarray, exact: bool) -> np.ndarray:
        if exact:
            self._expand(u)
        change = np.clip(u - self.centre, -self.reach, self.reach)
        return self.value + change * (self.slope + change * self.bend)

    def _expand(self, u: np.ndarray) -> None:
        sigmoids = self.share * -u[:, None]
        sigmoids -= self.scores
        with np.errstate(over="ignore"):
            np.exp(sigmoids, out=sigmoids)
        sigmoids += 1
        np.divide(1, sigmoids, out=sigmoids)
        first, powers = self.moments @ sigmoids, sigmoids * sigmoids
        second = self.moments[:, 1:] @ powers
        third = self.moments[:, 2:] @ np.multiply(powers, sigmoids, out=powers)
        self.centre, self.value, self.slope = u, first[:, 0], first[:, 1] - second[:, 0]
        self.bend = (first[:, 2] - 3 * second[:, 1]) / 2 + third[:, 0]
