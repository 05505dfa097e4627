"""Users' text stays text, in a terminal and in a spreadsheet."""

import json
import re
from typing import Any

# Controls, line separators and direction overrides, which a terminal obeys; and surrogates, which UTF-8 can't hold.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Spreadsheets skip leading space, and East Asian ones accept the full-width signs.
_FORMULA = re.compile(r"[\t\r]|[\s\x00\ufeff]*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-][0-9]+(?:[.,][0-9]+)*(?:[eE][+-]?[0-9]+)?%?")


def printable(text: str) -> str:
    """The text on one line, with each character that a terminal would obey spelled as JSON spells it."""
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def json_text(value: Any) -> str:
    """One line of JSON that is safe to print, and that reads back as the same value."""
    return printable(json.dumps(value, ensure_ascii=False))


def cell(value: Any) -> str:
    """A CSV cell. An apostrophe goes before what would run as a formula; a signed number stays a number."""
    text = value if isinstance(value, str) else "" if value is None else json_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
