"""T5 as ONNX graphs, over the files that t5_cache.py writes. The tests hold them to transformers' T5.

The encoder reads one article of S positions. The step reads R hypotheses of A articles, with at most K to an article,
and T earlier steps. H is the number of heads.
"""

from collections.abc import Mapping

import numpy as np

from headgen_plugin.desk.engine.graph import Graph, Quantized, Stored, Value
from headgen_plugin.desk.engine.session import Graphs
from headgen_plugin.desk.engine.t5_layout import ACTIVATIONS, OUTPUT, T5Layout, position_table
from headgen_plugin.desk.text.t5_subwords import SHIFT

SCALES = ".scales"
"""Ends the name of the file with a matrix's scales."""
_FLOAT = np.dtype(np.float32)


def t5_graphs(layout: T5Layout, int8: bool = True) -> Graphs:
    files = {name: Stored(name, 0, _FLOAT, shape) for name, shape in layout.tables().items()}
    for name, (outputs, inputs) in layout.matrices().items():
        files[name] = Stored(name, 0, np.dtype(np.int8) if int8 else _FLOAT, (inputs, outputs))
        files[name + SCALES] = Stored(name + SCALES, 0, _FLOAT, (outputs,))
    return Graphs(T5Graph(layout, files, int8).encode(), T5Graph(layout, files, int8).step())


