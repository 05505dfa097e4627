"""Setting a print headline in lines."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from headgen_plugin.desk.house.clauses import CONJUNCTIONS, PREPOSITIONS
from headgen_plugin.desk.house.names import Names
from headgen_plugin.desk.house.style import Slot
from headgen_plugin.desk.stages.results import Misfit
from headgen_plugin.desk.text.casing import is_title_case, scan
from headgen_plugin.desk.text.english import ABBREVIATIONS, ARTICLES, CURRENCY_CODES, NAME_OPENERS
from headgen_plugin.desk.text.numbers import is_number
from headgen_plugin.desk.text.terms import is_content

_LEADING = ARTICLES | PREPOSITIONS | CONJUNCTIONS | {"his", "its", "their"}
_SLACK = 1e-9
_MOST_WORDS = 60


class Setter:
    """Breaks one article's headlines into the lines of one slot. Lines break only at spaces."""

    def __init__(self, slot: Slot, names: Names, english: bool = True) -> None:
        self.slot, self.names, self.english = slot, names, english
        self.most = slot.line_width + _SLACK
        self.least = slot.min_fill * slot.line_width - _SLACK
        self.width = cache(slot.measure.width)
        self.objection = cache(self._objection)
        self._open: dict[tuple[str, ...], frozenset[tuple[int, float]]] = {}

    def lines(self, text: str) -> list[str]:
        """The best setting, even if it is bad. Line feeds in the text are an editor's own breaks, and are kept."""
        typed = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
        words, titled = text.split(), is_title_case(text)
        if len(typed) != 1 or len(words) > _MOST_WORDS:
            return typed

        @cache
        def best(start: int, count: int) -> tuple[float, tuple[str, ...]]:
            if count == 1:
                return self._badness(line := " ".join(words[start:])), (line,)
            choices = []
            for end in range(start + 1, len(words) - count + 2):
                line, (cost, rest) = " ".join(words[start:end]), best(end, count - 1)
                is_bad = bool(self.objection(words[end - 1], words[end], end > 1 and not titled))
                choices.append((cost + self._badness(line) + 100 * is_bad, (line, *rest)))
            return min(choices)

        return list(best(0, min(self.slot.lines, len(words)))[1])

    def misfits(self, lines: Sequence[str]) -> Iterator[Misfit]:
        slot, titled = self.slot, is_title_case(" ".join(lines))
        if len(lines) != slot.lines:
            code = "too_many_lines" if len(lines) > slot.lines else "too_few_lines"
            yield Misfit(code, f"The slot has {slot.lines} line{'s' * (slot.lines > 1)}, and this has {len(lines)}.")
        for number, line in enumerate(lines, 1):
            width = self.width(line)
            measured = f"{round(width, 1):g} of {slot.line_width:g} {slot.measure.unit}"
            if width > self.most:
                yield Misfit("too_wide", f"Line {number} is too wide: {measured}.")
            elif width < self.least:
                yield Misfit("loose_line", f"Line {number} fills only {measured}.")
        for number, (words, following) in enumerate(pairwise(map(str.split, lines)), 1):
            if objection := self.objection(words[-1], following[0], number + len(words) > 2 and not titled):
                yield Misfit("bad_break", f"Line {number} ends {objection}.")

    def open_lines(self, words: tuple[str, ...]) -> frozenset[tuple[int, float]]:
        """For each way to set a headline's first words well, the number and width of the line that they end in."""
        if words not in self._open:
            width = self.width(words[-1])
            if len(words) == 1:
                found = {(1, width)}
            else:
                before = self.open_lines(words[:-1])
                found = {(number, so_far + self.width(" ") + width) for number, so_far in before}
                full = {number for number, so_far in before if so_far >= self.least and number < self.slot.lines}
                if full and not self.objection(words[-2], words[-1], False):
                    found |= {(number + 1, width) for number in full}
            self._open[words] = frozenset(line for line in found if line[1] <= self.most)
        return self._open[words]

    def _badness(self, line: str) -> float:
        """What one line adds to a setting's badness.

        Overrunning is worse than a bad break, that than a loose line, and that than lines of unlike length.
        """
        width = self.width(line)
        return 1000 * (width > self.most) + 10 * (width < self.least) + (1 - width / self.slot.line_width) ** 2

    def _objection(self, left: str, right: str, capitals_tell: bool) -> str:
        """Why a line can't end between two words; "" if it can. `capitals_tell` if only a name would have one."""
        before, after = list(scan(left)), list(scan(right))
        if not after:
            return f"before “{right}”"
        if not before:
            return "" if left in "-–—" else f"on “{left}”"
        last, first = before[-1].text, after[0].text
        pair = key, following = last.lower(), first.lower()
        abbreviated = left.endswith(".") and (len(key) == 1 or "." in key or key in ABBREVIATIONS)
        if not (left.endswith((last, "%")) or abbreviated):
            return ""
        if self.english and key in _LEADING and len(before) == 1 and not (last.isupper() and self.names.is_name(key)):
            return f"on “{left}”, which belongs with the next word"
        counts = is_number(key) and (following == "per" or is_content(first))
        if counts or pair in self.names.numbered or (key in CURRENCY_CODES and is_number(following)):
            return f"inside “{left} {right}”"
        capitalised = self.english and capitals_tell and last[0].isupper() and first[0].isupper()
        named = self.english and self.names.is_name(key) and self.names.is_name(following)
        if pair in self.names.joined or named or capitalised or (self.english and key in NAME_OPENERS):
            return f"inside the name “{left} {right}”"
        return ""
