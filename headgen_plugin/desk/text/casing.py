"""Capitals: taken off a headline for training, and put back on what a model writes.

A model learns headlines spelled as in mid-sentence, which lets it copy the article's own subwords.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from headgen_plugin.desk.text.english import ABBREVIATIONS, FUNCTION_WORDS, MINOR_WORDS, PARTICLES

Style = Literal["sentence", "title"]

# The gap before a word, then the word without its possessive ending. "U.S" and "d'Ivoire" are one word each.
_WORD = re.compile(r"(\W*)(\w[\w\u0300-\u036f]*(?:(?:\.|['’](?![sS]\b))\w+)*)(['’][sS]\b)?")
_OPENING_GAP = re.compile(r"[.!?:]\S*\s|[\n“‘•]|\s[\"']$|\s[-–—]+\s")


class ScannedWord(NamedTuple):
    """A word of a text, with where it starts and the `gap` of spaces and marks before it."""

    start: int
    text: str
    opens: bool  # Whether its place explains a capital: it opens a sentence, a quotation or what follows a colon.
    gap: str


def scan(text: str) -> Iterator[ScannedWord]:
    """The words of a text, each with its place in its sentence."""
    previous = ""
    for match in _WORD.finditer(text):
        gap, word, _ = match.groups()
        yield ScannedWord(match.start(2), word, _opens(gap, previous), gap)
        previous = word


def _opens(gap: str, previous: str) -> bool:
    if not previous or gap == " ":
        return not previous
    if gap == ". ":
        return not (len(previous) == 1 or previous.lower() in ABBREVIATIONS or previous[-2] == ".")
    return bool(_OPENING_GAP.search(gap))


class _Evidence:
    """How an article spells its words, keyed by their lower case."""

    def __init__(self, article: str) -> None:
        self.inside: dict[str, list[str]] = defaultdict(list)
        self.opening: dict[str, str] = {}
        self.pairs: dict[tuple[str, str], tuple[str | None, str]] = {}
        previous_key, previous_word, previous = "", "", None
        for gap, word, _ in _WORD.findall(article):
            key = word.lower()
            telling = word if not word[0].isupper() or not _opens(gap, previous_word) else None
            if telling:
                self.inside[key].append(word)
                if gap in (" ", "-"):
                    self.pairs.setdefault((previous_key, key), (previous, word))
            else:
                self.opening.setdefault(key, word)
            previous_key, previous_word, previous = key, word, telling

    def usual(self, key: str) -> str | None:
        """The commonest spelling in mid-sentence. Lower case wins a tie."""
        counts = Counter(self.inside.get(key, ()))
        return max(counts, key=lambda spelling: (counts[spelling], spelling == key), default=None)

    def in_context(self, before: str, key: str, after: str) -> str | None:
        """The spelling beside the same neighbour, which tells "New Zealand" from "new law"."""
        if after not in MINOR_WORDS and (spelling := self.pairs.get((key, after), (None,))[0]):
            return spelling
        if before and before not in MINOR_WORDS and (before, key) in self.pairs:
            return self.pairs[before, key][1]
        return None

    def relative(self, key: str) -> str | None:
        """A name's spelling, from its plural or singular: "Russians" from "Russian"."""
        if key.endswith("s") and (singular := self.usual(key[:-1])):
            return singular + "s"
        plural = self.usual(key + "s")
        return plural[:-1] if plural else None


_evidence = lru_cache(maxsize=8)(_Evidence)


def is_title_case(headline: str) -> bool:
    """Whether the headline capitalises its common words, as Title Case and ALL CAPS do.

    A headline made of little but names looks the same in either style, and may be taken for Title Case.
    """
    # Styles differ on what follows a hyphen: President-elect, President-Elect.
    words = [word.text for word in scan(headline) if word.text[0].isalpha() and word.gap != "-"]
    major = [word for word in words[1:] if word.lower() not in FUNCTION_WORDS and word.lower() not in PARTICLES]
    return len(major) >= 2 and not any(word.islower() for word in major)


def recase(headline: str, article: str) -> str:
    """The headline as it would read in mid-sentence, with each doubtful word spelled as the article spells it."""
    evidence = _evidence(article)
    shouting = headline.isupper()
    all_in_doubt = shouting or is_title_case(headline)
    words = list(scan(headline))
    spellings = [
        _recased(word, context, evidence, shouting) if all_in_doubt or word.opens else word.text
        for word, context in zip(words, _contexts(words), strict=True)
    ]
    text = _respell(headline, words, spellings)
    return re.sub(r"(?<=\w['’])S\b", "s", text) if all_in_doubt else text


