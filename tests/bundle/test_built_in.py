"""The models in the package. `best` needs its base model to run, so only its files are checked here."""

import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from headgen_plugin import Headliner
from headgen_plugin.desk.bundle.folder import BUILT_IN, CARD, Bundle
from headgen_plugin.lab.evaluation.rouge import Rouge
from tests.bundle.stored import headgen
from tests.fairseq_layer.commands import examples

RECORDS = examples("train")
WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "gensim", "fairseq", "matplotlib", "pyarrow", "onnx"]))
from headgen_plugin.cli import main
main()
"""


@pytest.mark.parametrize(
    ("name", "arch", "megabytes"), [("fast", "dual_att_concat_small", 25), ("best", "sent2vec_t5", 15)]
)
def test_a_built_in_model_is_whole_small_and_credits_its_data(name, arch, megabytes):
    bundle = Bundle(name)
    assert bundle.arch == arch
    assert sum(path.stat().st_size for path in bundle.folder.iterdir()) <= megabytes * 1_000_000
    assert "CC BY 2.5" in (bundle.folder / CARD).read_text()


def test_fast_and_its_context_encoder_stay_within_40_megabytes():
    assert sum(path.stat().st_size for name in ("fast", "context") for path in (BUILT_IN / name).iterdir()) <= 40e6


def test_fast_keeps_the_subwords_and_sentence_vectors_that_users_prepared_data_with():
    assert Bundle("fast").pipeline.fingerprint == "116664b60751a768"


def test_fast_beats_the_lead_on_articles_that_it_never_saw_with_no_network(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it used the network"))
    articles, references = [record["article"] for record in RECORDS], [[record["headline"]] for record in RECORDS]
    written = [result.headline for result in Headliner.load().write_many(articles)]
    leads = [" ".join(article.split()[:16]) for article in articles]
    ours, lead = (Rouge().corpus(headlines, references).mean["rouge1"].f1 for headlines in (written, leads))
    assert ours > lead


def test_fast_needs_neither_torch_nor_an_extra_and_starts_no_telemetry(tmp_path):
    article = RECORDS[0]["article"]
    command = [sys.executable, "-c", WITHOUT_EXTRAS, "write"]
    environment = {"HOME": str(tmp_path), "PYTHONPATH": os.environ.get("PYTHONPATH", ""), "PYTHONUTF8": "1"}
    done = subprocess.run(command, input=article, env=environment, capture_output=True, text=True, check=True)
    assert not list(tmp_path.iterdir())  # ONNX Runtime would keep a device identifier there.
    assert done.stdout == Headliner.load().write(article).headline + "\n"


def test_offline_auto_is_fast_and_best_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    story = Path(__file__).parents[2] / "examples" / "story.txt"
    written = headgen("write", story, "--model", "auto", "--format", "jsonl")
    assert json.loads(written.out)["model"] == "fast"
    assert written.err.count("headgen fetch best") == 1
    assert "when there is a network; `--model fast`" in headgen("write", story, "--model", "best", status=2).err
    assert re.search(r"3\.1 GB.*can't download", headgen("fetch", "best", status=2).err, re.DOTALL)
