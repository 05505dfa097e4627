"""JSON Lines, plain text, streams, and the choice between formats."""

import gzip
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.readers import read_articles, read_stream, source_files
from headgen_plugin.errors import UserError


@pytest.mark.parametrize("name", ["story.txt", "story", "input.txt"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "\nOne, two\nthree.\n\nFour.",
        "[Updated] It rained.",
        "<unk> won.",
        "Text, images and video sold.",
        "{Dam} held.",
        "It held.\n\tContent\nMore.",
        "Prices rose for\nheadline, body, caption\nand more, he said, today.",
    ],
)
def test_plain_text_is_one_article(read, name, text):
    assert read(name, f"\ufeff{text}\n".replace("\n", "\r\n")) == [Article(name, text)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xls", b"\xd0\xcf", "a table.*save it as .xlsx"),
        ("a.odt", b"PK\x03\x04", "a formatted document"),
        ("a.txt", "{\\rtf1 T}", "a formatted document"),
        ("a.xml", "", "is empty"),
        ("a.arrow", b"\xff", "to_parquet"),
        ("a.xml", '<?xml version="1.0"?>\n<svg>', "not a WordPress export"),
        ("a.xml", "<news><text>T</text></news>", "not a WordPress export"),
        ("a.txt", '```json\n{"article": "T"}\n```', "code fence"),
        ("a.tar.gz", gzip.compress(b"T"), "an archive"),
        ("a.png", b"\x89PNG\r\n", "binary file"),
        ("a.dat", b"\x01\x00\x02", "binary file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_other_formats_are_refused(read, name, content, message):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        read(name, content)


@pytest.mark.parametrize(
    ("content", "story", "headlines"),
    [
        ("Dam holds after storm\n\nThe dam held.", "The dam held.", ("Dam holds after storm",)),
        ("Dam holds\n=========\nThe dam held.", "The dam held.", ("Dam holds",)),
        ("Dam holds\nThe old dam held through the night.", "The old dam held through the night.", ("Dam holds",)),
        ("4 March 2024\n\nDam holds after\nspring storm\n\nIt held.", "It held.", ("Dam holds after spring storm",)),
        ("Dam holds after storm\nBy Ann Roe\n\nIt held.", "By Ann Roe\n\nIt held.", ("Dam holds after storm",)),
        ("By Ann Roe\n\nThe dam held.", None, ()),
        ("The dam held", None, ()),
        ("The dam held.\n\nNobody was hurt.", None, ()),
        ("The mayor said this:\n\nNobody was hurt.", None, ()),
        ("The dam held when Mayor\nAnn Roe opened the gates.", None, ()),
        ("CORVIN (AP) - The dam held\n\nNobody was hurt.", None, ()),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"], ids=ascii)
def test_a_title_above_plain_text_is_its_headline(read, content, story, headlines, ending):
    assert read("a.txt", content.replace("\n", ending)) == [Article("a.txt", story or content, headlines)]


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content)


def test_a_folder_is_its_documents_in_natural_order(tmp_path, caplog):
    files = {
        "10.txt": "Ten\n\nIt was ten.",
        "2.MD": "# Two\nIt was two.",
        "old/2.html": "<h1>Old</h1><p>It was old.</p>",
    }
    clutter = [".DS_Store", "._2.txt", ".git/a.txt", "README.md", "10.txt~", "a.jpg", "old/2_files/ad.html"]
    fill(tmp_path, files | dict.fromkeys([*clutter, "notes.pdf"], "Clutter."))
    assert list(read_articles([tmp_path])) == [
        Article("2.MD", "It was two.", ("Two",)),
        Article("10.txt", "It was ten.", ("Ten",)),
        Article("old/2.html", "It was old.", ("Old",)),
    ]
    assert [message.partition(" files are read, ")[2] for message in caplog.messages] == [
        "which leaves out 'notes.pdf'"
    ]
    assert {tmp_path / name for name in files} < set(source_files([tmp_path]))


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([], "is a folder with no .txt"),
        (["README.md", "train.jsonl"], "is a folder with no .txt"),
        (["a.article.txt", "a.title.txt"], "holds line-aligned files"),
    ],
)
def test_a_folder_of_other_things_is_refused(tmp_path, names, message):
    fill(tmp_path, dict.fromkeys(names, "T"))
    with pytest.raises(UserError, match=message):
        list(read_articles([tmp_path]))


@pytest.mark.parametrize(
    ("name", "module", "extra"), [("a.html", "trafilatura", "html"), ("a.parquet", "pyarrow.parquet", "parquet")]
)
def test_a_missing_extra_is_named(read, monkeypatch, name, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(UserError, match=rf"{name} needs .*pip install '\.\[{extra}\]'"):
        read(name, "")


def test_a_missing_path_is_reported_before_any_article(tmp_path):
    (tmp_path / "a.txt").write_text("T")
    with pytest.raises(UserError, match=r"b\.txt doesn't exist"):
        next(read_articles([tmp_path / "a.txt", tmp_path / "b.txt"]))


@pytest.mark.parametrize(
    ("content", "articles"),
    [
        ('\n {"article": "é"}\n{"article": "B"}', [Article("1", "é"), Article("2", "B")]),
        ("\nOne é.\n\nTwo\n", [Article("stdin", "\nOne é.\n\nTwo")]),
        ("News\n\nTitle;Body\nH;é\n", [Article("1", "é", ("H",))]),
        ('[\n{"text": "é"}]', [Article("1", "é")]),
        ("", [Article("stdin", "")]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_stream_is_read_and_left_open(content, articles, encoding):
    stream = io.BytesIO(content.encode(encoding))
    assert list(read_stream(stream, "stdin", encoding=encoding)) == articles
    assert not stream.closed


def test_a_pipe_named_as_a_file_yields_each_record_as_it_arrives():
    reading, writing = os.pipe()
    with os.fdopen(reading), os.fdopen(writing, "w") as pipe:
        articles = read_articles([Path(f"/dev/fd/{reading}")])
        for text in "AB":
            print(f'{{"article": "{text}"}}', file=pipe, flush=True)
            assert next(articles).text == text


def test_importing_the_readers_and_text_functions_loads_nothing_slow():
    code = (
        "import sys, headgen_plugin.desk.corpus.readers, headgen_plugin.desk.text.sentences;"
        "import headgen_plugin.desk.text.words;"
        "print({'torch', 'fairseq', 'sacremoses', 'lxml', 'openpyxl', 'pyarrow', 'trafilatura', 'yaml', "
        "'markdown_it', 'mwparserfromhell', 'defusedxml', 'feedparser', 'mammoth', 'jmespath'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
