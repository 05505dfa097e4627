"""What the scripts hand to headgen, which here is a stand-in."""

import os
import shlex
from functools import partial
from pathlib import Path

import pytest

from tests.scripts.shell import calls, script, stand_in, value


@pytest.fixture
def run(tmp_path):
    stand_in(tmp_path / "my venv" / "bin" / "headgen", 'exit "${STATUS:-0}"')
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
    ("line", "variables", "options"),
    [
        ("pipeline.sh corpus work abs", "PREPARE GENERATE", []),
        ("finetune.sh fast corpus work", "PREPARE WRITE", []),
        ("distill.sh best corpus work abs", "PASSAGES WRITE PREPARE", []),
        ("compare.sh corpus work abs --seeds 2", "PREPARE GENERATE REPORT", ["--size=small", "--study="]),
        ("reproduce_thesis.sh giga duc work", "PREPARE GENERATE", ["--splits=giga", "--systems=abs ras_lstm"]),
    ],
)
def test_operands_and_variables_reach_the_command(run, tmp_path, line, variables, options):
    name, *operands = line.split()
    settings = {f"{variable}_FLAGS": variable for variable in variables.split()}
    run(name, *operands, "--ban", "a b", SIZE="small", STUDY="", SYSTEMS="abs ras_lstm", STATUS=3, status=3, **settings)
    flags = [f"--{variable.lower()}-flags='{variable}' " for variable in variables.split()]
    command = name.removesuffix(".sh").replace("_", "-")
    assert calls(tmp_path, "headgen") == [[command, *flags, *options, *operands, "--ban", "a b"]]


def test_a_variable_is_read_as_the_shell_reads_a_command_line(run, tmp_path):
    (tmp_path / "my ü.txt").touch()
    run("compare.sh", "corpus", "work", PREPARE_FLAGS="""--a ~/x *.txt "it's & \\ $WORD" ''""", HOME="/h", WORD="so")
    [[_, flags, *rest]] = calls(tmp_path, "headgen")
    assert shlex.split(flags.partition("=")[2]) == ["--a", "/h/x", "my ü.txt", "it's & \\ so", ""]
    assert rest == ["--generate-flags=", "--report-flags=", "corpus", "work"]
    assert "WRITE_FLAGS can't be read" in run("finetune.sh", "a", "b", "c", WRITE_FLAGS="'open", status=2).stderr


def test_the_recipes_train_through_the_workflows(run, tmp_path):
    stand_in(tmp_path / "my venv" / "bin" / "python")
    run("recipes/fast.sh", "corpus", "work", "press")
    assert [call[0] for call in calls(tmp_path, "headgen")] == ["prepare", "train-step", "prepare", "export"]
    [[out, headlines, *_, press]] = calls(tmp_path, "python", "-m", "headgen_plugin.lab.prepare.written_pairs")
    assert (out, Path(headlines).is_file(), press) == ("work/train.jsonl", True, "press")
    run("recipes/best.sh", "corpus", "work", "press=9")
    train, valid = calls(tmp_path, "python", "-m", "headgen_plugin.lab.prepare.tuning_pairs")
    assert (train[0], train[-1], valid[0]) == ("work/train.jsonl", "press=9", "work/valid.jsonl")
    run("recipes/teacher.sh", "corpus", "work")
    fast, best, teacher = calls(tmp_path, "headgen", "train-step")
    assert (fast[1], best[1], teacher[1]) == ("dual_att_concat_small", "sent2vec_t5", "sent2vec_t5")


def test_the_slurm_job_starts_one_launcher_for_each_machine(run, tmp_path):
    stand_in(tmp_path / "my venv" / "bin" / "srun")
    stand_in(tmp_path / "my venv" / "bin" / "scontrol", "echo first; echo second")
    slurm = {"SLURM_JOB_NODELIST": "a[1-2]", "SLURM_NNODES": 2, "SLURM_GPUS_ON_NODE": 4, "SLURM_JOB_ID": 7}
    slurm["SLURM_CPUS_PER_TASK"] = 16
    run("slurm.sh", "my data", "my model", "--arch", "abs", PATH=f"my venv/bin:{os.environ['PATH']}", **slurm)
    [launch] = calls(tmp_path, "srun")
    assert [value(launch, flag) for flag in ("--nnodes", "--nproc-per-node", "--distributed-world-size")] == list("248")
    assert value(launch, "--rdzv-endpoint").startswith("first:")
    assert (value(launch, "--save-dir"), launch[-2:]) == ("my model", ["--arch", "abs"])
    assert launch[:3] == ["--cpus-per-task", "16", "torchrun"]
