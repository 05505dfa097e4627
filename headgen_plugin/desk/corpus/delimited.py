"""CSV and TSV. The separator is the one that splits the header into known names."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from headgen_plugin.desk.corpus import limits, tables
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.lines import whole_lines
from headgen_plugin.desk.corpus.records import Records
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.errors import UserError

SUFFIXES = (".csv", ".tsv", ".tab", ".psv")
_SEPARATORS = ",;\t|"
# A table of one column shows no separator, and a spreadsheet set to semicolons leaves its commas unquoted.
_NO_SEPARATOR = "\x1f"
_NAME = re.compile(r"(?:[^\W\d][\w .:/#()-]{0,40})?")
_QUOTING = 'put a cell that holds a separator, a line break or a quote in double quotes, and write its own quotes as ""'


class _Layout(NamedTuple):
    separator: str
    line: int
    """The header's, counted from 1."""
    header: tables.Header


def is_named(source: Source) -> bool:
    return source.suffix in SUFFIXES


def opens_like_table(source: Source) -> bool:
    """Whether text that isn't named as a table starts with a table's header, and not with prose that has commas.

    This is for standard input, and for the `.txt` that Excel gives its tab-separated files.
    """
    top = _top(source)
    layout = _layout(top, source)
    if layout is None:
        # Unknown names are for `read` to report.
        return len(top) > 1 and any(_is_bare_header(top[0][1], top[1][1], separator) for separator in _SEPARATORS)
    names, at = layout.header.names, layout.header.at
    if source.columns.article:
        return True
    if sum(map(bool, names)) < 2 or not all(map(_NAME.fullmatch, names)):
        return False
    return f"{layout.separator} " not in top[at][1] or (at == 0 and layout.header.rank[0] > 1)


def read(source: Source) -> Iterator[Article]:
    top = _top(source)
    layout = _layout(top, source)
    if layout is None:
        rows = [_cells(line, separator) for _, line in top[:5] for separator in _SEPARATORS]
        raise tables.no_header(
            [row for row in rows if len(row) > 1 and _is_names(row)] or rows, source.columns, source.name
        )
    lines = islice(enumerate(whole_lines(source.pieces, source.name, "\r\n"), 1), layout.line, None)
    width = len(_cells(top[layout.header.at][1], layout.separator))
    rows_below = _checked(_rows(lines, layout.separator, width, source.name), layout.header, width, source)
    place = f"{source.name}, line {layout.line}"
    yield from tables.articles(layout.header, place, rows_below, Records.of(source), blank="")


def _top(source: Source) -> list[tuple[int, str]]:
    """The first lines that aren't empty, with their numbers."""
    lines = enumerate(whole_lines(source.ahead(), source.name, "\r\n"), 1)
    filled = ((number, line[: 1 << 16]) for number, line in lines if line.strip(f'{_SEPARATORS}" \r\n'))
    return list(islice(filled, tables.HEADER_ROWS))


def _layout(top: list[tuple[int, str]], source: Source) -> _Layout | None:
    layouts = []
    for separator in _NO_SEPARATOR + _SEPARATORS:
        if header := tables.find_header([_cells(line, separator) for _, line in top], source.columns):
            layouts.append(_Layout(separator, top[header.at][0], header))
    return max(layouts, key=lambda layout: (layout.header.rank, -layout.line), default=None)


def _cells(line: str, separator: str) -> list[str]:
    """The cells of one line on its own, read leniently."""
    return next(csv.reader([line.lstrip("\ufeff")], delimiter=separator, skipinitialspace=True))


def _is_names(cells: list[str]) -> bool:
    return all(_NAME.fullmatch(cell.strip()) for cell in cells)


def _is_bare_header(first: str, second: str, separator: str) -> bool:
    names = _cells(first, separator)
    return " " not in first and sum(map(bool, names)) > 1 and _is_names(names) and separator in second


def _rows(lines: Iterator[tuple[int, str]], separator: str, width: int, name: str) -> Iterator[tuple[str, list[str]]]:
    """Each row with the place where it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARS))
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            if (size := size + len(line[1])) > limits.MAX_RECORD_CHARS:
                remedy = "shorten it, or close its quotes"
                raise limits.too_long(f"{name}, line {taken[0][0]}", "the row", limits.MAX_RECORD_CHARS, remedy)
            yield line[1] if len(taken) > 1 else line[1].lstrip("\ufeff")

    while True:
        taken.clear()
        fault = None
        try:
            row = next(csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True), [])
        except csv.Error as error:
            fault = error
        if not taken:
            return
        place = f"{name}, line {taken[0][0]}"
        if separator == "\t" and _is_unquoted([line for _, line in taken], width, failed=fault is not None):
            row = taken[0][1].rstrip("\r\n").split("\t")
            again.extendleft(reversed(taken[1:]))
        elif fault:
            raise UserError(f"{place}: a quote in this row isn't closed at the end of its cell; {_QUOTING}") from fault
        yield place, row


def _is_unquoted(lines: list[str], width: int, *, failed: bool) -> bool:
    """Whether the lines of a row should be split at their tabs, with no regard to quotation marks.

    Scripts write TSV without quoting, so a story that opens with a quotation looks like a quoted cell.
    """
    return (failed or len(lines) > 1) and all(line.count("\t") + 1 == width for line in lines if line.strip())


def _checked(
    rows: Iterable[tuple[str, list[str]]], header: tables.Header, width: int, source: Source
) -> Iterator[tuple[str, list[str]]]:
    """The rows that aren't empty, refusing one whose cells don't match the header.

    Excel leaves out empty cells at the end of a row. Any other mismatch means that cells have shifted.
    """
    article = header.names.index(source.columns.candidates("article", header.names)[0])
    fewest = max(article + 1, min(2, len(header.names)))
    for place, row in rows:
        if tables.is_empty(row):
            continue
        if len(row) < fewest or (len(row) > width and not tables.is_empty(row[len(header.names) :])):
            raise UserError(
                f"{place}: the header has {width} cells, but this row has {len(row)}; remove the line if it is no "
                f"record, or else {_QUOTING}"
            )
        yield place, row
