import csv
import errno
import json
import os
import resource
import shutil
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock

from headgen_plugin import Headliner
from headgen_plugin.desk.output import job, partial
from headgen_plugin.desk.output.partial import PartialFile
from headgen_plugin.desk.stages import notices
from headgen_plugin.desk.stages.results import Result
from headgen_plugin.lab.export.export import export
from tests.bundle import stored
from tests.bundle.stored import ARTICLES, BUNDLE, CHECKPOINT, DATA, HEADLINES, json_lines, save_records, write

FLAGS = ("--max-chars", 50, "--batch-size", 2)
RECORDS = [{"id": number, "article": article, "desk": "news"} for number, article in enumerate(ARTICLES[:3])]


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def corpus(tmp_path):
    return save_records(tmp_path / "in.jsonl", RECORDS)


@pytest.fixture
def searched(monkeypatch):
    """The ids of the articles that reach the model."""
    ids, write_batch = [], Headliner.write_batch

    def watched(self, batch, *rest):
        ids.extend(article.id for article in batch)
        return write_batch(self, batch, *rest)

    monkeypatch.setattr(Headliner, "write_batch", watched)
    return ids


@pytest.fixture(scope="module")
def interrupted_run(tmp_path_factory):
    folder, write_batch = tmp_path_factory.mktemp("interrupted"), Headliner.write_batch

    def interrupted(self, batch, *rest):
        if len(batch) == 1:
            raise KeyboardInterrupt
        return write_batch(self, batch, *rest)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Headliner, "write_batch", interrupted)
        write(save_records(folder / "in.jsonl", RECORDS), *FLAGS, "--out", folder / "out.jsonl", status=130)
    assert sorted(contents(folder)) == ["in.jsonl", "out.jsonl.partial", "out.jsonl.progress"]
    return folder


@pytest.fixture
def unfinished(interrupted_run, corpus, tmp_path):
    """The --out of a run over `corpus` that was interrupted after two records of three."""
    shutil.copytree(interrupted_run, tmp_path, dirs_exist_ok=True)
    return tmp_path / "out.jsonl"


def test_json_lines_keep_every_key_and_type(tmp_path):
    records = [{"id": 7, "article": ARTICLES[0], "tags": ["=a", {"b": None}]}, {"article": "", "rank": 1.5}]
    run = write(save_records(tmp_path / "in.jsonl", records), *FLAGS, "--out", tmp_path / "new" / "out.jsonl")
    first, second = json_lines((tmp_path / "new" / "out.jsonl").read_bytes())
    assert first.pop("candidates")[0]["text"] == HEADLINES[0]
    assert first.pop("passage")
    assert first.pop("model") == second.pop("model") == "bundle"
    assert second.pop("passage") == []
    assert [(each.pop("keyword"), each.pop("slots")) for each in (first, second)] == [("", {})] * 2
    assert first == records[0] | {"headline": HEADLINES[0], "warnings": []}
    assert second == records[1] | {"id": "2", "headline": "", "candidates": [], "warnings": [notices.EMPTY]}
    assert run.out == ""
    assert "2/2" in run.err
    assert "1 empty_article" in run.err
    assert list(contents(tmp_path / "new")) == ["out.jsonl"]


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_a_user_s_own_columns_are_never_overwritten(name, tmp_path):
    # Only the last record has them, and the first must use the same names.
    clashing = {"Headline": "Mine", "headgen_headline": "Last week's", "warnings": "Legal"}
    corpus = save_records(tmp_path / "in.jsonl", [*RECORDS[:2], RECORDS[2] | clashing])
    run = write(corpus, *FLAGS, "--out", out := tmp_path / name)
    rows = table(out) if name == "out.csv" else json_lines(out.read_bytes())
    assert [row["headgen_headgen_headline"] for row in rows] == HEADLINES[:3]
    assert clashing.items() <= rows[2].items()
    assert all("headline" not in row and "headgen_warnings" in row for row in rows)
    assert "are in headgen_headgen_headline" in run.err


def test_a_table_comes_back_with_its_cells_and_no_formula(tmp_path):
    rows = [
        ["ID", "Body", "=note", "change"],
        ["007", ARTICLES[3], '=HYPERLINK("x")', "-3"],
        ["8", ARTICLES[0], "a;=1", ""],
    ]
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    write(tmp_path / "in.csv", *FLAGS, "--out", out := tmp_path / "out.csv")
    first, second = table(out)
    assert list(first) == ["ID", "Body", "'=note", "change", "headline", "warnings"]
    assert list(first.values()) == ["007", ARTICLES[3], '\'=HYPERLINK("x")', "-3", HEADLINES[3], ""]
    assert list(second.values()) == [*rows[2], HEADLINES[0], ""]
    assert out.read_bytes().startswith(b"\xef\xbb\xbf")
    assert b'"a;=1"' in out.read_bytes()


