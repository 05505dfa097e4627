"""Which commands the scripts run, and when they refuse to. The commands are stand-ins, so this is quick."""

import os
import shutil
from functools import partial
from typing import get_args

import pytest

from headgen_plugin.lab.nn.architectures import THESIS_SYSTEMS
from headgen_plugin.lab.nn.config import T5Config
from headgen_plugin.lab.report.findings import ABLATIONS, RECALL
from headgen_plugin.lab.vectors.ablation import Ablation
from tests.scripts.shell import calls, real_python, script, stand_in, value

HEADGEN = """
if [[ $1 == prepare ]]; then
    while [[ $1 != --out ]]; do shift; done
    mkdir -p "$2" && cp "my corpus/train.jsonl" "$2/train.a.bin" && touch "$2/doc2vec.json"
    cp "my corpus/test.jsonl" "$2/test.records.jsonl"
else
    echo "$1"
fi
"""
TRAIN = """
while [[ $1 != --save-dir ]]; do shift; done
touch "$2/checkpoint_last.pt" "$2/checkpoint_best.pt"
echo log
exit "${TRAIN_STATUS:-0}"
"""
PLACES = ("my corpus", "my work")


@pytest.fixture
def run(tmp_path):
    commands = {"headgen": HEADGEN, "fairseq-train": TRAIN, "fairseq-generate": 'exit "${GENERATE_STATUS:-0}"'}
    for name, body in (commands | {"python3": real_python()}).items():
        stand_in(tmp_path / "my venv" / "bin" / name, body)
    (tmp_path / "my corpus").mkdir()
    for name in "train.jsonl", "train.more.jsonl", "valid.jsonl", "test.jsonl":
        (tmp_path / "my corpus" / name).write_text(name)
    return partial(script, cwd=tmp_path, HEADGEN_VENV="my venv")


@pytest.mark.parametrize(
    "line",
    [
        "install.sh now",
        "demo.sh fast best",
        "demo.sh --fast",
        "pipeline.sh corpus",
        "compare.sh corpus",
        "pipeline.sh corpus --max-epoch 1",
        "finetune.sh fast corpus",
        "distill.sh best corpus",
        "reproduce_thesis.sh gigaword duc",
    ],
)
def test_bad_arguments_print_the_usage_line(run, line):
    name = line.split()[0]
    usage = run(name, "--help").stdout
    assert usage.startswith("usage: ") and name in usage
    assert run(*line.split(), status=2).stderr == usage


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pipeline.sh", *PLACES, "dual_att"], "there is no architecture dual_att; choose one of: headgen_baseline"),
        (["pipeline.sh", "elsewhere", "my work"], "there is no elsewhere/train.*"),
        (["finetune.sh", "absent", *PLACES], "absent is not a bundle"),
        (["distill.sh", "absent", *PLACES], "absent is not a bundle"),
        (["reproduce_thesis.sh", "my corpus", "absent", "my work"], "absent is not a folder"),
        (["reproduce_thesis.sh", "my corpus", *PLACES], "set SPLITS_DIR"),
    ],
)
def test_a_mistake_is_named_before_any_work(run, tmp_path, arguments, message):
    assert message in run(*arguments, status=2).stderr
    assert not (tmp_path / "my work").exists()


def test_fine_tuning_does_not_replace_the_bundle_that_it_starts_from(run, tmp_path):
    (tmp_path / "my work" / "bundle").mkdir(parents=True)
    assert "choose another WORK_DIR" in run("finetune.sh", "./my work/bundle", *PLACES, status=2).stderr


def test_flags_reach_their_commands_and_only_the_table_is_printed(run, tmp_path):
    flags = {"PREPARE_FLAGS": "--article-column 'body text'", "GENERATE_FLAGS": '--require "New Town"'}
    assert run("pipeline.sh", *PLACES, "--lr", 0.5, **flags).stdout == "table\n"
    [prepare], [train] = calls(tmp_path, "headgen", "prepare"), calls(tmp_path, "fairseq-train")
    assert prepare[:3] == ["--train", "my corpus/train.jsonl", "my corpus/train.more.jsonl"]
    assert prepare[-2:] == ["--article-column", "body text"]
    assert (value(train, "--arch"), train[-2:]) == ("dual_att_concat_small", ["--lr", "0.5"])
    assert calls(tmp_path, "fairseq-generate")[0][-4:] == ["--grounding", "--well-formed", "--require", "New Town"]


def test_training_is_continued_after_a_failure_or_with_new_flags_and_otherwise_skipped(run, tmp_path):
    run("pipeline.sh", *PLACES, TRAIN_STATUS=137, status=137)
    assert calls(tmp_path, "fairseq-generate") == []
    for flags, trainings in [((), 2), ((), 2), (("--max-epoch", 20), 3)]:
        run("pipeline.sh", *PLACES, *flags)
        assert len(calls(tmp_path, "fairseq-train")) == trainings


def test_a_model_of_other_articles_is_not_passed_off_as_trained(run, tmp_path):
    run("pipeline.sh", *PLACES)
    (tmp_path / "my corpus" / "train.jsonl").write_text("other articles")
    assert "was trained on other data" in run("pipeline.sh", *PLACES, status=2).stderr
    shutil.rmtree(tmp_path / "my work" / "dual_att_concat_small" / "checkpoints")
    run("pipeline.sh", *PLACES)
    assert len(calls(tmp_path, "fairseq-train")) == 2


def test_a_failed_search_leaves_the_earlier_headlines(run, tmp_path):
    run("pipeline.sh", *PLACES)
    run("pipeline.sh", *PLACES, GENERATE_STATUS=1, status=1)
    assert len(calls(tmp_path, "headgen", "score")) == 1
    assert (tmp_path / "my work" / "dual_att_concat_small" / "test.hyp").read_text() == "collect\n"


