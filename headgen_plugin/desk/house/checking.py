"""Checking under a house style: truth as the checker finds it, and beside it the breaches and the fit."""

from collections.abc import Sequence
from typing import Protocol

from headgen_plugin.desk.house.copydesk import Copydesk
from headgen_plugin.desk.house.spelling import edited, span_before
from headgen_plugin.desk.house.style import HouseStyle
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.read import Reading
from headgen_plugin.desk.stages.results import Check

Pairs = Sequence[tuple[Reading, str]]


class ReadingChecker(Protocol):
    """Anything that checks headlines against articles that have been read: a `Checker` or a `HouseChecker`."""

    def check_readings(self, pairs: Pairs, effort: Effort = ...) -> list[Check]: ...


class HouseChecker:
    """A checker that reads each house spelling as the form that the article has."""

    def __init__(self, checker: ReadingChecker, style: HouseStyle) -> None:
        self.checker, self.style = checker, style
        self._desks: dict[Reading, Copydesk] = {}

    def desk(self, reading: Reading) -> Copydesk:
        if reading not in self._desks:
            self._desks[reading] = Copydesk(self.style, reading)
        return self._desks[reading]

    def check_readings(self, pairs: Pairs, effort: Effort = Effort()) -> list[Check]:
        edits = [self.desk(reading).unspelling(headline) for reading, headline in pairs]
        # An editor's line break ends no sentence.
        plain = [(pair[0], edited(pair[1], each).replace("\n", " ")) for pair, each in zip(pairs, edits, strict=True)]
        checks = self.checker.check_readings(plain, effort)
        for check, (_, headline), each in zip(checks, pairs, edits, strict=True):
            check.headline = headline
            for problem in check.problems:
                problem.span = span_before(problem.span, each)
        return checks


def check_in_style(
    checker: ReadingChecker,
    pairs: Pairs,
    style: HouseStyle | None,
    places: Sequence[tuple[Sequence[str], str | None]],
    effort: Effort = Effort(),
) -> list[Check]:
    """Check each article and headline, and add its breaches of the style and its fit in slots.

    `places` has, for each pair, the names of the slots to measure it in, and its keyword.
    """
    if style is None and not any(names for names, _ in places):
        return checker.check_readings(pairs, effort)
    house = HouseChecker(checker, style or HouseStyle())
    slots = [house.style.slots_named(names) for names, _ in places]
    checks = house.check_readings(pairs, effort)
    for check, (reading, _), each, (_, keyword) in zip(checks, pairs, slots, places, strict=True):
        house.desk(reading).annotate(check, each, keyword or "")
    return checks


Checking = ReadingChecker  # Its released name.
