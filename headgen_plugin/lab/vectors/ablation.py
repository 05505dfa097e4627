"""Other sentence vectors in place of an article's own, to learn what a model owes to them (thesis section 6.1.3)."""

from functools import cached_property
from typing import Literal

import numpy as np

from headgen_plugin.errors import UserError
from headgen_plugin.lab.stock.vectors import StockVectors
from headgen_plugin.lab.vectors.store import VectorStore

Ablation = Literal["random", "first", "zero", "other"]
_SAMPLE_ROWS = 10_000


class Ablated:
    """A store of sentence vectors that gives other ones than an article's own.

    What article i gets depends on i and the seed alone, so batching changes nothing.
    """

    def __init__(self, store: VectorStore | StockVectors, ablation: Ablation, seed: int) -> None:
        if ablation == "other" and len(store) < 2:
            raise UserError("--ablate-vectors other needs a split of at least two articles")
        self.store, self.ablation, self.seed = store, ablation, seed

    def __getitem__(self, index: int) -> np.ndarray:
        vectors, random = self.store[index], np.random.default_rng([self.seed, index])
        if self.ablation == "other":
            return self.store[(index + int(random.integers(1, len(self.store)))) % len(self.store)]
        if self.ablation == "random":
            return random.normal(*self._moments, vectors.shape).astype(vectors.dtype)
        return np.repeat(vectors[:1], len(vectors), axis=0) if self.ablation == "first" else np.zeros_like(vectors)

    @cached_property
    def _moments(self) -> tuple[np.ndarray, np.ndarray]:
        """Each dimension's mean and spread. Noise of another size would test the size, not the meaning."""
        sample = self.store.every(max(int(self.store.offsets[-1]) // _SAMPLE_ROWS, 1)).astype(np.float32)
        return sample.mean(0), sample.std(0)
