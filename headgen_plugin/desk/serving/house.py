"""What `GET /v1/desk` tells a client: the server's style, and the slots that it may ask for."""

from pydantic import BaseModel

from headgen_plugin.desk.house.style import Case, HouseStyle, Kind, Slot
from headgen_plugin.desk.house.widths import Font


class StyleAnswer(BaseModel):
    name: str
    case: Case
    ban: list[str]
    never_name: list[str]
    spell: dict[str, str]


class SlotAnswer(BaseModel):
    """A slot, as a client sees it. `line_width` is in `unit`."""

    kind: Kind
    max_chars: int | None
    min_chars: int | None
    case: Case | None
    keyword_within: int | None
    lines: int | None = None
    line_width: float | None = None
    unit: str | None = None
    font: str | None = None
    size_pt: float | None = None


class DeskAnswer(BaseModel):
    model: str
    checker: str
    style: StyleAnswer
    slots: dict[str, SlotAnswer]


def desk_answer(model: str, checker: str, style: HouseStyle) -> DeskAnswer:
    rules = StyleAnswer.model_validate(vars(style) | {"spell": dict(style.spell)})
    return DeskAnswer(model=model, checker=checker, style=rules, slots={slot.name: _slot(slot) for slot in style.slots})


def _slot(slot: Slot) -> SlotAnswer:
    if slot.kind != "print":
        return SlotAnswer.model_validate(vars(slot) | {"lines": None, "line_width": None})
    font = {"font": slot.measure.family, "size_pt": slot.measure.size_pt} if isinstance(slot.measure, Font) else {}
    return SlotAnswer.model_validate(vars(slot) | font | {"unit": slot.measure.unit})
