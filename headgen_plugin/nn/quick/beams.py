"""Hypotheses that share their article's encoding, rather than each holding a copy."""

from typing import NamedTuple

import torch
from torch import Tensor


class Beams(NamedTuple):
    """Lays R rows out as [A, K]: an article's hypotheses side by side, padded to the most that any has."""

    owners: Tensor
    """[R] each row's place among the A articles that are still being searched."""
    slots: Tensor
    """[R] each row's place in the flattened layout."""
    shape: tuple[int, int]

    @classmethod
    def first(cls, articles: int) -> "Beams":
        return cls(torch.arange(articles), torch.arange(articles), (articles, 1))

    def select(self, rows: Tensor) -> tuple["Beams", Tensor | None]:
        """The layout of these rows, and the articles that it keeps; None if that is all of them as they are."""
        kept, owners, counts = self.owners[rows].unique_consecutive(return_inverse=True, return_counts=True)
        width = int(counts.max())
        slots = owners * width + torch.arange(len(rows)) - (counts.cumsum(0) - counts)[owners]
        return Beams(owners, slots, (len(kept), width)), None if kept.equal(torch.arange(self.shape[0])) else kept

    def grouped(self, values: Tensor) -> Tensor:
        """[R, D] as [A, K, D]."""
        if len(values) < (size := self.shape[0] * self.shape[1]):
            values = values.new_zeros(size, values.size(1)).index_copy_(0, self.slots, values)
        return values.unflatten(0, self.shape)

    def flat(self, values: Tensor) -> Tensor:
        """[A, K, D] as [R, D]."""
        values = values.flatten(0, 1)
        return values if len(values) == len(self.slots) else values.index_select(0, self.slots)
