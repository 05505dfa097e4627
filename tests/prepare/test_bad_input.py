import os
import subprocess
from pathlib import Path

import pytest

from headgen_plugin.lab.prepare import binarize
from tests.fairseq_layer.commands import headgen
from tests.prepare.running import EXAMPLE_SPLITS, contents, prepare, refusal

GOOD = '{"article": "The port shut.", "headline": "Port shuts"}\n'
FILES = {
    "good.jsonl": GOOD,
    "empty.jsonl": "",
    "cut.jsonl": GOOD + GOOD[:20],
    "untitled.jsonl": '{"article": "The port shut."}\n' * 2,
    "a.src": "one\ntwo\nthree\n",
    "a.tgt": "one\ntwo\nthree\nfour\n",
}


@pytest.mark.parametrize(
    ("flags", "parts"),
    [
        ("", ["nothing to train on", "--train"]),
        ("--test good.jsonl", ["nothing to train on", "--like"]),
        ("good.jsonl --train good.jsonl", ["not both"]),
        ("--train good.jsonl absent.jsonl", ["absent.jsonl doesn't exist"]),
        ("--train pipe", ["pipe is a pipe", "save it as a file"]),
        ("--train empty.jsonl", ["empty.jsonl", "there is no article"]),
        ("empty.jsonl", ["empty.jsonl", "there is no article"]),
        ("--train good.jsonl --valid empty.jsonl", ["empty.jsonl: nothing is left for the valid split"]),
        ("--train cut.jsonl", ["cut.jsonl, line 2"]),
        ("--train untitled.jsonl untitled.jsonl", ["untitled.jsonl and 1 more", "4 empty_headline", "needs"]),
        ("--train good.jsonl --preset thesis", ["1 short_sentence", "--filter basic"]),
        ("--train a.src", ["a.src", "a.tgt", "3", "4"]),
        ("--train good.jsonl --preset huge", ["no preset 'huge'", "thesis"]),
        ("--train good.jsonl --filter none", ["no filter 'none'", "namas"]),
        ("--train good.jsonl --encoding klingon", ["unknown encoding"]),
        ("--train good.jsonl --opening-tokens 401", ["at most 400", "--opening-tokens"]),
        ("--train good.jsonl --pretrained t5", ["leave out --vocab-size"]),
        ("--train good.jsonl --vector-dim 0", ["--vector-dim"]),
        ("--test good.jsonl --like absent", ["absent is neither a data directory nor a bundle"]),
        ("--test good.jsonl --like data --vector-dim 5", ["leave out --vector-dim"]),
        ("--test good.jsonl --like data", ["would replace data", "another --out"]),
    ],
)
def test_a_mistake_is_named_and_leaves_the_earlier_result(prepared, copy, tmp_path, monkeypatch, flags, parts):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    os.mkfifo("pipe")
    message = refusal("data", *flags.split())
    assert [part for part in parts if part not in message] == []
    assert contents(copy) == contents(prepared.folder)
    assert {path.name for path in tmp_path.iterdir()} == {"data", "pipe", *FILES}


def test_the_corpus_folder_is_not_taken_for_the_output(tmp_path):
    (tmp_path / "good.jsonl").write_text(GOOD)
    assert "holds other files" in refusal(tmp_path, "--train", tmp_path / "good.jsonl")
    assert contents(tmp_path) == {"good.jsonl": GOOD.encode()}


def test_a_late_mistake_keeps_the_stages_before_it(tmp_path):
    assert "larger --vocab-size" in refusal(tmp_path / "data", *EXAMPLE_SPLITS, "--vocab-size", 10)
    assert not (tmp_path / "data").exists()
    assert prepare(tmp_path / "data", *EXAMPLE_SPLITS).stages[0] == "subwords"


def test_a_failure_of_fairseq_preprocess_is_passed_on(prepared, copy, monkeypatch):
    failure = subprocess.CompletedProcess([], 1, stderr="No space left on device")
    monkeypatch.setattr(binarize.subprocess, "run", lambda *command, **settings: failure)
    assert "No space left on device" in refusal(copy, *EXAMPLE_SPLITS, "--vocab-size", 450)
    assert contents(copy) == contents(prepared.folder)


def test_a_damaged_pipeline_is_not_passed_on_by_like(copy, tmp_path):
    os.truncate(copy / "doc2vec.safetensors", 100)
    errors = headgen("prepare", "--like", copy, *EXAMPLE_SPLITS, "--out", tmp_path / "new", status=2).errors
    assert "doc2vec.safetensors is damaged" in errors
