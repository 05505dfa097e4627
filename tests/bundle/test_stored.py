"""What an earlier release stored must keep working."""

import re
import shutil
from dataclasses import asdict

import pytest
import torch
from fastapi.testclient import TestClient

from headgen_plugin import Headliner
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.serving.app import create_app
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.text.segmenting import Segmented
from headgen_plugin.lab.adapter import Request, Writer
from headgen_plugin.lab.export.checkpoint import Checkpoint
from headgen_plugin.lab.export.export import export
from headgen_plugin.lab.prepare.directory import DataDirectory
from tests.bundle import stored
from tests.bundle.stored import (
    ARTICLES,
    CHECKPOINT,
    CORPUS,
    DATA,
    HEADLINES,
    OPTIONS,
    RESULTS,
    STORED,
    unscored,
)
from tests.fairseq_layer import commands

SEARCH = ("--max-chars", 50, "--grounding", "--well-formed", "--max-len-b", 64)


def texts(results):
    return [(row["id"], row["headline"], [each["text"] for each in row["candidates"]]) for row in results]


def test_the_command_the_api_and_the_server_give_the_stored_results():
    records = [{"id": result["id"], "article": article} for result, article in zip(RESULTS, ARTICLES, strict=True)]
    with TestClient(create_app(stored.headliner())) as client:
        served = client.post("/v1/headlines", json={"articles": records, **OPTIONS}).json()["results"]
    printed = stored.json_lines(stored.write(CORPUS, "--max-chars", 50, "--candidates", 2, "--format", "jsonl").out)
    called = [asdict(stored.headliner().write(Article(row["id"], row["article"]), **OPTIONS)) for row in records]

    assert len(set(HEADLINES)) == 8
    for results in served, printed, called:
        assert unscored(results) == unscored(served)
        assert texts(results) == texts(RESULTS)
        scores = [[each["score"] for result in group for each in result["candidates"]] for group in (results, RESULTS)]
        assert scores[0] == pytest.approx(scores[1], abs=1e-3)


def test_fairseq_s_commands_give_the_stored_headlines(tmp_path):
    assert commands.generate(DATA, CHECKPOINT, *SEARCH).headlines == HEADLINES
    assert commands.interactive(DATA, CHECKPOINT, ARTICLES, tmp_path, *SEARCH).headlines == HEADLINES


def test_the_checkpoint_still_exports_to_the_same_model(tmp_path):
    export([CHECKPOINT], DATA, tmp_path / "bundle")
    assert stored.headlines(Headliner.load(tmp_path / "bundle")) == HEADLINES


def test_training_resumes_from_the_checkpoint(tmp_path):
    last = shutil.copyfile(CHECKPOINT, tmp_path / "checkpoint_last.pt")
    flags = ("--embed-dim", 24, "--hidden-dim", 16, "--attention-dim", 0, "--batch-size", 20)
    # A rate this low moves the weights, but not the headlines.
    flags += ("--force-anneal", 100, "--lr", 1e-7)
    commands.train(DATA, "dual_att_concat_small", tmp_path, *flags, "--max-epoch", 31, "--disable-validation")

    before, after = Checkpoint(CHECKPOINT), Checkpoint(last)
    assert (before.updates, after.updates) == (90, 93)
    assert commands.differing(before.weights, after.weights)
    optimizer = torch.load(last, weights_only=True)["last_optimizer_state"]["state"]
    assert {int(state["step"]) for state in optimizer.values()} == {93}
    export([last], DATA, tmp_path / "bundle")
    assert stored.headlines(Headliner.load(tmp_path / "bundle")) == HEADLINES


def test_version_2_gives_its_stored_headlines():
    folder = STORED.with_name("v2")
    expected, data = (folder / "headlines.txt").read_text().splitlines(), DataDirectory(folder / "data")
    assert len(set(expected)) == 8
    assert commands.generate(data.folder, folder / "checkpoint.pt", *SEARCH).headlines == expected
    # The stored tags stand in for the parser.
    model, items = Headliner.load(folder / "bundle"), data.inputs("test", range(8), ["tags"])
    requests = [Request("", Segmented(*row), item) for row, item in zip(data.sentences("test"), items, strict=True)]
    results = Writer([model.network], model.pipeline).write(requests, Options(max_chars=50))
    assert [result.headline for result in results] == expected
    assert model.pipeline.frequencies == data.pipeline.frequencies


def test_version_3_gives_its_stored_headlines():
    folder = STORED.with_name("v3")
    assert DataDirectory(folder / "data").pipeline.language.code == "de"
    german = stored.headgen("write", folder / "data" / "test.records.jsonl", "--model", folder / "bundle")
    assert german.out == (folder / "headlines.txt").read_text(encoding="utf-8")
    t5 = Headliner.load(folder / "t5-bundle")
    written = [result.headline for result in t5.write_many(record["article"] for record in commands.examples("test"))]
    # It learned these five by heart, so they don't turn on how a CPU rounds.
    assert written[:5] == (folder / "t5-headlines.txt").read_text(encoding="utf-8").splitlines()[:5]


def test_version_4_gives_its_stored_headlines():
    folder = STORED.with_name("v4")
    data, t5 = DataDirectory(folder / "data"), Headliner.load(folder / "bundle")
    assert data.pipeline.vector_dim == t5.pipeline.vector_dim == 0
    assert len(data.inputs("test", range(8))) == 8
    written = [result.headline for result in t5.write_many(record["article"] for record in commands.examples("test"))]
    assert written[:5] == (folder / "headlines.txt").read_text(encoding="utf-8").splitlines()[:5]


def test_version_5_gives_its_stored_headlines_with_the_built_in_context_encoder():
    folder = STORED.with_name("v5")
    written = stored.headgen("write", commands.EXAMPLES / "test.jsonl", "--model", folder / "bundle")
    assert written.out == (folder / "headlines.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("folder", [STORED.with_name(f"v{version}") for version in (1, 2, 3, 4, 5)])
def test_the_stored_files_are_small_and_name_no_machine(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert folder / "bundle" / "model.safetensors" in files
    assert sum(path.stat().st_size for path in files) < 1_500_000
    assert [path.name for path in files if re.search(rb"/(?:home|root|tmp|work|Users|usr)/", path.read_bytes())] == []
