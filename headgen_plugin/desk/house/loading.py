"""Reading a style file, and refusing one that doesn't say what its writer meant."""

import difflib
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from headgen_plugin.desk.house.style import ALL, DEFAULT_SLOTS, Case, HouseStyle, Kind, Slot
from headgen_plugin.desk.house.widths import Font, Units
from headgen_plugin.desk.text.bans import Bans
from headgen_plugin.errors import UserError

MOST_LINES = 6
_PRINT_KEYS = {"lines", "line_width", "min_fill", "font", "size_pt", "width_mm"}


def _tidied(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return " ".join(unicodedata.normalize("NFC", text).split())


def _with_word(text: str) -> str:
    if not any(map(str.isalnum, text)):
        raise ValueError("it has no word in it")
    return text


Text = Annotated[str, AfterValidator(_tidied)]
Words = Annotated[Text, AfterValidator(_with_word)]
Count = Annotated[int, Field(ge=1, le=1000)]
Size = Annotated[float, Field(gt=0, le=1000)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _SlotTable(_Table):
    kind: Kind | None = None
    max_chars: Count | None = None
    min_chars: Count | None = None
    case: Case | None = None
    keyword_within: Count | None = None
    lines: int = Field(Slot.lines, ge=1, le=MOST_LINES)
    line_width: Size | None = None
    min_fill: float = Field(Slot.min_fill, ge=0, le=0.95)
    font: str | None = None
    size_pt: Size | None = None
    width_mm: Size | None = None


class _StyleTable(_Table):
    case: Case = HouseStyle.case
    ban: list[Words] = []
    never_name: list[Words] = []
    spell: dict[Text, Text] = {}
    units: dict[Annotated[str, Field(min_length=1)], Size] = {}
    slots: dict[str, _SlotTable] = {}


def read_style(path: Path) -> HouseStyle:
    try:
        # TOML is UTF-8, but Windows editors put a mark before it.
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise UserError(f"can't read the style file {path}: {error.strerror}; check its path") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} isn't UTF-8 text, as TOML has to be; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        remedy = 'put text in straight quotes, as in "United States" = "US", and give each key once'
        raise UserError(f"{path} isn't TOML: {error}; {remedy}") from None
    return parse_style(table, str(path), path.parent, path.stem)


def parse_style(table: Mapping[str, Any], place: str, folder: Path, name: str = "") -> HouseStyle:
    """A style from its table of keys. `place` opens each message, and a font's path starts at `folder`."""
    try:
        given = _StyleTable.model_validate(dict(table))
        _check_spellings(given)
        units = Units(tuple((each, width) for characters, width in given.units.items() for each in characters))
        slots = [_slot(*each, units, folder) for each in given.slots.items()]
    except ValidationError as error:
        raise UserError(f"{place}: {_explained(error.errors()[0])}") from None
    except UserError as error:
        raise UserError(f"{place}: {error}") from None
    slots = slots or [replace(slot, measure=units) for slot in DEFAULT_SLOTS]
    spell = tuple(given.spell.items())
    return HouseStyle(given.case, tuple(given.ban), tuple(given.never_name), spell, tuple(slots), name)


def _explained(error: Mapping[str, Any]) -> str:
    *tables, key = (str(part) for part in error["loc"] if isinstance(part, str) and part != "[key]")
    inside = f" in [{'.'.join(tables)}]" if tables else ""
    if tables and key in _StyleTable.model_fields and key not in _SlotTable.model_fields:
        return f"{key} is{inside}, where it means nothing; move it above the first [table]"
    if error["type"] != "extra_forbidden":
        reason = error["msg"].removeprefix("Value error, ").replace("a valid ", "a ")
        reason = "it should be a table" if error["type"] in ("model_type", "dict_type") else reason
        return f"{key}{inside} can't be {error['input']!r}: {reason[0].lower()}{reason[1:]}"
    if not tables and key in _SlotTable.model_fields:
        return f"{key} belongs to a slot; put it under a line such as [slots.web]"
    known = list((_SlotTable if tables else _StyleTable).model_fields)
    [nearest] = difflib.get_close_matches(key.lower(), known, n=1, cutoff=0)
    return f"there is no key {key!r}{inside}; the nearest is {nearest}. The keys are {', '.join(known)}"


def _check_spellings(given: _StyleTable) -> None:
    bans = Bans(given.ban)
    for long, short in given.spell.items():
        # A line that follows [spell] is one of its entries, whatever it was meant to be.
        if long == "case" and short in ("sentence", "title", "chicago"):
            raise UserError("case is in [spell], where it would respell the word; move it above the first [table]")
        if given.spell.get(short, short) != short:
            raise UserError(f"[spell] turns {long!r} into {short!r}, and that into another; give the last form")
        if banned := bans.found_in(short):
            raise UserError(f"[spell] asks for {short!r}, but {banned[0]!r} is banned; drop one of them")


def _slot(name: str, given: _SlotTable, units: Units, folder: Path) -> Slot:
    where = f"[slots.{name}]"
    if name == ALL or not re.fullmatch(r"\w[\w-]*", name):
        raise UserError(f"{where} needs another name: letters, digits, _ and -, and not {ALL}")
    print_keys = sorted(_PRINT_KEYS & given.model_fields_set)
    kind = given.kind or ("print" if print_keys else "headline")
    if kind != "print" and print_keys:
        raise UserError(f"{where} is a {kind}, which has no {print_keys[0]}; drop that or its kind")
    if kind == "sentence" and (given.keyword_within or given.min_chars):
        raise UserError(f"{where} is a sentence, which is never padded or reordered; drop min_chars and keyword_within")
    if given.min_chars and given.max_chars and given.min_chars > given.max_chars:
        raise UserError(f"{where} has min_chars above max_chars; change one of them")
    shared = (name, kind, given.max_chars, given.min_chars, given.case, given.keyword_within)
    if kind != "print":
        return Slot(*shared)
    if given.line_width and not (given.font or given.size_pt or given.width_mm):
        return Slot(*shared, given.lines, given.line_width, given.min_fill, units)
    if given.line_width or not (given.font and given.size_pt and given.width_mm):
        raise UserError(f"{where} needs either line_width, in headline units, or all of font, size_pt and width_mm")
    return Slot(*shared, given.lines, given.width_mm, given.min_fill, _font(folder / given.font, given.size_pt))


def _font(path: Path, size_pt: float) -> Font:
    try:
        return Font.of(path.read_bytes(), size_pt)
    except OSError as error:
        raise UserError(f"can't read the font {path}: {error.strerror}; give its path from the style file") from None
    except Exception as error:  # fontTools meets a damaged file with errors of every kind.
        raise UserError(f"{path} isn't a font that can be measured ({error}); give a .ttf or .otf file") from None
