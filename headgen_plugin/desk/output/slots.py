"""Slots in a command: their layout in text and CSV. JSON Lines needs nothing more."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from headgen_plugin.desk.house.style import Slot
from headgen_plugin.desk.output.escaping import printable
from headgen_plugin.desk.output.formats import Csv, Format, Layout, Text
from headgen_plugin.desk.stages.results import Result
from headgen_plugin.errors import UserError


def check_keyword(keyword: str | None, slots: Sequence[Slot]) -> None:
    if keyword and not any(slot.keyword_within for slot in slots):
        raise UserError("--keyword needs a slot that has keyword_within; add one, such as --slot seo")


class _Slots(Layout[Result]):
    def __init__(self, columns: Sequence[str], candidates: int, slots: Sequence[str]) -> None:
        super().__init__(columns, candidates)
        self.slots = slots


class SlotText(_Slots, Text):
    """A line for each candidate, after its slot's name. An empty line ends each article's."""

    def record(self, result: Result, fields: Mapping[str, Any]) -> str:
        lines = [
            f"{name}: {text}"
            for name, filled in result.slots.items()
            for text in [" / ".join(candidate.lines) for candidate in filled.candidates] or [""]
        ]
        return "".join(f"{printable(line)}\n" for line in [*lines, ""])

    def notes(self, result: Result) -> list[str]:
        named = (replace(filled, id=f"{result.id}, {name}") for name, filled in result.slots.items())
        return [note for each in named for note in Text.notes(self, each)]


class SlotCsv(_Slots, Csv):
    """The headline and its warnings, then two columns for each slot's candidate. A print slot's cell has its lines."""

    def header(self) -> str:
        ends = ["", *(f"_{number}" for number in range(2, self.candidates + 1))]
        ours = (f"slot_{name}{end}{part}" for name in self.slots for end in ends for part in ("", "_warnings"))
        return self.csv_header(["headline", "warnings", *ours])

    def record(self, result: Result, fields: Mapping[str, Any]) -> str:
        cells = (cell for filled in result.slots.values() for cell in self._cells(filled))
        return self.csv_line(result.id, fields, [result.headline, " | ".join(result.warnings), *cells])

    def _cells(self, filled: Result) -> Iterator[str]:
        for number in range(self.candidates):
            candidate = filled.candidates[number] if number < len(filled.candidates) else None
            yield "\n".join(candidate.lines) if candidate else ""
            yield " | ".join(filled.warnings if number == 0 else candidate.warnings if candidate else ())


SLOT_LAYOUTS: dict[Format, type[_Slots]] = {"text": SlotText, "csv": SlotCsv}
