"""Intervals and paired tests over per-item scores. They speak of the test set's luck, not of a training run's."""

from collections.abc import Iterator, Sequence

import numpy as np

SEED = 1
DRAWS = 10_000
LEVEL = 0.05
_CELLS = 2_000_000
"""The most random numbers to hold at once."""


def intervals(scores: np.ndarray, seed: int = SEED, draws: int = DRAWS) -> np.ndarray:
    """The percentile bootstrap's 95% interval [K, 2] for the mean of each column of `scores` [items, K]."""
    random, items = np.random.default_rng(seed), len(scores)
    means = []
    for rows in _rounds(draws, items):
        picks = random.integers(items, size=(rows, items)) + items * np.arange(rows)[:, None]
        means.append(np.bincount(picks.ravel(), minlength=rows * items).reshape(rows, items) @ scores / items)
    return np.quantile(np.concatenate(means), [LEVEL / 2, 1 - LEVEL / 2], axis=0).T


def paired_test(differences: np.ndarray, seed: int = SEED, draws: int = DRAWS) -> np.ndarray:
    """Two-sided p-values [K] that each column of `differences` [items, K] has a mean of 0.

    This is approximate randomisation: if two systems are alike, swapping their outputs for an item changes nothing
    but the sign of its difference. The observed signs count as one of the draws, so p is never 0.
    """
    random, items = np.random.default_rng(seed), len(differences)
    observed = np.abs(differences.sum(0)) - 1e-9 * np.abs(differences).sum(0)  # Rounding mustn't break a tie.
    as_large = np.ones(differences.shape[1])
    for rows in _rounds(draws, items):
        signs = 2.0 * random.integers(2, size=(rows, items)) - 1
        as_large += (np.abs(signs @ differences) >= observed).sum(0)
    return as_large / (draws + 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction: the chance of any false finding among these tests stays at the level."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def _rounds(draws: int, items: int) -> Iterator[int]:
    step = max(_CELLS // items, 1)
    return (min(step, draws - done) for done in range(0, draws, step))
