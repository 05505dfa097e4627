"""A desk's rules, and the slots that it fills. docs/style.md describes each field."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from headgen_plugin.desk.house.widths import Font, Units
from headgen_plugin.errors import UserError

Case = Literal["model", "sentence", "title", "chicago"]
Kind = Literal["headline", "print", "sentence"]
ALL = "all"
"""Stands for every slot of a style."""


@dataclass(frozen=True)
class Slot:
    """A place for a line of text, and what fits there. `line_width` is in the unit of `measure`."""

    name: str
    kind: Kind = "headline"
    max_chars: int | None = None
    min_chars: int | None = None
    case: Case | None = None
    keyword_within: int | None = None
    lines: int = 1
    line_width: float = math.inf
    min_fill: float = 0.6
    measure: Units | Font = field(default_factory=Units)


DEFAULT_SLOTS = (
    Slot("web", max_chars=65),
    Slot("seo", max_chars=60, keyword_within=30),
    Slot("print", "print", lines=2, line_width=24),
    Slot("push", "sentence", max_chars=140),
)


@dataclass(frozen=True)
class HouseStyle:
    """A desk's rules for case, words and names, with its slots. `HouseStyle.load` gives one.

    It holds all that it needs of its files, so that a worker needn't have them.
    """

    case: Case = "model"
    ban: tuple[str, ...] = ()
    never_name: tuple[str, ...] = ()
    spell: tuple[tuple[str, str], ...] = ()
    slots: tuple[Slot, ...] = DEFAULT_SLOTS
    name: str = field(default="", compare=False, repr=False)

    @classmethod
    def load(cls, source: "StyleSource") -> "HouseStyle":
        """A style from a TOML file, or a mapping with the same keys. None gives no rules, and the default slots."""
        if source is None or isinstance(source, HouseStyle):
            return source or cls()
        # Most commands have no style, and shouldn't wait for pydantic.
        from headgen_plugin.desk.house.loading import parse_style, read_style

        if isinstance(source, Mapping):
            return parse_style(source, "the style", Path())
        if not isinstance(source, str | Path):
            raise UserError(f"style takes the path of a TOML file, or a mapping, not {source!r}")
        return read_style(Path(source))

    @property
    def fingerprint(self) -> str:
        """A short name, the same for styles with the same rules and fonts, however their files are laid out."""
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]

    def slots_named(self, names: Sequence[str]) -> list[Slot]:
        """The slots with these names, in the order given, once each."""
        if isinstance(names, str) or not isinstance(names, Sequence):
            raise UserError(f"slots takes a list of names, such as ['web'], not {names!r}")
        known = {slot.name: slot for slot in self.slots}
        for name in names:
            if not isinstance(name, str) or name not in (*known, ALL):
                raise UserError(f"there is no slot called {name!r}; choose from {', '.join([*known, ALL])}")
        wanted = (each for name in names for each in (known if name == ALL else [name]))
        return [known[name] for name in dict.fromkeys(wanted)]

    def banning(self, phrases: Sequence[str]) -> "HouseStyle":
        return replace(self, ban=(*self.ban, *phrases))

    def case_in(self, slot: Slot | None) -> Case:
        """The letter case for a slot. A sentence is no title, so a sentence slot doesn't take the style's case."""
        if slot is None:
            return self.case
        return slot.case or ("sentence" if slot.kind == "sentence" else self.case)


StyleSource = HouseStyle | Mapping[str, Any] | Path | str | None