def test_a_headline_that_would_be_a_formula_stays_text(tmp_path):
    (tmp_path / "story.txt").write_text("It is -5 outside.")
    write(tmp_path / "story.txt", "--require", "-5 outside", "--max-chars", 10, "--out", tmp_path / "out.csv")
    assert [(row["id"], row["headline"]) for row in table(tmp_path / "out.csv")] == [("story.txt", "'-5 outside")]


@pytest.mark.slow
def test_a_run_killed_at_any_step_resumes_to_the_same_file(corpus, tmp_path, monkeypatch):
    def write_batch(batch, options, effort):
        searched.extend(batch)
        return [Result(article.id, article.text[:50]) for article in batch]

    stages = SimpleNamespace(generator=SimpleNamespace())
    searched, model = [], SimpleNamespace(write_batch=write_batch, stages=stages)
    monkeypatch.setattr(Headliner, "load", lambda *given, **named: model)
    write(corpus, *FLAGS, "--out", tmp_path / "straight.csv")
    expected, repeated = (tmp_path / "straight.csv").read_bytes(), set()
    for step in count(1):
        out = tmp_path / f"step {step}" / "out.csv"
        if not stored.killed_at(step, out.parent, lambda out=out: write(corpus, *FLAGS, "--out", out)):
            break
        assert not out.exists() or out.read_bytes() == expected
        if not out.exists() or out.with_name("out.csv.progress").exists():
            searched.clear()
            write(corpus, *FLAGS, "--out", out)
            repeated.add(len(searched))
            assert contents(out.parent) == {"out.csv": expected}
    assert repeated == {3, 1, 0}


def test_half_a_record_is_dropped_and_the_rest_may_come_by_another_route(unfinished, corpus, tmp_path, searched):
    with unfinished.with_name("out.jsonl.partial").open("ab") as file:
        file.write(b'{"id": 2, "arti')
    moved = shutil.copytree(BUNDLE, tmp_path / "moved")
    run = write("--max-chars", 50, "--model", moved, "--out", unfinished, "--overwrite", stdin=corpus)
    assert [record["headline"] for record in json_lines(unfinished.read_bytes())] == HEADLINES[:3]
    assert searched == ["2"]
    assert "Resuming after record 2 of 3" in run.err


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda folder: ["--max-chars", 60], "with another max_chars (50)"),
        (lambda folder: ["--ban", "mud", "--bf16"], "with another bf16 (False), ban ([])"),
        (lambda folder: ["--only-supported"], "with another only_supported (not given)"),
        (lambda folder: ["--format", "csv"], "with another format (jsonl)"),
        (
            lambda folder: export([CHECKPOINT], DATA, folder / "b", half=True) or ["--model", folder / "b"],
            "another model",
        ),
        (lambda folder: save_records(folder / "in.jsonl", [*RECORDS[:2], RECORDS[2] | {"desk": "x"}]), "another input"),
        (lambda folder: (folder / "out.jsonl.partial").write_text("x" * 9000), "was removed or changed"),
        (lambda folder: (folder / "out.jsonl.partial").unlink(), "was removed or changed"),
        (lambda folder: (folder / "out.jsonl.progress").unlink(), "is in the way"),
        (lambda folder: (folder / "out.jsonl.progress").write_text("[]"), "is damaged"),
        (lambda folder: (folder / "out.jsonl.progress").write_text('{"format_version": 3}'), "upgrade headgen"),
        (lambda folder: (folder / "out.jsonl").write_text("mine"), "out.jsonl exists"),
    ],
)
def test_another_run_does_not_resume_and_nothing_is_lost(change, message, unfinished, corpus, tmp_path):
    flags = change(tmp_path)
    command = (corpus, *FLAGS, *(flags if isinstance(flags, list) else []), "--out", unfinished)
    before = contents(tmp_path)
    assert message in write(*command, status=2).err
    assert contents(tmp_path) == before
    write(*command, "--overwrite")
    rows = table(unfinished) if "csv" in command else json_lines(unfinished.read_bytes())
    assert [int(row["id"]) for row in rows] == [0, 1, 2]


