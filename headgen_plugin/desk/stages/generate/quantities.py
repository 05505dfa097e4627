"""The guarantees of English numbers: each is the article's, with its sign, its scale and its unit."""

import re
from itertools import takewhile

from headgen_plugin.desk.stages.generate.draft import Chunk, Draft, Guarantee
from headgen_plugin.desk.text.english import CURRENCY_CODES, MEASURES
from headgen_plugin.desk.text.numbers import find_numbers, is_number, spellings_of
from headgen_plugin.desk.text.terms import fold
from headgen_plugin.desk.text.units import PERCENT, unit_of, units_in_article

_LINKS = frozenset({"and", "minus", "per", *CURRENCY_CODES, *(f"{code}." for code in CURRENCY_CODES)})
_SIDE_BY_SIDE = re.compile(r"(?<!\d)(\d+)\s+(?=(\d+))")


class GroundedNumbers(Guarantee):
    """A number is the article's, however it is spelled.

    4.2 has to go on to "billion" if it does there, and 7 to "percent". $22 isn't grounded by a 22-year-old.
    Figures stand side by side only if they do there, since "45 310" reads as one number.
    """

    def __init__(self, article: str) -> None:
        self.neighbours = set(_SIDE_BY_SIDE.findall(article))
        self.spellings: set[str] = set()
        self.with_units: set[tuple[str, str]] = set()
        self.bare: set[str] = set()  # Those that are whole without a unit.
        for number in find_numbers(article):
            spellings, (units, needs_one) = spellings_of(number, article), units_in_article(number, article)
            self.spellings |= spellings
            self.with_units.update((unit, spelling) for unit in units for spelling in spellings)
            if not needs_one:
                self.bare |= spellings
        # A unit and the start of a spelling, with the fewest characters that finish it.
        self.unfinished: dict[tuple[str, str], int] = {}
        unmarked = self.bare | {spelling for unit, spelling in self.with_units if unit == PERCENT}
        for unit, spelling in self.with_units | {("", spelling) for spelling in unmarked}:
            for space in (match.start() for match in re.finditer(" ", spelling)):
                key, rest = (unit, spelling[:space]), len(spelling) - space
                self.unfinished[key] = min(rest, self.unfinished.get(key, rest))

    def allows(self, draft: Draft) -> bool:
        return not self._joins_figures(draft) and self._owed(draft) is not None

    def owed(self, draft: Draft) -> int:
        return self._owed(draft) or 0

    def _joins_figures(self, draft: Draft) -> bool:
        if len(draft.chunks) < 2 or not draft.chunks[-1].numeric:
            return False
        before, last = draft.chunks[-2:]
        return not self.neighbours.issuperset(_SIDE_BY_SIDE.findall(f"{before.text.split()[-1]} {last.text}"))

    def _owed(self, draft: Draft) -> int | None:
        """How many characters the draft's last number still needs, or None if it can't become the article's."""
        chunks = draft.chunks
        if not (chunks[-1].numeric or (len(chunks) > 1 and (chunks[-2].numeric or chunks[-2].text == "per"))):
            return 0
        run = takewhile(lambda chunk: chunk.numeric or chunk.text.lower() in _LINKS, reversed(chunks[:-1]))
        last = "," if chunks[-1].phrase else chunks[-1].text
        text = " ".join([*reversed([chunk.text for chunk in run]), last])
        for number in find_numbers(text):
            phrase, unit, rest = number.phrase, unit_of(number, text), text[number.end :]
            if rest.startswith(PERCENT) and phrase[-1].isalpha():
                return None
            if (unit, phrase) in self.with_units if unit else phrase in self.bare:
                continue
            if not unit and rest in ("", " per") and (PERCENT, phrase) in self.with_units:
                return len(" cent" if rest else PERCENT)
            return None if rest or text.endswith(("'s", "’s")) else self.unfinished.get((unit, phrase))
        return 0


class WholeAmounts(Guarantee):
    """A unit that the article only has beside a number, such as "Rs" or "degrees", doesn't stand without one."""

    _UNIT = re.compile(rf"\b(?:{'|'.join(sorted(MEASURES))})\b")

    def __init__(self, article: str, numbers: GroundedNumbers) -> None:
        self.after: set[str] = {"percent"} if any(unit == PERCENT for unit, _ in numbers.with_units) else set()
        self.before: set[str] = set()
        lower, free = article.lower(), set[str]()
        if numbers.with_units:
            self.before = set(re.findall(rf"\b({'|'.join(sorted(CURRENCY_CODES))})\.? ?\d", lower))
        for unit in self._UNIT.finditer(lower):
            previous = lower[max(0, unit.start() - 20) : unit.start()].replace("-", " ").split()[-1:]
            (self.after if previous and is_number(previous[0]) else free).add(unit[0])
        self.after -= free

    @property
    def applies(self) -> bool:
        return bool(self.after or self.before)

    def allows(self, draft: Draft) -> bool:
        chunks = draft.chunks
        if len(chunks) > 1 and self._awaits_number(chunks[-2]) and not (chunks[-1].numeric or chunks[-1].phrase):
            return False
        terms = chunks[-1].terms
        if not terms or terms[0].required or fold(terms[0].text) not in self.after:
            return True
        return len(chunks) > 1 and bool(chunks[-2].terms) and is_number(chunks[-2].terms[-1].text)

    def owed(self, draft: Draft) -> int:
        return len(" 1") if self._awaits_number(draft.chunks[-1]) else 0

    def _awaits_number(self, chunk: Chunk) -> bool:
        return bool(self.before and chunk.terms) and not chunk.phrase and fold(chunk.terms[-1].text) in self.before
