"""Which commands the workflows run, and when they refuse to. The commands are stand-ins, so this is quick."""

import json
import shlex
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headgen_plugin.desk.bundle.folder import Bundle
from headgen_plugin.lab.nn.architectures import ARCHITECTURES, THESIS_SYSTEMS
from headgen_plugin.lab.nn.config import T5Config
from headgen_plugin.lab.report.findings import ABLATIONS, RECALL
from headgen_plugin.lab.vectors.ablation import Ablation
from headgen_plugin.lab.workflows import commands, training
from headgen_plugin.lab.workflows.flags import flag_value
from headgen_plugin.lab.workflows.stamps import cksum
from tests.fairseq_layer.commands import headgen
from tests.prepare.running import FIXTURES
from tests.scripts.shell import value

PLACES = ("my corpus", "my work")
SMALL = Path("my work", "dual_att_concat_small")


class StandIns:
    """Notes each command, and leaves the files that the next one looks for."""

    def __init__(self):
        self.noted, self.statuses = [], {}

    def run(self, *arguments, status=0):
        self.noted.clear()
        return headgen(*arguments, status=status)

    def calls(self, name):
        return [words[1:] for words in self.noted if words[0] == name]

    def headgen(self, words):
        self.noted.append(words)
        if words[0] == "prepare":
            data = Path(value(words, "--out"))
            data.mkdir(parents=True, exist_ok=True)
            shutil.copy("my corpus/train.jsonl", data / "train.a.bin")
            shutil.copy("my corpus/test.jsonl", data / "test.records.jsonl")
            (data / "doc2vec.json").write_text("{}")
        elif "--overwrite" in words:
            Path(value(words, "--out")).touch()
        print(words[0])

    def fairseq(self, module, words, logs):
        name = module.removeprefix("fairseq_cli.")
        self.noted.append([name, *words])
        if name == "train":
            epochs = 2 if self.statuses.get(name) else int(flag_value("--max-epoch", words) or 4)
            progress = json.dumps([int(flag_value("--seed", words) or 1), epochs, 10 * epochs])
            for file in training.BEST, training.LAST:
                Path(value(words, "--save-dir"), file).write_text(progress)
        return self.statuses.get(name, 0)


@pytest.fixture
def world(tmp_path, monkeypatch):
    world, real = StandIns(), commands.Commands
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(commands, "Commands", lambda _, flags: real(world.headgen, flags))
    monkeypatch.setattr(commands, "run_module", world.fairseq)
    monkeypatch.setattr(training, "read_progress", lambda path: training.Progress(*json.loads(path.read_text())))
    Path("my corpus").mkdir()
    for name in "train.jsonl", "train.more.jsonl", "valid.jsonl", "test.jsonl":
        Path("my corpus", name).write_text(name)
    return world


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pipeline", *PLACES, "dual_att"], "there is no architecture dual_att; choose one of: headgen_baseline"),
        (["pipeline", *PLACES, "abs", "abs_bow"], "abs_bow is one operand too many"),
        (["pipeline", "my corpus", "--max-epoch", 1], "Give every operand, and then the flags"),
        (["pipeline", *PLACES, "--prepare-flags", "'open"], "--prepare-flags can't be read"),
        (["pipeline", "elsewhere", "my work"], "there is no elsewhere/train.*"),
        (["finetune", "absent", *PLACES], "absent is not a bundle"),
        (["finetune", "./my work/bundle", *PLACES], "choose another WORK_DIR"),
        (["distill", "absent", *PLACES], "absent is not a bundle"),
        (["compare", *PLACES, "--study", "other"], "--study names other"),
        (["compare", *PLACES, "--seed", "x"], "--seed is x; give a whole number"),
        (["compare", *PLACES, "abs", "sent2vec_t5"], "give it a WORK_DIR of its own"),
        (["reproduce-thesis", "my corpus", "absent", "my work"], "absent is not a folder"),
        (["reproduce-thesis", "my corpus", *PLACES], "set SPLITS_DIR"),
    ],
)
def test_a_mistake_is_named_before_any_work(world, arguments, message):
    assert message in world.run(*arguments, status=2).errors
    assert not Path("my work").exists()


