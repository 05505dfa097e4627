"""From an article to the sequences of annotations that a decoder reads."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from headgen_plugin.desk.inputs.extras import Extra
from headgen_plugin.desk.text.features import FEATURE_SIZES
from headgen_plugin.desk.text.subwords import END, PAD
from headgen_plugin.lab.nn.batch import Encoded, Sources, masked_mean, pad, take
from headgen_plugin.lab.nn.bidirectional import Bidirectional
from headgen_plugin.lab.nn.config import InputSizes, ModelConfig
from headgen_plugin.lab.nn.dropout import Dropout
from headgen_plugin.lab.nn.embedding import Embedding
from headgen_plugin.lab.nn.word_context import WordContext

BidirectionalGRU = Bidirectional
"""Its name in the first release."""
NO_WORD = -1
TAG_DIM = 16


class Encoder(nn.Module):
    """The base class of the encoders.

    `forward` gives one `Encoded` per source, `config.annotation_dim` wide. The first holds the words. The opening,
    which most encoders read, is the article's first sentence and the next ones while they fit.
    """

    source_names: tuple[str, ...] = ("word",)
    extras: frozenset[Extra] = frozenset()
    reads_vectors = False

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__()

    @property
    def source_count(self) -> int:
        return len(self.source_names)


class SubwordEncoder(Encoder):
    """The opening's embeddings as they are, for an attention that does its own convolving or smoothing."""

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__(config, sizes)
        self.embedding = Embedding(sizes.source_size, config)

    def embed(self, tokens: Tensor) -> Encoded:
        mask = tokens != PAD
        return Encoded(self.embedding(tokens) * mask[..., None], mask, tokens)

    def forward(self, sources: Sources) -> list[Encoded]:
        return [self.embed(sources.tokens)]


class WordEncoder(SubwordEncoder):
    """The baseline's one source: the opening's subwords."""

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__(config, sizes)
        self.words = Bidirectional(config.embed_dim, config)
        self.context = WordContext(config, sizes.subwords) if config.word_context else None

    def forward(self, sources: Sources) -> list[Encoded]:
        embedded = self.embed(sources.tokens)
        return [self.context(embedded, self.words) if self.context else self.words(*embedded)]


class DualEncoder(WordEncoder):
    """Two sources: the opening's subwords, and the sentence vectors (section 4.2.4)."""

    source_names = ("word", "sentence")
    reads_vectors = True

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__(config, sizes)
        self.dropout = Dropout(config.dropout)
        self.sentences = Bidirectional(sizes.vector_dim, config)

    def forward(self, sources: Sources) -> list[Encoded]:
        vectors = self.dropout(sources.vectors.to(self.embedding.weight.dtype))
        return [*super().forward(sources), self.sentences(vectors, sources.sentence_mask)]


class FactEncoder(WordEncoder):
    """Two sources: the opening's subwords, and those of its facts (section 3.4)."""

    source_names = ("word", "fact")
    extras = frozenset({"facts"})

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__(config, sizes)
        self.facts = Bidirectional(config.embed_dim, config)

    def forward(self, sources: Sources) -> list[Encoded]:
        return [*super().forward(sources), self.facts(*self.embed(sources.extras["facts"]))]


class FeatureEncoder(SubwordEncoder):
    """Each subword with its word's embedded part of speech and entity tag, and one-hot TF and IDF (section 3.3.1)."""

    extras = frozenset({"tags"})

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__(config, sizes)
        self.tags = nn.ModuleList(nn.Embedding(size, TAG_DIM) for size in FEATURE_SIZES[:2])
        self.words = Bidirectional(config.embed_dim + 2 * TAG_DIM + sum(FEATURE_SIZES[2:]), config)

    def forward(self, sources: Sources) -> list[Encoded]:
        words, columns = self.embed(sources.tokens), sources.extras["tags"].unbind(2)
        tags = [table(column) for table, column in zip(self.tags, columns[:2], strict=True)]
        bins = map(functional.one_hot, columns[2:], FEATURE_SIZES[2:])
        return [self.words(torch.cat([words.annotations, *tags, *bins], dim=2), words.mask, words.tokens)]


