"""Intervals and tests over per-item scores. They count the luck of the test set and, given seeds, of training."""

from collections.abc import Iterator, Sequence

import numpy as np

SEED = 1
DRAWS = 10_000
LEVEL = 0.05
_ROUNDING = 1e-9
"""Means that differ by less are a tie."""
_CELLS = 2_000_000
"""The most random numbers to hold at once."""


def intervals(scores: np.ndarray, seed: int = SEED, draws: int = DRAWS) -> np.ndarray:
    """The percentile bootstrap's 95% interval [K, 2] for the mean of each column of `scores` [items, K]."""
    return middle(resampled_means(scores, seed, draws))


def paired_test(differences: np.ndarray, seed: int = SEED, draws: int = DRAWS) -> np.ndarray:
    """Two-sided p-values [K] that each column of `differences` [items, K] has a mean of 0.

    This is approximate randomisation: if two systems are alike, swapping their outputs for an item changes nothing
    but the sign of its difference.
    """
    return tail_shares(differences.mean(0), swapped_means(differences, seed, draws))


def resampled_means(scores: np.ndarray, seed: int = SEED, draws: int = DRAWS) -> np.ndarray:
    """Each column's mean [draws, K] over items that are drawn with replacement."""
    random, items = np.random.default_rng(seed), len(scores)
    means = []
    for rows in _rounds(draws, items):
        picks = random.integers(items, size=(rows, items)) + items * np.arange(rows)[:, None]
        means.append(np.bincount(picks.ravel(), minlength=rows * items).reshape(rows, items) @ scores / items)
    return np.concatenate(means)


def swapped_means(scores: np.ndarray, seed: int = SEED, draws: int = DRAWS) -> np.ndarray:
    """Each column's mean [draws, K] after every item has been given a random sign."""
    random, items = np.random.default_rng(seed), len(scores)
    rounds = _rounds(draws, items)
    return np.concatenate([(2.0 * random.integers(2, size=(rows, items)) - 1) @ scores / items for rows in rounds])


def errors_with_seeds(one: np.ndarray, other: np.ndarray, seed: int = SEED, draws: int = DRAWS) -> np.ndarray:
    """How far chance may have moved the difference of two systems' means [draws, K]. Each is [seeds, items, K].

    The error is the sum of one from the items and one from the seeds, each a scaled Student's t, as in the
    Behrens-Fisher test. The seeds' t has Welch's degrees of freedom. Welch's test on all three variances is stronger,
    but with two seeds it finds a false difference up to one time in eight; a bootstrap over so few seeds would
    understate their spread.
    """
    random, differences = np.random.default_rng(seed), one.mean(0) - other.mean(0)
    items, columns = differences.shape
    of_items = differences.var(0, ddof=min(1, items - 1)) / items
    parts = [(runs.mean(1).var(0, ddof=1) / len(runs), len(runs) - 1) for runs in (one, other) if len(runs) > 1]
    of_seeds = np.sum([variance for variance, _ in parts], axis=0)
    spread = np.sum([variance**2 / freedom for variance, freedom in parts], axis=0)
    freedom = np.divide(of_seeds**2, spread, out=np.ones(columns), where=spread > 0)
    from_items = random.standard_t(max(items - 1, 1), (draws, 1)) * np.sqrt(of_items)
    # Each column starts its own stream, so that its p is the same in every table.
    from_seeds = np.column_stack([np.random.default_rng([seed, 1]).standard_t(each, draws) for each in freedom])
    return from_items + from_seeds * np.sqrt(of_seeds)


def middle(draws: np.ndarray) -> np.ndarray:
    """The range [K, 2] that holds 95% of each column of `draws`."""
    return np.quantile(draws, [LEVEL / 2, 1 - LEVEL / 2], axis=0).T


def tail_shares(observed: np.ndarray, by_chance: np.ndarray) -> np.ndarray:
    """The share of `by_chance` [draws, K] as far from 0 as `observed` [K]. That counts as a draw, so p is never 0."""
    as_large = np.abs(by_chance) >= np.abs(observed) - _ROUNDING
    return (as_large.sum(0) + 1) / (len(by_chance) + 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction: the chance of any false finding among these tests stays at the level."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def _rounds(draws: int, items: int) -> Iterator[int]:
    step = max(_CELLS // items, 1)
    return (min(step, draws - done) for done in range(0, draws, step))
