"""What a user can ask of a search."""

import math
import operator
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import get_args

from headgen_plugin.desk.house.names import Names
from headgen_plugin.desk.house.spelling import edited, spellings_of
from headgen_plugin.desk.house.style import Case as Case
from headgen_plugin.desk.house.style import HouseStyle, StyleSource
from headgen_plugin.desk.house.withholding import Withheld
from headgen_plugin.desk.text.bans import Bans
from headgen_plugin.desk.text.terms import stems
from headgen_plugin.errors import UserError


@dataclass(frozen=True)
class Options:
    """A request, checked when it is made. docs/guarantees.md and docs/style.md describe each field."""

    max_chars: int | None = None
    min_chars: int | None = None
    candidates: int = 1
    require: Sequence[str] = ()
    ban: Sequence[str] = ()
    case: Case = "model"
    grounding: bool = True
    well_formed: bool = True
    boost: float = 0.0  # 0.1 makes the source's subwords 10% more probable (thesis section 6.1.5).
    beam: int = 5
    length_penalty: float = 1.0  # A score is log-probability / tokens ** length_penalty.
    max_tokens: int = 64  # Not counting the end.
    only_supported: bool = False
    passage: Sequence[tuple[int, int]] = ()  # Spans of the article to write from, in place of the model's choice.
    style: StyleSource = None  # A file is read at once, so this is then a `HouseStyle`.
    slots: Sequence[str] = ()
    keyword: str | None = None  # For the slots that have `keyword_within`.

    def __post_init__(self) -> None:
        self._check_numbers()
        if self.case not in get_args(Case):
            raise UserError(f"case must be model, sentence, title or chicago, not {self.case!r}")
        object.__setattr__(self, "require", _outermost(_phrases("require", self.require)))
        object.__setattr__(self, "ban", _phrases("ban", self.ban))
        self._settle_style()
        self._check_phrases()
        object.__setattr__(self, "passage", _spans(self.passage))

    @property
    def constrained(self) -> bool:
        """Whether any guarantee is on. If none is, the search is fairseq's plain beam search."""
        limits = (self.max_chars, self.min_chars, self.require, self.ban)
        return any((self.grounding, self.well_formed, *limits, self.in_house_style))

    @property
    def in_house_style(self) -> bool:
        return self.style is not None or bool(self.slots) or self.case == "chicago"

    @property
    def house(self) -> HouseStyle:
        """The style, or without one, no rules and the default slots."""
        return HouseStyle.load(self.style)

    def _settle_style(self) -> None:
        if self.style is not None:
            object.__setattr__(self, "style", self.house)
        object.__setattr__(self, "slots", tuple(slot.name for slot in self.house.slots_named(self.slots)))
        if self.keyword is not None:
            object.__setattr__(self, "keyword", _phrases("keyword", [self.keyword])[0])

    def _check_numbers(self) -> None:
        counts = {"candidates": (self.candidates, 1), "beam": (self.beam, 1), "max_tokens": (self.max_tokens, 1)}
        if self.max_chars is not None:
            counts["max_chars"] = (self.max_chars, 1)
        if self.min_chars is not None:
            counts["min_chars"] = (self.min_chars, 0)
        for name, (count, least) in counts.items():
            if isinstance(count, bool) or not isinstance(count, int) or count < least:
                raise UserError(f"{name} must be a whole number of at least {least}, not {count!r}")
        if self.min_chars and self.max_chars and self.min_chars > self.max_chars:
            raise UserError(f"min_chars ({self.min_chars}) is above max_chars ({self.max_chars}); change one of them")
        if not isinstance(self.boost, int | float) or not 0 <= self.boost < math.inf:
            raise UserError(f"boost must be 0 or more (0.1 is 10%), not {self.boost!r}")
        if not isinstance(self.length_penalty, int | float) or not -10 <= self.length_penalty <= 10:
            raise UserError(f"length_penalty must be from -10 to 10, not {self.length_penalty!r}")

    def _check_phrases(self) -> None:
        house, names, required = self.house, Names(()), " ".join(self.require)
        needed = len(edited(required, spellings_of(house.spell).edits(required, names)))
        if self.max_chars is not None and needed > self.max_chars:
            raise UserError(
                f"the required text ({', '.join(map(repr, self.require))}) takes {needed} characters and max_chars is "
                f"{self.max_chars}; require less or raise the limit"
            )
        for phrase in filter(None, (*self.require, self.keyword)):
            for banned in Bans([*self.ban, *house.ban]).found_in(phrase):
                raise UserError(f"{phrase!r} is required but {banned!r} is banned; drop one of them")
            if any(Withheld(house.never_name, names).spans(phrase)):
                raise UserError(f"{phrase!r} is required but the style withholds that name; drop one of them")


def _phrases(name: str, given: Iterable[str]) -> tuple[str, ...]:
    if isinstance(given, str):
        raise UserError(f"{name} takes a list of phrases; write {name}=[{given!r}]")
    if not isinstance(given, Iterable):
        raise UserError(f"{name} takes a list of phrases, not {given!r}")
    phrases = []
    for phrase in given:
        if not isinstance(phrase, str) or not stems(phrase):
            raise UserError(f"each phrase in {name} must be text with a word in it, not {phrase!r}")
        phrases.append(" ".join(unicodedata.normalize("NFC", phrase).split()))
    return tuple(phrases)


def _spans(given: Iterable[Sequence[int]]) -> tuple[tuple[int, int], ...]:
    try:
        spans = tuple((operator.index(start), operator.index(end)) for start, end in given)
    except (TypeError, ValueError):
        raise UserError(f"passage takes a list of [start, end] pairs, not {given!r}") from None
    if not all(0 <= start < end for start, end in spans):
        raise UserError(f"each span of passage must have 0 <= start < end, unlike {given!r}")
    return spans


def _outermost(phrases: Sequence[str]) -> tuple[str, ...]:
    """The phrases without those that another one contains: "John Smith" brings "Smith" with it."""
    kept: list[str] = []
    for phrase in sorted(phrases, key=len, reverse=True):
        if not any(f" {phrase.lower()} " in f" {longer.lower()} " for longer in kept):
            kept.append(phrase)
    return tuple(sorted(kept, key=phrases.index))
