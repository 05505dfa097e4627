"""What needs processes of its own: two workers, and the first import."""

import json
import os
import shutil
import socket
import subprocess
import sys

import pytest
import torch

from headgen_plugin.lab.nn.architectures import ARCHITECTURES
from headgen_plugin.lab.nn.config import ModelConfig
from tests.fairseq_layer.commands import EXAMPLES, PLUGIN, TINY, fairseq, headgen, train, weights
from tests.scripts.answering import run_script

pytestmark = pytest.mark.slow

ROOT = EXAMPLES.parent
WITH_ROUGE, WHOLE = "dual_att_mlp", "dual_att_mean"
KINDS = {
    (row.config.encoder, row.config.decoder): name
    for name, row in ARCHITECTURES.items()
    if isinstance(row.config, ModelConfig) and name.endswith("_small")
}
SHARED = [*KINDS.values(), WITH_ROUGE, "sent2vec_t5"]
"""One architecture of each encoder and decoder."""
THREE_UPDATES = (*TINY, "--max-update", 3, "--disable-validation")


@pytest.fixture(scope="module")
def workers(tmp_path_factory, annotated_data, baseline, t5_news_data, tiny_t5s):
    """The folder, and both workers' reports. Each split has an odd number of batches, so one worker runs out."""
    folder, jobs = tmp_path_factory.mktemp("workers"), {}
    jobs[WHOLE] = [annotated_data, WHOLE, folder / WHOLE, *THREE_UPDATES, "--batch-size", 30]
    jobs["stopped"] = [annotated_data, WHOLE, folder / "resumed", *THREE_UPDATES, "--batch-size", 30, "--max-update", 2]
    jobs["resumed"] = jobs["stopped"][:-2]
    stock = shutil.copytree(annotated_data, folder / "bin", ignore=shutil.ignore_patterns("*.json*", "*.model"))
    validation = ["--batch-size-valid", 3, "--valid-beam", 1, "--best-checkpoint-metric", "rougeL"]
    for arch in SHARED:
        if isinstance(ARCHITECTURES[arch].config, ModelConfig):
            job = [annotated_data, arch, folder / arch, *TINY, "--source-embeddings", baseline]
        else:
            job = [t5_news_data, arch, folder / arch, "--pretrained", tiny_t5s["untied"]]
        job += ["--max-epoch", 1, "--batch-size", 20, "--ddp-backend", "pytorch_ddp"]
        jobs[arch] = job + (validation if arch == WITH_ROUGE else ["--disable-validation", "--no-save"])
    jobs["stock"] = [stock, WITH_ROUGE, folder / "stock", *jobs[WITH_ROUGE][3:]]
    (folder / "jobs.json").write_text(json.dumps(jobs, default=str))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    loopback = next(name for _, name in socket.if_nameindex() if name.startswith("lo"))
    command = [sys.executable, "-m", "tests.fairseq_layer.worker", folder / "jobs.json", str(port)]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"GLOO_SOCKET_IFNAME": loopback}, check=True, timeout=600)
    return folder, [json.loads((folder / f"{rank}.json").read_text()) for rank in "01"]


@pytest.mark.parametrize("arch", SHARED)
def test_two_workers_share_the_examples_and_train_every_parameter(workers, arch):
    first, second = (report[arch] for report in workers[1])
    assert first["wrapper"] == "DistributedDataParallel"
    assert first["unreached"] == []
    assert first["weights"] == second["weights"]
    assert sorted(first["seen"] + second["seen"]) == list(range(60))
    assert len(second["seen"]) == 20


def test_two_workers_train_as_one_does_with_twice_the_batch(workers, annotated_data, tmp_path):
    def trained(name, batch):
        train(annotated_data, WHOLE, tmp_path / name, *THREE_UPDATES, "--batch-size", batch)
        return weights(tmp_path / name / "checkpoint_last.pt")

    together = weights(workers[0] / WHOLE / "checkpoint_last.pt")
    torch.testing.assert_close(together, trained("twice", 60), atol=1e-6, rtol=0)
    assert max((together[name] - weight).abs().max() for name, weight in trained("same", 30).items()) > 1e-3


def test_two_workers_resume_under_the_default_flags(workers):
    for report in workers[1]:
        assert report["resumed"]["weights"] == report[WHOLE]["weights"] != report["stopped"]["weights"]
        assert len(report["resumed"]["seen"]) == 30


def test_two_workers_train_and_validate_on_a_stock_folder(workers):
    stock, prepared = (workers[1][0][name] for name in ("stock", WITH_ROUGE))
    assert stock["weights"] == prepared["weights"]
    assert stock["valid"][0]["loss"] == prepared["valid"][0]["loss"]
    assert "rougeL" in stock["valid"][0]


def test_the_example_runs_from_raw_articles_to_headlines(tmp_path):
    work, flags = tmp_path / "my work", (*TINY, "--max-update", 2, "--cpu", "--valid-beam", 1)
    run_script("run.sh", EXAMPLES, work, *flags, cwd=tmp_path, folder=EXAMPLES / "own-data")
    headlines = (work / "test.hyp").read_text(encoding="utf-8").splitlines()
    assert len(headlines) == 8
    assert not any("▁" in headline for headline in headlines)
    assert headgen("collect", work / "generate-test.txt", "--data", work / "bin").text.splitlines() == headlines


def test_two_workers_log_what_one_would(workers, news_data):
    folder, (report, _) = workers
    flags = ("--task", "dual_source", "--path", folder / WITH_ROUGE / "checkpoint_best.pt", "--batch-size", 8)
    [alone], [together] = (
        fairseq("validate", news_data, *flags, "--num-workers", 0).logged("valid"),
        report[WITH_ROUGE]["valid"],
    )
    names = ("loss", "nll_loss", "rouge", "word_entropy", "sentence_entropy", "word_share", "gate_mean")
    assert [together[name] for name in names] == pytest.approx([alone[name] for name in names], abs=0.002)


def test_an_imported_package_is_registered_once_under_any_path(tmp_path):
    (tmp_path / "headgen_plugin").symlink_to(PLUGIN)
    (tmp_path / "alias").symlink_to(PLUGIN)
    (tmp_path / "cwd").mkdir()
    script = """
import sys
import headgen_plugin
assert "fairseq" not in sys.modules
from fairseq import options, tasks
found = set()
for folder in sys.argv[1:]:
    sys.argv = ["fairseq-train", "DATA", "--user-dir", folder, "--arch", "dual_att_concat"]
    found.add(tasks.TASK_REGISTRY[options.parse_args_and_arch(options.get_training_parser()).task])
print(*(task.__module__ for task in found))
"""
    folders = ["../headgen_plugin", os.path.relpath(PLUGIN, tmp_path / "cwd"), "../alias", f"{PLUGIN}/"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    printed = subprocess.check_output([sys.executable, "-c", script, *folders], cwd=tmp_path / "cwd", env=environment)
    assert printed.split() == [b"headgen_plugin.tasks.dual_source"]
