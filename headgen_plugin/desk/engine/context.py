"""A vector for each subword of an opening, which says what its word means there. They come from a frozen T5 encoder.

A corpus of a few thousand headlines can't teach a GRU English. T5 has its own vocabulary, so each of a model's subwords
gets the state of the T5 subword in which it starts. lab/context.py makes the files.
"""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from pathlib import Path

import numpy as np

from headgen_plugin.desk.engine.session import Runtime, Session
from headgen_plugin.desk.engine.t5_layout import T5Layout
from headgen_plugin.desk.text.subwords import END, Subwords
from headgen_plugin.desk.text.t5_subwords import MODEL_FILE, SHIFT, T5Subwords
from headgen_plugin.files import read_versioned, verify

FORMAT_VERSION = 1
INDEX = "context.json"
GRAPH = "context.onnx"
BUILT_IN = Path(__file__).parents[2] / "builtin" / "context"
"""Users' models are trained on its vectors and hold no copy of it. So a better encoder needs another folder."""
WIDTH = 512
PROMPT = "Headline:"


class ContextEncoder:
    """The encoder itself. Each text is read alone, so its states don't depend on a batch."""

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        index = read_versioned(folder / INDEX, FORMAT_VERSION, "context encoder")
        verify(folder, index["checksums"], [GRAPH, MODEL_FILE], "install headgen again")
        self.layout = T5Layout(**index["layout"])
        self.subwords = T5Subwords((folder / MODEL_FILE).read_bytes())
        self.prompt = self.subwords.encode(PROMPT)
        self._run = Session((folder / GRAPH).read_bytes(), None, runtime)

    @staticmethod
    @cache
    def load(threads: int | None = None) -> "ContextEncoder":
        """It runs on the CPU whatever the model does, since ONNX Runtime has its 8-bit products only there."""
        return ContextEncoder(BUILT_IN, Runtime(threads=threads))

    def states(self, text: str) -> np.ndarray:
        """[S + 1, WIDTH], for the text's S subwords and its end."""
        tokens = np.array([*self.prompt, *self.subwords.encode(text), END])
        places = np.arange(len(tokens))
        buckets = self.layout.bucket(places - places[:, None], bidirectional=True)
        states = self._run({"tokens": tokens - SHIFT, "buckets": buckets})["states"]
        return states[len(self.prompt) :]


class WordContexts:
    """Gives the vectors [S, WIDTH] of an opening in `subwords`, with its </s>. It remembers the last `kept`."""

    def __init__(self, subwords: Subwords, kept: int, threads: int | None = None) -> None:
        self.subwords = subwords
        self.threads = threads
        self._remembered = lru_cache(kept)(self._vectors)

    def __call__(self, tokens: Sequence[int]) -> np.ndarray:
        return self._remembered(tuple(tokens))

    @cached_property
    def _letters(self) -> list[int]:
        found = zip(self.subwords.widths, self.subwords.spellings, strict=True)
        return [width - spelling.count(b" ") for width, spelling in found]

    def _vectors(self, tokens: Sequence[int]) -> np.ndarray:
        encoder, text = ContextEncoder.load(self.threads), self.subwords.decode(tokens)
        states, ends = encoder.states(text), encoder.subwords.ends(text)
        starts = list(accumulate((self._letters[token] for token in tokens[:-1]), initial=0))
        rows = np.searchsorted(ends, starts, side="right")
        rows[-1] = len(ends)
        return states[rows].astype(np.float16)
