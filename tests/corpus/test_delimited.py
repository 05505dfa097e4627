import csv
import io

import pytest

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.errors import UserError

HEADER = ["id", "title", "text", "desk"]
ROWS = [
    ["a1", "Café reopens; queue forms", '"At last," said Roe.\n\nIt cost 1,200 pounds.', "city"],
    ["a2", "Dam holds", "The dam held.", ""],
]
ARTICLES = [Article(row[0], row[2], (row[1],)) for row in ROWS]


def table(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\r\n", **dialect}).writerows(rows)
    return out.getvalue()


SAVED = {
    "clean": [HEADER, *ROWS],
    "title": [["Spring stories, by desk"], [], HEADER, *ROWS],
    "title that names a column": [["Content", "", "", ""], HEADER, *ROWS],
    "details": [["Exported", "2024-03-04"], ["Type", "Article"], HEADER, *ROWS],
    "groups": [["", "Article", "", "Other"], HEADER, *ROWS],
    "empty rows": [[], HEADER, [""] * 4, ROWS[0], ["  "], ROWS[1], [""] * 4, []],
    "trailing separator": [[*row, ""] for row in [HEADER, *ROWS]],
    "short row": [HEADER, ROWS[0], ROWS[1][:3]],
    "joined": [HEADER, ROWS[0], ["\ufeffid", *HEADER[1:]], ROWS[1]],
}


@pytest.mark.parametrize("rows", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("separator", ",;\t|", ids=ascii)
def test_a_table_as_people_save_it(read, rows, separator):
    for name in ("a.csv", "a.TSV", "a.txt"):
        articles = read(name, "\ufeff" + table(rows, delimiter=separator))
        assert articles == ARTICLES
        assert [list(each.fields.items()) for each in articles] == [list(zip(HEADER, r, strict=True)) for r in ROWS]


@pytest.mark.parametrize(
    "content",
    [
        table([HEADER, *ROWS], lineterminator="\r", quoting=csv.QUOTE_ALL),
        table([HEADER, *ROWS]).rstrip(),
        table([row[::-1] for row in [HEADER, *ROWS]]),
        table([[" ID", "Headline ", "Article_Text", "x"], *ROWS]),
        table([HEADER, *ROWS], quoting=csv.QUOTE_ALL).replace('","', '", "'),
        "sep=;\n" + table([HEADER, *ROWS], delimiter=";"),
    ],
    ids=["old Mac", "no last line end", "reversed", "other names", "spaces", "sep line"],
)
def test_other_spellings(read, content):
    assert read("a.csv", content) == ARTICLES


def test_excels_unicode_text_needs_its_encoding(read):
    content = table([HEADER, *ROWS], delimiter="\t").encode("utf-16")
    assert read("a.txt", content, encoding="utf-16") == ARTICLES
    with pytest.raises(UserError, match=r"a\.txt, line 1: not utf-8 text.*--encoding"):
        read("a.txt", content)


@pytest.mark.parametrize(
    "texts",
    [
        ['"At last," said Roe.', "Next."],
        ['"It never ends, said Roe.', "Next."],
        ['"It never ends, said Roe.', 'The pipe was 12"', "Next."],
    ],
)
def test_tsv_without_quoting_keeps_its_quotations_and_its_rows(read, texts):
    content = "title\ttext\n" + "".join(f"H\t{text}\n" for text in texts)
    assert [article.text for article in read("a.tsv", content)] == texts


def test_a_lone_column_keeps_its_commas(read):
    articles = read("a.csv", 'Text\nOne, two.\n"Three; ""four""."\n' + "x" * 200_000)
    assert [article.text for article in articles] == ["One, two.", 'Three; "four".', "x" * 200_000]


def test_no_column_is_lost(read):
    (article,) = read("a.csv", ",note,text,note,\n0,x,T,y,z\n")
    assert article.fields == {"column 1": "0", "note": "x", "text": "T", "note (column 4)": "y", "column 5": "z"}


def test_a_mark_for_no_value_is_empty(read):
    assert read("a.csv", "title,text\n#N/A,T\nH,NULL\n") == [Article("1", "T"), Article("2", "", ("H",))]


def test_a_header_alone_is_reported(read, caplog):
    assert read("a.csv", "title,text\n") == []
    assert caplog.messages[0].endswith("a.csv holds no article")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", " is empty"),
        ("a.csv", "Report\nhed;copy\nH;One, two, three.\n", ": no article column or key among 'hed', 'copy'"),
        ("a.txt", "hed\tcopy\nH\tT.\n", ": no article column or key among 'hed', 'copy'"),
        ("a.csv", "text,Body\nT,U\n", ", line 1: each of 'text', 'Body' could be the article"),
        ("a.csv", "text,text\nT,U\n", ", line 1: each of .*rename"),
        ("a.csv", 'title,text\nH,"a\nb"\nH,One, two\n', ", line 4: the header has 2 cells, but this row has 3"),
        ("a.csv", "text,title\nOne\ntwo,H\n", ", line 2: the header has 2 cells, but this row has 1"),
        ("a.csv", 'title,text\nH,"cut\nI,U\n', ", line 2: a quote in this row isn't closed"),
        ("a.csv", 'title,text\nH,"At last" said Roe\n', ", line 2: a quote"),
        ("a.tsv", 'title\ttext\nH\t"One.\nTwo, and cut', ", line 2: a quote"),
    ],
)
def test_a_fault_is_named(read, name, content, message):
    with pytest.raises(UserError, match=name + message):
        read(name, content)
