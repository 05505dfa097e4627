"""The stock fairseq commands on a folder from the stock fairseq-preprocess, with no headgen command before them."""

import shutil
from argparse import Namespace
from statistics import fmean

import numpy as np
import pytest

from headgen_plugin.desk.text.languages import language_of
from headgen_plugin.lab.evaluation.rouge import Rouge
from headgen_plugin.tasks.dual_source import DualSourceTask
from tests.fairseq_layer.commands import (
    EVERY_PART,
    QUICKLY,
    TINY,
    differing,
    fairseq,
    generate,
    headgen,
    interactive,
    train,
    weights,
)
from tests.fairseq_layer.stock import cut, preprocess, save_flat, save_padded
from tests.tiers import slow_except

LAST = "checkpoint_last.pt"
TOWNS = ("दिल्ली", "मुंबई", "जयपुर", "पटना", "भोपाल", "लखनऊ")
TOPICS = ("बाढ़", "चुनाव")
SOURCES = [f"आज {town} में बैठक हुई" for town in TOWNS for _ in TOPICS]
HEADLINES = [f"{town} में {topic}" for town in TOWNS for topic in TOPICS]
VECTORS = [np.tile(3 * np.eye(4)[index % 2], (1 + index % 3, 1)) for index in range(len(SOURCES))]
"""Only these tell a headline's last word."""
LEARN = ("--embed-dim", 24, "--hidden-dim", 24, "--init", "torch", *QUICKLY, "--adam-betas", "(0.8,0.95)")
LEARN += ("--max-update", 40, "--save-interval", 40, "--validate-interval", 40, "--no-epoch-checkpoints")
ONE_UPDATE = (*TINY, "--max-update", 1, "--disable-validation")


def make(folder, marks, *flags, splits=("train", "valid", "test"), save=save_flat, **settings):
    sides = [[cut(line, marks) for line in lines] for lines in (SOURCES, HEADLINES)]
    preprocess(folder, dict.fromkeys(splits, sides), *flags, **settings)
    for split in splits if save else ():
        save(folder, split, VECTORS)
    return folder


@pytest.fixture(scope="module")
def joined(tmp_path_factory):
    """The data, a model that copies, and the log of its training."""
    folder = tmp_path_factory.mktemp("joined")
    data = make(folder / "my bin", "sentencepiece", "--joined-dictionary")
    flags = ("--copy", "--tie-embeddings", "--length-input", "--eval-rouge", "--language", "hi")
    return data, folder / LAST, train(data, "dual_att_concat", folder, *LEARN, *flags)


@pytest.fixture(scope="module")
def separate(tmp_path_factory):
    """The same with two dictionaries, subword-nmt's marks, padded vectors and awkward suffixes."""
    folder = tmp_path_factory.mktemp("separate")
    data = make(folder / "bin", "subword_nmt", save=save_padded, suffixes=("hi-IN.bpe", "title"))
    return data, folder / LAST, train(data, "dual_att_mean", folder, *LEARN, "--eval-rouge")


@pytest.fixture
def copy(joined, tmp_path):
    return shutil.copytree(joined[0], tmp_path / "copy")


@pytest.mark.parametrize(("kind", "marks"), slow_except([("joined", "sentencepiece"), ("separate", "subword_nmt")], 0))
def test_the_three_commands_learn_from_the_words_and_the_vectors(kind, marks, request):
    data, checkpoint, log = request.getfixturevalue(kind)
    output = generate(data, checkpoint, "--batch-size", 8, "--post-process", marks)
    assert output.headlines == [lines[0][1] for lines in output.lines("H")] == HEADLINES
    assert [lines[0][0] for lines in output.lines("S")] == SOURCES
    assert generate(data, checkpoint, "--quick", "--tokenizer", "moses").headlines == HEADLINES
    flags = ("--task", "dual_source", "--path", checkpoint, "--batch-size", 8, "--num-workers", 0)
    [again], trained = fairseq("validate", data, *flags).logged("valid"), log.logged("valid")[-1]
    assert again["loss"] == pytest.approx(trained["loss"], abs=0.002)
    assert again["rouge"] == trained["rouge"] == 100


