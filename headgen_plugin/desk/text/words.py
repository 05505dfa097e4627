"""Word tokens, for the filters and the sentence vectors."""

from collections.abc import Callable
from functools import cache, partial

# What Moses is shown in place of a character that it would mishandle. It deletes controls, splits "Roe’s" unlike
# "Roe's", and splits each masked digit from the next.
_STAND_INS = str.maketrans({**dict.fromkeys(map(chr, range(32)), " "), "’": "'", "#": "0"})


def word_tokens(sentence: str) -> list[str]:
    """Moses tokens, unescaped and in their own case. Each is a substring of the sentence, in order."""
    # Moses marks an ellipsis with this word, and would turn a real one into dots.
    shown = sentence.translate(_STAND_INS).replace("DOTMULTI", "DOTMULTi")
    tokens = []
    end = 0
    for token in _moses()(shown):
        start = shown.find(token, end)
        if start >= 0:
            end = start + len(token)
            tokens.append(sentence[start:end])
    return tokens


@cache
def _moses() -> Callable[[str], list[str]]:
    from sacremoses import MosesTokenizer

    class Tokenizer(MosesTokenizer):
        """Builds two character sets once, which the library builds again for every abbreviation."""

        lower = frozenset(MosesTokenizer.IsLower)
        letters = frozenset(MosesTokenizer.IsAlpha)

        def islower(self, text: str) -> bool:
            return self.lower.issuperset(text)

        def isanyalpha(self, text: str) -> bool:
            return not self.letters.isdisjoint(text)

    return partial(Tokenizer(lang="en").tokenize, escape=False)
