"""What writing needs of a model, whether ONNX Runtime or torch runs it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol

import numpy as np

from headgen_plugin.desk.inputs.extras import Extra
from headgen_plugin.desk.inputs.pipeline import Input

PROBABILITY_FLOOR = 1e-12
"""The least probability that a copying model gives a subword, under either engine, so that its log is finite."""
_PAUSE: ContextVar[Callable[[], None]] = ContextVar("pause", default=lambda: None)


class TooWide(Exception):
    """The beams of several articles would outgrow the memory that a search was given."""


class Engine(Protocol):
    """A model that is ready to run. It is the `Model` of stages/generate/interface.py, and also says what it reads."""

    reads_vectors: bool
    reads_subwords: bool
    """Whether position j of its first source is subword j, and not word j."""
    extras: frozenset[Extra]
    splice_cost: float

    def encode(self, inputs: Sequence[Input], max_chars: int | None) -> Any: ...

    def step(self, state: Any, tokens: np.ndarray) -> tuple[np.ndarray, Any]: ...

    def reorder(self, state: Any, rows: np.ndarray) -> Any: ...

    def attention(self, item: Input, previous: Sequence[int], max_chars: int | None) -> list[np.ndarray]:
        """Each source's attention [T, S] while the decoder reads the T `previous` tokens."""


@contextmanager
def pausing(callback: Callable[[], None]) -> Iterator[None]:
    """Within this, in this thread, an engine calls `callback` before each run of its model."""
    token = _PAUSE.set(callback)
    try:
        yield
    finally:
        _PAUSE.reset(token)


def pause() -> None:
    _PAUSE.get()()
