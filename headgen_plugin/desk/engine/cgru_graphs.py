"""The thesis's six systems as ONNX graphs. lab/nn has the equations, and the tests hold these graphs to it.

A is the number of articles, R that of hypotheses, K the most that an article has, and S a source's length.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from headgen_plugin.desk.engine.graph import Graph, Stored, Value, quantize_matrix
from headgen_plugin.desk.engine.interface import PROBABILITY_FLOOR
from headgen_plugin.desk.engine.length import PERIODS
from headgen_plugin.desk.engine.session import Graphs

Weights = Mapping[str, np.ndarray | Stored]


def cgru_graphs(config: Mapping[str, Any], weights: Weights, int8: bool = False) -> Graphs:
    """The graphs of a cGRU's encoder and of one decoder step.

    `config` and `weights` are as a bundle stores them. For `int8`, the weights must be arrays.
    """
    return Graphs(_CGRU(config, weights, int8).encode(), _CGRU(config, weights, int8).step())


class _CGRU(Graph):
    def __init__(self, config: Mapping[str, Any], weights: Weights, int8: bool) -> None:
        super().__init__(weights)
        self.config = config
        self.int8 = int8
        self.size: int = config["hidden_dim"]
        self.sources = range(2 if config["encoder"] == "dual" else 1)

    def encode(self) -> bytes:
        """Each source's annotations and keys, and the decoder's first state."""
        tokens, vectors = self.input("tokens", "A", "S", dtype=np.int64), self.input("vectors", "A", "N", "D")
        if self.config["encoder"] == "sequence":
            read = {"sequence": self._sequence(tokens, vectors)}
        else:
            read = {"words": self._embed(tokens, "encoder"), "sentences": vectors}
        if has_context := self.config.get("word_context"):
            self.input("contexts", "A", "S", "C")
            read["words"] = self._with_context(read["words"], "before")
        means = []
        for source, (name, inputs) in zip(self.sources, read.items(), strict=False):
            lengths = self.input(f"lengths{source}", "A", dtype=np.int32)
            annotations = self._bidirectional(inputs, lengths, f"encoder.{name}")
            if has_context and name == "words":
                annotations = self._with_context(annotations, "after")
            keys = self._linear(
                self.op("Reshape", annotations, [-1, 2 * self.size]), f"decoder.attentions.{source}.key"
            )
            shape = self.op("Concat", self.op("Shape", annotations, end=2), [-1], axis=0)
            self.output(f"annotations{source}", annotations)
            self.output(f"keys{source}", self.op("Reshape", keys, shape))
            counts = self.op("Unsqueeze", self.op("CastLike", lengths, 0.0), [1])
            means.append(self.op("Div", self.op("ReduceSum", annotations, [1], keepdims=0), counts))
        self.output("hidden", self.op("Tanh", self._linear(self._combine(means), "decoder.initial")))
        return self.serialize("encode")

    def step(self) -> bytes:
        """s' = GRU1(E y, s); c = COMBINE(attention(s', H), …); s = GRU2(c, s'); p = softmax(W tanh(W [s; E y; c]))."""
        self.input("grid", "A", "K", dtype=np.int64)
        self.input("cells", "R", dtype=np.int64)
        for source in self.sources:
            self.input(f"annotations{source}", "A", f"S{source}", 2 * self.size)
        embedded = self._decoder_input()
        query = self._cell(embedded, self.input("hidden", "R", self.size), "decoder.first_cell")
        attentions = [self._attend(source, query) for source in self.sources]
        contexts = [self._mix(weights, f"annotations{source}") for source, weights in enumerate(attentions)]
        context = self._combine(contexts)
        hidden = self._cell(context, query, "decoder.second_cell")
        features = self.op("Concat", hidden, embedded, context, axis=1)
        readout = self.op("Tanh", self._linear(features, "decoder.deep_output"))
        logits = self._product(readout, self._tied("decoder.output.weight"), "decoder.output.bias")
        flat = [self._ungroup(weights) for weights in attentions]
        copies = self.config["copy"]
        self.output("log_probs", self._copy(features, logits, flat[0]) if copies else self.op("LogSoftmax", logits))
        self.output("next_hidden", hidden)
        for source, weights in enumerate(flat):
            self.output(f"attention{source}", weights)
        return self.serialize("step")

    def _sequence(self, tokens: Value, vectors: Value) -> Value:
        """The words' fixed vectors and then the sentences', widened alike. `order` moves the padding behind both."""
        width = self.weights["encoder.sequence.forwards.weight_ih_l0"].shape[1]
        parts = []
        for part in self.op("Gather", self.weight("encoder.word_vectors"), tokens), vectors:
            missing = self.op("Sub", [width], self.op("Shape", part, start=2))
            parts.append(self.op("Pad", part, self.op("Concat", [0] * 5, missing, axis=0)))
        order = self.op("Unsqueeze", self.input("order", "A", "L", dtype=np.int64), [2])
        return self.op("GatherND", self.op("Concat", *parts, axis=1), order, batch_dims=1)

    def _with_context(self, values: Value, layer: str) -> Value:
        """The contexts are zero at padding, and so is their projection."""
        weight = self.op("Transpose", self.weight(f"encoder.context.{layer}.weight"))
        return self.op("Add", values, self.op("MatMul", "contexts", weight))

    def _bidirectional(self, inputs: Value, lengths: Value, name: str) -> Value:
        """[A, S, 2 hidden], zero at padding. torch orders the gates reset, keep, proposal; ONNX swaps the first two."""
        swap = np.arange(3 * self.size).reshape(3, -1)[[1, 0, 2]].ravel()

        def stacked(kind: str) -> Value:
            halves = (self.weight(f"{name}.{direction}.{kind}_l0") for direction in ("forwards", "backwards"))
            return self.op("Concat", *(self.op("Gather", half, swap[None]) for half in halves), axis=0)

        biases = self.op("Concat", stacked("bias_ih"), stacked("bias_hh"), axis=1)
        arguments = self.op("Transpose", inputs, perm=[1, 0, 2]), stacked("weight_ih"), stacked("weight_hh"), biases
        states = self.op(
            "GRU", *arguments, lengths, direction="bidirectional", hidden_size=self.size, linear_before_reset=1
        )
        return self.op("Reshape", self.op("Transpose", states, perm=[2, 0, 1, 3]), [0, 0, -1])

    def _decoder_input(self) -> Value:
        """E y, which is zero at the first step, with the selective read and the remaining length."""
        embedded = self._embed(self.input("tokens", "R", dtype=np.int64), "decoder")
        embedded = self.op("Mul", embedded, self.input("started"))
        if self.config["copy_hints"]:
            matched = self._mix(self.op("Gather", self.input("matches", "R", "S0"), "grid"), "annotations0")
            embedded = self.op("Add", embedded, self._linear(matched, "decoder.hints.read"))
        if self.config["length_input"]:
            waves = self.input("waves", "R", 2 * len(PERIODS))
            embedded = self.op("Add", embedded, self._linear(waves, "decoder.length.project"))
        return embedded

    def _attend(self, source: int, query: Value) -> Value:
        """The weights [A, K, S]: softmax(v · tanh(U s' + W h_j + b))."""
        name, length = f"decoder.attentions.{source}", f"S{source}"
        keys = self.op("Unsqueeze", self.input(f"keys{source}", "A", length, "W"), [1])
        queries = self.op("Unsqueeze", self.op("Gather", self._linear(query, f"{name}.query"), "grid"), [2])
        hidden = self.op("Tanh", self.op("Add", keys, queries))
        # With v on the left, this is one pass over memory. On the right, it would be ten times as slow.
        energies = self.op("Gemm", self.weight(f"{name}.energy.weight"), self.op("Flatten", hidden, axis=3), transB=1)
        energies = self.op("Reshape", energies, self.op("Shape", hidden, end=3))
        if self.config["copy_hints"] and source == 0:
            worth = self.op("Unsqueeze", self._linear(query, "decoder.hints.weigh"), [1])
            bias = self.op("Squeeze", self.op("MatMul", worth, self.input("marks", "R", 3, length)), [1])
            energies = self.op("Add", energies, self.op("Gather", bias, "grid"))
        return self.op("Softmax", self.op("Add", energies, self.input(f"padding{source}", "A", 1, length)))

    def _mix(self, weights: Value, annotations: Value) -> Value:
        return self._ungroup(self.op("MatMul", weights, annotations))

    def _ungroup(self, grouped: Value) -> Value:
        return self.op("Gather", self.op("Flatten", grouped, axis=2), "cells")

    def _cell(self, inputs: Value, hidden: Value, name: str) -> Value:
        projected = self._product(inputs, f"{name}.weight_ih", f"{name}.bias_ih")
        recurrent = self._product(hidden, f"{name}.weight_hh", f"{name}.bias_hh")

        def third(values: Value, number: int) -> Value:
            return self.op("Slice", values, [number * self.size], [(number + 1) * self.size], [1])

        reset, keep = (self.op("Sigmoid", self.op("Add", third(projected, n), third(recurrent, n))) for n in (0, 1))
        proposal = self.op("Tanh", self.op("Add", third(projected, 2), self.op("Mul", reset, third(recurrent, 2))))
        return self.op("Add", proposal, self.op("Mul", keep, self.op("Sub", hidden, proposal)))

    def _combine(self, vectors: Sequence[Value]) -> Value:
        if len(vectors) == 1:
            return vectors[0]
        if self.config["combine"] == "mean":
            return self.op("Mean", *vectors)
        joined = self.op("Concat", *vectors, axis=1)
        if self.config["combine"] == "concat":
            return joined
        gate = self.op(self.config["combine_gate"].title(), self._linear(joined, "decoder.combine.linear"))
        return self.op("Add", vectors[1], self.op("Mul", gate, self.op("Sub", *vectors)))

    def _copy(self, features: Value, logits: Value, weights: Value) -> Value:
        """log(g p + (1 - g) Σ α_j at the source's subwords). Attention on what can't be copied goes back to p."""
        switch = self.op("Sigmoid", self.op("Neg", self._linear(features, "decoder.copy_gate.switch")))
        copied = self.op("Mul", self.op("Mul", switch, weights), self.input("copyable", "R", "S0"))
        share = self.op("Max", self.op("Sub", 1.0, self.op("ReduceSum", copied, [1])), PROBABILITY_FLOOR)
        written = self.op("Add", self.op("LogSoftmax", logits), self.op("Log", share))
        # Only the source's own subwords need an exp and a log. `twins` adds up the positions of each.
        tokens = self.input("source_tokens", "R", "S0", dtype=np.int64)
        copied = self._mix(self.op("Gather", copied, "grid"), self.input("twins", "A", "S0", "S0"))
        mixed = self.op(
            "Log", self.op("Add", self.op("Exp", self.op("GatherElements", written, tokens, axis=1)), copied)
        )
        return self.op("Clip", self.op("ScatterElements", written, tokens, mixed, axis=1), np.log(PROBABILITY_FLOOR))

    def _embed(self, tokens: Value, side: str) -> Value:
        scale = self.config["embed_dim"] ** 0.5 if self.config["init"] == "torch" else 1.0
        return self.op("Mul", self.op("Gather", self.weight(self._tied(f"{side}.embedding.weight")), tokens), scale)

    def _tied(self, name: str) -> str:
        """The name that a matrix is stored under. A tied matrix is stored once, under its first name."""
        return next(
            each for each in (name, "encoder.embedding.weight", "decoder.embedding.weight") if each in self.weights
        )

    def _linear(self, rows: Value, layer: str) -> Value:
        return self._product(rows, f"{layer}.weight", f"{layer}.bias")

    def _product(self, rows: Value, weight: str, bias: str) -> Value:
        biases = [self.weight(bias)] if bias in self.weights else []
        if not self.int8:
            return self.op("Gemm", rows, self.weight(weight), *biases, transB=1)
        levels, scales = map(self.constant, quantize_matrix(np.asarray(self.weights[weight])))
        product = self.product(self.quantize(rows), levels, scales)
        return self.op("Add", product, *biases) if biases else product
