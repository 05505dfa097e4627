"""The report's vocabulary: the commonest lower-cased words, and one symbol for all the others."""

from collections.abc import Iterable

from headgen_plugin.desk.text.languages import ENGLISH, Language
from headgen_plugin.desk.text.subwords import WORD_START, Subwords


class WholeWords(Subwords):
    """A vocabulary of whole words.

    Punctuation is a word of its own, and is written with a space before it. An unknown word is left out.
    """

    settings = Subwords.settings | {"model_type": "word", "byte_fallback": False, "character_coverage": 1.0}

    def __init__(self, serialized: bytes, language: Language = ENGLISH) -> None:
        super().__init__(serialized)
        self.language = language

    @classmethod
    def train(cls, lines: Iterable[str], size: int, language: Language = ENGLISH) -> Subwords:
        return cls(super().train((" ".join(_words(line, language)) for line in lines), size).serialized, language)

    def fold(self, text: str) -> str:
        return _lower(text)

    def encode(self, text: str) -> list[int]:
        return [self._model.piece_to_id(WORD_START + word) for word in _words(text, self.language)]

    def split(self, text: str) -> list[bytes]:
        return [word.encode() for word in _words(text, self.language)]


def _words(text: str, language: Language) -> list[str]:
    return list(map(_lower, language.words(text)))  # The tokeniser needs the case to find abbreviations.


def _lower(text: str) -> str:
    return text.replace("İ", "I").lower()  # That one letter would become two characters.
