import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.json_values import json_values
from headgen_plugin.errors import UserError

RECORDS = [{"id": "a", "title": "H", "text": "Té"}, {"id": "b", "title": "I", "text": "U"}]
ARTICLES = [Article("a", "Té", ("H",)), Article("b", "U", ("I",))]


@pytest.mark.parametrize(
    ("line", "article"),
    [
        ('{"id": "a", "article": "T", "headline": "H", "url": 1}', Article("a", "T", ("H",))),
        ('{"id": 0, "article": "T", "headline": ["H", "", null, "I"]}', Article("0", "T", ("H", "I"))),
        ('{"article": "T"}', Article("1", "T")),
        ('{"id": "NA", "article": "T"}', Article("NA", "T")),
        ('{"id": null, "article": null, "headline": null}', Article("1", "")),
        ('{"article": "", "headline": "H"}', Article("1", "", ("H",))),
        ('{"article": "T", "headline": " "}', Article("1", "T")),
        ('{"article": "T", "headline": NaN}', Article("1", "T")),
        ('{"article": "a\rb\u2028c\x85d\\n"}', Article("1", "a\rb\u2028c\x85d\n")),
        ('{"ID": 7.0, "Body": "T", "TITLE": 1984}', Article("7", "T", ("1984",))),
        ('{"document": "T", "summary": "S", "title": "H"}', Article("1", "T", ("H",))),
        ('{"articleBody": "T", "data": [{"text": "A comment"}]}', Article("1", "T")),
        ('{"content": "<p>One &amp; <b>two</b>.</p><p>Three.</p>"}', Article("1", "One & two.\n\nThree.")),
        ('{"content": "If a <b and c> d, &amp;"}', Article("1", "If a <b and c> d, &")),
    ],
    ids=ascii,
)
def test_a_record(read, line, article):
    assert read("a.jsonl", line) == [article]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "A.NDJSON", "a.txt", "a"])
def test_marks_returns_and_blank_lines_change_nothing(read, name):
    content = '\ufeff\r\n{"article": "A"}\r\n \r\n\ufeff{"article": "B"}\r\n\r\n'
    assert read(name, content) == [Article("1", "A"), Article("2", "B")]
    assert read(f"{name}.gz", gzip.compress(content.encode())) == [Article("1", "A"), Article("2", "B")]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        {"status": "ok", "tags": [{"text": "x"}], "articles": RECORDS},
        {"response": {"count": 2, "docs": RECORDS}},
        {"anything": RECORDS},
        {"a": {"title": "H", "text": "Té"}, "b": {"title": "I", "text": "U"}},
        {"id": {"0": "a", "1": "b"}, "title": {"0": "H", "1": "I"}, "text": {"0": "Té", "1": "U"}},
        {"columns": ["id", "title", "text"], "index": [0, 1], "data": [["a", "H", "Té"], ["b", "I", "U"]]},
    ],
    ids=["array", "wrapped", "wrapped twice", "one key", "by id", "pandas columns", "pandas split"],
)
def test_every_shape_gives_the_same_records(read, document, indent):
    for name in ("a.json", "a.txt"):
        articles = read(name, json.dumps(document, indent=indent))
        assert articles == ARTICLES
        assert [list(article.fields.items()) for article in articles] == [list(each.items()) for each in RECORDS]


@pytest.mark.parametrize("gap", ["\r", ",\n", " ", ""], ids=ascii)
def test_what_lies_between_records_changes_nothing(read, gap):
    assert read("a.jsonl", gap.join(json.dumps(record, indent=1) for record in RECORDS) + gap) == ARTICLES


LETTERS = st.sampled_from('a"\\\n]},é😀')
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(LETTERS),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=5,
)


@given(st.lists(st.dictionaries(st.text(LETTERS, max_size=3), VALUES, max_size=3), max_size=3), st.integers(1, 20))
def test_values_are_the_same_wherever_the_text_is_cut(records, size):
    text = json.dumps(records)
    pieces = (text[at : at + size] for at in range(0, len(text), size))
    assert [value for _, value in json_values(pieces, "a")] == records


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"article": "cut', r"not valid JSON \(Unterminated string starting at line 3, column 13"),
        ('{"article": "cut\n{"article": "B"}', "not valid JSON.*at line 4"),
        ("{'article': 'T'}", "not valid JSON.*double quotes"),
        ('[{"article": "T"},', "this JSON array never ends"),
        ('{"article": "T", "n": ' + "1" * 5000 + "}", "a number has too many digits"),
        ('"text"', "not a JSON object"),
        ('{"copy": "T"}', "no article column or key among 'copy'.*--article-column"),
        ('{"data": [{"text": "A comment"}]}', "no article column"),
        ('{"text": "T", "body": "U"}', "each of 'text', 'body' could be the article; choose with --article-column"),
        ('{"article": ["T"]}', '"article" is .*one string'),
        ('{"article": "T", "headline": [{}]}', '"headline" is .*list of strings'),
        ('{"article": "T", "id": {}}', '"id" is .*string or a number'),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_record_names_its_line(read, line, message):
    with pytest.raises(UserError, match=f"a.jsonl, line 3: {message}"):
        read("a.jsonl", '{"article": "fine"}\n\n' + line)


def test_a_summary_does_not_stand_in_for_a_missing_title(read):
    lines = '{"text": "T", "title": "H", "summary": "S"}\n{"text": "U", "summary": "S"}\n{"Body": "V", "headline": "I"}'
    assert [article.headlines for article in read("a.jsonl", lines)] == [("H",), (), ("I",)]


def test_named_keys_win_and_only_the_first_record_must_have_them(read):
    lines = '{"text": "no", "Copy": "T", "title": "no", "hed": "H", "url": "u"}\n{"Copy": "U"}'
    assert read("a.jsonl", lines, article="copy", headline="hed", id="url") == [
        Article("u", "T", ("H",)),
        Article("2", "U"),
    ]
    with pytest.raises(UserError, match=r"line 1: no column or key 'head'.*correct --headline-column"):
        read("a.jsonl", lines, article="copy", headline="head")


def test_a_column_named_for_one_part_is_not_found_for_another(read):
    assert read("a.jsonl", '{"summary": "S"}', article="summary") == [Article("1", "S")]
    assert read("a.jsonl", '{"document": "d1", "text": "T"}', id="document") == [Article("d1", "T")]