def test_flags_reach_their_commands_which_are_shown_and_only_the_table_is_printed(world):
    flags = "--prepare-flags", "--article-column 'body text'", "--generate-flags", '--require "New Town"'
    done = world.run("pipeline", *PLACES, "--lr", 0.5, *flags, "--clip-norm", -1)
    assert done.text == "table\n"
    [prepare], [train] = world.calls("prepare"), world.calls("train")
    assert prepare[:3] == ["--train", "my corpus/train.jsonl", "my corpus/train.more.jsonl"]
    assert prepare[-2:] == ["--article-column", "body text"]
    assert (value(train, "--arch"), train[-4:]) == (SMALL.name, ["--lr", "0.5", "--clip-norm", "-1"])
    assert world.calls("generate")[0][-4:] == ["--grounding", "--well-formed", "--require", "New Town"]
    assert f"+ fairseq-train {shlex.join(train)}\n" in done.errors


def test_training_is_continued_after_a_failure_or_for_longer_and_otherwise_skipped(world):
    world.statuses["train"] = -9
    world.run("pipeline", *PLACES, "--max-epoch", 50, status=137)
    assert world.calls("generate") == []
    world.statuses.clear()
    for flags, trainings in [("", 1), ("", 0), ("--seed=1 --log-interval 5", 0), ("--max-epoch 20", 1)]:
        world.run("pipeline", *PLACES, *flags.split())
        assert len(world.calls("train")) == trainings


@pytest.mark.parametrize("status", [0, 1])
@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("--seed 1", "--seed 2", "with --seed 1, and this run has --seed 2"),
        ("--seed 2", "", "with --seed 2, and this run has --seed 1"),
        ("--lr 0.1", "--lr=0.2 --max-epoch 9", "with --lr 0.1, and this run has --lr 0.2"),
        ("--no-copy", "", "with --no-copy, and this run has no --no-copy"),
        ("--ban a --ban b", "--ban b", "with --ban a --ban b, and this run has --ban b"),
        ("--patience 5", "--patience 2", "this run has --patience 2"),
        ("", "--max-epoch 1", "past this run's --max-epoch 1"),
        ("", "--max-update 5", "past this run's --max-update 5"),
        ("", "--save-dir x", "the workflow sets --save-dir"),
    ],
)
def test_a_changed_flag_never_gets_the_old_model(world, status, first, second, message):
    world.statuses["train"] = status
    world.run("pipeline", *PLACES, *first.split(), status=status)
    assert message in world.run("pipeline", *PLACES, *second.split(), status=2).errors
    assert [words[0] for words in world.noted] == ["prepare"]


def test_a_model_of_other_articles_is_not_passed_off_as_trained(world):
    world.run("pipeline", *PLACES)
    Path("my corpus/train.jsonl").write_text("other articles")
    assert "was trained on other data" in world.run("pipeline", *PLACES, status=2).errors
    shutil.rmtree(SMALL / "checkpoints")
    world.run("pipeline", *PLACES)
    assert len(world.calls("train")) == 1


def test_the_record_of_a_run_holds_no_absolute_path_but_tells_two_apart(world, tmp_path):
    world.run("pipeline", *PLACES, "--embeddings-from", tmp_path / "a" / "glove.txt")
    assert str(tmp_path) not in (SMALL / "checkpoints" / "flags.json").read_text()
    world.run("pipeline", *PLACES, "--embeddings-from", tmp_path / "b" / "glove.txt", status=2)


def posix_cksum(*paths):
    content = b"".join(Path(path).read_bytes() for path in paths)
    return subprocess.run(["cksum"], input=content, capture_output=True, check=True).stdout.decode().strip()


