"""What a search needs of a model."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

import numpy as np

Input = TypeVar("Input", contravariant=True)
State = TypeVar("State")


class Model(Protocol[Input, State]):
    """A decoder that is run one token at a time, over rows that the search chooses.

    The search uses each state once, so a model may update it in place.
    """

    def encode(self, inputs: Sequence[Input], max_chars: int | None) -> State:
        """A state with one row per input. `max_chars` is the length that the decoder plans for."""

    def step(self, state: State, tokens: np.ndarray) -> tuple[np.ndarray, State]:
        """Read `tokens` (rows,) and give the next token's log-probabilities (rows, vocabulary).

        The first tokens are the vocabulary's `end`.
        """

    def reorder(self, state: State, rows: np.ndarray) -> State:
        """The state of the given rows, which may repeat some and leave out others. An input's rows stay together."""
