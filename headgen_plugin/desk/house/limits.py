"""A style and a slot, as a guarantee that the search keeps."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from headgen_plugin.desk.house.copydesk import Copydesk
from headgen_plugin.desk.house.style import Case, Slot
from headgen_plugin.desk.stages.generate.draft import Chunk, Draft, Guarantee

_PLANNED_FILL = 0.95
_SAMPLE = "Council approves new plan to build homes near the old station"


def planned_chars(slot: Slot) -> int | None:
    """The length that the model is told to aim for."""
    if slot.kind != "print":
        return slot.max_chars
    per_line = slot.line_width * len(_SAMPLE) / slot.measure.width(_SAMPLE)
    if slot.case in ("title", "chicago"):
        per_line *= slot.measure.width(_SAMPLE) / slot.measure.width(_SAMPLE.title())
    planned = max(1, round(_PLANNED_FILL * slot.lines * per_line) + slot.lines - 1)
    return min(planned, slot.max_chars or planned)


class InStyle(Guarantee):
    """The guarantee that the final text keeps the style and fits the slot.

    A word's case can depend on the next, so a draft is measured roughly, and a finished headline exactly. `final`
    gives a draft its capitals and letters, from its text and its required phrases.
    """

    def __init__(
        self,
        desk: Copydesk,
        slot: Slot,
        keyword: str,
        final: Callable[[str, Sequence[str]], str],
        others: Sequence[Guarantee],
    ) -> None:
        self.desk, self.slot, self.keyword, self.final = desk, slot, keyword, final
        self.case: Case = slot.case or "model"
        self.others = [other for other in others if type(other).owed is not Guarantee.owed]
        self.setter = desk.setter(slot) if slot.kind == "print" else None
        self._accepted: dict[str, bool] = {}

    def admits(self, chunk: Chunk) -> bool:
        # Denied "won", a model writes "won't".
        dodges = chunk.text.endswith(("n't", "n’t")) and any(self.desk.forbidden(chunk.text[:-2]))
        return not dodges and not any(self.desk.withheld.spans(chunk.text))

    def allows(self, draft: Draft) -> bool:
        text, slot = draft.text, self.slot
        if self.desk.style.spell:
            text = self.desk.spelled(self.desk.spellings.settled(text))
        if not text:
            return True
        if self.keyword and len(text) + 1 >= (slot.keyword_within or 0) and not self._has_keyword(draft):
            return False
        if slot.max_chars and len(text) + self._owed(draft) > slot.max_chars:
            return False
        if self.setter is None:
            return True
        lines = self.setter.open_lines(self._roughly_cased(text))
        if any(number < slot.lines for number, _ in lines):
            return True
        return bool(lines) and min(lines)[1] + self._owed(draft) * self.setter.width("i") <= self.setter.most

    def accepts(self, draft: Draft) -> bool:
        if draft.text not in self._accepted:
            required = [chunk.phrase for chunk in draft.chunks if chunk.phrase]
            text = self.desk.finished(self.final(draft.text, required), self.case)
            slot = self.slot if self.keyword else replace(self.slot, keyword_within=None)
            fits = self.desk.fit(text, slot, self.keyword).fits
            self._accepted[draft.text] = fits and not any(self.desk.forbidden(text))
        return self._accepted[draft.text]

    def _owed(self, draft: Draft) -> int:
        """What a house spelling will shorten can't be counted yet."""
        owed = max((other.owed(draft) for other in self.others), default=0)
        return min(owed, 1) if self.desk.style.spell else owed

    def _has_keyword(self, draft: Draft) -> bool:
        keys = self.desk.language.plain_keys
        return any(set(keys(self.keyword)) <= set(keys(chunk.phrase)) for chunk in draft.chunks if chunk.phrase)

    def _roughly_cased(self, text: str) -> tuple[str, ...]:
        first, *rest = text.split(" ")
        if self.case in ("title", "chicago"):
            rest = [word.capitalize() if len(word) > 3 and word.islower() else word for word in rest]
        return (first.capitalize() if first.islower() else first, *rest)
