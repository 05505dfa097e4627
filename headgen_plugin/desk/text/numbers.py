"""The numbers of a text, and the other ways to spell each.

A number is a phrase of folded terms joined by spaces: "17", "twenty one", "4.2 billion". It starts with "-" if it
is negative, and .25 is "0.25".
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from headgen_plugin.desk.text.english import CARDINALS, ORDINALS, VAGUE_NUMBERS
from headgen_plugin.desk.text.terms import TERM, fold, without_possessive

CURRENCIES = "$£€¥₹"

_VALUES = {word: value for names in (CARDINALS, ORDINALS) for value, word in names.items()}
_ORDINAL_WORDS = frozenset(ORDINALS.values())
_SCALE_NAMES = {
    10**2: ("hundred",),
    10**3: ("thousand", "k"),
    10**5: ("lakh", "lakhs"),
    10**6: ("million", "m", "mn", "mln"),
    10**7: ("crore", "crores"),
    10**9: ("billion", "b", "bn", "bln"),
    10**12: ("trillion", "tn", "trn"),
}
_SUFFIXES = {name: scale for scale, names in _SCALE_NAMES.items() for name in names}
_SCALES = {name: scale for name, scale in _SUFFIXES.items() if len(name) > 2 or name == "bn"}
_WORDS = frozenset({*_VALUES, *_SCALES, *VAGUE_NUMBERS})
_DIGITS = re.compile(r"((?:[1-9]\d{0,2}(?:,\d{3}){1,5}|[1-9]\d{0,17}|0)(?:\.\d{1,9})?)([a-z]*)")
# Only these are offered for an amount that the article spells otherwise.
_USUAL_SCALES = {name for name in _SUFFIXES if not name.startswith(("lakh", "crore", "mln", "bln", "trn"))}
# A dash after a number joins a range or a score, and one that opens a line of an article is a bullet.
_SIGN = re.compile(rf"""(?:(?:^|(?<=[ (\["“'‘]))(?<!\d )[-–]|−|\b[Mm]inus )[{CURRENCIES}]?$""")
_POINT = re.compile(rf"""(?<![^\s(\["“'‘{CURRENCIES}−–-])(?<!\. )\.$""")
_ANY_DIGIT = re.compile(r"\d")
_AND_MORE = re.compile(r" and (\w+)\b(?!(?:-\w+)? hundred)")


class Number(NamedTuple):
    """A number in an English text, with its place. `phrase` is the form in which numbers are compared."""

    phrase: str
    start: int
    end: int


@lru_cache(maxsize=50_000)
def is_number(term: str) -> bool:
    """Whether a term has a digit or is a number word."""
    return fold(without_possessive(term)) in _WORDS or bool(_ANY_DIGIT.search(term))


def find_numbers(text: str) -> list[Number]:
    numbers: list[Number] = []
    for match in TERM.finditer(text):
        if not is_number(match[0]):
            continue
        term = fold(without_possessive(match[0]))
        if numbers and _continues(numbers[-1], term, text, match.start()):
            numbers[-1] = Number(f"{numbers[-1].phrase} {term}", numbers[-1].start, match.end())
        else:
            numbers.append(Number(term, *match.span()))
    return [_signed(number, text) for number in numbers]


def _signed(number: Number, text: str) -> Number:
    """With the decimal point and the minus sign before it, which are no part of a term."""
    phrase, start, end = number
    if start and re.fullmatch(r"\d+[a-z]*", phrase.partition(" ")[0]) and _POINT.match(text, start - 1, start):
        phrase, start = f"0.{phrase}", start - 1
    if sign := _SIGN.search(text, max(0, start - len("minus $")), start):
        # A currency's sign has to stay just before the number's start.
        return Number(f"-{phrase}", start if sign[0][-1] in CURRENCIES else sign.start(), end)
    return Number(phrase, start, end)


def _continues(number: Number, term: str, text: str, start: int) -> bool:
    last = number.phrase.rpartition(" ")[2]
    gap = text[number.end : start]
    if gap == " and ":
        return last == "hundred" and term in _VALUES and bool(_AND_MORE.match(text, number.end))
    if gap not in (" ", "-") or last in _ORDINAL_WORDS:
        return False
    if term in _SCALES:
        return True
    if last in _SCALES:
        return term in _VALUES and number.phrase[0].isalpha()
    return _VALUES.get(last, 0) >= 20 and 0 < _VALUES.get(term, 0) < 10


def number_spellings(text: str) -> set[str]:
    """Every phrase that says one of the text's numbers."""
    return {spelling for number in find_numbers(text) for spelling in spellings_of(number, text)}


def spellings_of(number: Number, text: str) -> set[str]:
    """Every phrase that says one number of a text."""
    before, phrase = text[max(0, number.start - 8) : number.start].lower(), number.phrase.removeprefix("-")
    spellings = {phrase}
    for part in _parts(phrase, text[number.start]):
        spellings.add(part)
        if (value := _value(part, before)) is not None:
            spellings.update(_ordinal_spellings(int(value)) if _is_ordinal(part) else _cardinal_spellings(value))
    return spellings if phrase == number.phrase else {f"-{spelling}" for spelling in spellings}


def _parts(phrase: str, first_letter: str) -> list[str]:
    """The numbers inside a compound: both ends of "10-15", the year of "mid-2005", and nothing of "F-16"."""
    if "-" not in phrase:
        return [phrase]
    return [] if first_letter.isupper() else [part for part in phrase.split("-") if is_number(part)]


def _is_ordinal(phrase: str) -> bool:
    return phrase.rpartition(" ")[2] in _ORDINAL_WORDS or bool(re.fullmatch(r"[\d,]+(?:st|nd|rd|th)", phrase))


def _value(phrase: str, before: str) -> Decimal | None:
    """What a phrase amounts to, or None if that is unsure. `before` is the text that leads up to it."""
    first, *rest = phrase.split()
    if first in _SCALES:
        # "a million" is one million. "half a million" and "several million" are not.
        if not re.search(r"(?<!half )(?<!of )\ba $", before):
            return None
        first, rest = "one", [first, *rest]
    group = Decimal(_VALUES[first]) if first in _VALUES else _digits_value(first, before)
    if group is None:
        return None
    total = Decimal(0)
    for word in rest:
        if word == "hundred":
            group *= 100
        elif word not in _SCALES:
            group += _VALUES[word]
        elif group:
            total, group = total + group * _SCALES[word], Decimal(0)
        else:
            total *= _SCALES[word]
    return total + group


def _digits_value(term: str, before: str) -> Decimal | None:
    match = _DIGITS.fullmatch(term)
    if not match:
        return None
    value, suffix = Decimal(match[1].replace(",", "")), match[2]
    if len(suffix) == 1:
        # $5m is five million, but 100m may be metres, and 3D or the 1990s are no amount at all.
        return value * _SUFFIXES[suffix] if suffix in _SUFFIXES and before.endswith(tuple(CURRENCIES)) else None
    return value * _SUFFIXES.get(suffix, 1)


def _cardinal_spellings(value: Decimal) -> Iterator[str]:
    yield from _plain_spellings(value)
    for scale, names in _SCALE_NAMES.items():
        count, names = value / scale, tuple(name for name in names if name in _USUAL_SCALES)
        if 1 <= count < (10 if scale == 100 else 1000) and (scale > 1000 or count % 1 == 0):
            yield from (f"{plain} {name}" for plain in _plain_spellings(count) for name in names if name in _SCALES)
            yield from (f"{count.normalize():f}{name}" for name in names[1:])


def _plain_spellings(value: Decimal) -> Iterator[str]:
    yield f"{value.normalize():f}"
    yield f"{value.normalize():,f}"
    if value < 100 and value % 1 == 0:
        yield _in_words(int(value), CARDINALS)


def _ordinal_spellings(value: int) -> Iterator[str]:
    suffix = "th" if 10 < value % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
    yield from (f"{value}{suffix}", f"{value:,}{suffix}")
    if 0 < value < 100:
        yield _in_words(value, ORDINALS)


def _in_words(value: int, names: dict[int, str]) -> str:
    return names.get(value) or f"{CARDINALS[value - value % 10]} {names[value % 10]}"
