"""A bundle's T5 behind the engine's interface. It reads a prompt, the passage, and then a vector per sentence."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from headgen_plugin.desk.engine.interface import TooWide
from headgen_plugin.desk.engine.length import waves
from headgen_plugin.desk.engine.t5_runner import T5Runner, T5RunnerState
from headgen_plugin.desk.inputs.extras import Extra
from headgen_plugin.desk.inputs.pipeline import Input, TextPipeline
from headgen_plugin.desk.text.subwords import PAD
from headgen_plugin.desk.text.t5_subwords import SHIFT

INPUT_SCALE = 4.0
"""T5's embeddings are far from unit size, and Adam's steps would take too long to carry a new input that far."""
MAX_BYTES = 500 * 2**20
"""Of a batch's keys and values, unless the caller allows less."""
_USUAL_POSITIONS = 64
"""That an article's hypotheses hold between them."""


class T5EngineState(NamedTuple):
    t5: T5RunnerState
    limit: int | None
    written: np.ndarray
    """[R] characters so far."""


class T5Engine:
    """The `Engine` that runs a T5 under ONNX Runtime.

    `config` is as a bundle stores it. `weights` holds its projections of sentence vectors and of the length.
    """

    extras: frozenset[Extra] = frozenset()
    reads_subwords = True

    def __init__(
        self,
        runner: T5Runner,
        config: Mapping[str, Any],
        weights: Mapping[str, np.ndarray],
        pipeline: TextPipeline,
        max_bytes: int | None = None,
    ) -> None:
        self.runner = runner
        self.config = config
        self.weights = {name: INPUT_SCALE * weight.astype(np.float32) for name, weight in weights.items()}
        self.max_positions = min(max_bytes or MAX_BYTES, MAX_BYTES) // runner.bytes_per_position()
        self.prompt = pipeline.subwords.encode(config["prompt"])
        self.widths = np.array(pipeline.subwords.widths)
        self.reads_vectors = config["sentence_limit"] > 0
        self.splice_cost: float = config.get("splice_cost", 0.0)

    def encode(self, inputs: Sequence[Input], max_chars: int | None) -> T5EngineState:
        articles = list(map(self._embed, inputs))
        lengths = list(map(len, articles))
        if len(inputs) > 1 and len(inputs) * (max(lengths) + _USUAL_POSITIONS) > self.max_positions:
            raise TooWide
        return T5EngineState(self.runner.encode(articles, lengths), max_chars, np.zeros(len(inputs), dtype=np.int64))

    def step(self, state: T5EngineState, tokens: np.ndarray) -> tuple[np.ndarray, T5EngineState]:
        log_probs, _, state = self._run(state, tokens)
        return log_probs, state

    def reorder(self, state: T5EngineState, rows: np.ndarray) -> T5EngineState:
        t5 = state.t5.select(rows)
        if len(t5.beams.grid) > 1 and len(rows) * t5.steps > self.max_positions:
            raise TooWide
        return T5EngineState(t5, state.limit, state.written[rows])

    def attention(self, item: Input, previous: Sequence[int], max_chars: int | None) -> list[np.ndarray]:
        state, steps = self.encode([item], max_chars), []
        for token in previous:
            _, weights, state = self._run(state, np.array([token]))
            steps.append(weights)
        return [np.stack(steps)[:, len(self.prompt) : len(self._embed(item))]]

    def _embed(self, item: Input) -> np.ndarray:
        words = self.runner.embeddings[np.array([*self.prompt, *item.tokens]) - SHIFT]
        if not self.reads_vectors:
            return words
        vectors = item.vectors[: self.config["sentence_limit"]].astype(np.float32)
        vectors = vectors if len(vectors) else np.zeros((1, vectors.shape[1]), np.float32)
        vectors *= vectors.shape[1] ** 0.5 / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return np.concatenate([words, vectors @ self.weights["project.weight"].T + self.weights["project.bias"]])

    def _run(self, state: T5EngineState, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray, T5EngineState]:
        written = state.written + self.widths[tokens]
        # T5 starts from padding.
        embedded = self.runner.embeddings[np.maximum(tokens * bool(state.t5.steps), PAD) - SHIFT]
        if self.config["length_input"]:
            # A matrix product would round differently for one row than for several.
            embedded += (waves(written, state.limit)[:, None] * self.weights["length.project.weight"]).sum(2)
        log_probs, attention, t5 = self.runner.step(state.t5, embedded, len(self.widths))
        return log_probs, attention, T5EngineState(t5, state.limit, written)


State = T5EngineState  # Its released name.
