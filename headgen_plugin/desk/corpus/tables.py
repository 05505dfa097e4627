"""What delimited files and workbooks share: finding the header, and naming each row's cells by it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.columns import MAX_NAME_CHARS, Columns
from headgen_plugin.desk.corpus.records import Records
from headgen_plugin.errors import UserError

HEADER_ROWS = 30
"""The header is looked for in this many rows that aren't empty."""
MAX_COLUMNS = 16_384  # As in Excel.


class Header(NamedTuple):
    """A row that may be a table's header. `at` is its place among the top rows."""

    at: int
    names: list[str]
    """Without the empty cells at the end."""
    rank: tuple[int, bool]
    """A title such as "Content" may name a column, but the header names more, or has more than one cell."""


def find_header(rows: Sequence[Sequence[Any]], columns: Columns) -> Header | None:
    """The first of the likeliest headers among the top rows. Rows above it are a title, or details of the export."""
    headers = []
    for at, row in enumerate(rows):
        names = _names(row)
        if (score := columns.score(names)) and all(len(name) <= MAX_NAME_CHARS for name in names):
            headers.append(Header(at, names, (score, sum(map(bool, names)) > 1)))
        elif any(len(name) > 2 * MAX_NAME_CHARS for name in names):
            break  # An article already. A later cell that says "text" is a value.
    return max(headers, key=lambda header: header.rank, default=None)


def no_header(rows: Sequence[Sequence[Any]], columns: Columns, place: str) -> UserError:
    if not rows:
        return UserError(f"{place} is empty; export it again, with a header row")
    likeliest = max(([name for name in _names(row) if name] for row in rows), key=len)
    return UserError(f"{columns.missing('article', likeliest, place)} (the table needs a header row)")


def is_empty(row: Sequence[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in row)


def articles(
    header: Header, place: str, rows: Iterable[tuple[str, Sequence[Any]]], records: Records, blank: str | None
) -> Iterator[Article]:
    """A table's articles. `rows` are those below the header, with their places; `blank` stands for a missing cell."""
    records.expect(header.names, place)
    keys = _keys(header.names)
    for where, row in rows:
        # Files joined by `cat` repeat the header.
        if _name(row[0]) == header.names[0] and _names(row) == header.names:
            continue
        record = dict.fromkeys(keys, blank) | dict(zip(keys, row, strict=False))
        if not is_empty(row[len(keys) :]):
            record |= {
                f"column {at}": cell for at, cell in enumerate(row, 1) if at > len(keys) and not is_empty([cell])
            }
        yield records.article(record, where)


def _name(cell: Any) -> str:
    return "" if cell is None else str(cell).lstrip("\ufeff").strip()


def _names(row: Sequence[Any]) -> list[str]:
    names = list(map(_name, row[:MAX_COLUMNS]))
    while names and not names[-1]:
        names.pop()
    return names


def _keys(names: Sequence[str]) -> list[str]:
    """A distinct key for each column.

    A column with no name, or with a repeated one, needs a key of its own to keep its values.
    """
    seen: Counter[str] = Counter()
    keys = []
    for number, name in enumerate(names, 1):
        seen[name] += 1
        keys.append(name if name and seen[name] == 1 else f"{name} (column {number})" if name else f"column {number}")
    return keys
