import bz2
import gzip
import io
import lzma
import random

import pytest

from headgen_plugin.desk.corpus import limits
from headgen_plugin.desk.corpus.readers import read_articles, read_stream
from headgen_plugin.errors import UserError

WORDPRESS = '<rss xmlns:wp="http://wordpress.org/export/1.2/"><channel><item><content:encoded>'
WIKI = "<mediawiki><page><revision><text>"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.txt", "", ""),
        ("a.md", "", ""),
        ("a.html", "<p>", "</p>"),
        ("a.jsonl", '{"text": "', '"}'),
        ("a.json", '[{"text": "<p>', '"}]'),
        ("a.csv", "title,text\nH,", ""),
        ("a.xml", WORDPRESS, "</content:encoded></item></channel></rss>"),
        ("a.xml", WIKI, "</text></revision></page></mediawiki>"),
        ("a", "<DOC>\n<TEXT>\n", "\n</TEXT>\n</DOC>"),
    ],
)
def test_an_article_of_ten_megabytes_is_refused(read, name, before, after):
    with pytest.raises(UserError, match=f"{name}.*longer than the limit of [15],000,000 characters"):
        read(name, before + "x" * 10_000_000 + after)


def test_an_article_at_the_limit_is_whole(read):
    text = "x" * limits.MAX_ARTICLE_CHARS
    assert read("a.json", f'{{"text": "{text}"}}')[0].text == read("a.txt", text)[0].text == text


class Endless(io.RawIOBase):
    def __init__(self, start, unit):
        self.data, self.unit = start.encode(), unit.encode()

    def readable(self):
        return True

    def readinto(self, buffer):
        self.data += self.unit * (len(buffer) // len(self.unit) + 1)
        buffer[:], self.data = self.data[: len(buffer)], self.data[len(buffer) :]
        return len(buffer)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "unit"),
    [
        ("", "x"),
        ("", " " * 99 + "\n"),
        ('{"text": "', "x"),
        ('{"text": ', "["),
        ("title,text\nH,", "x"),
        ('title,text\nH,"', "x" * 999 + "\n"),
        ("<DOC>\n", "x" * 999 + "\n"),
        ("<html>", "<p>"),
        (WIKI, "x"),
        (WIKI, "<a>"),
        (WIKI + "<!--", "x"),
    ],
    ids=lambda value: ascii(value[:15]),
)
def test_no_record_is_read_without_end(start, unit):
    with pytest.raises(UserError, match="the limit of"):
        list(read_stream(io.BufferedReader(Endless(start, unit)), "stdin"))


@pytest.mark.parametrize("depth", [101, 10_000])
@pytest.mark.parametrize(("before", "after"), [("[", "]"), ('{"a":', "}")])
def test_deep_json_is_refused(read, before, after, depth):
    with pytest.raises(UserError, match=r"a\.json, line 1: JSON nested deeper than the limit of 100"):
        read("a.json", f'{{"text": "T", "more": {before * depth}1{after * depth}}}')


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_an_archive_of_gigabytes_is_refused_before_its_first_record(tmp_path, monkeypatch, suffix, module):
    monkeypatch.setattr(limits, "FREE_UNPACKED_BYTES", 10_000_000)
    path = tmp_path / f"a.jsonl.{suffix}"
    path.write_bytes(module.compress(b'{"text": "T"}' + b"\n" * 1_000_000) * 4000)
    with pytest.raises(UserError, match="unpacks to over 200 times its size"):
        next(read_articles([path]))


def test_only_the_repetitive_part_of_an_archive_counts(read, monkeypatch):
    monkeypatch.setattr(limits, "FREE_UNPACKED_BYTES", 100_000)
    lines = "".join(f'{{"text": "{random.Random(n).randbytes(500).hex()}"}}\n' for n in range(500))
    assert len(read("a.jsonl.gz", gzip.compress(lines.encode()))) == 500
    with pytest.raises(UserError, match="unpacks to over"):
        read("a.jsonl.gz", gzip.compress(lines.encode() + b" " * 20_000_000))


@pytest.mark.parametrize("entity", ['<!ENTITY a "aa"><!ENTITY b "&a;&a;">', '<!ENTITY b SYSTEM "other.txt">'])
@pytest.mark.parametrize("start", [WORDPRESS, WIKI], ids=["WordPress", "MediaWiki"])
def test_xml_entities_are_refused(read, start, entity):
    with pytest.raises(UserError, match=r"a\.xml, line 2: the XML declares entities"):
        read("a.xml", f'<?xml version="1.0"?>\n<!DOCTYPE x [{entity}]>\n{start}&b;')
