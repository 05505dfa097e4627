"""Articles as padded tensors. Everything is padded on the right."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from headgen_plugin.desk.inputs.extras import Extra
from headgen_plugin.desk.inputs.pipeline import ExtendedInput, Input
from headgen_plugin.desk.text.subwords import PAD


class Sources(NamedTuple):
    """A batch of articles, as an encoder reads them."""

    tokens: Tensor
    """[B, S] the opening's subwords, ending in </s>."""
    vectors: Tensor
    """[B, N, vector_dim] one per sentence."""
    sentence_mask: Tensor
    """[B, N] true at real sentences."""
    extras: Mapping[Extra, Tensor] = MappingProxyType({})
    """Those that the model reads, each [B, L, …] and padded with PAD."""

    def to(self, device: torch.device) -> "Sources":
        extras = {name: tensor.to(device) for name, tensor in self.extras.items()}
        return Sources(self.tokens.to(device), self.vectors.to(device), self.sentence_mask.to(device), extras)


class Encoded(NamedTuple):
    """One source after the encoder: a vector, its annotation, at each position."""

    annotations: Tensor
    """[B, S, annotation], the thesis's H."""
    mask: Tensor
    """[B, S] true at real positions."""
    tokens: Tensor
    """[B, S] the subword at each position; PAD where there is none to copy."""


def collate(inputs: Sequence[Input]) -> Sources:
    # An empty article gets one zero vector, so that no attention is left with nothing to attend to.
    counts = torch.tensor([max(len(item.vectors), 1) for item in inputs])
    vectors = np.zeros((len(inputs), int(counts.max()), inputs[0].vectors.shape[1]), dtype=np.float32)
    for row, item in zip(vectors, inputs, strict=True):
        row[: len(item.vectors)] = item.vectors
    mask = torch.arange(vectors.shape[1]) < counts[:, None]
    extras = [item.extras for item in inputs if isinstance(item, ExtendedInput)] or [{}]
    padded = {name: pad([arrays[name].astype(np.int64) for arrays in extras], PAD) for name in extras[0]}
    return Sources(pad([item.tokens for item in inputs], PAD), torch.from_numpy(vectors), mask, padded)


def pad(rows: Sequence[Sequence[int] | np.ndarray], value: int) -> Tensor:
    return pad_sequence([torch.tensor(row, dtype=torch.long) for row in rows], batch_first=True, padding_value=value)


def masked_mean(annotations: Tensor, mask: Tensor) -> Tensor:
    return (annotations * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def take(sequences: Tensor, positions: Tensor) -> Tensor:
    """Rearrange each row of [B, S, D] by its own [B, S] positions."""
    return sequences.gather(1, positions[..., None].expand(-1, -1, sequences.size(2)))
