import datetime
import io
import zipfile

import openpyxl
import pytest

from headgen_plugin.desk.corpus import limits
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.errors import UserError

SHEET = "xl/worksheets/sheet1.xml"
TABLE = [["Title", "Body"], ["H", "T"], ["I", "U"]]
ARTICLES = [Article("1", "T", ("H",)), Article("2", "U", ("I",))]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def edited(old, new):
    with zipfile.ZipFile(io.BytesIO(workbook(news=TABLE))) as original:
        parts = {name: original.read(name) for name in original.namelist()}
    assert old in parts[SHEET]
    parts[SHEET] = parts[SHEET].replace(old, new)
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def test_cells_keep_their_types_below_a_title(read):
    rows = [
        ["Spring stories"],
        [],
        ["ID", "Title", "Body", "Filed", "Live"],
        [7, 1984, "One._x000D_\nTwo.", datetime.datetime(2024, 3, 4, 9, 30), True],
        [None, " "],
        [8, "#REF!", None, None, None, "a note"],
    ]
    first, second = read("a.XLSX", workbook(news=rows))
    assert [first, second] == [Article("7", "One.\r\nTwo.", ("1984",)), Article("8", "")]
    assert first.fields == {
        "ID": 7,
        "Title": 1984,
        "Body": "One.\r\nTwo.",
        "Filed": "2024-03-04T09:30:00",
        "Live": True,
    }
    assert second.fields["column 6"] == "a note"


def test_every_sheet_of_articles_is_read_and_the_others_are_named(read, caplog):
    content = workbook(cover=[["Content"], ["Two sheets"]], may=TABLE[:2], hidden=TABLE, june=TABLE[::2], blank=[])
    assert read("a.xlsx", content) == ARTICLES
    assert [message.partition("the sheet ")[2] for message in caplog.messages] == [
        "'cover' is left out, as it lacks the columns of the others; to read it, save it alone",
        "'hidden' is left out, as it is hidden; to read it, save it alone",
    ]


def test_a_wrongly_stated_size_loses_no_row(read):
    assert read("a.xlsx", edited(b'ref="A1:B3"', b'ref="A1:A1"')) == ARTICLES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"title,text\n", "is damaged or not an xlsx workbook"),
        (lambda: workbook(news=TABLE)[:2000], "is damaged"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "has a password"),
        (lambda: workbook(news=[["hed", "copy"]]), "no article column or key among 'hed', 'copy'"),
        (lambda: workbook(news=[*TABLE, ["H", True]]), "sheet 'news', row 4: \"Body\" is True"),
        (lambda: edited(b"</sheetData>", b""), "is damaged"),
        (lambda: edited(b'<row r="3"', b'<row r="3000000000"'), "over 1,048,576 rows"),
        (lambda: edited(b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet'), "EntitiesForbidden"),
        (lambda: edited(b"<sheetData>", b"<sheetData>" + b" " * 3_000_000), "unpacks to over 200 times its size"),
        (lambda: edited(b'<row r="3">', b'<row r="3">' + b"<c/>" * 200_000), "unpacks to over 200 times"),
    ],
)
def test_a_fault_is_named(read, monkeypatch, content, message):
    monkeypatch.setattr(limits, "FREE_UNPACKED_BYTES", 2_000_000)
    with pytest.raises(UserError, match=f"a.xlsx.*{message}"):
        read("a.xlsx", content())


def test_a_strict_open_xml_workbook_is_read(read):
    with (
        zipfile.ZipFile(io.BytesIO(workbook(news=TABLE))) as original,
        zipfile.ZipFile(out := io.BytesIO(), "w") as new,
    ):
        for name in original.namelist():
            part = original.read(name).replace(b"<workbook ", b'<workbook conformance="strict" ')
            for kind in (b"spreadsheetml", b"officeDocument", b"drawingml"):
                part = part.replace(b"schemas.openxmlformats.org/%s/2006" % kind, b"purl.oclc.org/ooxml/%s" % kind)
            new.writestr(name, part)
    assert read("a.xlsx", out.getvalue()) == ARTICLES
