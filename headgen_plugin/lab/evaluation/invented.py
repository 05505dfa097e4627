"""Names and numbers that a headline has and its article lacks.

It is a check on the search, so it imports nothing from headgen and reads numbers as values, not as spellings.
"""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
VALUES = {
    **{word: value for value, word in enumerate(_UNITS.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{word: value for value, word in enumerate(_ORDINALS.split(), 1)},
}
POWERS = {"hundred": 2, "thousand": 3, "k": 3, "million": 6, "m": 6, "mn": 6, "billion": 9, "bn": 9, "b": 9}
POWERS |= {"trillion": 12, "tn": 12}
_WORD_NUMBER = "|".join(sorted(VALUES, key=len, reverse=True))
_NUMBER = re.compile(
    rf"(?:(?P<digits>\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d+(?:\.\d+)?)"
    rf"|\b(?P<word>(?:(?:{_TENS.replace(' ', '|')})[- ])?(?:{_WORD_NUMBER})|a(?= (?:hundred|thousand|[mb]illion)))\b)"
    rf"(?:[ -]?(?P<power>{'|'.join(sorted(POWERS, key=len, reverse=True))})\b)?",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]+")
_DOTTED = re.compile(r"\b(?:[^\W\d_]\.)+[^\W\d_]\b\.?")


def numbers(text: str) -> Iterator[tuple[str, Decimal]]:
    for found in _NUMBER.finditer(text):
        if found["digits"]:
            value = Decimal(found["digits"].replace(",", ""))
        else:
            value = Decimal(sum(VALUES.get(word, 1) for word in re.split("[- ]", found["word"].lower())))
        yield found[0], value * 10 ** POWERS.get((found["power"] or "").lower(), 0)


def words(text: str) -> list[str]:
    return _WORD.findall(_DOTTED.sub(lambda letters: letters[0].replace(".", ""), text))


def names_and_numbers(
    headline: str, article: str, common: Collection[str], title_case: bool = False
) -> Iterator[tuple[str, bool]]:
    """Each of the headline's names and numbers, and whether the article has it.

    `common` holds lower-case words. A capital makes no name of one at the start, or anywhere in title case.
    """
    known = {word.lower() for word in words(article)}
    values = {value for _, value in numbers(article)}
    yield from ((spelled, value in values) for spelled, value in numbers(headline))
    for place, word in enumerate(words(headline)):
        key = word.lower()
        forms = {key, key + "s", key + "es", key.removesuffix("s"), key.removesuffix("es")}
        plain = (title_case or place == 0) and word.istitle() and key in common
        if word != key and not plain and key not in VALUES:
            yield word, not known.isdisjoint(forms)


def invented(headline: str, article: str, common: Collection[str]) -> list[str]:
    """The names and numbers that the article lacks, for a headline in sentence case."""
    return [text for text, found in names_and_numbers(headline, article, common) if not found]