@pytest.mark.slow
def test_the_same_data_gives_the_same_loss_and_weights_by_both_routes(news_data, tmp_path):
    task, splits = DualSourceTask(Namespace(data=str(news_data))), {}
    (tmp_path / "bin").mkdir()
    for split, save in {"train": save_padded, "valid": save_flat}.items():
        task.load_dataset(split)
        dataset = task.dataset(split)
        rows = range(len(dataset))
        splits[split] = [
            [task.dictionary.string(side[row]) for row in rows] for side in (dataset.openings, dataset.headlines)
        ]
        save(tmp_path / "bin", split, [dataset.vectors[row] for row in rows])
    own_data = preprocess(tmp_path / "bin", splits, "--joined-dictionary", "--srcdict", news_data / "dict.article.txt")
    losses = {}
    for name, data in {"prepared": news_data, "stock": own_data}.items():
        flags = (*TINY, *EVERY_PART, *QUICKLY, "--max-epoch", 2, "--seed", 7, "--no-epoch-checkpoints")
        output = train(data, "dual_att_mlp", tmp_path / name, *flags)
        losses[name] = [epoch["loss"] for split in splits for epoch in output.logged(split)]
    assert losses["stock"] == losses["prepared"]
    assert len(set(losses["stock"])) == 4
    assert differing(weights(tmp_path / "stock" / LAST), weights(tmp_path / "prepared" / LAST)) == []


@pytest.mark.slow
def test_the_baseline_needs_no_vectors_and_any_bpe_will_do(tmp_path):
    data = make(tmp_path / "bin", "wordpiece", "--dataset-impl", "lazy", save=None)
    flags = ("--post-process", "wordpiece")
    log = train(data, "headgen_baseline", tmp_path, *LEARN, "--eval-rouge", "--valid-beam", 5, *flags)
    headlines = generate(data, tmp_path / LAST, *flags).headlines
    assert [headline.split()[:2] for headline in headlines] == [headline.split()[:2] for headline in HEADLINES]
    scores = Rouge(language=language_of("hi")).corpus(headlines, [[headline] for headline in HEADLINES]).items
    assert log.logged("valid")[-1]["rouge1"] == round(fmean(score["rouge1"].f1 for score in scores), 2) < 100
    typed = [cut(source, "wordpiece") for source in SOURCES]
    assert interactive(data, tmp_path / LAST, typed, tmp_path, *flags).headlines == headlines
    assert "SPLIT.vectors.npy is missing" in train(data, "dual_att_mean", tmp_path / "dual", *TINY, status=2).errors


def test_new_articles_need_no_headlines(joined, tmp_path):
    data, checkpoint, _ = joined
    flags = ("--only-source", "--srcdict", data / "dict.src.txt", "--dataset-impl", "mmap")
    new = preprocess(tmp_path / "new", {"test": [[cut(source, "sentencepiece") for source in SOURCES[:3]]]}, *flags)
    shutil.copy(data / "dict.tgt.txt", new)
    save_padded(new, "test", VECTORS[1:4])
    assert generate(new, checkpoint).headlines == [HEADLINES[1], HEADLINES[0], HEADLINES[3]]
    assert "without --only-source" in generate(new, checkpoint, "--score-reference", status=2).errors


def test_the_guarantees_hold_on_sentencepiece_s_pieces(joined):
    data, checkpoint, _ = joined
    headlines = generate(data, checkpoint, "--max-chars", 16, "--require", "बैठक", "--ban", "चुनाव").headlines
    for headline in headlines:
        assert "बैठक" in headline and "चुनाव" not in headline.split() and len(headline) <= 16


def test_sources_can_be_cut_and_vectors_ablated(joined):
    data, checkpoint, _ = joined
    output = generate(data, checkpoint, "--truncate-source", "--max-source-positions", 4)
    assert [lines[0][0] for lines in output.lines("S")[:2]] == ["आज दिल्ली"] * 2
    ablated = generate(data, checkpoint, "--ablate-vectors", "other").headlines
    assert ablated != HEADLINES
    assert [headline.split()[0] for headline in ablated] == [headline.split()[0] for headline in HEADLINES]


def test_sent2vec_reads_the_user_s_word_vectors(copy, tmp_path):
    assert "words.vec is missing" in train(copy, "sent2vec_word2vec", tmp_path, *ONE_UPDATE, status=2).errors
    (copy / "words.vec").write_text("2 4\nआज 1 2 3 4\nपटना 5 6 7 8\n", encoding="utf-8")
    train(copy, "sent2vec_word2vec", tmp_path, *ONE_UPDATE, "--copy")
    assert weights(tmp_path / LAST)["encoder.word_vectors"].tolist() == [[1, 2, 3, 4], [5, 6, 7, 8], [0] * 4]
    (copy / "words.vec").write_text("2 4\nपटना 5 6 7 8\nआज 1 2 3 4\n", encoding="utf-8")
    assert "trained with other words" in generate(copy, tmp_path / LAST, status=2).errors


