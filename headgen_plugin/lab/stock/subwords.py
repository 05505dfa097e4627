"""A fairseq dictionary as a vocabulary of subwords, without the BPE model that made it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from headgen_plugin.desk.text.subwords import UNKNOWN, WORD_START, Subwords

Marks = Literal["sentencepiece", "subword_nmt", "none"]
"""How the symbols show where words part, by fairseq's names for --post-process."""
CONTINUES = "@@"
MARKED_SHARE = 0.002
"""A stray mark in a corpus of words stays far below this share of its tokens."""
_BYTE = re.compile("<0x[0-9A-F]{2}>")
_FILLER = re.compile(r"madeupword\d{4}")  # fairseq-preprocess fills a dictionary up to a multiple of 8 with these.


class DictionarySubwords(Subwords):
    """A vocabulary made from a fairseq dictionary's symbols.

    Only sentencepiece's symbols say where a word starts. Any other symbol is spelled as a word, marks and all.
    """

    def __init__(self, symbols: Sequence[str], counts: Sequence[int]) -> None:
        self.symbols = list(symbols)  # A copy, since fairseq-generate adds words to its dictionary as it scores.
        self.marks = _marks(symbols[UNKNOWN + 1 :], counts[UNKNOWN + 1 :])
        start = "" if self.marks == "sentencepiece" else WORD_START
        self.pieces = [*symbols[: UNKNOWN + 1], *(start + symbol for symbol in symbols[UNKNOWN + 1 :])]
        self.segment: Callable[[str], str] | None = None
        """The user's own sentencepiece model, if it is given: from text to pieces with spaces between them."""
        self._ids = {piece: token for token, piece in enumerate(self.pieces) if token > UNKNOWN}
        if self.marks == "subword_nmt":
            # Neither the mark nor a space after it is written.
            unwritten = [len(CONTINUES) + 1 if symbol.endswith(CONTINUES) else 0 for symbol in symbols]
            self.widths = [width - less for width, less in zip(self.widths, unwritten, strict=True)]

    def __len__(self) -> int:
        return len(self.symbols)

    def _spelling(self, token: int) -> bytes:
        symbol = self.symbols[token]
        if token <= UNKNOWN or _FILLER.fullmatch(symbol):
            return b""
        if self.marks != "sentencepiece":
            return f" {symbol}".encode()
        return bytes.fromhex(symbol[3:5]) if _BYTE.fullmatch(symbol) else symbol.replace(WORD_START, " ").encode()

    def encode(self, text: str) -> list[int]:
        words = [WORD_START + word for word in text.split()]
        if self.marks != "sentencepiece":
            return [self._ids.get(word, UNKNOWN) for word in words]
        parts = self.segment(text).split() if self.segment else words
        return [token for part in parts for token in self._longest_pieces(part)]

    def words(self, tokens: Sequence[int]) -> Iterator[tuple[str, int]]:
        """Each word that these tokens spell, with the number of them that it takes."""
        starts = [
            place
            for place, token in enumerate(tokens)
            if not place or self._starts_word(self.symbols[tokens[place - 1]], self.symbols[token])
        ]
        for start, end in pairwise([*starts, len(tokens)]):
            yield self.decode(tokens[start:end]).replace(f"{CONTINUES} ", ""), end - start

    def _starts_word(self, previous: str, symbol: str) -> bool:
        if self.marks == "sentencepiece":
            return symbol.startswith(WORD_START)
        return self.marks == "none" or not previous.endswith(CONTINUES)

    def _longest_pieces(self, text: str) -> Iterator[int]:
        while text:
            size = next((size for size in range(len(text), 1, -1) if text[:size] in self._ids), 1)
            pieces = [text[:size]] if text[:size] in self._ids else [f"<0x{byte:02X}>" for byte in text[0].encode()]
            yield from (self._ids.get(piece, UNKNOWN) for piece in pieces)
            text = text[size:]


def _marks(symbols: Sequence[str], counts: Sequence[int]) -> Marks:
    """Read from the dictionary and not from a flag, because the symbols' widths are an input of some models."""
    weights = dict(zip(symbols, (max(count, 1) for count in counts), strict=True))
    marked: dict[Marks, float] = {
        "none": MARKED_SHARE * sum(weights.values()),
        "sentencepiece": sum(weight for symbol, weight in weights.items() if symbol.startswith(WORD_START)),
        "subword_nmt": sum(weight for symbol, weight in weights.items() if symbol.endswith(CONTINUES)),
    }
    return max(marked, key=marked.__getitem__)