def test_a_full_disk_is_explained_and_the_run_resumes(unfinished, corpus, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        message = write(corpus, *FLAGS, "--out", unfinished, status=2).err
    assert "out.jsonl.partial (No space left on device); mend that, and repeat the command" in message
    write(corpus, *FLAGS, "--out", unfinished)
    assert [record["headline"] for record in json_lines(unfinished.read_bytes())] == HEADLINES[:3]


def test_the_input_is_never_overwritten(corpus, tmp_path):
    (tmp_path / "soft.jsonl").symlink_to(corpus)
    (tmp_path / "hard.jsonl").hardlink_to(corpus)
    (tmp_path / "next.jsonl.partial").hardlink_to(corpus)
    before = contents(tmp_path)
    for name in "in.jsonl", "soft.jsonl", "hard.jsonl", "next.jsonl":
        for files in [corpus], []:
            run = write(*files, "--out", tmp_path / name, "--overwrite", stdin=corpus, status=2)
            assert "is also an input" in run.err
    assert "lies in the input folder" in write(tmp_path, "--out", tmp_path / "out.txt", status=2).err
    assert contents(tmp_path) == before


def test_a_file_beside_the_output_is_left_alone(corpus, tmp_path):
    (tmp_path / "out.csv.lock").write_text("mine")
    write(corpus, *FLAGS, "--out", tmp_path / "out.csv")
    assert (tmp_path / "out.csv.lock").read_text() == "mine"


def test_a_bad_last_record_is_found_before_any_search(corpus, tmp_path, searched):
    corpus.write_text(corpus.read_text() + json.dumps({"article": ["a", "list"]}) + "\n")
    assert "line 4" in write(corpus, *FLAGS, "--out", tmp_path / "out.csv", status=2).err
    assert searched == []
    assert list(contents(tmp_path)) == ["in.jsonl"]


def test_a_second_run_on_the_same_file_is_refused(corpus, tmp_path):
    with PartialFile(tmp_path / "out.csv").locked():
        assert "another run is writing" in write(corpus, "--out", tmp_path / "out.csv", status=2).err


@pytest.mark.parametrize(
    ("name", "message"), [("out.xlsx", "end its name in .csv"), (".", "isn't one"), ("-", "isn't one")]
)
def test_an_unusable_name_is_refused(name, message, corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in write(corpus, "--out", name, status=2).err


def test_text_and_an_empty_corpus(corpus, tmp_path):
    write(corpus, *FLAGS, "--out", tmp_path / "test.hyp", "--format", "text")
    assert (tmp_path / "test.hyp").read_text(encoding="utf-8").splitlines() == HEADLINES[:3]
    write(save_records(corpus, []), "--out", tmp_path / "none.csv")
    assert (tmp_path / "none.csv").read_text(encoding="utf-8-sig") == '"id","headline","warnings"\n'


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "fast.txt"])
def test_a_run_that_the_first_release_began_is_finished_in_its_layout(name, tmp_path, searched, monkeypatch):
    monkeypatch.setattr(job, "resolve_model", lambda model: "best" if model == "auto" else model)  # Since fetched.
    folder = shutil.copytree(stored.STORED / "bulk", tmp_path / "bulk")
    begun = (folder / f"{name}.partial").read_bytes()
    command = (folder / "in.jsonl", *FLAGS, "--out", folder / name)
    assert (
        "another max_tokens (64)"
        in write(*command, "--max-tokens", 9, "--model", "fast" if name == "fast.txt" else BUNDLE, status=2).err
    )
    finished = stored.headgen("write", *command) if name == "fast.txt" else write(*command)
    assert ("The rest of it is by the new fast" in finished.err) == (name == "fast.txt")
    assert searched == ["2"]
    assert (folder / name).read_bytes().startswith(begun)
    if name == "out.csv":
        assert [row["headline"] for row in table(folder / name)] == HEADLINES[:3]
    elif name == "out.jsonl":
        records = json_lines((folder / name).read_bytes())
        assert [record["headline"] for record in records] == HEADLINES[:3]
        assert len({(*record, *record["candidates"][0]) for record in records}) == 1


def test_a_resumed_run_counts_the_warnings_of_every_attempt(tmp_path):
    first = PartialFile(tmp_path / "out.txt")
    first.start({"beam": 5}, b"", overwrite=False)
    first.append(b"a\nb\n", 2, ["doubtful", "doubtful"])
    second = PartialFile(tmp_path / "out.txt")
    second.start({"beam": 5}, b"", overwrite=False)
    second.append(b"c\n", 1, ["doubtful", "article_cut"])
    assert second.counts == {"doubtful": 3, "article_cut": 1}


@pytest.mark.parametrize("copies", [1, 20], ids=["buffered", "written"])
def test_a_disk_that_fills_while_the_input_is_copied_is_named(copies, tmp_path):
    corpus = save_records(tmp_path / "in.jsonl", RECORDS[:1] * copies)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
    try:
        run = write(corpus, "--out", tmp_path / "out.csv", status=2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert f"can't copy the input into {tmp_path} (File too large); make room there" in run.err
    assert list(contents(tmp_path)) == ["in.jsonl"]


def test_the_lock_is_released_before_it_is_removed_as_windows_demands(tmp_path, monkeypatch):
    lock, held, unlink = FileLock(tmp_path / "out.csv.partial.lock"), [], Path.unlink
    monkeypatch.setattr(partial, "FileLock", lambda path: lock)
    with PartialFile(tmp_path / "out.csv").locked():
        monkeypatch.setattr(Path, "unlink", lambda path, **named: (held.append(lock.is_locked), unlink(path, **named)))
    assert held[-1] is False
    assert contents(tmp_path) == {}
