import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ARTICLES = [
    "TARNWICK, March 4 (Reuters) - The café\nshut on Monday.\n\nIts owner has moved to the coast to keep bees and "
    "write a book.",
    "",
    "Rain\u2028fell.",
]


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "news.jsonl"
    path.write_text("".join(json.dumps({"article": text}) + "\n" for text in ARTICLES))
    return path


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ([], "The café shut on Monday. Its owner has moved to the coast to keep bees and"),
        (["--words", 3], "The café shut"),
        (["--chars", 11], "The café sh"),
        (["--chars", 14], "The café shut"),
    ],
)
def test_one_line_per_article_without_the_dateline(headgen, corpus, options, first):
    assert headgen("lead", corpus, corpus, *options) == f"{first}\n\nRain fell.\n" * 2


def test_options_name_the_columns_and_the_encoding(headgen):
    Path("news.csv").write_text("key;hed;copy\n1;Café shuts;The café shut.\n", encoding="cp1252")
    options = ["--encoding", "cp1252", "--article-column", "copy", "--headline-column", "hed", "--id-column"]
    assert headgen("lead", "news.csv", *options, "key") == "The café shut.\n"
    assert "'kye' among 'key', 'hed', 'copy'" in headgen("lead", "news.csv", *options, "kye", status=2)


def test_the_output_is_utf_8_in_any_locale(corpus):
    command = [sys.executable, "-m", "headgen_plugin", "lead", corpus, "--words", "2"]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert output.decode().startswith("The café")


def test_two_lengths_are_refused(headgen, corpus):
    assert "not both" in headgen("lead", corpus, "--words", 3, "--chars", 9, status=2)


def test_its_output_can_be_scored_against_the_corpus(headgen):
    examples = Path(__file__).parents[2] / "examples" / "valid.jsonl"
    Path("lead.txt").write_text(headgen("lead", examples), encoding="utf-8")
    assert json.loads(headgen("score", "lead.txt", examples, "--json"))["rouge1"]["recall"] > 50
