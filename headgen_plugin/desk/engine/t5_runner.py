"""A converted T5's two graphs: embedded articles in, and one step's distributions at a time out."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from headgen_plugin.desk.engine.beams import Beams, padding_bias
from headgen_plugin.desk.engine.session import Graphs, Runtime, Session
from headgen_plugin.desk.engine.t5_cache import T5Source
from headgen_plugin.desk.engine.t5_layout import EMBEDDINGS, T5Layout

# Rounding to 8 bits magnifies the last bit of a float, so an article's floats must be the same in any batch.
# Each is encoded alone. In a step, these two keep the attention's sums in one order, however much padding follows.
_LENGTH_MULTIPLE = 16
_LEAST_WIDTH = 2

_LOADED: WeakValueDictionary[tuple[Path, Runtime], "T5Runner"] = WeakValueDictionary()


class T5RunnerState(NamedTuple):
    articles: dict[str, np.ndarray]
    """Each layer's keys and values of each article, and their padding."""
    beams: Beams
    written: dict[str, np.ndarray]
    """Each layer's keys and values of the hypotheses of the last step."""
    parents: np.ndarray
    """[R] each hypothesis's row in `written`."""

    @property
    def steps(self) -> int:
        return self.written["keys0"].shape[2]

    def select(self, rows: np.ndarray) -> "T5RunnerState":
        beams, kept = self.beams.select(rows, _LEAST_WIDTH)
        if kept is not None:
            for name in self.articles:  # In place, so that the old arrays go one by one.
                self.articles[name] = self.articles[name][kept]
        return T5RunnerState(self.articles, beams, self.written, self.parents[rows])


class T5Runner:
    """Runs a T5's encoder and decoder steps, for both the writer and the checker."""

    def __init__(self, graphs: Graphs, folder: Path, layout: T5Layout, runtime: Runtime) -> None:
        self.folder = folder
        self.layout = layout
        self._encode, self._step = (Session(graph, folder, runtime) for graph in graphs)
        self.embeddings = np.memmap(folder / EMBEDDINGS, np.float32, "r", shape=(layout.vocabulary, layout.width))

    @classmethod
    def load(cls, source: T5Source, runtime: Runtime, int8: bool = True, graphs: Graphs | None = None) -> "T5Runner":
        """A writer and a checker with the same weights get the same runner. `graphs` are a bundle's, for int8."""
        _ = runtime.providers  # A missing device shouldn't wait for a download.
        int8 = int8 and runtime.device == "cpu"  # ONNX Runtime has these 8-bit products only there.
        folder, layout = source.converted(int8)
        if (runner := _LOADED.get((folder, runtime))) is None:
            if graphs is None or not int8:
                from headgen_plugin.desk.engine.t5_graphs import t5_graphs  # onnx is slow to import.

                graphs = t5_graphs(layout, int8)
            runner = _LOADED[folder, runtime] = cls(graphs, folder, layout, runtime)
        return runner

    def bytes_per_position(self) -> int:
        """Of the keys and values that the decoder keeps, for a position of an article or of a hypothesis."""
        return 2 * 4 * self.layout.decoder_layers * self.layout.heads * self.layout.head_width

    def encode(self, articles: Iterable[np.ndarray], lengths: Sequence[int]) -> T5RunnerState:
        """`articles` are embedded, each [length, width]."""
        layout, count = self.layout, len(lengths)
        width = max(lengths) + -max(lengths) % _LENGTH_MULTIPLE
        shapes = {"keys": (layout.head_width, width), "values": (width, layout.head_width)}
        layers = [(f"{name}{n}", shape) for n in range(layout.decoder_layers) for name, shape in shapes.items()]
        kept = {f"source_{name}": np.zeros((count, layout.heads, *shape), np.float32) for name, shape in layers}
        for number, embedded in enumerate(articles):
            places = np.arange(len(embedded))
            buckets = layout.bucket(places - places[:, None], bidirectional=True)
            for name, part in self._encode({"embedded": embedded, "buckets": buckets}).items():
                kept[name][number, :, : part.shape[1], : part.shape[2]] = part
        kept["padding"] = padding_bias(np.array(lengths), width)[:, None, None]
        nothing = np.zeros((count, layout.heads, 0, layout.head_width), np.float32)
        beams = Beams.of(np.ones(count, dtype=np.int64), _LEAST_WIDTH)
        return T5RunnerState(kept, beams, {name: nothing for name, _ in layers}, np.arange(count))

    def step(
        self, state: T5RunnerState, embedded: np.ndarray, size: int
    ) -> tuple[np.ndarray, np.ndarray, T5RunnerState]:
        """The log-probabilities [R, size], the first hypothesis's attention [S], and the next state."""
        buckets = self.layout.bucket(np.arange(-state.steps, 1)[None], bidirectional=False)
        rows = {"parents": state.parents, "grid": state.beams.grid, "cells": state.beams.cells}
        inputs = {"embedded": embedded, "buckets": buckets, "size": np.array([size])}
        outputs = self._step(state.articles | state.written | rows | inputs)
        state.written.update({name: outputs[f"next_{name}"] for name in state.written})
        return outputs["log_probs"], outputs["attention"][0], state._replace(parents=np.arange(len(embedded)))


T5State = T5RunnerState  # Its released name.
