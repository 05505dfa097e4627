"""A style applied to one article's headlines: their final text, their breaches, and their fit."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from headgen_plugin.desk.house import capitals
from headgen_plugin.desk.house.lines import Setter
from headgen_plugin.desk.house.names import Names
from headgen_plugin.desk.house.spelling import Edit, Spellings, edited, spellings_of
from headgen_plugin.desk.house.style import Case, HouseStyle, Slot
from headgen_plugin.desk.house.withholding import Withheld
from headgen_plugin.desk.stages.read import Reading
from headgen_plugin.desk.stages.results import Breach, Check, Fit, Misfit
from headgen_plugin.desk.text.bans import Bans
from headgen_plugin.desk.text.casing import scan
from headgen_plugin.desk.text.spans import Span

_bans = lru_cache(maxsize=64)(Bans)
_names = lru_cache(maxsize=16)(Names)


class Copydesk:
    """A house style as it applies to one article.

    The search and the report on an editor's text both ask this, so they can't disagree.
    """

    def __init__(self, style: HouseStyle, reading: Reading) -> None:
        self.style, self.reading, self.language = style, reading, reading.language
        self.names = _names(tuple(reading.sentences))
        self.spellings = spellings_of(style.spell)
        self.withheld = Withheld(style.never_name, self.names)
        self._setters: dict[Slot, Setter] = {}

    def setter(self, slot: Slot) -> Setter:
        if slot not in self._setters:
            self._setters[slot] = Setter(slot, self.names, self.language.knows_grammar)
        return self._setters[slot]

    def spelled(self, text: str) -> str:
        return edited(text, self.spellings.edits(text, self.names)) if self.style.spell else text

    def finished(self, text: str, case: Case) -> str:
        """What is printed, for a text in sentence case."""
        text = self.spelled(text)
        if case == "model" or not text:
            return text
        if not self.language.knows_grammar:
            return self.language.apply_case(text, "sentence" if case == "sentence" else "title")
        return text if case == "sentence" else capitals.in_case(text, case, self.names)

    def unspelling(self, text: str) -> list[Edit]:
        """The edits that put the article's own forms back, in which the checker knows it."""
        return self._undone.edits(text, self.names) if self.style.spell else []

    @cached_property
    def _undone(self) -> Spellings:
        return self.spellings.undone("\n".join(self.reading.sentences))

    def forbidden(self, text: str) -> Iterator[Breach]:
        """The breaches that no respelling mends."""
        for span in self.withheld.mentions(text):
            yield Breach("withheld_name", span, f"“{text[slice(*span)]}” is part of a name that is withheld.")
        bans = _bans(self.style.ban, self.language)
        terms = list(self.language.term.finditer(text)) if bans.found_in(text) else []
        start = 0
        for last, term in enumerate(terms):
            for first in range(last, start - 1, -1) if bans.may_end_in(term[0]) else ():
                span = Span(terms[first].start(), term.end())
                if found := bans.found_in(text[slice(*span)]):
                    yield Breach("banned", span, f"House style bans “{found[0]}”.")
                    start = last + 1
                    break

    def breaches(self, text: str, case: Case) -> list[Breach]:
        found = list(self.forbidden(text))
        for span, new in self.spellings.edits(text, self.names):
            found.append(Breach("spelling", span, f"House style has “{new}” for “{text[slice(*span)].strip()}”.", new))
        return sorted([*found, *self._miscased(text.replace("\n", " "), text, case)], key=lambda breach: breach.span)

    def fit(self, text: str, slot: Slot, keyword: str = "") -> Fit:
        """How a text fits a slot. The text has its house spellings already."""
        line = " ".join(text.split())
        fit = Fit(False, len(line), slot.max_chars, [line])
        if slot.max_chars and len(line) > slot.max_chars:
            fit.problems.append(Misfit("too_long", f"It has {len(line)} characters, and {slot.max_chars} fit."))
        if len(line) < (least := slot.min_chars or 1):
            fit.problems.append(Misfit("too_short", f"It has {len(line)} characters, and needs {least}."))
        if slot.keyword_within:
            fit.problems += self._misplaced(
                line, self.spelled(keyword) or self.names.keyword(line), slot.keyword_within
            )
        if slot.kind == "print":
            setter = self.setter(slot)
            fit.lines, fit.line_width, fit.unit = setter.lines(text), slot.line_width, slot.measure.unit
            fit.widths = [round(setter.width(each), 2) for each in fit.lines]
            fit.problems += setter.misfits(fit.lines)
        fit.fits = not fit.problems
        return fit

    def annotate(self, check: Check, slots: Sequence[Slot], keyword: str = "", case: Case | None = None) -> None:
        """Add style and fit to a check. Its case is judged by the first slot's."""
        check.breaches = self.breaches(check.headline, case or self.style.case_in(slots[0] if slots else None))
        check.styled = self.spelled(check.headline)
        check.fits = {slot.name: self.fit(check.styled, slot, keyword) for slot in slots if slot.name}

    def _misplaced(self, line: str, keyword: str, within: int) -> Iterator[Misfit]:
        wanted = self.language.plain_keys(keyword)
        starts = (term.start() for term in self.language.term.finditer(line.replace("-", " ")))
        start = next((at for at in starts if self.language.plain_keys(line[at:])[: len(wanted)] == wanted), None)
        if wanted and start is None:
            yield Misfit("keyword_missing", f"It lacks the keyword “{keyword}”.")
        elif wanted and start and start >= within:
            yield Misfit("keyword_late", f"“{keyword}” should start within the first {within} characters.")

    def _miscased(self, line: str, text: str, case: Case) -> Iterator[Breach]:
        """One breach for all the words, since a headline in the wrong case is one mistake."""
        if case == "model":
            return
        if self.language.knows_grammar:
            right = capitals.in_case(line, case, self.names, typed=True)
        else:
            right = self.language.apply_case(line, "sentence" if case == "sentence" else "title")
        spans = [Span(word.start, word.start + len(word.text)) for word in scan(line)]
        if wrong := [span for span in spans if line[slice(*span)] != right[slice(*span)]]:
            span = Span(wrong[0].start, wrong[-1].end)
            fix = "".join(old if old == "\n" else new for old, new in zip(text, right, strict=True))[slice(*span)]
            yield Breach("case", span, f"House style is {capitals.NAMES[case]}: “{' '.join(fix.split())}”.", fix)
