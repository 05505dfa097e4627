"""The report's vocabulary: the commonest lower-cased words, and one symbol for all the others."""

from collections.abc import Iterable

from headgen_plugin.desk.text.subwords import WORD_START, Subwords
from headgen_plugin.desk.text.words import word_tokens


class WholeWords(Subwords):
    """Punctuation is a word of its own, and is written with a space before it. An unknown word is left out."""

    settings = Subwords.settings | {"model_type": "word", "byte_fallback": False, "character_coverage": 1.0}

    @classmethod
    def train(cls, lines: Iterable[str], size: int) -> Subwords:
        return super().train((" ".join(_words(line)) for line in lines), size)

    def fold(self, text: str) -> str:
        return _lower(text)

    def encode(self, text: str) -> list[int]:
        return [self._model.piece_to_id(WORD_START + word) for word in _words(text)]

    def split(self, text: str) -> list[bytes]:
        return [word.encode() for word in _words(text)]


def _words(text: str) -> list[str]:
    return list(map(_lower, word_tokens(text)))  # The tokeniser needs the case to find abbreviations.


def _lower(text: str) -> str:
    return text.replace("İ", "I").lower()  # That one letter would become two characters.
