"""Repeatable, batched inference for a trained PV-DM model (thesis section 2.2.2.2).

gensim's `infer_vector` draws a start vector, windows, skipped words and negative samples at random. Here each draw is
replaced by its expected value, and the sentence's vector takes a few full gradient steps from zero. The word weights
are frozen, so all that involves them is computed once, before the steps.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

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
BATCH = 64


@dataclass(frozen=True, eq=False)
class Doc2Vec:
    """The arrays of a trained Doc2Vec model that are needed to infer the vectors of new sentences."""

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
        order = sorted((index for index, rows in enumerate(known) if rows), key=lambda index: len(known[index]))
        vectors = np.zeros((len(sentences), self.dim), dtype=np.float16)
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            vectors[batch] = self._descend(self._stacks([known[index] for index in batch]), exact_steps)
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

    def _stacks(self, sentences: Sequence[list[int]]) -> list["_Stack"]:
        """For sentences of word rows, sorted by length."""
        stacks, start = [], 0
        for _, group in groupby((rows + [-1] * (-len(rows) % LENGTH_MULTIPLE) for rows in sentences), len):
            rows = np.array(list(group))
            keep = self.keep[rows] * (rows >= 0)
            neighbours = self._neighbours(keep)
            # A position's hidden layer is the mean of its neighbours and the sentence vector: context + share * vector.
            share = 1 / (1 + neighbours.sum(2))
            context = (neighbours * share[..., None]) @ self.word_vectors[rows].astype(np.float32)
            targets = self.output_vectors[rows].astype(np.float32)
            scores = np.einsum("bld,bld->bl", context, targets), context @ self._noise[0]
            stacks.append(_Stack(slice(start, start + len(rows)), keep, share, targets, *scores))
            start += len(rows)
        return stacks

    def _descend(self, stacks: Sequence["_Stack"], exact_steps: Container[int]) -> np.ndarray:
        """The vectors [B, D] of the stacks' sentences."""
        _, noise, weighted_noise = self._noise
        rate, stiffest, false_hits = self.total_rate / STEPS, self._stiffest, _FalseHits(stacks)
        noise_bends = (stiffest @ noise) * (weighted_noise @ stiffest)
        target_bends = [stack.share * (stack.targets @ stiffest.astype(np.float32)) ** 2 for stack in stacks]
        vector, gradient = np.zeros((2, stacks[-1].rows.stop, self.dim), dtype=np.float32)
        for step in range(STEPS):
            hits = false_hits.at((vector @ noise).astype(np.float32), step in exact_steps)
            bend = false_hits.slope @ noise_bends if step in exact_steps else None
            for stack, bends in zip(stacks, target_bends, strict=True):
                moved = stack.share * (stack.targets @ vector[stack.rows, :, None])[..., 0]
                fits = np.tanh((stack.target_scores + moved) / 2)
                misses = stack.keep * (1 - fits) / 2
                gradient[stack.rows] = (misses[:, None] @ stack.targets)[:, 0]
                if bend is not None:
                    bend[stack.rows] += (misses * (1 + fits) / 2 * bends).sum(1)
            gradient -= (hits.astype(np.float64) @ weighted_noise).astype(np.float32)
            if bend is not None:
                # A long sentence at a high rate would overshoot that way, so there a step stops at Newton's.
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


class _Stack(NamedTuple):
    """B sentences padded to the same length L, with all that is known of them before the steps."""

    rows: slice
    """Their places in the batch."""
    keep: np.ndarray
    share: np.ndarray
    targets: np.ndarray
    """[B, L, D] each word's output vector."""
    target_scores: np.ndarray
    noise_scores: np.ndarray
    """[B, L, K]."""


class _FalseHits:
    """For each noise word k, Σ_l keep_l sigmoid(score_lk + share_l u_k), where u is its product with the vector.

    Its L x K sigmoids are most of the work. It is smooth in u, so between exact steps its Taylor series stands in.
    """

    def __init__(self, stacks: Sequence[_Stack]) -> None:
        self.stacks = stacks
        # The series turns back up about this far below its centre, and would drive the vector away for ever.
        self.reach = np.concatenate([each.keep.sum(1) / (each.keep * each.share).sum(1) for each in stacks])[:, None]

    def at(self, u: np.ndarray, exact: bool) -> np.ndarray:
        if exact:
            self.centre = u
            self.value, self.slope, self.bend = np.hstack([_expand(each, u[each.rows]) for each in self.stacks])
            return self.value
        change = u - self.centre
        np.minimum(np.maximum(change, -self.reach, out=change), self.reach, out=change)
        hits = change * self.bend
        hits += self.slope
        hits *= change
        hits += self.value
        return hits


def _expand(stack: _Stack, u: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first three terms of the series around `u`, each [B, K]."""
    moments = np.stack([stack.keep, stack.keep * stack.share, stack.keep * stack.share**2], axis=1)
    sigmoids = stack.share[..., None] * -u[:, None]
    sigmoids -= stack.noise_scores
    with np.errstate(over="ignore"):
        np.exp(sigmoids, out=sigmoids)
    sigmoids += 1
    np.divide(1, sigmoids, out=sigmoids)
    first, powers = moments @ sigmoids, sigmoids * sigmoids
    second = moments[:, 1:] @ powers
    third = moments[:, 2:] @ np.multiply(powers, sigmoids, out=powers)
    return first[:, 0], first[:, 1] - second[:, 0], (first[:, 2] - 3 * second[:, 1]) / 2 + third[:, 0]
