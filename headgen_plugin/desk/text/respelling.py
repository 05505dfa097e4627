"""Giving words back the letters that a vocabulary had to replace."""

import re
from collections.abc import Callable

_WORD = re.compile(r"[\wʻʼ]+")
_ENDINGS = ("", "s", "es")
_SHORTEST_INFLECTED = 3
"""With an ending, a shorter word could pass for another: `ā` for "as", `Dō` for "Does"."""


class Respeller:
    """Restores an article's spellings in a headline that was written from `fold(article)`. Lengths don't change."""

    def __init__(self, article: str, fold: Callable[[str], str]) -> None:
        words = dict.fromkeys(_WORD.findall(article))
        self.spellings: dict[str, str] = {}
        for word in words:
            if word.isascii():
                continue
            # Casing may give a lower-case word a capital, and an inflection may add to its end.
            for form in (word, word[0].upper() + word[1:]):
                for ending in _ENDINGS if len(word) >= _SHORTEST_INFLECTED else [""]:
                    if (plain := fold(form + ending)) not in words and len(form) == len(word):
                        self.spellings.setdefault(plain, form + ending)

    def __call__(self, headline: str) -> str:
        if not self.spellings:
            return headline
        choices = "|".join(map(re.escape, sorted(self.spellings, key=len, reverse=True)))
        return re.sub(rf"(?<!\w)(?:{choices})(?!\w)", lambda match: self.spellings[match[0]], headline)
