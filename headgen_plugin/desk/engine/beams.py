"""Hypotheses that share their article's encoding, rather than each holding a copy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

MASKED = np.float32(-1e30)
"""Added to the energy of padding."""


class Beams(NamedTuple):
    """The layout of R hypotheses as a grid [A, K], in which each of the A articles has its own side by side."""

    owners: np.ndarray
    """[R] each row's place among the A articles that are still being searched."""
    grid: np.ndarray
    """[A, K] the row in each cell. An article with fewer than K repeats its last."""
    cells: np.ndarray
    """[R] each row's place in the flattened grid."""

    @classmethod
    def of(cls, counts: np.ndarray, least_width: int = 1) -> "Beams":
        """The layout for articles with these numbers of hypotheses."""
        width, starts = max(counts.max(), least_width), counts.cumsum() - counts
        owners = np.repeat(np.arange(len(counts)), counts)
        grid = starts[:, None] + np.minimum(np.arange(width), counts[:, None] - 1)
        return cls(owners, grid, owners * width + np.arange(len(owners)) - starts[owners])

    def select(self, rows: np.ndarray, least_width: int = 1) -> tuple["Beams", np.ndarray | None]:
        """The layout of these rows, and the articles that it keeps; None if that is all of them as they are."""
        owners = self.owners[rows]
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        kept = owners[starts]
        unchanged = np.array_equal(kept, np.arange(len(self.grid)))
        return Beams.of(np.diff(starts, append=len(rows)), least_width), None if unchanged else kept


def padded(rows: Sequence[Sequence[int] | np.ndarray], filler: float, dtype: type, least: int = 1) -> np.ndarray:
    """Rows of different lengths as one array, at least `least` long."""
    result: np.ndarray = np.full((len(rows), max(least, *map(len, rows)), *np.shape(rows[0])[1:]), filler, dtype)
    for target, row in zip(result, rows, strict=True):
        target[: len(row)] = row
    return result


def padding_bias(lengths: np.ndarray, width: int) -> np.ndarray:
    """What to add [A, width] to an attention's energies, so that padding gets no weight."""
    return np.where(np.arange(width) < lengths[:, None], np.float32(0), MASKED)
