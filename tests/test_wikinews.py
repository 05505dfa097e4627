"""The recipe that makes a corpus from the Wikinews dump, on a small model-written dump."""

import bz2
import json
import lzma
import re
from pathlib import Path

import pytest

from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.errors import UserError
from headgen_plugin.lab.wikinews import headline_hash, make_corpus, split_of
from tests.scripts.shell import script

DUMP = (Path(__file__).parent / "fixtures" / "wikinews-dump.xml").read_text(encoding="utf-8")
SPLITS = ("train", "valid", "test")


def made(folder, text=DUMP):
    (folder / "dump.xml.bz2").write_bytes(bz2.compress(text.encode()))
    return make_corpus(folder / "dump.xml.bz2", folder / "corpus")


def records(folder):
    texts = {split: lzma.decompress((folder / "corpus" / f"{split}.jsonl.xz").read_bytes()) for split in SPLITS}
    return {split: list(map(json.loads, text.splitlines())) for split, text in texts.items()}


def test_a_page_becomes_its_story_with_its_date_and_address(tmp_path):
    made(tmp_path)
    assert records(tmp_path)["train"] == [
        {
            "id": f"wikinews-{headline_hash('harbourcaféreopensafterflood')[:12]}",
            "headline": "Harbour café reopens after flood",
            "article": "The harbour café in Tarnwick reopened on Monday, six weeks after a flood ruined its kitchen. "
            'Repairs cost £12,000.\n\nIts owner, Bo Li, said "the sea took the oven" and thanked the forty neighbours '
            "who had carried out the mud in buckets.\n\nIt will open daily.",
            "date": "2024-03-04",
            "url": "https://en.wikinews.org/wiki/Harbour_caf%C3%A9_reopens_after_flood",
        }
    ]


def test_drafts_digests_stubs_and_copies_are_left_out(tmp_path):
    assert made(tmp_path) == {
        "kept": {"train": 1, "valid": 1, "test": 1},
        "dropped": {"duplicate": 2, "several_stories": 1, "short_article": 1, "short_headline": 1},
    }
    [valid], [test] = records(tmp_path)["valid"], records(tmp_path)["test"]
    assert (valid["headline"], valid["date"]) == ("Tarnwick ferry reopens after flood", "2007-05-06")
    assert (test["headline"], test["date"]) == ("Fenshire dam closes for the winter", None)


def test_a_headline_keeps_its_split_however_it_is_typed():
    assert headline_hash("A, b: C!") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"  # Of "abc".
    splits = [split_of(f"Story {number}") for number in range(10_000)]
    assert [splits.count(split) / 100 for split in SPLITS] == pytest.approx([86.5, 5, 8.5], abs=1)


@pytest.mark.parametrize("saved", [f"\ufeff{DUMP}", DUMP.replace("\n", "\r\n"), DUMP.replace("é", "e\u0301")], ids=len)
def test_the_files_are_the_same_however_the_dump_was_saved(tmp_path, saved):
    made(tmp_path)
    clean = records(tmp_path)
    made(tmp_path, saved)
    assert records(tmp_path) == clean


def test_a_multistream_dump_is_read_to_its_end(tmp_path):
    counts = made(tmp_path)
    streams = (bz2.compress(part.encode()) for part in re.split("(?=<page>)", DUMP))
    (tmp_path / "multistream.xml.bz2").write_bytes(b"".join(streams))
    assert make_corpus(tmp_path / "multistream.xml.bz2", tmp_path / "corpus") == counts


def test_one_unreadable_page_is_named_and_left_out(tmp_path, caplog):
    counts = made(tmp_path, DUMP.replace("Across: a boat.", "[" * 500))
    assert (sum(counts["kept"].values()), counts["dropped"]["bad_markup"]) == (3, 1)
    assert "Crosswords/2005/May/1" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DUMP.replace("enwikinews", "dewikinews").replace("//en.", "//de."), "isn't a dump of English Wikinews"),
        ('{"article": "The dam held."}', "isn't a dump of English Wikinews"),
        (DUMP[:-200], "the XML is cut short"),
        (DUMP.replace("[[Category:Published]]", "").replace("{{publish}}", ""), "no usable article for valid or test"),
    ],
    ids=["German", "JSON", "cut", "too few"],
)
def test_a_bad_dump_is_named_and_the_earlier_corpus_stays(tmp_path, text, message):
    made(tmp_path)
    earlier = records(tmp_path)
    with pytest.raises(UserError, match=f"dump.xml.bz2.*{message}"):
        made(tmp_path, text)
    assert records(tmp_path) == earlier


def test_another_corpus_is_not_overwritten(tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / "train.jsonl.xz").write_text("mine")
    with pytest.raises(UserError, match="holds other files"):
        made(tmp_path)
    assert (tmp_path / "corpus" / "train.jsonl.xz").read_text() == "mine"


def test_the_script_makes_a_folder_that_headgen_reads(tmp_path):
    (tmp_path / "my dump.xml").write_text(DUMP, encoding="utf-8")
    done = script("recipes/wikinews.sh", "my dump.xml", "my corpus", cwd=tmp_path)
    assert done.stdout.startswith("kept: test 1, train 1, valid 1\ndropped: duplicate 2, ")
    [article] = read_articles(list((tmp_path / "my corpus").glob("test.*")))
    assert article.headlines == ("Fenshire dam closes for the winter",)
    assert "absent.xml" in script("recipes/wikinews.sh", "absent.xml", "other", cwd=tmp_path, status=2).stderr
