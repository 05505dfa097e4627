"""Articles as padded tensors. Everything is padded on the right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from headgen_plugin.text.subwords import PAD
from headgen_plugin.vectors.pipeline import ModelInput, TextPipeline
from headgen_plugin.nn.config import ModelConfig

NO_WORD = -1


class Sources(NamedTuple):
    tokens: Tensor
    """[B, S] the opening's subwords, ending in </s>."""
    vectors: Tensor
    """[B, N, vector_dim] one per sentence."""
    sentence_mask: Tensor
    """[B, N] true at real sentences."""
    words: Tensor | None = None
    """[B, W] the opening as rows of Doc2Vec's word vectors, padded with NO_WORD."""


def collate(inputs: Sequence[ModelInput], pipeline: TextPipeline, config: ModelConfig) -> Sources:
    """Pad what a model of this configuration reads."""
    # An empty article gets one zero vector, so that no attention is left with nothing to attend to.
    counts = torch.tensor([max(len(item.vectors), 1) for item in inputs])
    vectors = np.zeros((len(inputs), int(counts.max()), inputs[0].vectors.shape[1]), dtype=np.float32)
    for row, item in zip(vectors, inputs, strict=True):
        row[: len(item.vectors)] = item.vectors
    words = None
    if config.word_vectors == "doc2vec":
        words = pad([pipeline.word_rows(item.tokens, config.reads_subwords) for item in inputs], NO_WORD)
    mask = torch.arange(vectors.shape[1]) < counts[:, None]
    return Sources(pad([item.tokens for item in inputs], PAD), torch.from_numpy(vectors), mask, words)


def pad(rows: Sequence[Sequence[int]], value: int) -> Tensor:
    return pad_sequence([torch.tensor(row, dtype=torch.long) for row in rows], batch_first=True, padding_value=value)