class SentencesEncoder(SubwordEncoder):
    """The first sentences, each a source with a reader of its own (section 7). A missing one is </s> alone."""

    extras = frozenset({"text"})

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__(config, sizes)
        self.source_names = tuple(f"sentence{number + 1}" for number in range(config.source_count))
        self.readers = nn.ModuleList(Bidirectional(config.embed_dim, config) for _ in self.source_names)

    def forward(self, sources: Sources) -> list[Encoded]:
        text = functional.pad(sources.extras["text"], (0, self.source_count), value=END)
        numbers = (text == END).cumsum(1) - (text == END).long()
        encoded = []
        for number, reader in enumerate(self.readers):
            in_sentence = (numbers == number) & (text != PAD)
            order = torch.argsort(~in_sentence, dim=1, stable=True)[:, : int(in_sentence.sum(1).max())]
            tokens = text.masked_fill(~in_sentence, PAD).gather(1, order)
            if number == 0:  # It is the start of the opening, and alignments are given by the opening's positions.
                tokens = functional.pad(tokens, (0, max(sources.tokens.size(1) - tokens.size(1), 0)), value=PAD)
            encoded.append(reader(*self.embed(tokens)))
        return encoded


class SequenceEncoder(Encoder):
    """One source of fixed vectors: the opening's words, then every sentence (section 4.1)."""

    reads_vectors = True
    word_vectors: Tensor

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__(config, sizes)
        self.reads_subwords = config.reads_subwords
        self.word_rows = sizes.word_rows if config.word_vectors == "doc2vec" else None
        if config.word_vectors == "doc2vec":
            shape = (sizes.word_count + 1, sizes.vector_dim)  # The last row, of zeros, is for unknown words.
        else:
            shape = (sizes.source_size, config.embed_dim)
        self.register_buffer("word_vectors", torch.zeros(shape))
        self.width = max(shape[1], sizes.vector_dim)
        self.dropout = Dropout(config.dropout)
        self.sequence = Bidirectional(self.width, config)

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


class BagEncoder(SubwordEncoder):
    """The mean of the opening's embeddings (section 3.1). It and its subclasses give a source of one position."""

    def pool(self, embedded: Tensor, mask: Tensor) -> Tensor:
        return masked_mean(embedded, mask)

    def forward(self, sources: Sources) -> list[Encoded]:
        embedded, mask, tokens = self.embed(sources.tokens)
        return [Encoded(self.pool(embedded, mask)[:, None], mask[:, :1], torch.full_like(tokens[:, :1], PAD))]


class FlatEncoder(BagEncoder):
    """The opening's part of the window model's U [y; x]: a fixed number of embeddings, side by side."""

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__(config, sizes)
        self.length = config.source_length
        self.linear = nn.Linear(self.length * config.embed_dim, config.hidden_dim, bias=False)

    def pool(self, embedded: Tensor, mask: Tensor) -> Tensor:
        return self.linear(functional.pad(embedded, (0, 0, 0, self.length - embedded.size(1))).flatten(1))


class ConvolutionEncoder(BagEncoder):
    """Layers of convolution, the larger of each two positions, and tanh; then each feature's maximum (section 3.1)."""

    def __init__(self, config: ModelConfig, sizes: InputSizes) -> None:
        super().__init__(config, sizes)
        widths = [config.embed_dim, *[config.hidden_dim] * (config.layers - 1)]
        self.convolutions = nn.ModuleList(
            nn.Conv1d(width, config.hidden_dim, 2 * config.smoothing + 1, padding="same") for width in widths
        )

    def pool(self, embedded: Tensor, mask: Tensor) -> Tensor:
        values, real = embedded.mT, mask[:, None]
        for convolution in self.convolutions:
            values = functional.max_pool1d(convolution(values).masked_fill(~real, -torch.inf), 2, ceil_mode=True)
            real = real[..., ::2]
            values = values.tanh() * real
        return values.masked_fill(~real, -torch.inf).amax(2)


ENCODERS: dict[str, type[Encoder]] = {
    "words": WordEncoder,
    "sequence": SequenceEncoder,
    "dual": DualEncoder,
    "facts": FactEncoder,
    "features": FeatureEncoder,
    "sentences": SentencesEncoder,
    "embeddings": SubwordEncoder,
    "bag": BagEncoder,
    "flat": FlatEncoder,
    "convolution": ConvolutionEncoder,
}
