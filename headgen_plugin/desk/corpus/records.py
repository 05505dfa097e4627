"""From a record with named columns, whatever its format, to an article."""

import base64
import datetime
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from headgen_plugin.desk.corpus import limits, markup, nested
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.columns import Columns, listed
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.desk.text import tags
from headgen_plugin.errors import UserError

# What spreadsheets, databases and data frames write where there is no value.
_NO_VALUE = (
    *("#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"),
    *("NULL", "null", "NaN", "nan", "N/A", "NA", "None", "\\N"),
)


def _text_of_cell(text: str, place: str) -> str:
    """A cell without its markup. Content systems export the body as HTML."""
    return markup.plain_text(text, place)


class Records:
    """Turns the records of one source into articles. A record without an id gets its number, counted from 1."""

    def __init__(self, columns: Columns, to_text: Callable[[str, str], str] = _text_of_cell) -> None:
        self.columns = columns
        self._to_text = to_text
        self._count = 0
        self._names: Sequence[str] | None = None
        self._chosen: list[str | None] = []
        self._passed_over: set[str] = set()

    @classmethod
    def of(cls, source: Source) -> "Records":
        return cls(source.columns, lambda text, place: text) if source.keep_markup else cls(source.columns)

    def expect(self, names: Sequence[str], place: str, record: Mapping[str, Any] | None = None) -> None:
        """Choose among the names of a header, or of the next record."""
        self._chosen = []
        for role in ("article", "headline", "id"):
            # A record that lacks the title that the others have mustn't get its summary in that place.
            name = self.columns.choose(role, [name for name in names if name not in self._passed_over], place)
            # Only the first record can show that an option is mistyped. Later ones may just lack the value.
            if name is None and (role == "article" or (self._names is None and getattr(self.columns, role))):
                raise self.columns.missing(
                    role, [path for path, _ in nested.leaves(record)] if record else names, place
                )
            self._passed_over.update(set(self.columns.candidates(role, names)) - {name})
            self._chosen.append(name)
        self._names = names

    def article(self, record: Mapping[str, Any], place: str) -> Article:
        flat = nested.flattened(record, self.columns) if self._may_be_nested(record) else record
        if (names := list(flat)) != self._names:
            self.expect(names, place, record)
        self._count += 1
        text, headline, identifier = (None if name is None else flat[name] for name in self._chosen)
        text = _unless_missing(self._string(text, 0, place, "one string"))
        if not markup.is_html(text):  # HTML has a limit of its own, which leaves room for embedded pictures.
            limits.check_article(len(text), place)
        given = headline if isinstance(headline, list) else [headline]
        headlines = (_unless_missing(self._string(each, 1, place, "a string or a list of strings")) for each in given)
        return Article(
            id=self._string(identifier, 2, place, "a string or a number").strip() or str(self._count),
            text=self._to_text(text, place),
            headlines=tuple(filter(None, map(tags.bare_line, headlines))),
            fields=record,
        )

    def _may_be_nested(self, record: Mapping[str, Any]) -> bool:
        """Whether a record needs flattening. Most have the names of the one before, and plain values under them."""
        return list(record) != self._names or any(
            isinstance(record[name], list | dict) for name in self._chosen if name
        )

    def _string(self, value: Any, column: int, place: str, wanted: str) -> str:
        if isinstance(value, bool | list | dict):
            name, role = self._chosen[column], ("article", "headline", "id")[column]
            paths = [path for path, each in nested.leaves(value, name or "") if path != name and isinstance(each, str)]
            remedy = f", or give --{role}-column a path, such as {listed(paths[:5])}" if paths else ""
            raise UserError(f'{place}: "{name}" is {value!r:.40}; make it {wanted}{remedy}')
        # A spreadsheet or a data frame turns the id 7 into 7.0, and the headline 1984 into a number.
        return "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _unless_missing(text: str) -> str:
    return "" if text.strip() in _NO_VALUE else text


def json_value(value: Any) -> Any:
    """A cell of a typed format as JSON can hold it."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, dict):
        return {str(key): json_value(each) for key, each in value.items()}
    return list(map(json_value, value)) if isinstance(value, list | tuple) else str(value)
