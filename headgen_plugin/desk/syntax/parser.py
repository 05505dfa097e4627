"""The learned dependency parser, in NumPy. `lab/parsing/network.py` is its twin for training."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from headgen_plugin.desk.syntax.tokens import features
from headgen_plugin.desk.text.parses import ROOT, Parse, ParsedWord
from headgen_plugin.files import read_versioned, verify

FORMAT_VERSION = 1
INDEX = "parser.json"
WEIGHTS = "parser.safetensors"
BUILT_IN = Path(__file__).parents[2] / "builtin" / "parse"
LAYERS = 2
REACH = 8
"""Heads that are further from a word than this count as equally far."""
MOST_TOKENS = 100


class Labels(NamedTuple):
    """The names of the network's rows. Words start from row 1."""

    words: Sequence[str]
    tags: Sequence[str]
    relations: Sequence[str]

    @property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words, 1)}


class Parser:
    """Gives English sentences the tags and relations of spaCy's English models."""

    def __init__(self, labels: Labels, weights: Mapping[str, np.ndarray]) -> None:
        self.labels, self.rows = labels, labels.rows
        self.weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self.lstm = [self._lstm_layer(layer) for layer in range(LAYERS)]

    @staticmethod
    @cache
    def load(folder: Path = BUILT_IN) -> "Parser":
        index = read_versioned(folder / INDEX, FORMAT_VERSION, "parser")
        verify(folder, index["checksums"], [WEIGHTS], "install headgen again")
        return Parser(Labels(*(index[name].split() for name in Labels._fields)), load_file(folder / WEIGHTS))

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Parse]:
        """Each sentence is its tokens, as `tokens_of` finds them. Its root is a verb, if it has one."""
        rows = [features(texts, self.rows) for texts in sentences]
        words, spellings = self.weights["words.weight"], self.weights["spellings.weight"]
        states = [words[each[:, 0]] + spellings[each[:, 1:]].sum(1) for each in rows]
        for layer in range(LAYERS if states else 0):
            states = self._both_ways(layer, states)
        return list(map(self._read_off, sentences, states))

    def _read_off(self, texts: Sequence[str], states: np.ndarray) -> Parse:
        below, above = np.hsplit(np.maximum(self._layer("roles", states), 0), 2)
        places = np.arange(len(texts))
        offsets = np.clip(places - places[:, None], -REACH, REACH) + REACH
        arcs = self._layer("wanted", below) @ above.T + np.take_along_axis(self._layer("distances", below), offsets, 1)
        arcs -= np.logaddexp.reduce(arcs, 1, keepdims=True)
        tags = [self.labels.tags[tag] for tag in self._layer("tags", states).argmax(1)]
        root = max(range(len(texts)), key=lambda at: (tags[at].startswith("V"), arcs[at, at]))
        heads = _tree(arcs, root)
        pairs = np.maximum(self._layer("pair", np.hstack([below, above[heads]])), 0)
        relations = [self.labels.relations[each] for each in self._layer("relations", pairs).argmax(1)]
        return tuple(
            ParsedWord(text, tags[at], "", ROOT if at == root else int(heads[at]), relations[at])
            for at, text in enumerate(texts)
        )

    def _both_ways(self, layer: int, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        """One layer of a bidirectional LSTM. All sentences, and both directions, take their steps together."""
        from_input, from_state, bias = self.lstm[layer]
        size, lengths = from_state.shape[1], np.array([len(each) for each in inputs])
        given = np.stack([np.vstack(inputs), np.vstack([each[::-1] for each in inputs])]) @ from_input + bias
        # With the longest first, the sentences that still have words are always the first so many.
        starts = (lengths.cumsum() - lengths)[np.argsort(-lengths)]
        state = cell = np.zeros((2, len(inputs), size), np.float32)
        states = np.empty((2, lengths.sum(), size), np.float32)
        for step in range(lengths.max()):
            rows = starts[: (lengths > step).sum()] + step
            squashed = np.tanh(state[:, : len(rows)] @ from_state + given[:, rows])
            opened = 0.5 * squashed + 0.5
            kept = opened[..., size : 2 * size] * cell[:, : len(rows)]
            cell = kept + opened[..., :size] * squashed[..., 2 * size : 3 * size]
            states[:, rows] = state = opened[..., 3 * size :] * np.tanh(cell)
        return [np.hstack([onward, back[::-1]]) for onward, back in np.split(states, lengths.cumsum()[:-1], 1)]

    def _lstm_layer(self, layer: int) -> list[np.ndarray]:
        """The weights for the input and the state, and the bias, each [2 directions, rows, 4 gates * size].

        Those of the three sigmoid gates are halved, so that one tanh serves: sigmoid(x) = (tanh(x / 2) + 1) / 2.
        """
        ih, hh, bias_ih, bias_hh = (
            np.stack([np.atleast_2d(self.weights[f"lstm.{part}_l{layer}{way}"].T) for way in ("", "_reverse")])
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        scale = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), hh.shape[1])
        return [np.ascontiguousarray(each * scale) for each in (ih, hh, bias_ih + bias_hh)]

    def _layer(self, name: str, rows: np.ndarray) -> np.ndarray:
        return rows @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]


def _tree(arcs: np.ndarray, root: int) -> np.ndarray:
    """Each word's head, from [words, heads] of log-probabilities. The tree grows from the root by its likeliest arc."""
    newest = root
    heads, best, placed = np.full(len(arcs), newest), np.full(len(arcs), -np.inf), np.zeros(len(arcs), bool)
    for _ in range(len(arcs) - 1):
        placed[newest], best[newest] = True, -np.inf
        better = ~placed & (arcs[:, newest] > best)
        heads[better], best[better] = newest, arcs[better, newest]
        newest = int(best.argmax())
    return heads
