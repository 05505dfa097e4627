"""What a model attends to as it writes each word of a given headline."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Literal

import numpy as np

from headgen_plugin.desk.engine.interface import Engine
from headgen_plugin.desk.inputs.pipeline import Input, TextPipeline
from headgen_plugin.desk.stages.generate.generator import Generator
from headgen_plugin.desk.stages.pool import Passage
from headgen_plugin.desk.text.spans import Span, chunks
from headgen_plugin.desk.text.subwords import END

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
    """A model's attention over an article at each word of one headline. `kind` says what the weights mean.

    "dual": words and sentences have an attention each. "joint": they share one. "words": the model reads no sentence
    vectors. "none": it reports no attention, or the article is empty, and every list is empty.
    """

    kind: Kind
    words: list[Span]
    sentences: list[Span]
    headline: list[HeadlineWord]


def attention_of(
    generator: Generator, passage: Passage, item: Input, headline: str, max_chars: int | None
) -> Attention:
    """Teacher-force `headline` on `item`, which was made from `passage`."""
    engine, pipeline = generator.engine, generator.pipeline
    sentences, written = generator.sentences(passage), chunks(headline)
    if not sentences or not written:
        return Attention("none", [], [], [])
    # The model wrote it in the article's letter case, whatever case it was given afterwards.
    target = pipeline.rules.target(" ".join(word for _, word in written), sentences)
    pieces = [pipeline.subwords.encode(word) for word in target.split()]
    weights = engine.attention(item, [END, *(token for word in pieces for token in word)], max_chars)
    if not weights:
        return Attention("none", [], [], [])

    tokens = item.tokens[:-1]
    if "text" in engine.extras:
        tokens, weights = _as_one_text(item, weights)
    elif not engine.reads_vectors:
        weights = weights[:1]  # Facts have no place in the article.
    owners = _owners(engine, pipeline, sentences, tokens)
    on_sentences = weights[1] if len(weights) > 1 else weights[0][:, len(owners) + 1 :]  # The 1 is </s>.
    on_sentences = on_sentences if engine.reads_vectors else on_sentences[:, :0]
    on_words = weights[0][:, : len(owners)] @ np.equal.outer(owners, np.arange(max(owners, default=-1) + 1))
    spans = [passage.reading.word_spans[number] for number in passage.order]
    steps = list(map(len, pieces))
    return Attention(
        "dual" if len(weights) > 1 else "joint" if on_sentences.shape[1] else "words",
        [span for sentence in spans for span in sentence][: on_words.shape[1]],
        [Span(sentence[0].start, sentence[-1].end) for sentence in spans[: on_sentences.shape[1]]],
        list(map(HeadlineWord, [span for span, _ in written], _means(on_words, steps), _means(on_sentences, steps))),
    )


def _as_one_text(item: Any, weights: Sequence[np.ndarray]) -> tuple[list[int], list[np.ndarray]]:
    """multi_att's sentences and their attentions, end to end. Each has an equal share."""
    text = item.extras["text"]
    ends = np.flatnonzero(text == END)[: len(weights)]
    parts = [each[:, : length - 1] for each, length in zip(weights, np.diff(ends, prepend=-1), strict=False)]
    return [token for token in text[: ends[-1]].tolist() if token != END], [np.hstack(parts) / len(parts)]


def _owners(engine: Engine, pipeline: TextPipeline, sentences: Sequence[str], tokens: Sequence[int]) -> list[int]:
    """For each of the article's first `tokens`, the number of the space-separated word that it is part of."""
    # Each word has a subword, so there are no more words than that.
    words = pipeline.rules.mask(" ".join(sentences)).split()[: len(tokens)]
    if not engine.reads_subwords:
        ends = list(accumulate(map(len, words)))
        starts = list(accumulate(map(len, pipeline.rules.words(pipeline.subwords.decode(tokens))), initial=0))
        return [min(bisect_right(ends, start), len(words) - 1) for start in starts[:-1]]
    return [number for number, word in enumerate(words) for _ in pipeline.subwords.encode(word)][: len(tokens)]


def _means(weights: np.ndarray, steps: Sequence[int]) -> list[list[float]]:
    """A word's weights are the mean over the steps that write its subwords. The last step, of </s>, is left out."""
    words = np.split(weights.astype(np.float64), np.cumsum(steps))[:-1]
    return [(rows.sum(0) / max(len(rows), 1)).round(_DECIMALS).tolist() for rows in words]
