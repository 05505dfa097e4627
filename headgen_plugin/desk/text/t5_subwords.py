"""T5's vocabulary under fairseq's ids, and stand-ins for the letters that it lacks."""

import re
import unicodedata
from bisect import bisect_left
from functools import cached_property
from itertools import accumulate

import sentencepiece

from headgen_plugin.desk.hub import model_folder
from headgen_plugin.desk.text.subwords import END, PAD, UNKNOWN, WORD_START, Subwords
from headgen_plugin.errors import UserError

SHIFT = 1
"""T5's first ids are pad, end and unknown. fairseq's are the same, after one more."""
MODEL_FILE = "spiece.model"
_LATIN = re.compile(r"LATIN (SMALL|CAPITAL) (?:LETTER|LIGATURE) (?:DOTLESS |SHARP )?([A-Z])")
_MARKS = dict(zip("‘’ʻʼ“”„‐‑–—", "''''\"\"\"----", strict=True))


class T5Subwords(Subwords):
    """T5's vocabulary.

    It has no bytes to fall back on, so it reads `š` as `s`. `text/respelling.py` puts the `š` back.
    """

    def __len__(self) -> int:
        return len(self._model) + SHIFT

    @cached_property
    def pieces(self) -> list[str]:
        return ["<s>", *self._model.id_to_piece(list(range(len(self._model))))]

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(piece for piece in self.pieces if len(piece) == 1)

    def _spelling(self, token: int) -> bytes:
        return self.pieces[token].replace(WORD_START, " ").encode() if token > UNKNOWN else b""

    def fold(self, text: str) -> str:
        return text.translate({ord(character): _stand_in(character) for character in set(text) - self._known})

    def encode(self, text: str) -> list[int]:
        return [token + SHIFT for token in self._model.encode(self.fold(text))]

    def ends(self, text: str) -> list[int]:
        """Where each of the text's subwords ends, in characters other than spaces. T5 reads "½" as three of its own."""
        text = self.fold(text)
        sizes = {character: _letter_count(self._model.normalize(character)) for character in set(text)}
        reached = list(accumulate((sizes[character] for character in text.replace(" ", "")), initial=0))
        pieces = self._model.encode(text, out_type=str)
        return [bisect_left(reached, end) for end in accumulate(map(_letter_count, pieces))]


def _letter_count(piece: str) -> int:
    return len(piece) - piece.count(WORD_START)


def _stand_in(character: str) -> str:
    if letter := _LATIN.match(unicodedata.name(character, "")):
        return letter[2].lower() if letter[1] == "SMALL" else letter[2]
    return _MARKS.get(character, character)


def load_subwords(serialized: bytes) -> Subwords:
    """Either kind of vocabulary. The ids of its control symbols tell which it is."""
    model = sentencepiece.SentencePieceProcessor(model_proto=serialized)
    is_t5 = [token + SHIFT for token in (model.pad_id(), model.eos_id(), model.unk_id())] == [PAD, END, UNKNOWN]
    return T5Subwords(serialized) if is_t5 else Subwords(serialized)


def pretrained_subwords(model: str) -> T5Subwords:
    path = model_folder(model, [MODEL_FILE]) / MODEL_FILE
    try:
        subwords = load_subwords(path.read_bytes())
    except RuntimeError as error:
        raise UserError(f"{path} is damaged; copy or download it again") from error
    if not isinstance(subwords, T5Subwords):
        raise UserError(f"{model} doesn't number its subwords as T5 does; choose a T5-family model")
    return subwords