def test_the_remedy_for_copying_with_two_dictionaries_works(separate, tmp_path):
    errors = train(separate[0], "dual_att_concat_small", tmp_path, *ONE_UPDATE, status=2).errors
    assert "--copy needs one dictionary" in errors and "--joined-dictionary" in errors
    train(separate[0], "dual_att_concat_small", tmp_path, *ONE_UPDATE, *errors.partition(", or add ")[2].split())
    sizes = [len(weights(tmp_path / LAST)[f"{side}.embedding.weight"]) for side in ("encoder", "decoder")]
    names = ("dict.hi-IN.bpe.txt", "dict.title.txt")
    assert sizes == [4 + len((separate[0] / name).read_bytes().splitlines()) for name in names]


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("ftsum_gate", "headgen prepare --annotate"),
        ("sent2vec_t5", "headgen prepare --pretrained google/flan-t5-small"),
    ],
)
def test_a_model_that_needs_the_raw_articles_says_so(line, remedy, joined, tmp_path):
    sizes = () if "t5" in line else TINY
    assert remedy in train(joined[0], line, tmp_path, *sizes, status=2).errors


def opened(data, split="test", **flags):
    task = DualSourceTask.setup_task(Namespace(data=str(data), **flags))
    task.reads_vectors = True
    task.load_dataset(split)
    return task


def refusal(capsys, data, split="test", **flags):
    with pytest.raises(SystemExit, match="2"):
        opened(data, split, **flags)
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        ({"grounding": True}, "--grounding must know where each word starts"),
        ({"boost": 0.1}, "--boost needs one dictionary"),
        ({"replace_unk": "@@ "}, "train with --copy"),
        ({"language_model": True}, "with headgen prepare"),
        ({"post_process": "spm"}, "no --post-process spm"),
        ({"language": "Hindi"}, "isn't a language code"),
        ({"source_lang": "de"}, "holds hi-IN.bpe-title; name one pair"),
        ({"split": "dev"}, "no dev split, only test, train, valid"),
    ],
)
def test_a_flag_that_the_data_can_t_serve_is_refused(flags, remedy, separate, capsys):
    assert remedy in refusal(capsys, separate[0], **flags)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-8])


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("test.vectors.npy", lambda path: path.unlink(), "test.vectors.npy is missing"),
        ("test.vectors.npy", lambda path: np.save(path, np.ones((12, 1, 5))), "of 5 values, and "),
        ("test.vectors.npy", lambda path: np.save(path, np.ones((9, 1, 4))), "9 articles, but the test split has 12"),
        ("dict.tgt.txt", lambda path: path.write_text("a 1\n"), "but dict.tgt.txt has only 5"),
        ("dict.tgt.txt", lambda path: path.write_text("a\n"), "dict.tgt.txt isn't a fairseq dictionary"),
        ("dict.tgt.txt", lambda path: path.unlink(), "nor dict.SRC.txt, dict.TGT.txt"),
        ("test.src-tgt.src.bin", cut_short, "test.src-tgt.src.bin or its .idx is damaged"),
        ("test.src-tgt.tgt.idx", lambda path: path.write_bytes(b"other"), "test.src-tgt.tgt.bin or its .idx"),
    ],
)
def test_a_spoilt_file_is_named(name, spoil, message, copy, capsys):
    spoil(copy / name)
    assert message in refusal(capsys, copy)


def test_sides_of_two_lengths_are_refused(tmp_path, capsys):
    preprocess(tmp_path, {"train": [SOURCES, HEADLINES[1:]]})
    assert "has 12 lines but" in refusal(capsys, tmp_path, "train")


def test_raw_text_and_a_choice_among_pairs(copy, capsys):
    make(copy, "none", "--dataset-impl", "raw", splits=["train"], suffixes=("a", "b"))
    assert "holds a-b and src-tgt" in refusal(capsys, copy)
    for source, target, lines in ("a", "b", SOURCES), ("b", "a", HEADLINES):
        task = opened(copy, "train", source_lang=source, target_lang=target)
        assert task.source_dictionary.string(task.dataset("train").input(3).tokens) == lines[3]


def test_a_checkpoint_keeps_to_its_dictionaries_and_its_vectors_width(joined, separate, copy):
    assert "with its --srcdict and --tgtdict" in generate(separate[0], joined[1], status=2).errors
    np.save(copy / "train.vectors.npy", np.ones((12, 1, 5)))
    assert "of 4 values, and " in generate(copy, joined[1], status=2).errors


def test_export_says_what_a_bundle_needs(joined, news_data, tmp_path):
    data, checkpoint, _ = joined
    for folder, remedy in (data, "headgen prepare"), (news_data, "train on this folder"):
        assert remedy in headgen("export", checkpoint, "--data", folder, "--out", tmp_path / "out", status=2).errors