def _recased(word: ScannedWord, context: tuple[str, str, str], evidence: _Evidence, shouting: bool) -> str:
    key = context[1]
    if not shouting and not _is_plain(word.text):
        return word.text
    if spelling := evidence.in_context(*context):
        return spelling
    if key in MINOR_WORDS and not word.opens:
        return key
    if spelling := evidence.usual(key):
        return spelling
    if key in evidence.opening and (word.opens or key not in FUNCTION_WORDS):
        return evidence.opening[key] if shouting else word.text
    if key == "i" or key[1:2] == ".":
        return word.text
    return key if key in FUNCTION_WORDS else evidence.relative(key) or key


def apply_case(text: str, style: Style, article: str = "", lexicon: Collection[str] = ()) -> str:
    """A model's text in its final form, with the same number of characters.

    `lexicon` holds common words in lower case. It settles a word that the article only shows with a capital.
    """
    evidence = _evidence(article)
    words = list(scan(text))
    spellings = [
        _as_in_article(word, context, evidence, lexicon) for word, context in zip(words, _contexts(words), strict=True)
    ]
    if style == "title":
        spellings = [_titled(index, words, spellings) for index in range(len(words))]
    for index, word in enumerate(words):
        if index == 0 or (word.opens and word.gap[0] in ".!?"):
            spellings[index] = _capitalised(spellings[index])
    return _respell(text, words, spellings)


def _as_in_article(
    word: ScannedWord, context: tuple[str, str, str], evidence: _Evidence, lexicon: Collection[str]
) -> str:
    key = context[1]
    common = key in FUNCTION_WORDS or key in lexicon
    if word.text == key:
        # A common word takes a capital only as part of a name: "new zealand", but not "prime minister".
        before, after = ("" if other in lexicon or other in FUNCTION_WORDS else other for other in context[::2])
        if key not in FUNCTION_WORDS and (spelling := evidence.in_context(before, key, after)):
            return spelling
        if common or key in evidence.inside.get(key, ()):
            return key
        opening = evidence.opening.get(key, key)
        # With no lexicon, nothing tells a name from a common word at the start of a sentence.
        is_name = bool(lexicon) or not _is_plain(opening)
        return evidence.usual(key) or evidence.relative(key) or (opening if is_name else key)
    if word.text in evidence.inside.get(key, ()):
        return word.text
    usual = evidence.usual(key)
    if not _is_plain(word.text):
        return usual if usual and usual != key else word.text
    if usual:
        return usual
    starts_a_name = evidence.pairs.get((key, context[2]), (None, ""))[1][:1].isupper() and key not in FUNCTION_WORDS
    return key if common and key in evidence.opening and key != "i" and not starts_a_name else word.text


def _titled(index: int, words: list[ScannedWord], spellings: list[str]) -> str:
    spelling = spellings[index]
    if spelling in PARTICLES:
        following = next((later for later in spellings[index + 1 :] if later not in PARTICLES), "")
        if following[:1].isupper():
            return spelling
    inner = not words[index].opens and index < len(words) - 1
    return spelling if inner and spelling in MINOR_WORDS else _capitalised(spelling)


def _is_plain(word: str) -> bool:
    """Whether any capital is the first letter, as it isn't in NASA or iPhone."""
    return word[1:] == word[1:].lower()


def _capitalised(word: str) -> str:
    return word[0].upper() + word[1:] if word.islower() else word


def _contexts(words: list[ScannedWord]) -> Iterator[tuple[str, str, str]]:
    keys = ["", *(word.text.lower() for word in words), ""]
    return zip(keys, keys[1:], keys[2:], strict=False)


def _respell(text: str, words: list[ScannedWord], spellings: list[str]) -> str:
    characters = list(text)
    for word, spelling in zip(words, spellings, strict=True):
        # A few letters change length with their case (ß, İ), which would break a limit on characters.
        if len(spelling) == len(word.text):
            characters[word.start : word.start + len(spelling)] = spelling
    return "".join(characters)


Word = ScannedWord  # Its released name.
