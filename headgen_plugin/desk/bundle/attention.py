"""What a model attends to as it writes each word of a given headline."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor

from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.desk.text.segmenting import MAX_ARTICLE_CHARS
from headgen_plugin.desk.text.spans import Span, chunks, word_spans
from headgen_plugin.desk.text.subwords import END
from headgen_plugin.lab.adapter import Request
from headgen_plugin.lab.nn.batch import collate
from headgen_plugin.lab.nn.config import ModelConfig, T5Config
from headgen_plugin.lab.nn.cross_attention import CrossAttention
from headgen_plugin.lab.nn.network import Network

Kind = Literal["dual", "joint", "words", "none"]
_DECIMALS = 4


@dataclass
class HeadlineWord:
    """One word of the headline, with a weight for each of the article's `words` and `sentences`."""

    span: Span
    words: list[float]
    sentences: list[float]


@dataclass
class Attention:
    """`kind` says what the weights mean.

    "dual": words and sentences have an attention each. "joint": they share one. "words": the model reads no sentence
    vectors. "none": it reports no attention, or the article is empty, and every list is empty.
    """

    kind: Kind
    words: list[Span]
    sentences: list[Span]
    headline: list[HeadlineWord]


@torch.inference_mode()
def attend(
    network: Network, pipeline: TextPipeline, text: str, request: Request, headline: str, max_chars: int | None
) -> Attention:
    """Teacher-force `headline` on `request`, which was made from `text`."""
    sentences, written = request.article.sentences, chunks(headline)
    if not sentences or not written:
        return Attention("none", [], [], [])
    # The model wrote it in the article's letter case, whatever case it was given afterwards.
    target = pipeline.rules.target(" ".join(word for _, word in written), sentences)
    pieces = [pipeline.subwords.encode(word) for word in target.split()]
    previous = torch.tensor([[END, *(token for word in pieces for token in word)]])
    weights = _weights(network, request, previous, max_chars)
    if not weights:
        return Attention("none", [], [], [])

    tokens = request.input.tokens[:-1]
    if "text" in network.extras:
        tokens, weights = _as_one_text(request, weights)
    elif not network.reads_vectors:
        weights = weights[:1]  # Facts have no place in the article.
    owners = _owners(network, pipeline, request, tokens)
    on_sentences = weights[1] if len(weights) > 1 else weights[0][:, len(owners) + 1 :]  # The 1 is </s>.
    on_sentences = on_sentences if network.reads_vectors else on_sentences[:, :0]
    on_words = torch.zeros(previous.size(1), max(owners, default=-1) + 1)
    on_words.index_add_(1, torch.tensor(owners, dtype=torch.long), weights[0][:, : len(owners)])
    spans = word_spans(text[: len(text) - len(text.lstrip()) + MAX_ARTICLE_CHARS], sentences)
    steps = [*map(len, pieces), 1]  # The last step writes </s>.
    return Attention(
        "dual" if len(weights) > 1 else "joint" if on_sentences.size(1) else "words",
        [span for sentence in spans for span in sentence][: on_words.size(1)],
        [Span(sentence[0].start, sentence[-1].end) for sentence in spans[: on_sentences.size(1)]],
        list(map(HeadlineWord, [span for span, _ in written], _means(on_words, steps), _means(on_sentences, steps))),
    )


def _weights(network: Any, request: Request, previous: Tensor, max_chars: int | None) -> list[Tensor]:
    """Each source's attention, [T, S]."""
    state = network.start(collate([request.input]), max_chars)
    if not isinstance(network.config, T5Config):
        return [weights[0] for weights in network.decode(previous, state).weights]
    cross = CrossAttention(network.t5)
    with cross.recording():
        network.decode(previous, state)
    layers = cross.weights()
    # The later layers look at the word that is being written, and the earlier ones all over the article.
    return [layers[len(layers) // 2 :].mean((0, 1))[:, len(network.prompt) :]]


def _as_one_text(request: Any, weights: Sequence[Tensor]) -> tuple[list[int], list[Tensor]]:
    """multi_att's sentences and their attentions, end to end. Each has an equal share."""
    text = request.input.extras["text"]
    ends = np.flatnonzero(text == END)[: len(weights)]
    parts = [own[:, : length - 1] for own, length in zip(weights, np.diff(ends, prepend=-1), strict=False)]
    return [token for token in text[: ends[-1]].tolist() if token != END], [torch.cat(parts, dim=1) / len(parts)]


def _owners(network: Network, pipeline: TextPipeline, request: Request, tokens: Sequence[int]) -> list[int]:
    """For each of the article's first `tokens`, the number of the space-separated word that it is part of."""
    # Each word has a subword, so there are no more words than that.
    words = pipeline.rules.mask(" ".join(request.article.sentences)).split()[: len(tokens)]
    if isinstance(network.config, ModelConfig) and not network.config.reads_subwords:
        ends = list(accumulate(map(len, words)))
        starts = list(accumulate(map(len, pipeline.rules.words(pipeline.subwords.decode(tokens))), initial=0))
        return [min(bisect_right(ends, start), len(words) - 1) for start in starts[:-1]]
    return [number for number, word in enumerate(words) for _ in pipeline.subwords.encode(word)][: len(tokens)]


def _means(weights: Tensor, steps: Sequence[int]) -> list[list[float]]:
    """A word's weights are the mean over the steps that write its subwords."""
    means = (rows.double().sum(0) / max(len(rows), 1) for rows in weights.split(list(steps)))
    return [mean.round(decimals=_DECIMALS).tolist() for mean in means]
