"""Words and numbers as the guarantees compare them, and the forms that count as the same word."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache

from headgen_plugin.desk.text.english import FUNCTION_WORDS, IRREGULAR_VERBS
from headgen_plugin.desk.text.scripts import MARKS

_RUN = rf"(?:[^\W_]+[{MARKS}]*)++"
# Each of these is one term: U.S, Iran's, 4.2bn, 1,000, 9/11, F-16, 3-1. "six-nation" is two.
TERM = re.compile(rf"{_RUN}(?:(?:[.'’]|[-–](?=\d)|(?<=\d)[,:/](?=\d)){_RUN})*")
DOTTED = re.compile(r"[^\W\d_](?:\.[^\W\d_])+")

_NOT_PLURAL = frozenset({"as", "gas", "has", "his", "is", "its", "news", "this", "was", "yes"})
# Only these names have a plural that names the same thing. Williams is not William, nor Hamas Hama.
_COUNTABLE_NAME = re.compile(
    r"\w{3,}(?:ian|ican|ean|ist|crat)|Asian|Afghan|Cuban|German|Kenyan|Libyan|Roman|Rwandan|Ugandan|Muslim|"
    r"(?:Iraq|Israel|Pakistan|Saud|Somal|Nepal|Bengal)i"
)
_VERB_ENDING = re.compile(r"(?<=\w{3})(?:ed|ing|e)$")
_ACRONYMS = re.compile(r"[A-Z]{2,}s")
_LATIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


def fold(term: str) -> str:
    return term.lower().replace("’", "'").replace("–", "-")


def without_accents(text: str) -> str:
    """A text in lower case and without accents, as someone without those keys would type it."""
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold())).translate(_LATIN_LETTERS)


def without_possessive(term: str) -> str:
    return term[:-2] if term.endswith(("'s", "’s", "'S", "’S")) else term


@lru_cache(maxsize=50_000)
def stem(term: str) -> str:
    """A key that a term shares with its plural and possessive, in any case. It need not be a word."""
    key = fold(without_possessive(term))
    if "." in key and DOTTED.fullmatch(key):
        return key.replace(".", "")
    if len(key) > 2 and key[-1] == "s" and key[-2] not in "su" and key not in _NOT_PLURAL:
        key = key[:-1]
    if key.endswith("ie"):
        return key[:-2] + "y"
    return key[:-1] if len(key) > 3 and key.endswith(("se", "xe", "ze", "che", "she")) else key


@lru_cache(maxsize=50_000)
def root(word: str) -> str:
    """A key that "resigns", "resigned" and "resigning" share."""
    key = _VERB_ENDING.sub("", stem(IRREGULAR_VERBS.get(word, word)))
    key = key[:-1] + "y" if key.endswith("i") else key
    return key[:-1] if key[-1:] == key[-2:-1] else key


@lru_cache(maxsize=10_000)
def stems(text: str) -> tuple[str, ...]:
    """The stem of each word of a text. COVID-19 gives two, so that it is found by "COVID"."""
    return tuple(stem(part) for term in TERM.findall(text) for part in re.split("[-–]", term))


def contains(words: Sequence[str], phrase: Sequence[str]) -> bool:
    return any(words[start : start + len(phrase)] == phrase for start in range(len(words) - len(phrase) + 1))


def is_content(term: str) -> bool:
    """Whether a term is more than grammar, as "US" is and "us" isn't."""
    return fold(term) not in FUNCTION_WORDS or (len(term) > 1 and term.isupper())


def name_forms(name: str) -> list[str]:
    """The other spellings of a name: with or without dots, singular or plural."""
    if DOTTED.fullmatch(name):
        return [name.replace(".", "")]
    forms = [".".join(name)] if 2 <= len(name) <= 3 and name.isupper() and name.isalpha() else []
    if _COUNTABLE_NAME.fullmatch(name):
        forms.append(name + "s")
    elif _ACRONYMS.fullmatch(name) or (name.endswith("s") and _COUNTABLE_NAME.fullmatch(name[:-1])):
        forms.append(name[:-1])
    return forms


def inflections(word: str, lexicon: Collection[str]) -> list[str]:
    """The regular forms of a lower-case word that a headline wants: its plural, singular or present tense."""
    if len(word) < 3 or not word.isalpha() or word in FUNCTION_WORDS or word.endswith("ly"):
        return []
    if word.endswith(("ed", "ing")):
        # Spelling alone can't tell "quashed" from "quashe-d", so the verb has to be a known word.
        root = word.removesuffix("ed") if word.endswith("ed") else word.removesuffix("ing")
        guesses = [
            root + "e",
            root,
            root[:-1] if root[-2:-1] == root[-1:] else "",
            root[:-1] + "y" if root.endswith("i") else root,
        ]
        verbs = [verb for verb in guesses if len(verb) > 2 and verb in lexicon and verb not in FUNCTION_WORDS]
        return [_with_s(verb) for verb in verbs[:1]]
    if word.endswith(("ss", "us")) or not word.endswith("s"):
        return [_with_s(word)]
    if word.endswith(("sses", "xes", "shes")):
        return [word[:-2]]
    return [] if word.endswith(("as", "is", "os", "ies", "oes", "ses", "ches", "ics")) else [word[:-1]]


def _with_s(word: str) -> str:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    return word[:-1] + "ies" if word[-1] == "y" and word[-2] not in "aeiou" else word + "s"