class T5Graph(Graph):
    """One graph of a T5. Its matrices are [inputs, outputs], and with `int8` each has its scales."""

    def __init__(self, layout: T5Layout, weights: Mapping[str, np.ndarray | Stored], int8: bool) -> None:
        super().__init__(weights)
        self.layout = layout
        self.int8 = int8

    def encode(self) -> bytes:
        """From the embedded article to each decoder layer's keys [H, head, S] and values [H, S, head] of it."""
        states = self.encoder_layers(self.input("embedded", "S", self.layout.width))
        normed = self._normed(states, "encoder.final_layer_norm")
        for block in range(self.layout.decoder_layers):
            keys, values = self._keys_and_values(normed, f"decoder.block.{block}.layer.1.EncDecAttention")
            self.output(f"source_keys{block}", keys)
            self.output(f"source_values{block}", values)
        return self.serialize("encode")

    def encoder_layers(self, states: Value) -> Value:
        """From embeddings [S, width] to the last layer's states, before their normalisation."""
        bias = self._position_bias("encoder", self.input("buckets", "S", "S", dtype=np.int64))
        for block in range(self.layout.encoder_layers):
            layer = f"encoder.block.{block}.layer"
            name, normed = f"{layer}.0.SelfAttention", self._normed(states, f"{layer}.0.layer_norm")
            queries = self._by_head(self._linear(normed, f"{name}.q"), [1, 0, 2])
            keys, values = self._keys_and_values(normed, name)
            weights = self.op("Softmax", self.op("Add", self.op("MatMul", queries, keys), bias))
            mixed = self.op("Transpose", self.op("MatMul", weights, values), perm=[1, 0, 2])
            states = self._add(states, self.op("Flatten", mixed, axis=1), f"{name}.o")
            states = self._feed_forward(states, f"{layer}.1")
        return states

    def step(self) -> bytes:
        """From each hypothesis's embedded last token to the log-probabilities of its next, over `size` ids."""
        layout, states = self.layout, self.input("embedded", "R", self.layout.width)
        bias = self._position_bias("decoder", self.input("buckets", 1, "T+1", dtype=np.int64))
        self.input("parents", "R", dtype=np.int64)
        self.input("grid", "A", "K", dtype=np.int64)
        self.input("cells", "R", dtype=np.int64)
        self.input("padding", "A", 1, 1, "S")
        looks = []
        for block in range(layout.decoder_layers):
            states, weights = self._attend_to_source(self._attend_to_self(states, block, bias), block)
            states = self._feed_forward(states, f"decoder.block.{block}.layer.2")
            looks.append(weights)
        logits = self._product(self._normed(states, "decoder.final_layer_norm"), OUTPUT)
        logits = self.op("Mul", logits, layout.width**-0.5) if layout.scales_output else logits
        # fairseq's first id, which T5 lacks, is as unlikely as padding. T5's sentinels lie beyond the last.
        ends = [SHIFT], self.op("Sub", self.input("size", 1, dtype=np.int64), SHIFT)
        logits = self.op("Concat", *(self.op("Slice", logits, [0], end, [1]) for end in ends), axis=1)
        self.output("log_probs", self.op("LogSoftmax", logits))
        # The later layers look at the word that is being written, and the earlier ones all over the article.
        later = [self.op("Slice", weights, [0], [1], [0]) for weights in looks[len(looks) // 2 :]]
        self.output("attention", self.op("ReduceMean", self.op("Concat", *later, axis=0), [0, 1], keepdims=0))
        return self.serialize("step")

    def _attend_to_self(self, states: Value, block: int, bias: Value) -> Value:
        """A hypothesis takes over the keys and values of its parent, which is a row of the step before."""
        layer, heads, width = f"decoder.block.{block}.layer.0", self.layout.heads, self.layout.head_width
        normed = self._normed(states, f"{layer}.layer_norm")
        query, *newest = (
            self.op("Reshape", self._linear(normed, f"{layer}.SelfAttention.{name}"), [0, heads, 1, width])
            for name in "qkv"
        )
        written = []
        for name, new in zip(("keys", "values"), newest, strict=True):
            earlier = self.op("Gather", self.input(f"{name}{block}", "Parents", heads, "T", width), "parents")
            written.append(self.op("Concat", earlier, new, axis=2))
            self.output(f"next_{name}{block}", written[-1])
        energies = self.op("com.microsoft:FusedMatMul", query, written[0], transB=1)
        mixed = self.op("MatMul", self.op("Softmax", self.op("Add", energies, bias)), written[1])
        return self._add(states, self.op("Flatten", mixed, axis=1), f"{layer}.SelfAttention.o")

    def _attend_to_source(self, states: Value, block: int) -> tuple[Value, Value]:
        """An article's hypotheses stand where a sequence's positions would, and so share its keys and values."""
        layer, heads, width = f"decoder.block.{block}.layer.1", self.layout.heads, self.layout.head_width
        queries = self._linear(self._normed(states, f"{layer}.layer_norm"), f"{layer}.EncDecAttention.q")
        queries = self.op("Gather", self.op("Reshape", queries, [0, heads, width]), "grid")
        keys = self.input(f"source_keys{block}", "A", heads, width, "S")
        energies = self.op("MatMul", self.op("Transpose", queries, perm=[0, 2, 1, 3]), keys)
        weights = self.op("Softmax", self.op("Add", energies, "padding"))
        mixed = self.op("MatMul", weights, self.input(f"source_values{block}", "A", heads, "S", width))
        mixed = self.op("Gather", self.op("Flatten", self.op("Transpose", mixed, perm=[0, 2, 1, 3]), axis=2), "cells")
        return self._add(states, mixed, f"{layer}.EncDecAttention.o"), weights

    def _feed_forward(self, states: Value, layer: str) -> Value:
        name, normed = f"{layer}.DenseReluDense", self._normed(states, f"{layer}.layer_norm")
        first = self._linear(normed, f"{name}.wi_0" if self.layout.gated else f"{name}.wi")
        hidden = self.op(ACTIVATIONS[self.layout.feed_forward], first)
        if self.layout.gated:
            hidden = self.op("Mul", hidden, self._linear(normed, f"{name}.wi_1"))
        return self._add(states, hidden, f"{name}.wo")

    def _keys_and_values(self, normed: Value | Quantized, name: str) -> tuple[Value, Value]:
        keys, values = self._linear(normed, f"{name}.k"), self._linear(normed, f"{name}.v")
        return self._by_head(keys, [1, 2, 0]), self._by_head(values, [1, 0, 2])

    def _by_head(self, rows: Value, order: list[int]) -> Value:
        return self.op("Transpose", self.op("Reshape", rows, [0, self.layout.heads, -1]), perm=order)

    def _position_bias(self, stack: str, buckets: Value) -> Value:
        return self.op("Transpose", self.op("Gather", self.weight(position_table(stack)), buckets), perm=[2, 0, 1])

    def _normed(self, states: Value, name: str) -> Value | Quantized:
        """RMS normalisation, ready for any number of products."""
        weight = self.weight(f"{name}.weight")
        return self._ready(self.op("SimplifiedLayerNormalization", states, weight, epsilon=self.layout.epsilon))

    def _add(self, states: Value, rows: Value, layer: str) -> Value:
        return self.op("Add", states, self._linear(self._ready(rows), layer))

    def _ready(self, rows: Value) -> Value | Quantized:
        return self.quantize(rows) if self.int8 else rows

    def _linear(self, rows: Value | Quantized, layer: str) -> Value:
        return self._product(rows, f"{layer}.weight")

    def _product(self, rows: Value | Quantized, weight: str) -> Value:
        if isinstance(rows, Quantized):
            return self.product(rows, self.weight(weight), self.weight(weight + SCALES))
        return self.op("MatMul", rows, self.weight(weight))
