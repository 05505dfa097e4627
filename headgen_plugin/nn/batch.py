"""Articles as padded tensors. Everything is padded on the right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from headgen_plugin.text.subwords import PAD
from headgen_plugin.vectors.pipeline import ModelInput


class Sources(NamedTuple):
    tokens: Tensor
    """[B, S] the opening's subwords, ending in </s>."""
    vectors: Tensor
    """[B, N, vector_dim] one per sentence."""
    sentence_mask: Tensor
    """[B, N] true at real sentences."""

    def to(self, device: torch.device) -> "Sources":
        return Sources(*(part.to(device) for part in self))


def collate(inputs: Sequence[ModelInput]) -> Sources:
    # An empty article gets one zero vector, so that no attention is left with nothing to attend to.
    counts = torch.tensor([max(len(item.vectors), 1) for item in inputs])
    vectors = np.zeros((len(inputs), int(counts.max()), inputs[0].vectors.shape[1]), dtype=np.float32)
    for row, item in zip(vectors, inputs, strict=True):
        row[: len(item.vectors)] = item.vectors
    mask = torch.arange(vectors.shape[1]) < counts[:, None]
    return Sources(pad([item.tokens for item in inputs], PAD), torch.from_numpy(vectors), mask)


def pad(rows: Sequence[Sequence[int]], value: int) -> Tensor:
    return pad_sequence([torch.tensor(row, dtype=torch.long) for row in rows], batch_first=True, padding_value=value)
