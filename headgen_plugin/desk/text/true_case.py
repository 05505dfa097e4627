"""Ordinary capitals for English copy that has none, or nothing else, or that opens with a word in capitals.

A model copies its article's spelling, and takes "MAN" for a name.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from headgen_plugin.desk.text.casing import ScannedWord, scan
from headgen_plugin.desk.text.english import ACRONYMS, FUNCTION_WORDS, NAME_LIKE_WORDS, PARTICLES
from headgen_plugin.desk.text.terms import DOTTED

_LEAST_WORDS = 4  # Fewer capitalised words may all be acronyms.
_LONGEST_ACRONYM = 6
_ENDING = re.compile(r"(?:s|es|ed|d|ing|ly)$")


def lacks_case(text: str) -> bool:
    """Whether a text is all in capitals or all in lower case, so that nothing shows which words are names."""
    return (text.isupper() or text.islower()) and len(text.split(maxsplit=_LEAST_WORDS)) >= _LEAST_WORDS


def true_case(sentences: Sequence[str], lexicon: Collection[str], names: Mapping[str, str]) -> list[str]:
    """The sentences with ordinary capitals.

    Every length stays the same. `lexicon` holds common words, and `names` known names by their lower case.
    """
    all_lower = all(sentence.islower() or sentence == sentence.swapcase() for sentence in sentences)
    lacking = [(all_lower or sentence.isupper()) and lacks_case(sentence) for sentence in sentences]
    shouted = _shouted_opening(sentences[0]) if sentences and not lacking[0] else []
    if not lexicon or not (shouted or any(lacking)):
        return list(sentences)
    cased = [sentence for sentence, lacks in zip(sentences, lacking, strict=True) if not lacks]
    if shouted:
        cased[0] = cased[0][shouted[-1].start + len(shouted[-1].text) :]
    guesser = _Guesser(" ".join(cased), lexicon, names)
    restored = [guesser.whole(each) if lacks else each for each, lacks in zip(sentences, lacking, strict=True)]
    return [_respelled(restored[0], shouted, list(map(guesser.shouted, shouted))), *restored[1:]]


def _shouted_opening(sentence: str) -> list[ScannedWord]:
    words = []
    for word in scan(sentence):
        if not (word.text.isupper() or word.text.isdigit()):
            break
        words.append(word)
    return words if any(len(word.text) > 2 and word.text.isupper() for word in words) else []


class _Guesser:
    """Spells a word as the rest of the article does, or else as the model's training text did."""

    def __init__(self, article: str, lexicon: Collection[str], names: Mapping[str, str]) -> None:
        self.lexicon = lexicon
        self.names = names
        self.seen = {word.text.lower(): word.text for word in scan(article) if not word.opens or word.text.isupper()}

    def whole(self, sentence: str) -> str:
        words = list(scan(sentence))
        keys = ["", *(word.text.lower() for word in words)]
        spellings = [self._spelling(key, before) for before, key in pairwise(keys)]
        return re.sub(r"(?<=\w['’])S\b", "s", _respelled(sentence, words, spellings))

    def shouted(self, word: ScannedWord) -> str:
        """Here a word may really be an acronym, so it takes more to change it."""
        key = word.text.lower()
        if key in self.seen:
            return self.seen[key]
        known = key in self.lexicon or key in FUNCTION_WORDS or key in self.names or len(key) > _LONGEST_ACRONYM
        return self._spelling(key, "") if known and word.text not in ACRONYMS and key.isalpha() else word.text

    def _spelling(self, key: str, before: str) -> str:
        if key == "us" and before in ("", "a", "the", "in"):
            return "US"
        if key in FUNCTION_WORDS and key != "i":
            return key
        if key in self.seen:
            return self.seen[key]
        if DOTTED.fullmatch(key):
            return key if key in ("a.m", "p.m") else key.upper()
        if key not in NAME_LIKE_WORDS and (key in self.lexicon or key in PARTICLES or key[0].isdigit()):
            return key
        if key in self.names:
            return self.names[key]
        if _ENDING.sub("", key) in self.lexicon and len(key) > _LONGEST_ACRONYM:
            return key
        if not re.search("[aeiouy]", key) and key not in ("mr", "mrs", "ms", "dr", "st"):
            return key.upper()
        return re.sub(r"^(?:(?:mc|[od]['’])\w|\w)", lambda start: start[0][:-1].title() + start[0][-1].upper(), key)


def _respelled(sentence: str, words: Sequence[ScannedWord], spellings: Sequence[str]) -> str:
    characters = list(sentence)
    for number, (word, spelling) in enumerate(zip(words, spellings, strict=True)):
        spelling = spelling[0].upper() + spelling[1:] if number == 0 and spelling.islower() else spelling
        if len(spelling) == len(word.text):
            characters[word.start : word.start + len(spelling)] = spelling
    return "".join(characters)