def test_wemb_gets_a_baseline_of_its_size_unless_one_is_given(run, tmp_path):
    run("pipeline.sh", *PLACES, "sent2vec_wemb_small")
    run("pipeline.sh", "my corpus", "other work", "sent2vec_wemb", "--source-embeddings=mine.pt")
    baseline, small, given = calls(tmp_path, "fairseq-train")
    assert value(baseline, "--arch") == "headgen_baseline_small"
    assert value(small, "--source-embeddings") == f"{value(baseline, '--save-dir')}/checkpoint_best.pt"
    assert (value(given, "--arch"), given[-1]) == ("sent2vec_wemb", "--source-embeddings=mine.pt")


@pytest.mark.parametrize(("flags", "model"), [([], T5Config.pretrained), (["--pretrained", "my t5"], "my t5")])
def test_t5_gets_data_in_its_own_subwords(run, tmp_path, flags, model):
    run("pipeline.sh", *PLACES, "sent2vec_t5", *flags)
    assert value(calls(tmp_path, "headgen", "prepare")[0], "--pretrained") == model


def test_the_thesis_run_trains_six_systems_once_and_tabulates_both_test_sets(run, tmp_path):
    for split in "train", "valid", "test":
        (tmp_path / f"{split}.splits").touch()
    run("reproduce_thesis.sh", "my corpus", *PLACES, SPLITS_DIR=".")
    assert [value(train, "--arch") for train in calls(tmp_path, "fairseq-train")] == list(THESIS_SYSTEMS)
    searches = calls(tmp_path, "fairseq-generate")
    assert [search[0] for search in searches] == ["my work/data", "my work/duc2004"] * 6
    assert all(search[-3:] == ["--beam", "5", "--unnormalized"] for search in searches)
    for table, name in zip(calls(tmp_path, "headgen", "table"), ["duc2004", "score"], strict=True):
        assert table[2:] == [f"{arch}=my work/{arch}/{name}.json" for arch in THESIS_SYSTEMS]


def test_compare_trains_the_six_once_and_studies_one(run, tmp_path):
    run("compare.sh", *PLACES, "--max-epoch", 1, SIZE="small")
    trained = [value(call, "--arch") for call in calls(tmp_path, "fairseq-train")]
    assert trained == [f"{name}_small" for name in THESIS_SYSTEMS]
    studied = [call[-2:] for call in calls(tmp_path, "fairseq-generate") if "dual_att_concat" in value(call, "--path")]
    assert [" ".join(flags) for flags in studied[1:]] == [
        *(f"--ablate-vectors {name}" for name in get_args(Ablation)),
        *("--boost 0.1", "--boost 1", "--min-chars 75"),
    ]
    written = {path.name for path in (tmp_path / "my work" / "dual_att_concat_small").glob("*.hyp")}
    assert written == {"test.hyp", *(f"test.{name}.hyp" for name in ABLATIONS | RECALL)}
    assert calls(tmp_path)[-1] == ["headgen", "report", "my work", "--out", "my work/report.html"]

    (tmp_path / "calls").unlink()
    run("compare.sh", *PLACES, "--max-epoch", 1, SIZE="small")
    assert calls(tmp_path, "fairseq-train") == calls(tmp_path, "fairseq-generate") == []


def test_compare_runs_the_untrained_systems_and_annotates_for_those_that_need_it(run, tmp_path):
    run("compare.sh", *PLACES, "lead", "bm25")
    assert calls(tmp_path, "fairseq-train") == []
    assert value(calls(tmp_path, "headgen", "bm25")[0], "--train") == "my work/data/train.records.jsonl"
    for name in "lead", "bm25":
        assert (tmp_path / "my work" / name / "test.hyp").read_text() == f"{name}\n"
    run("compare.sh", *PLACES, "ftsum_gate_small")
    assert ["--annotate" in call for call in calls(tmp_path, "headgen", "prepare")] == [False, True]


def test_the_slurm_job_starts_one_launcher_for_each_machine(run, tmp_path):
    stand_in(tmp_path / "my venv" / "bin" / "srun")
    stand_in(tmp_path / "my venv" / "bin" / "scontrol", "echo first; echo second")
    slurm = {"SLURM_JOB_NODELIST": "a[1-2]", "SLURM_NNODES": 2, "SLURM_GPUS_ON_NODE": 4, "SLURM_JOB_ID": 7}
    run("slurm.sh", "my data", "my model", "--arch", "abs", PATH=f"my venv/bin:{os.environ['PATH']}", **slurm)
    [launch] = calls(tmp_path, "srun")
    assert [value(launch, flag) for flag in ("--nnodes", "--nproc-per-node", "--distributed-world-size")] == list("248")
    assert value(launch, "--rdzv-endpoint").startswith("first:")
    assert (value(launch, "--save-dir"), launch[-2:]) == ("my model", ["--arch", "abs"])


def test_compare_decodes_again_for_a_new_model_or_test_set(run, tmp_path):
    run("compare.sh", *PLACES, "dual_att_mean")
    for changed in "my work/dual_att_mean/checkpoints/checkpoint_best.pt", "my corpus/test.jsonl":
        (tmp_path / "calls").unlink()
        (tmp_path / changed).write_text("changed")
        run("compare.sh", *PLACES, "dual_att_mean", STUDY="")
        assert len(calls(tmp_path, "fairseq-generate")) == 8
    assert "STUDY names other" in run("compare.sh", *PLACES, STUDY="other", status=2).stderr
