"""JSON Lines, plain text, streams, and the choice between formats."""

import gzip
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from headgen_plugin.corpus.article import Article
from headgen_plugin.corpus.readers import read_articles, read_stream
from headgen_plugin.errors import UserError


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_articles([path]))

    return read


@pytest.mark.parametrize(
    ("line", "article"),
    [
        ('{"id": "a", "article": "T", "headline": "H", "url": 1}', Article("a", "T", ("H",))),
        ('{"id": 0, "article": "T", "headline": ["H", "", null, "I"]}', Article("0", "T", ("H", "I"))),
        ('{"article": "T"}', Article("1", "T")),
        ('{"id": null, "article": null, "headline": null}', Article("1", "")),
        ('{"article": "", "headline": "H"}', Article("1", "", ("H",))),
        ('{"article": "T", "headline": " "}', Article("1", "T")),
        ('{"article": "T", "headline": NaN}', Article("1", "T")),
        ('{"article": "a\rb\u2028c\x85d\\n"}', Article("1", "a\rb\u2028c\x85d\n")),
    ],
    ids=ascii,
)
def test_a_json_record(read, line, article):
    assert read("a.jsonl", line) == [article]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "A.NDJSON", "a.txt", "a"])
def test_marks_returns_and_blank_lines_change_nothing(read, name):
    content = '\ufeff\r\n{"article": "A"}\r\n \r\n\ufeff{"article": "B"}\r\n\r\n'
    assert read(name, content) == [Article("1", "A"), Article("2", "B")]
    assert read(f"{name}.gz", gzip.compress(content.encode())) == [Article("1", "A"), Article("2", "B")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"article": "cut', "not valid JSON.*on one line"),
        ('{"article": "A"} {"article": "B"}', "not valid JSON.*column 18"),
        ('{"article": ' + "[" * 100_000, "JSON nested too deeply"),
        ('{"article": "A"}\r{"article": "B"}', "a bare carriage return"),
        ('"text"', "not a JSON object"),
        ('{"body": "T"}', "no \"article\" key among \\['body'\\]"),
        ('{"article": ["T"]}', '"article" is .*one string'),
        ('{"article": "T", "headline": [7]}', '"headline" is .*list of strings'),
        ('{"article": "T", "id": {}}', '"id" is .*string or a number'),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_record_names_its_line(read, line, message):
    with pytest.raises(UserError, match=f"a.jsonl, line 3: {message}"):
        read("a.jsonl", '{"article": "fine"}\n\n' + line)


@pytest.mark.parametrize("name", ["story.txt", "story.md", "story", "input.txt"])
@pytest.mark.parametrize(
    "text", ["", "\nOne, two\nthree.\n\nFour.", "[Updated] It rained.", "<unk> won.", "Text, images and video sold."]
)
def test_plain_text_is_one_article(read, name, text):
    assert read(name, f"\ufeff{text}\n".replace("\n", "\r\n")) == [Article(name, text)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "x,y\n1,2", "a table"),
        ("a.TSV.gz", gzip.compress(b"x\ty"), "a table"),
        ("a.xlsx", b"PK\x03\x04\xff", "a table"),
        ("a.txt", 'id;"Headline";Article\n1;H;T', "a table"),
        ("a.json", '[{"article": "T"}]', "a JSON array"),
        ("a.txt", '[\n{"article": "T"}]', "a JSON array"),
        ("a.json", '{\n"article": "T"}', "on one line"),
        ("a.xml", '<?xml version="1.0"?>\n<rss>', "XML"),
        ("a.txt", "<!DOCTYPE html><p>T", "HTML"),
        ("a.tar.gz", gzip.compress(b"T"), "an archive"),
        ("a.png", b"\x89PNG\r\n", "binary file"),
        ("a.dat", b"\x01\x00\x02", "binary file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_other_formats_are_refused(read, name, content, message):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        read(name, content)


def test_an_unknown_folder_is_refused(tmp_path):
    (tmp_path / "input.txt").write_text("T")
    with pytest.raises(UserError, match="is a folder"):
        list(read_articles([tmp_path]))


def test_a_missing_path_is_reported_before_any_article(tmp_path):
    (tmp_path / "a.txt").write_text("T")
    with pytest.raises(UserError, match=r"b\.txt doesn't exist"):
        next(read_articles([tmp_path / "a.txt", tmp_path / "b.txt"]))


@pytest.mark.parametrize(
    ("content", "articles"),
    [
        ('\n {"article": "é"}\n{"article": "B"}', [Article("1", "é"), Article("2", "B")]),
        ("\nOne é\n\nTwo\n", [Article("stdin", "\nOne é\n\nTwo")]),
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
        "import sys, headgen_plugin.corpus.readers, headgen_plugin.text.sentences, headgen_plugin.text.words;"
        "print({'torch', 'fairseq', 'sacremoses', 'smart_open'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
