"""How a finished headline reaches fairseq's D- line.

Its case and spelling depend on the article, but fairseq turns a hypothesis's tokens into a line with the dictionary,
and hands that line alone to the BPE. So the tokens carry the headline, and the dictionary passes it on to the line.
"""

from typing import Any

from fairseq.data import Dictionary
from torch import Tensor


class Tokens(Tensor):
    """A hypothesis's tokens, carrying its headline through `int` and `cpu`, the conversions that fairseq applies."""

    headline: str | None = None

    @classmethod
    def carrying(cls, tokens: Tensor, headline: str | None) -> "Tokens":
        carrier = tokens.as_subclass(cls)
        carrier.headline = headline
        return carrier

    def int(self) -> "Tokens":
        return self.carrying(super().int(), self.headline)

    def cpu(self, *arguments: Any, **settings: Any) -> "Tokens":
        return self.carrying(super().cpu(*arguments, **settings), self.headline)


class Line(str):
    """The text of an H- line, carrying the finished headline for its D- line."""

    headline: str


class LineDictionary(Dictionary):
    """A dictionary that passes the headline on from `Tokens` to their `Line`."""

    def string(self, tensor: Any, *arguments: Any, **settings: Any) -> str:
        if not isinstance(tensor, Tokens) or tensor.headline is None:
            return super().string(tensor, *arguments, **settings)
        line = Line(super().string(tensor.tolist(), *arguments, **settings))
        line.headline = tensor.headline
        return line
