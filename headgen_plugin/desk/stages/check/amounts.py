"""Numbers that the article lacks, or gives of something else."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from headgen_plugin.desk.stages.check import english
from headgen_plugin.desk.stages.check.alignment import Alignment
from headgen_plugin.desk.stages.check.finding import Finding
from headgen_plugin.desk.stages.check.sentence import Sentence, Word, likeness
from headgen_plugin.desk.text.numbers import find_numbers, number_spellings
from headgen_plugin.desk.text.spans import Span
from headgen_plugin.desk.text.units import unit_of

_PLAIN = re.compile(r"-?\d+(?:\.\d+)?")
_MIN_FIT = 0.6
_MARGIN = 2


class AmountMention(NamedTuple):
    span: Span
    spellings: frozenset[str]
    values: tuple[float, ...]
    unit: str


@lru_cache(maxsize=2_000)
def amounts(text: str) -> list[AmountMention]:
    found = []
    for number in find_numbers(text):
        _, start, end = number
        follows_a = text[max(0, start - 2) : start].lower() == "a "
        found.append(AmountMention(Span(start, end), *_readings(text[start:end], follows_a), unit_of(number, text)))
    return found


@lru_cache(maxsize=10_000)
def _readings(number: str, follows_a: bool) -> tuple[frozenset[str], tuple[float, ...]]:
    """Its spellings and values. "5m" may be five million or five metres."""
    spellings = number_spellings(f"a {number}" if follows_a else number)
    if number[0].isdigit():
        spellings |= number_spellings(f"${number}")
    if bare := re.fullmatch(r"(?:over-|under-)?([\d,.]+)[mkbs]", number, re.I):
        spellings |= number_spellings(bare[1])
    return frozenset(spellings), tuple(float(spelling) for spelling in spellings if _PLAIN.fullmatch(spelling))


def wrong_numbers(alignment: Alignment) -> Iterator[Finding]:
    headline = alignment.headline
    for amount in amounts(headline.text):
        written = headline.text[slice(*amount.span)]
        following = {word.low for word in headline.after(_words_of(headline, amount)[-1])}
        is_fraction = following == {"of"} and written.lower().removesuffix("s") in ("third", "fifth", "tenth")
        if is_fraction or written.lower() in english.LOOSE_NUMBERS or following & english.MULTIPLES:
            continue
        theirs = [(n, each) for n, text in enumerate(alignment.reading.sentences) for each in amounts(text)]
        same = [(n, each) for n, each in theirs if is_same(amount, each)]
        if same:
            yield from _moved(alignment, amount, same, [pair for pair in theirs if pair not in same])
        elif not any(_rounds(headline, amount, each) for _, each in theirs) and not _is_anywhere(alignment, amount):
            yield Finding.of_number(headline.text, amount.span)


def is_same(ours: AmountMention, theirs: AmountMention) -> bool:
    if ours.unit and theirs.unit and ours.unit != theirs.unit:
        return False
    return not ours.spellings.isdisjoint(theirs.spellings) and (len(ours.values) != 2 or _is_same_pair(ours, theirs))


def _is_same_pair(ours: AmountMention, theirs: AmountMention) -> bool:
    """A score of 3-1 isn't one of 3-2."""
    return len(theirs.values) != 2 or set(ours.values) == set(theirs.values) or max(ours.values) >= 1000


def _is_anywhere(alignment: Alignment, amount: AmountMention) -> bool:
    """Also in what wasn't read as a sentence, such as a dateline or the end of a very long article."""
    return any(is_same(amount, each) for each in amounts.__wrapped__(alignment.text))


def _rounds(headline: Sentence, ours: AmountMention, theirs: AmountMention) -> bool:
    """Whether the headline's number is a fair way to put the article's: "over 100" or "hundreds" for 230."""
    written = headline.text[slice(*ours.span)].lower()
    if written in english.VAGUE_AMOUNTS:
        return any(0.5 <= value / english.VAGUE_AMOUNTS[written] < 500 for value in theirs.values)
    if ours.unit != theirs.unit and (theirs.unit or ours.unit == "%"):
        return False
    before = {word.low for word in headline.words if word.end <= ours.span.start and word.end > ours.span.start - 9}
    for value in ours.values:
        low, high = (0.95, 1.05) if value >= 100 or ours.unit else (1.0, 1.0)
        if before & english.BOUNDS:
            low, high = 0.8, 1.5
        for true in theirs.values:
            if low * value <= true <= high * value and _digits(value) < _digits(true):
                return True
    return False


def _digits(value: float) -> int:
    return len(f"{value:f}".replace(".", "").strip("0"))


def _moved(
    alignment: Alignment,
    amount: AmountMention,
    same: list[tuple[int, AmountMention]],
    others: list[tuple[int, AmountMention]],
) -> Iterator[Finding]:
    """Some other number of the article goes better with the words beside this one."""
    rivals = [(number, each) for number, each in others if each.unit == amount.unit and _is_quantity(each)]
    if not rivals or not _is_quantity(amount):
        return
    ours = _company(alignment.headline, amount)

    def company(number: int, each: AmountMention) -> dict[str, float]:
        return {} if alignment.shared[number].isdisjoint(ours) else _company(alignment.sentence(number), each)

    kept = [company(*pair) for pair in same]
    number, rival = max(rivals, key=lambda pair: likeness(ours, company(*pair)))
    theirs = company(number, rival)
    # One word must be plainly the other number's.
    taken = [sense for sense in theirs if all(each.get(sense, 0) < theirs[sense] / _MARGIN for each in kept)]
    is_taken = any(ours.get(sense, 0) * theirs[sense] >= _MIN_FIT for sense in taken)
    if is_taken and likeness(ours, theirs) > 1.1 * max(likeness(ours, each) for each in kept):
        said = [_in_context(alignment.sentence(n), each) for n, each in (same[0], (number, rival))]
        message = f"The article gives this number for something else. It says {said[0]}, and {said[1]}."
        yield Finding("number_moved", amount.span, message, same[0][0])


def _is_quantity(amount: AmountMention) -> bool:
    """Not a year, a score, an ordinal or part of a name."""
    is_year = not amount.unit and all(1800 <= value <= 2100 for value in amount.values)
    return (
        amount.values not in ((), (1.0,)) and not is_year and not any("-" in spelling for spelling in amount.spellings)
    )


def _words_of(sentence: Sentence, amount: AmountMention) -> list[Word]:
    return [word for word in sentence.words if word.start < amount.span.end and amount.span.start < word.end]


def _company(sentence: Sentence, amount: AmountMention) -> dict[str, float]:
    """The words that say what a number is of."""
    return sentence.company(_words_of(sentence, amount)[0], ignore=_is_measure)


def _is_measure(word: Word) -> bool:
    return word.is_number or word.low in english.MEASURES


def _in_context(sentence: Sentence, amount: AmountMention) -> str:
    words = _words_of(sentence, amount)
    near = [*sentence.before(words[0], 3), *words, *sentence.after(words[-1], 3)]
    return sentence.quote([word for word in near if word.clause == words[0].clause], most=12)


Amount = AmountMention  # Its released name.
