"""The BPE model that articles and headlines share (thesis section 2.3.3.1)."""

import io
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar

import sentencepiece

from headgen_plugin.errors import UserError

# The ids that fairseq's Dictionary gives its control symbols. Sharing them makes every id the same on both sides.
BEGIN, PAD, END, UNKNOWN = range(4)
WORD_START = "▁"


class Subwords:
    """A lossless subword vocabulary: a character that training never saw is spelled in bytes."""

    end = END
    settings: ClassVar[dict[str, Any]] = {"model_type": "bpe", "byte_fallback": True}

    def __init__(self, serialized: bytes) -> None:
        self.serialized = serialized
        self._model = sentencepiece.SentencePieceProcessor(model_proto=serialized)

    @classmethod
    def train(cls, lines: Iterable[str], size: int) -> "Subwords":
        """Learn `size` subwords, or as many as the text supports."""
        model = io.BytesIO()
        try:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(lines),
                model_writer=model,
                vocab_size=size,
                hard_vocab_limit=False,
                normalization_rule_name="identity",  # The default, NFKC, would rewrite ½ and ™.
                bos_id=BEGIN,
                pad_id=PAD,
                eos_id=END,
                unk_id=UNKNOWN,
                num_threads=1,
                minloglevel=2,
                **cls.settings,
            )
        except RuntimeError as error:
            raise UserError(f"can't learn {size} subwords; try a larger --vocab-size ({error})") from error
        return cls(model.getvalue())

    def __len__(self) -> int:
        return len(self._model)

    @cached_property
    def pieces(self) -> list[str]:
        """Each id's symbol, as fairseq's dictionary and logs show it."""
        return self._model.id_to_piece(list(range(len(self))))

    @cached_property
    def spellings(self) -> list[bytes]:
        """Each id's UTF-8 text, with a leading space if it starts a word; empty for control symbols."""
        return [self._spelling(token) for token in range(len(self))]

    @cached_property
    def widths(self) -> list[int]:
        """How many characters each id adds. A character spelled in bytes is counted at its first byte."""
        return [sum(byte & 0xC0 != 0x80 for byte in spelling) for spelling in self.spellings]

    def _spelling(self, token: int) -> bytes:
        if token <= UNKNOWN:
            return b""
        if self._model.is_byte(token):
            return bytes.fromhex(self.pieces[token][3:5])
        return self.pieces[token].replace(WORD_START, " ").encode()

    def fold(self, text: str) -> str:
        """The text as this vocabulary can spell it, with the same number of characters."""
        return text

    def encode(self, text: str) -> list[int]:
        return self._model.encode(text)

    def split(self, text: str) -> list[bytes]:
        """The text of each of its subwords, without spaces."""
        return [self.spellings[token].strip() for token in self.encode(text)]

    def decode(self, tokens: Sequence[int]) -> str:
        """One line of text. Bytes that form no character, which only a model can produce, are left out."""
        return " ".join(b"".join(self.spellings[token] for token in tokens).decode(errors="ignore").split())
