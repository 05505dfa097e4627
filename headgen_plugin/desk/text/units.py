"""What an English number counts, if that is money or a percentage."""

import re

from headgen_plugin.desk.text.english import CURRENCY_CODES, CURRENCY_NAMES
from headgen_plugin.desk.text.numbers import CURRENCIES, Number

PERCENT = "%"

_BEFORE = re.compile(rf"(?:([{CURRENCIES}])|\b({'|'.join(CURRENCY_CODES)})\.?) ?$", re.IGNORECASE)
_PERCENT = r" ?%|[ -](?:per[ -]?cent|pct|pc)\b"
_NAME = rf"{'|'.join(CURRENCY_NAMES)}"
_AFTER = re.compile(rf"({_PERCENT})|[ -]({_NAME})s?\b", re.IGNORECASE)
# An article may also say "5 to 10 percent", "2 percentage points", "40 million US dollars" or "40 EUR".
_SHARED = r"(?:,? (?:to|and|or|-|–) \S+(?: [a-z]+ion)?)?"
_LOOSELY_AFTER = re.compile(
    rf"{_SHARED}(?:({_PERCENT}|[ -]percentage)|(?: [\w.]+){{0,2}}?[ -]({_NAME}|{'|'.join(CURRENCY_CODES)})s?\b"
    rf"| ?([{CURRENCIES}]))",
    re.IGNORECASE,
)
_SIGNS = CURRENCY_CODES | CURRENCY_NAMES


def unit_of(number: Number, text: str) -> str:
    """The percent sign or currency sign that stands for the unit written beside a number; "" if there is none."""
    if before := _BEFORE.search(text, max(0, number.start - 6), number.start):
        return before[1] or _SIGNS[before[2].lower()]
    if after := _AFTER.match(text, number.end):
        return PERCENT if after[1] else _SIGNS[after[2].lower()]
    return PERCENT if re.search(r"\dpct?$", number.phrase) else ""


def units_in_article(number: Number, article: str) -> tuple[set[str], bool]:
    """The units that a headline may give the number, and whether it must have one: $22 and 22% must."""
    if unit := unit_of(number, article):
        return {unit}, unit == PERCENT or not _AFTER.match(article, number.end)
    after = _LOOSELY_AFTER.match(article, number.end)
    return {PERCENT if after[1] else after[3] or _SIGNS[after[2].lower()]} if after else set(), False
