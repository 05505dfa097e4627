"""The amounts of a text in any language: digits of any script, with the sign and the scale word beside them."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from headgen_plugin.desk.text.scripts import MARKS, UNSPACED

_LETTER = rf"(?:[^\W\d_{UNSPACED}]|[{MARKS}])"


class Amount(NamedTuple):
    """A number in a text, with its value and its place. "75 Millionen" is one amount."""

    value: Decimal
    start: int
    end: int
    count: str  # type: ignore[assignment]
    """As written, without its scale word."""
    power: int
    """Of ten, which the scale word stands for."""


@dataclass(frozen=True, eq=False)
class Numerals:
    """How a language writes numbers. Each table's entries are words with spaces between them.

    Without a `decimal_mark`, a stop or a comma marks thousands if just three digits follow it. `scales` is by the
    power of ten. `ambiguous_words` ground a number, but may also be something else.
    """

    decimal_mark: str = ""
    minus: str = ""
    scales: Mapping[int, str] = field(default_factory=dict)
    words: Mapping[int, str] = field(default_factory=dict)
    ambiguous_words: Mapping[int, str] = field(default_factory=dict)

    def amounts(self, text: str, ambiguous: bool = False) -> Iterator[Amount]:
        for match in self._pattern.finditer(text):
            word, power = (match["word"] or "").lower(), self._powers.get((match["scale"] or "").lower(), 0)
            if word in self._ambiguous and not (ambiguous or power):
                continue
            if word:
                value = Decimal(self._values[word])
            else:
                value = Decimal(re.sub(r"\D", "", match["whole"]) + "." + (match["fraction"] or "0"))
            count = text[match.start() : match.end("count")]
            yield Amount((-value if match["sign"] else value).scaleb(power), *match.span(), count, power)

    def spellings(self, amount: Amount) -> Iterator[str]:
        """Ways to write an amount: with each word for its scale, and as plain digits."""
        plain = f"{amount.value.scaleb(-amount.power).normalize():f}".replace(".", self.decimal_mark or ".")
        for count in amount.count, plain:
            for word in _words(self.scales[amount.power]) if amount.power else [""]:
                yield f"{count} {word}".strip()
                yield count + word
        yield f"{amount.value.normalize():f}"

    @cached_property
    def _powers(self) -> dict[str, int]:
        return _by_word(self.scales)

    @cached_property
    def _ambiguous(self) -> dict[str, int]:
        return _by_word(self.ambiguous_words)

    @cached_property
    def _values(self) -> dict[str, int]:
        return _by_word(self.words) | self._ambiguous

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        thousands = "[" + ".,'’ ٬".replace(self.decimal_mark or "\0", "") + "]"
        # India groups its digits in twos, but for the last three.
        grouped = rf"(?!0)(?:\d{{1,3}}(?:{thousands}\d{{3}})+|\d\d?(?:,\d\d)+,\d{{3}})(?!\d)"
        # The parts of a date, 3.10.2024, are numbers of their own.
        digits = rf"(?P<whole>{grouped}|(?<!\d[.,])\d++|\d++(?P<part>))(?(part)|(?:[.,٫](?P<fraction>\d++)(?![.,]\d))?)"
        word = rf"(?<!{_LETTER})(?P<word>{_any(self._values)})(?!{_LETTER})"
        sign = rf"(?<![^\s(（{UNSPACED}])[-−]|{self.minus or '(?!)'} ?"
        scale = rf"[ -]?(?P<scale>{_any(self._powers)})(?:(?<=[{UNSPACED}])|(?!{_LETTER}))"
        return re.compile(rf"(?P<sign>{sign})?(?P<count>{digits}|{word})(?:{scale})?", re.IGNORECASE)


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()


def _by_word(table: Mapping[int, str]) -> dict[str, int]:
    return {word.lower(): number for number, words in table.items() for word in _words(words)}


def _any(words: Mapping[str, int]) -> str:
    return "|".join(sorted(words, key=len, reverse=True)) or "(?!)"