@given(st.lists(st.binary(max_size=300), max_size=3))
def test_the_checksum_is_that_of_posix(tmp_path_factory, contents):
    paths = [tmp_path_factory.getbasetemp() / f"part-{number}" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    assert cksum(paths) == posix_cksum(*paths)


def as_release_0_1_left_it(folder, flags, *start):
    (folder / "checkpoints" / "flags.json").unlink()
    origin = posix_cksum("my work/data/train.a.bin", "my work/data/doc2vec.json", *start)
    (folder / "checkpoints" / "origin").write_text(f"{origin}\n")
    if flags is not None:
        (folder / "checkpoints" / "finished").write_text(f"{origin} {flags}\n")


def test_a_comparison_that_release_0_1_finished_is_not_done_again(world):
    arguments = "compare", *PLACES, "sent2vec_wemb", "--ban", "a b", "--study", "", "--generate-flags", "--ban 'c d'"
    world.run(*arguments)
    folder = Path("my work/sent2vec_wemb")
    as_release_0_1_left_it(Path("my work/headgen_baseline"), "--ban a b")
    as_release_0_1_left_it(folder, "--ban a b --source-embeddings /old/checkpoints/checkpoint_best.pt")
    origin = posix_cksum("my work/data/test.records.jsonl", folder / "checkpoints" / training.BEST)
    (folder / "test.origin").write_text(f'{origin} --ban "c d"\n')
    world.run(*arguments)
    assert world.calls("train") == world.calls("generate") == []
    assert "this run has --lr 1" in world.run(*arguments, "--lr", 1, status=2).errors


@pytest.mark.parametrize(("finished", "trainings"), [(None, 1), ("--from-bundle fast --lr 1", 0)])
def test_a_fine_tuning_that_release_0_1_began_goes_on_with_its_own_seed(world, finished, trainings):
    world.run("finetune", "fast", *PLACES, "--lr", 1)
    as_release_0_1_left_it(Path("my work"), finished, Bundle("fast").weights_file)
    assert "with --seed 1" in world.run("finetune", "fast", *PLACES, "--lr", 1, "--seed", 2, status=2).errors
    world.run("finetune", "fast", *PLACES, "--lr", 1)
    assert len(world.calls("train")) == trainings
    assert "from another model" in world.run("finetune", "best", *PLACES, "--lr", 1, status=2).errors


def test_a_failed_search_leaves_the_earlier_headlines(world):
    world.run("pipeline", *PLACES)
    world.statuses["generate"] = 1
    assert "fairseq-generate failed" in world.run("pipeline", *PLACES, status=1).errors
    assert world.calls("score") == []
    assert (SMALL / "test.hyp").read_text() == "collect\n"


def test_wemb_gets_a_baseline_of_its_size_unless_one_is_given(world):
    world.run("pipeline", *PLACES, "sent2vec_wemb_small")
    baseline, small = world.calls("train")
    assert value(baseline, "--arch") == "headgen_baseline_small"
    assert value(small, "--source-embeddings") == f"{value(baseline, '--save-dir')}/checkpoint_best.pt"
    world.run("pipeline", "my corpus", "other work", "sent2vec_wemb", "--source-embeddings=mine.pt")
    [given] = world.calls("train")
    assert (value(given, "--arch"), given[-1]) == ("sent2vec_wemb", "--source-embeddings=mine.pt")


@pytest.mark.parametrize("workflow", ["pipeline", "compare", "distill fast"])
@pytest.mark.parametrize(("flags", "model"), [([], T5Config.pretrained), (["--pretrained", "my t5"], "my t5")])
def test_t5_gets_data_in_its_own_subwords(world, workflow, flags, model):
    world.run(*workflow.split(), *PLACES, "sent2vec_t5", *flags)
    assert value(world.calls("prepare")[0], "--pretrained") == model


def test_the_teacher_titles_again_only_with_other_flags(world):
    for flags, labellings in [("--beam 2", 1), ("--beam  '2'", 0), ("--beam 3", 1)]:
        world.run("distill", "fast", *PLACES, "--write-flags", flags)
        assert len(world.calls("write")) == labellings


def test_the_thesis_run_trains_six_systems_once_and_tabulates_both_test_sets(world):
    for split in "train", "valid", "test":
        Path(f"{split}.splits").touch()
    world.run(
        "reproduce-thesis", "my corpus", FIXTURES / "duc2004", "my work", "--splits", ".", "--prepare-flags", "-x"
    )
    assert ["-x" in call for call in world.calls("prepare")] == [True, False]
    assert [value(train, "--arch") for train in world.calls("train")] == list(THESIS_SYSTEMS)
    searches = world.calls("generate")
    assert [search[0] for search in searches] == ["my work/data", "my work/duc2004"] * 6
    assert all(search[-3:] == ["--beam", "5", "--unnormalized"] for search in searches)
    for table, name in zip(world.calls("table"), ["duc2004", "score"], strict=True):
        assert table[2:] == [f"{arch}=my work/{arch}/{name}.json" for arch in THESIS_SYSTEMS]


def test_compare_trains_the_six_once_and_studies_one(world):
    world.run("compare", *PLACES, "--max-epoch", 1, "--size", "small")
    assert [value(call, "--arch") for call in world.calls("train")] == [f"{name}_small" for name in THESIS_SYSTEMS]
    studied = [call[-2:] for call in world.calls("generate") if "dual_att_concat" in value(call, "--path")]
    assert [" ".join(flags) for flags in studied[1:]] == [
        *(f"--ablate-vectors {name}" for name in get_args(Ablation)),
        *("--boost 0.1", "--boost 1", "--min-chars 75"),
    ]
    assert {path.name for path in SMALL.glob("*.hyp")} == {
        "test.hyp",
        *(f"test.{key}.hyp" for key in ABLATIONS | RECALL),
    }
    assert world.noted[-1] == ["report", "my work", "--out", "my work/report.html"]

    world.run("compare", *PLACES, "--max-epoch", 1, "--size", "small")
    assert world.calls("train") == world.calls("generate") == []


def test_compare_runs_the_untrained_systems_and_annotates_for_those_that_need_it(world):
    world.run("compare", *PLACES, "lead", "bm25", "--seeds", 3)
    assert world.calls("train") == [] and "--annotate" not in world.calls("prepare")[0]
    assert value(world.calls("bm25")[0], "--train") == "my work/data/train.records.jsonl"
    for name in "lead", "bm25":
        assert Path("my work", name, "test.hyp").read_text() == f"{name}\n"
    for system in "ftsum_gate_small", "lead":
        world.run("compare", *PLACES, system)
        assert "--annotate" in world.calls("prepare")[0]


def test_compare_takes_an_architecture_from_outside(world, monkeypatch):
    monkeypatch.setitem(ARCHITECTURES, "mine", replace(ARCHITECTURES["feature_rich"]))
    world.run("compare", *PLACES, "mine")
    assert value(world.calls("train")[0], "--arch") == "mine" and "--annotate" in world.calls("prepare")[0]


def test_compare_decodes_again_for_a_new_model_test_set_or_search(world):
    arguments = "compare", *PLACES, "dual_att_mean", "--study", ""
    world.run(*arguments[:-2])
    for changed in "my work/dual_att_mean/checkpoints/checkpoint_best.pt", "my corpus/test.jsonl":
        Path(changed).write_text("changed")
        world.run(*arguments)
        assert len(world.calls("generate")) == 8
    world.run("pipeline", *PLACES, "dual_att_mean", "--generate-flags", "--beam 1")
    world.run(*arguments)
    assert len(world.calls("generate")) == 1
    world.run(*arguments, "--generate-flags", "--beam 1")
    assert len(world.calls("generate")) == 8


def test_each_seed_has_a_folder_and_a_baseline_of_its_own_and_all_keep_one_budget(world):
    def trained(*flags):
        world.run("compare", *PLACES, "sent2vec_wemb_small", "--seed", 5, *flags)
        return [(flag_value("--seed", call), value(call, "--save-dir")) for call in world.calls("train")]

    assert len(trained()) == 2
    folders = [f"my work/{arch}_small/seed-6/checkpoints" for arch in ("headgen_baseline", "sent2vec_wemb")]
    assert trained("--seeds", 2) == [("6", folder) for folder in folders]
    assert value(world.calls("train")[1], "--source-embeddings").startswith(folders[0])
    assert len(world.calls("generate")) == 1
    world.run("pipeline", *PLACES, "sent2vec_wemb_small", "--seed", 5, "--max-epoch", 8)
    assert training.uneven_flags(Path("my work/sent2vec_wemb_small")) == ["--max-epoch"]
    assert [seed for seed, _ in trained("--max-epoch", 9)] == ["5", "5", "6", "6"]
    assert training.uneven_flags(Path("my work/sent2vec_wemb_small")) == []
    assert "has --seed 6 already" in world.run("compare", *PLACES, "sent2vec_wemb_small", "--seed", 6, status=2).errors


def test_compare_refuses_a_changed_flag_before_it_trains_anything(world):
    world.run("compare", *PLACES, "abs")
    world.run("compare", *PLACES, "abs_bow", "abs", "--lr", 1, status=2)
    assert world.calls("train") == []


def test_a_real_process_s_output_reaches_every_log_and_its_status_is_returned(tmp_path):
    (tmp_path / "in.json").write_text('"Zürich"', encoding="utf-8")
    with (tmp_path / "a").open("w", encoding="utf-8") as one, (tmp_path / "b").open("w", encoding="utf-8") as other:
        assert commands.run_module("json.tool", ["--no-ensure-ascii", str(tmp_path / "in.json")], [one, other]) == 0
        assert commands.run_module("json.tool", ["--no-such-flag"], []) == 2
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() == '"Zürich"\n'.encode()
