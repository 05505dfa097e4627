"""Word tokens, for the filters and the sentence vectors."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sacremoses import MosesTokenizer


@cache
def _tokenizer() -> "MosesTokenizer":
    from sacremoses import MosesTokenizer

    return MosesTokenizer(lang="en")


def word_tokens(sentence: str) -> list[str]:
    """Moses tokens, unescaped and in their own case. Each is a substring of the sentence, in order."""
    return _tokenizer().tokenize(sentence, escape=False)
