"""How wide a line of type is: by the copy desk's count, or in a font."""

import hashlib
import io
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, ClassVar

_MM_PER_POINT = 25.4 / 72
_COUNT = {
    **dict.fromkeys("fijltI1 .,:;!'‘’-()[]/|", 0.5),
    **dict.fromkeys("mw%&@", 1.5),
    **dict.fromkeys("MW—", 2.0),
}


@dataclass(frozen=True)
class Units:
    """The headline count: a small letter is 1 and a capital 1½, with less for the thin and more for the wide."""

    changes: tuple[tuple[str, float], ...] = ()
    """A desk's own count for some characters."""

    unit: ClassVar[str] = "units"

    def width(self, text: str) -> float:
        return sum(_units(character, self.changes) for character in unicodedata.normalize("NFC", text))


@lru_cache(maxsize=4096)
def _units(character: str, changes: tuple[tuple[str, float], ...]) -> float:
    letter, count = unicodedata.normalize("NFD", character)[0], _COUNT | dict(changes)
    if character in count or letter in count:
        return count[character if character in count else letter]
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0.0
    return 2.0 if unicodedata.east_asian_width(character) in "WF" else 1.5 if letter.isupper() else 1.0


@dataclass(frozen=True)
class Font:
    """A TrueType or OpenType font at one size. It counts advances and pair kerning, but no ligatures."""

    family: str
    size_pt: float
    digest: str
    data: bytes = field(repr=False, compare=False)

    unit: ClassVar[str] = "mm"

    @classmethod
    def of(cls, data: bytes, size_pt: float) -> "Font":
        return cls(_metrics(data).family, size_pt, hashlib.sha256(data).hexdigest(), data)

    def width(self, text: str) -> float:
        return _metrics(self.data).ems(unicodedata.normalize("NFC", text)) * self.size_pt * _MM_PER_POINT


class _Metrics:
    def __init__(self, data: bytes) -> None:
        from fontTools.ttLib import TTFont

        font = TTFont(io.BytesIO(data), fontNumber=0)
        self.family = font["name"].getBestFamilyName() or ""
        self.em = font["head"].unitsPerEm
        self.glyphs = dict(font.getBestCmap())
        self.advances = font["hmtx"].metrics
        self.lookups = list(_kerning_lookups(font["GPOS"].table)) if "GPOS" in font else []
        old_tables = font["kern"].kernTables if "kern" in font and not self.lookups else []
        self.old_pairs = {
            pair: value for each in old_tables if each.format == 0 for pair, value in each.kernTable.items()
        }
        self.kerning = cache(self._kerning)

    def ems(self, text: str) -> float:
        """A text's width in ems. A character that the font lacks will be set in another, so it is given a whole em."""
        glyphs = [self.glyphs.get(ord(character)) for character in text]
        advance = sum(self.advances[glyph][0] if glyph else self.em for glyph in glyphs)
        return (advance + sum(self.kerning(*pair) for pair in pairwise(glyphs))) / self.em

    def _kerning(self, left: str | None, right: str | None) -> int:
        # Within a lookup, only the first table that has the pair applies.
        found = (next(_adjustments(tables, left, right), 0) for tables in self.lookups)
        return sum(found) + self.old_pairs.get((left, right), 0)


_metrics = lru_cache(maxsize=16)(_Metrics)


def _kerning_lookups(positioning: Any) -> Iterator[list[Any]]:
    """Each lookup of the "kern" feature, as its tables of pairs."""
    features = positioning.FeatureList.FeatureRecord if positioning.FeatureList else []
    numbers = {number for each in features if each.FeatureTag == "kern" for number in each.Feature.LookupListIndex}
    for number in sorted(numbers):
        tables = (getattr(table, "ExtSubTable", table) for table in positioning.LookupList.Lookup[number].SubTable)
        yield [table for table in tables if table.LookupType == 2]


def _adjustments(tables: list[Any], left: str | None, right: str | None) -> Iterator[int]:
    for table in tables:
        if left not in table.Coverage.glyphs:
            continue
        if table.Format == 1:
            listed = table.PairSet[table.Coverage.glyphs.index(left)].PairValueRecord
            records = [record for record in listed if record.SecondGlyph == right]
        else:
            row = table.Class1Record[table.ClassDef1.classDefs.get(left, 0)]
            records = [row.Class2Record[table.ClassDef2.classDefs.get(right, 0)]]
        yield from (getattr(record.Value1, "XAdvance", 0) for record in records)
