"""Running prepare again: after a change, after a kill, and on other workers."""

import os
import signal
import subprocess
import sys

import pytest

from headgen_plugin.lab.prepare import job
from tests.fairseq_layer.commands import examples
from tests.prepare.running import EXAMPLE_SPLITS, STAGES, arguments, contents, corpus, prepare, refusal
from tests.tiers import slow_except

KILLED_IN_A_LATE_STAGE = """
import os, signal
from headgen_plugin import cli
from headgen_plugin.lab.prepare import run

def binarize(job, out):
    (out / "half.bin").write_text("half")
    os.kill(os.getpid(), signal.SIGKILL)

run.binarize = binarize
cli.main()
"""


def test_a_rerun_skips_every_stage_and_leaves_the_directory_in_place(prepared, copy):
    inode = copy.stat().st_ino
    assert prepare(copy, *EXAMPLE_SPLITS).stages == []
    assert (contents(copy), copy.stat().st_ino) == (contents(prepared.folder), inode)
    assert list(copy.parent.iterdir()) == [copy]


@pytest.mark.parametrize(
    ("flags", "stages"),
    slow_except(
        [
            (["--vector-dim", 6], ["encoder", "vectors"]),
            (["--vector-epochs", 2], ["encoder", "vectors"]),
            (["--vocab-size", 450], ["subwords", "binarize", "text"]),
            (["--opening-tokens", 1], ["subwords", "binarize", "text"]),
            (["--filter", "namas"], STAGES),
        ],
        0,
        2,
    ),
)
def test_a_changed_setting_redoes_its_stages_and_equals_a_fresh_run(copy, tmp_path, flags, stages):
    assert prepare(copy, *EXAMPLE_SPLITS, *flags).stages == stages
    assert contents(copy) == contents(prepare(tmp_path / "fresh", *EXAMPLE_SPLITS, *flags).data.folder)


def test_an_edit_that_keeps_a_files_size_and_time_is_noticed(tmp_path):
    records = examples("train")[:5]
    path = corpus(tmp_path / "train.jsonl", records)
    prepare(tmp_path / "data", "--train", path)
    before = path.stat()
    corpus(path, records[::-1])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert prepare(tmp_path / "data", "--train", path).data.references("train")[0] == [records[-1]["headline"]]


def test_a_split_that_is_no_longer_given_leaves_no_files(copy):
    (copy / "notes.txt").write_text("mine")
    prepare(copy, *EXAMPLE_SPLITS[:4])
    assert not list(copy.glob("test.*"))
    assert (copy / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(("name", "stage"), [("train.vectors.npy", "vectors"), ("subwords.model", "subwords")])
def test_a_rerun_mends_a_file_that_was_cut_in_half(prepared, copy, name, stage):
    os.truncate(copy / name, (copy / name).stat().st_size // 2)
    assert prepare(copy, *EXAMPLE_SPLITS).stages == [stage]
    assert contents(copy) == contents(prepared.folder)


@pytest.mark.slow
def test_a_killed_run_leaves_the_earlier_result_and_is_continued(prepared, copy, tmp_path):
    flags = [*EXAMPLE_SPLITS, "--vector-dim", 6, "--vocab-size", 450]
    command = [sys.executable, "-c", KILLED_IN_A_LATE_STAGE, *map(str, arguments(copy, *flags))]
    # Another process has another seed for hash(), which gensim's own inference depends on.
    killed = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "12345"})
    assert killed.returncode == -signal.SIGKILL
    assert contents(copy) == contents(prepared.folder)

    assert "mistyped" in refusal(copy, "--train", tmp_path / "mistyped.jsonl")
    assert prepare(copy, *flags).stages == ["binarize", "text"]
    assert list(tmp_path.iterdir()) == [copy]
    assert contents(copy) == contents(prepare(tmp_path / "fresh", *flags).data.folder)


def test_a_file_system_without_hard_links_gives_the_same_files(copy, tmp_path, monkeypatch):
    def link(*paths):
        raise PermissionError

    monkeypatch.setattr(os, "link", link)
    flags = [*EXAMPLE_SPLITS, "--vector-dim", 6]
    assert prepare(copy, *flags).stages == ["encoder", "vectors"]
    assert contents(copy) == contents(prepare(tmp_path / "fresh", *flags).data.folder)


def test_two_workers_give_the_same_files_as_one(prepared, tmp_path, monkeypatch):
    monkeypatch.setattr(job, "SHARD", 7)
    prepare(tmp_path / "data", *EXAMPLE_SPLITS, "--jobs", 2)
    assert contents(tmp_path / "data") == contents(prepared.folder)
