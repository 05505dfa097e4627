"""Excel workbooks, through openpyxl, a row at a time."""

import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple

from headgen_plugin.desk.corpus import office, tables
from headgen_plugin.desk.corpus.archives import open_file
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.libraries import blaming_file
from headgen_plugin.desk.corpus.records import Records, json_value
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.errors import UserError

SUFFIXES = (".xlsx", ".xlsm")
MAX_UNPACKED_BYTES = 500_000_000
"""All of a workbook's text lies in one table, which is held in memory."""
_MAX_ROWS = 1_048_576  # As in Excel.
# Strict Open XML differs from what openpyxl reads in the names of its namespaces.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument|drawingml)/")
_REMEDY = "save it as CSV"
_KIND = "an xlsx workbook"

_Row = tuple[str, list[Any]]
_log = logging.getLogger(__name__)


class _Sheet(NamedTuple):
    title: str
    visible: bool
    top: list[_Row]
    rest: Iterator[_Row]
    header: tables.Header | None


def is_named(source: Source) -> bool:
    return source.suffix in SUFFIXES


def read(source: Source) -> Iterator[Article]:
    """Every visible sheet whose header is as good as the best, in order. The others are covers and notes."""
    assert source.path is not None
    if source.magic.startswith(office.OLD_OR_ENCRYPTED):
        raise UserError(f"{source.name} has a password or is an old .xls workbook; save it as .xlsx without a password")
    with open_file(source.path) as file, closing(_workbook(file, source)) as workbook:
        sheets = [_sheet(worksheet, source) for worksheet in workbook.worksheets]
        best = max((sheet.header.rank for sheet in sheets if sheet.header and sheet.visible), default=None)
        if best is None:
            rows = [cells for sheet in sheets if sheet.visible for _, cells in sheet.top[:5]]
            raise tables.no_header(rows, source.columns, source.name)
        records = Records.of(source)
        for title, visible, top, rest, header in sheets:
            if header and visible and header.rank == best:
                yield from tables.articles(header, top[header.at][0], chain(top[header.at + 1 :], rest), records, None)
            elif top:
                reason = "lacks the columns of the others" if visible else "is hidden"
                _log.warning(
                    "%s: the sheet %r is left out, as it %s; to read it, save it alone", source.name, title, reason
                )


def _workbook(file: BinaryIO, source: Source) -> Any:
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # They are about features that saving would lose.
    with blaming_file(source.name, _KIND):
        archive = zipfile.ZipFile(file)
        office.check_size(archive, source.name, MAX_UNPACKED_BYTES, _REMEDY)
        if "_rels/.rels" in archive.namelist() and _STRICT.search(archive.read("_rels/.rels")):
            file = office.rewritten(
                archive, lambda part: _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part)
            )
        return openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)


def _sheet(worksheet: Any, source: Source) -> _Sheet:
    rows = _rows(worksheet, source.name)
    top = list(islice(rows, tables.HEADER_ROWS))
    header = tables.find_header([cells for _, cells in top], source.columns)
    return _Sheet(worksheet.title, worksheet.sheet_state == "visible", top, rows, header)


def _rows(worksheet: Any, name: str) -> Iterator[_Row]:
    """The rows that aren't empty."""
    from openpyxl.utils.escape import unescape

    worksheet.reset_dimensions()  # Some programs state too small a size, and the rest would be lost.
    rows = worksheet.iter_rows(values_only=True)
    with blaming_file(name, _KIND):
        for number, row in enumerate(rows, 1):
            if number > _MAX_ROWS:
                raise ValueError(f"it has over {_MAX_ROWS:,} rows")
            if row.count(None) < len(row) and not tables.is_empty(row):
                # Excel stores a carriage return as _x000D_.
                cells = [unescape(cell) if isinstance(cell, str) else json_value(cell) for cell in row]
                yield f"{name}, sheet {worksheet.title!r}, row {number}", cells
