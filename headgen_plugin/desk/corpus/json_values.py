"""JSON values from a text of any length, one in memory at a time: the text's own, or those of its outer arrays."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from headgen_plugin.desk.corpus import limits
from headgen_plugin.errors import UserError

# Scripts leave raw tabs and returns in strings, and pandas writes NaN for an empty cell.
_DECODER = json.JSONDecoder(
    strict=False,
    parse_constant=lambda _: None,
    parse_float=lambda digits: number if math.isfinite(number := float(digits)) else digits,
)
# Files joined by `cat` keep their byte order marks. A comma too many or too few between records changes none of them.
_BETWEEN = re.compile(r"[\s,\ufeff]*")
# The decoder reports a cut literal or escape at its start.
_LONGEST_TOKEN = len(r"\ud83d\ude00")


def json_values(pieces: Iterator[str], name: str) -> Iterator[tuple[str, Any]]:
    """Each value with its place. One that ends a line is yielded before the next line is asked for."""
    cursor = _Cursor(pieces, name)
    array_at = None
    while character := cursor.next_character():
        if character == ("]" if array_at else "["):
            array_at = None if array_at else cursor.place
            cursor.advance(cursor.at + 1)
        else:
            place = cursor.place
            value = cursor.value()
            _check_depth(value, place)
            yield place, value
    if array_at:
        raise UserError(f"{array_at}: this JSON array never ends, so the file is cut short; copy or export it again")


class _Cursor:
    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self._pieces, self._name = pieces, name
        self._text = ""
        self._line = self._column = 1
        self.at = 0

    @property
    def place(self) -> str:
        # A whole archive may be on one line. Mere indentation isn't worth a mention.
        return f"{self._name}, line {self._line}" + (f", column {self._column}" if self._column > 20 else "")

    def advance(self, to: int) -> None:
        newline = self._text.rfind("\n", self.at, to)
        self._line += self._text.count("\n", self.at, to)
        self._column = self._column + to - self.at if newline < 0 else to - newline
        self.at = to

    def next_character(self) -> str:
        """The start of the next value, or "" at the end."""
        while True:
            gap = _BETWEEN.match(self._text, self.at)
            self.advance(gap.end() if gap else self.at)
            if self.at < len(self._text) or not self._read_more():
                return self._text[self.at : self.at + 1]

    def value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self.at)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or len(self._text) - error.pos <= _LONGEST_TOKEN
                if not (is_cut and self._read_more()):
                    raise self._invalid(error) from error
            except RecursionError as error:
                raise _too_deep(self.place) from error
            except ValueError as error:
                raise UserError(f"{self.place}: a number has too many digits; put it in quotes") from error
            else:
                self.advance(end)
                return value

    def _read_more(self) -> bool:
        """Double what is held, since the value is decoded again from its start."""
        parts = [self._text[self.at :]]
        held = size = len(parts[0])
        if held > limits.MAX_RECORD_CHARS:
            remedy = "shorten it; if it wraps a list of records, take them out, as `jq -c '.articles[]'` does"
            raise limits.too_long(self.place, "the JSON value", limits.MAX_RECORD_CHARS, remedy)
        while size <= min(2 * held, limits.MAX_RECORD_CHARS) and (piece := next(self._pieces, "")):
            parts.append(piece)
            size += len(piece)
        if size > held:
            self._text, self.at = "".join(parts), 0
        return size > held

    def _invalid(self, error: json.JSONDecodeError) -> UserError:
        start = self.place
        self.advance(error.pos)
        return UserError(
            f"{start}: not valid JSON ({error.msg.removesuffix(' at')} at line {self._line}, column {self._column}); "
            'write each record as {"article": "...", "headline": "..."}, with nothing else in the file'
        )


def _check_depth(value: Any, place: str) -> None:
    level = [value]
    for _ in range(limits.MAX_DEPTH + 1):
        level = [each for each in level if isinstance(each, list | dict)]
        if not level:
            return
        level = [inner for each in level for inner in (each.values() if isinstance(each, dict) else each)]
    raise _too_deep(place)


def _too_deep(place: str) -> UserError:
    return UserError(f"{place}: JSON nested deeper than the limit of {limits.MAX_DEPTH} levels; flatten the record")
