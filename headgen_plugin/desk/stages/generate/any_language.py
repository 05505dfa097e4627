"""The guarantees that need no grammar, for a language other than English."""

import re
from collections.abc import Iterable, Mapping, Sequence

from headgen_plugin.desk.stages.generate.draft import Draft, Guarantee
from headgen_plugin.desk.stages.generate.guide import Cursor, HeadlineGuide
from headgen_plugin.desk.stages.generate.speller import FreeSpeller, Pieces
from headgen_plugin.desk.text.amounts import Numerals

_REST_OF_A_DATE = re.compile(r"(?:[.,]\d+)*")


class GroundedAmounts(Guarantee):
    """An amount is the article's. 75 has to go on to "Millionen" if it does there."""

    def __init__(self, article: str, numerals: Numerals) -> None:
        self.numerals = numerals
        amounts = list(numerals.amounts(article, ambiguous=True))
        self.values = {amount.value for amount in amounts}
        self.spellings = {spelling for amount in amounts for spelling in numerals.spellings(amount)}
        self.spellings |= {article[each.start : each.end] + _rest_of_date(article, each.end) for each in amounts}
        self.rests: dict[str, str] = {}  # By the start of a spelling, the shortest way to finish it.
        for spelling in sorted(self.spellings, key=lambda spelling: (-len(spelling), spelling)):
            self.rests.update({_key(spelling[:at]): spelling[at:] for at in range(1, len(spelling))})

    def allows(self, draft: Draft) -> bool:
        return self._rest(draft.text) is not None

    def owed(self, draft: Draft) -> int:
        return len(self._rest(draft.text) or "")

    def _rest(self, text: str) -> str | None:
        for amount in self.numerals.amounts(text):
            if amount.value not in self.values:
                return self.rests.get(_key(text[amount.start :]))
        return ""


def _key(text: str) -> str:
    """A key for a text that is the same in any case, and with any script's digits."""
    return re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text.lower())


def _rest_of_date(text: str, start: int) -> str:
    match = _REST_OF_A_DATE.match(text, start)
    return match[0] if match else ""


class AmountSpeller(FreeSpeller):
    """The speller for other languages: any letters may follow, and so may the rest of one of the article's amounts."""

    def __init__(self, pieces: Pieces, amounts: GroundedAmounts) -> None:
        super().__init__(pieces)
        self._after_space = sorted({word for spelling in amounts.spellings for word in spelling.split()[1:]})

    def endings(self, chunk: str) -> Iterable[str]:
        return (*super().endings(chunk), *(() if chunk else self._after_space))

    def characters(self, partial: bytes) -> Iterable[str]:
        """Within an amount, a character's first bytes can't be judged yet."""
        return (*super().characters(partial), "")


class RequiredText(Guarantee):
    """Each phrase occurs, anywhere: the text has no spaces to show where a word starts."""

    def __init__(self, phrases: Sequence[str]) -> None:
        self.phrases = phrases

    def owed(self, draft: Draft) -> int:
        return sum(len(phrase) for phrase in self.phrases if phrase not in draft.text)


class UnspacedGuide(HeadlineGuide):
    """The guide for a script without spaces, such as Chinese.

    Offers a required phrase after every subword, with no space before it. `inside` has its ids in that form.
    """

    inside: Mapping[str, tuple[int, ...]]

    def bank(self, position: Cursor) -> int:
        return len(self.phrases) - len(self._missing(position))

    def proposals(self, position: Cursor) -> list[tuple[int, Cursor]]:
        if position.forced:
            return super().proposals(position)
        spelled = self.phrases if position == self.start else self.inside
        return [
            (spelled[phrase][0], position._replace(chunk=position.chunk + phrase, forced=spelled[phrase][1:]))
            for phrase in self._missing(position)
            if not position.partial and self.add(position.node, position.chunk + phrase)
        ]

    def _missing(self, position: Cursor) -> list[str]:
        text = f"{position.node.draft.text} {position.chunk}"
        return [phrase for phrase in self.phrases if phrase not in text]
