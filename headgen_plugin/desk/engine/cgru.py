"""A cGRU's graphs behind the engine's interface. All that is done here is bookkeeping on token ids."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from headgen_plugin.desk.engine.beams import Beams, padded, padding_bias
from headgen_plugin.desk.engine.context import WordContexts
from headgen_plugin.desk.engine.interface import TooWide
from headgen_plugin.desk.engine.length import waves
from headgen_plugin.desk.engine.session import Graphs, Runtime, Session
from headgen_plugin.desk.inputs.extras import Extra
from headgen_plugin.desk.inputs.pipeline import Input, TextPipeline
from headgen_plugin.desk.text.subwords import END, PAD

_CONTEXTS_KEPT = 64
"""An article is encoded again for each wider search, and for each slot."""


class CGRUState(NamedTuple):
    """All that the next decoder step needs, for R hypotheses over sources of S positions."""

    articles: dict[str, np.ndarray]
    """What the step's graph reads of each article: annotations, keys and padding."""
    beams: Beams
    limit: int | None
    started: bool
    hidden: np.ndarray
    """This and the rest have a row per hypothesis."""
    source_tokens: np.ndarray
    """[R, S] the subword at each position of the first source; PAD where there is none."""
    written: np.ndarray
    """[R] characters so far."""
    here: np.ndarray
    """[R, S] where the last input stands in the first source."""
    seen: np.ndarray
    """[R, S] where any input does."""


class CGRUEngine:
    """The `Engine` that runs a cGRU's graphs under ONNX Runtime.

    `config` is as a bundle stores it, and `folder` holds the graphs' weights unless they hold them themselves.
    """

    extras: frozenset[Extra] = frozenset()

    def __init__(
        self,
        graphs: Graphs,
        config: Mapping[str, Any],
        pipeline: TextPipeline,
        folder: Path | None = None,
        runtime: Runtime = Runtime(),
        max_bytes: int | None = None,
    ) -> None:
        self._encode, self._step = (Session(graph, folder, runtime) for graph in graphs)
        self.config = config
        self.pipeline = pipeline
        self.max_bytes = max_bytes
        self.widths = np.array(pipeline.subwords.widths)
        self.reads_vectors = config["encoder"] != "words"
        self.reads_subwords = config["word_vectors"] != "doc2vec" or config["copy"] or config["copy_hints"]
        self.splice_cost: float = config.get("splice_cost", 0.0)
        self.contexts = None
        if config.get("word_context"):
            self.contexts = WordContexts(pipeline.subwords, _CONTEXTS_KEPT, runtime.threads)

    def encode(self, inputs: Sequence[Input], max_chars: int | None) -> CGRUState:
        words = [item.tokens for item in inputs]
        tokens = padded(words, PAD, np.int64)
        # An empty article gets one zero vector, so that no attention is left with nothing to attend to.
        vectors = padded([item.vectors for item in inputs], 0, np.float32)
        lengths = [np.array(list(map(len, words))), np.array([max(len(item.vectors), 1) for item in inputs])]
        feed = {"tokens": tokens, "vectors": vectors}
        if self.contexts:
            feed["contexts"] = padded(list(map(self.contexts, words)), 0, np.float32)
        if self.config["encoder"] == "sequence":
            if self.config["word_vectors"] == "doc2vec":
                rows = [self.pipeline.word_rows(row, self.reads_subwords) for row in words]
                feed["tokens"], lengths[0] = padded(rows, 0, np.int64), np.array(list(map(len, rows)))
            parts = zip(lengths, (feed["tokens"], vectors), strict=True)
            padding = np.concatenate([padding_bias(counts, part.shape[1]) for counts, part in parts], axis=1)
            feed["order"], lengths = np.argsort(-padding, axis=1, kind="stable"), [lengths[0] + lengths[1]]
            tokens = padded(words if self.reads_subwords else [[]] * len(words), PAD, np.int64, padding.shape[1])
        articles = self._encode(feed | {f"lengths{n}": counts.astype(np.int32) for n, counts in enumerate(lengths)})
        for source, counts in enumerate(lengths):
            if f"keys{source}" in articles:
                articles[f"padding{source}"] = padding_bias(counts, articles[f"keys{source}"].shape[1])[:, None]
        if self.config["copy"]:
            articles["twins"] = (tokens[:, None] == tokens[..., None]).astype(np.float32)
        one_each, nowhere = np.ones(len(inputs), dtype=np.int64), np.zeros(tokens.shape, dtype=bool)
        hidden = articles.pop("hidden")
        return CGRUState(articles, Beams.of(one_each), max_chars, False, hidden, tokens, 0 * one_each, nowhere, nowhere)

    def step(self, state: CGRUState, tokens: np.ndarray) -> tuple[np.ndarray, CGRUState]:
        outputs, state = self._run(state, tokens)
        return outputs["log_probs"], state

    def reorder(self, state: CGRUState, rows: np.ndarray) -> CGRUState:
        beams, kept = state.beams.select(rows)
        articles = state.articles if kept is None else {name: part[kept] for name, part in state.articles.items()}
        # Each hypothesis meets all of its article's keys.
        needed = beams.grid.shape[1] * sum(part.nbytes for part in articles.values())
        if self.max_bytes is not None and len(beams.grid) > 1 and needed > self.max_bytes:
            raise TooWide
        return CGRUState(articles, beams, state.limit, state.started, *(part[rows] for part in state[4:]))

    def attention(self, item: Input, previous: Sequence[int], max_chars: int | None) -> list[np.ndarray]:
        state, steps = self.encode([item], max_chars), []
        for token in previous:
            outputs, state = self._run(state, np.array([token]))
            steps.append([weights for name, weights in outputs.items() if name.startswith("attention")])
        return [np.concatenate(source) for source in zip(*steps, strict=True)]

    def _run(self, state: CGRUState, tokens: np.ndarray) -> tuple[dict[str, np.ndarray], CGRUState]:
        here = (tokens[:, None] == state.source_tokens) & ((tokens != END) & (tokens != PAD))[:, None]
        written, seen = state.written + self.widths[tokens], state.seen | here
        # The copy hints: a position follows the last subword written, follows the last two, or has been written.
        marks = np.zeros((len(tokens), 3, here.shape[1]), dtype=np.float32)
        marks[:, 0, 1:], marks[:, 1, 2:], marks[:, 2] = here[:, :-1], here[:, 1:-1] & state.here[:, :-2], seen
        feed = {
            "tokens": tokens,
            "started": np.array(state.started, dtype=np.float32),
            "hidden": state.hidden,
            "grid": state.beams.grid,
            "cells": state.beams.cells,
            "waves": waves(written, state.limit),
            "matches": here / np.maximum(here.sum(1, keepdims=True, dtype=np.float32), 1),
            "marks": marks,
            "source_tokens": state.source_tokens,
            "copyable": (state.source_tokens != PAD).astype(np.float32),
        }
        outputs = self._step(state.articles | feed)
        return outputs, state._replace(
            started=True, hidden=outputs["next_hidden"], written=written, here=here, seen=seen
        )


State = CGRUState  # Its released name.
