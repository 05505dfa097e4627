"""From an article to the sequences of annotations that the decoder attends to."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from headgen_plugin.nn.batch import Sources, pad
from headgen_plugin.nn.config import InputSizes, ModelConfig
from headgen_plugin.nn.embedding import Embedding
from headgen_plugin.text.subwords import PAD

NO_WORD = -1


class Encoded(NamedTuple):
    """One source, annotated."""

    annotations: Tensor
    """[B, S, 2 hidden], the thesis's H."""
    mask: Tensor
    """[B, S] true at real positions."""
    tokens: Tensor
    """[B, S] the subword at each position; PAD where there is none to copy."""


class BidirectionalGRU(nn.Module):
    """h_i = [forward_i; backward_i] (section 2.3.2.1)."""

    def __init__(self, input_dim: int, config: ModelConfig) -> None:
        super().__init__()
        self.forwards = nn.GRU(input_dim, config.hidden_dim, batch_first=True)
        self.backwards = nn.GRU(input_dim, config.hidden_dim, batch_first=True)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, inputs: Tensor, mask: Tensor, tokens: Tensor | None = None) -> Encoded:
        # Reversing each row within its own length keeps padding out of the backward pass, as packing would,
        # and trains faster on a CPU.
        positions = torch.arange(mask.size(1), device=mask.device)
        reverse = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
        backward = take(self.backwards(take(inputs, reverse))[0], reverse)
        annotations = self.dropout(torch.cat([self.forwards(inputs)[0], backward], dim=-1))
        return Encoded(annotations, mask, torch.full_like(reverse, PAD) if tokens is None else tokens)


def masked_mean(annotations: Tensor, mask: Tensor) -> Tensor:
    return (annotations * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def take(sequences: Tensor, positions: Tensor) -> Tensor:
    """Rearrange each row of [B, S, D] by its own [B, S] positions."""
    return sequences.gather(1, positions[..., None].expand(-1, -1, sequences.size(2)))


class WordEncoder(nn.Module):
    """The baseline's one source: the opening's subwords."""

    source_count = 1

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__()
        self.embedding = Embedding(len(sizes.widths), config)
        self.words = BidirectionalGRU(config.embed_dim, config)

    def forward(self, sources: Sources) -> list[Encoded]:
        return [self.words(self.embedding(sources.tokens), sources.tokens != PAD, sources.tokens)]


class DualEncoder(WordEncoder):
    """Two sources: the opening's subwords, and the sentence vectors (section 4.2.4)."""

    source_count = 2

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__(config, sizes)
        self.dropout = nn.Dropout(config.dropout)
        self.sentences = BidirectionalGRU(sizes.vector_dim, config)

    def forward(self, sources: Sources) -> list[Encoded]:
        vectors = self.dropout(sources.vectors.to(self.embedding.weight.dtype))
        return [*super().forward(sources), self.sentences(vectors, sources.sentence_mask)]


class SequenceEncoder(nn.Module):
    """One source of fixed vectors: the opening's words, then every sentence (section 4.1)."""

    source_count = 1
    word_vectors: Tensor

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__()
        self.reads_subwords = config.reads_subwords
        self.word_rows = sizes.word_rows if config.word_vectors == "doc2vec" else None
        if config.word_vectors == "doc2vec":
            shape = (sizes.word_count + 1, sizes.vector_dim)  # The last row, of zeros, is for unknown words.
        else:
            shape = (len(sizes.widths), config.embed_dim)
        self.register_buffer("word_vectors", torch.zeros(shape))
        self.width = max(shape[1], sizes.vector_dim)
        self.dropout = nn.Dropout(config.dropout)
        self.sequence = BidirectionalGRU(self.width, config)

    def forward(self, sources: Sources) -> list[Encoded]:
        rows, filler = sources.tokens, PAD
        if self.word_rows:
            words = [self.word_rows(row[row != PAD].tolist(), self.reads_subwords) for row in sources.tokens]
            rows, filler = pad(words, NO_WORD).to(rows.device), NO_WORD
        parts = [self.word_vectors[rows], sources.vectors.to(self.word_vectors.dtype)]
        # Both are 500 wide in the thesis. Otherwise zeros widen the narrower.
        inputs = torch.cat([functional.pad(part, (0, self.width - part.size(2))) for part in parts], dim=1)
        mask = torch.cat([rows != filler, sources.sentence_mask], dim=1)
        order = torch.argsort(~mask, dim=1, stable=True)  # Moves the words' padding behind the sentences.
        tokens = None
        if self.reads_subwords:
            tokens = functional.pad(sources.tokens, (0, sources.vectors.size(1)), value=PAD)
        return [self.sequence(self.dropout(take(inputs, order)), mask.gather(1, order), tokens)]


ENCODERS: dict[str, type[WordEncoder] | type[SequenceEncoder]] = {
    "words": WordEncoder,
    "sequence": SequenceEncoder,
    "dual": DualEncoder,
}
