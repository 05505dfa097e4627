"""What a search needs to know of a subword model."""

from collections.abc import Sequence
from typing import Protocol


class Vocabulary(Protocol):
    """Token ids and the text that they spell."""

    @property
    def end(self) -> int:
        """The id that ends a headline. It is also the decoder's first input."""

    @property
    def spellings(self) -> Sequence[bytes]:
        """Each id's UTF-8 text, with a leading space if it starts a word; empty for control symbols.

        A rare character is spelled by several ids of one byte each. A text is its ids' spellings, joined and stripped.
        """

    def encode(self, text: str) -> list[int]:
        """The ids of a text that starts a word, without `end`."""
