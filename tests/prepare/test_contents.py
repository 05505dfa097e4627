"""What ends up in a data directory."""

import gzip
import shutil

import numpy as np
import pytest

from headgen_plugin.desk.text.segmenting import segment
from headgen_plugin.errors import UserError
from headgen_plugin.lab.prepare.directory import DICTIONARY, DataDirectory
from tests.fairseq_layer.commands import EXAMPLES, examples
from tests.prepare.running import FIXTURES, binarized, column, contents, corpus, decoded, prepare

TRAIN = ("--train", EXAMPLES / "train.jsonl")
UNFIT = [
    {"id": "no article", "article": "", "headline": "Port shuts"},
    {"id": "dots", "article": " ... ", "headline": "Port shuts"},
    {"id": "no headline", "article": "The port shut.", "headline": None},
    {"id": "summary", "article": "The port shut.", "headline": "word " * 61},
]
ENDLESS = {"id": "endless", "article": "the port shut and nobody knows why", "headline": "port shuts"}


def assert_stored_as_when_writing(data, split, articles):
    inputs, store = data.pipeline.inputs([segment(text).sentences for text in articles]), data.vectors(split)
    assert binarized(data, split, "article") == [item.tokens for item in inputs]
    for index, item in enumerate(inputs):
        np.testing.assert_array_equal(store[index], item.vectors, strict=True)
    assert np.isfinite(store.vectors).all()


@pytest.mark.parametrize("split", ["train", "valid", "test"])
def test_a_model_trains_on_the_inputs_that_it_gets_when_writing(prepared, split):
    records = examples(split)
    assert_stored_as_when_writing(prepared, split, [record["article"] for record in records])
    assert prepared.vectors(split).vectors.any(axis=1).all()
    assert column(prepared, split, "id") == [record["id"] for record in records]
    assert prepared.references(split) == [[record["headline"]] for record in records]
    headlines = decoded(prepared, split, "headline")
    assert list(map(str.lower, headlines)) == [record["headline"].lower() for record in records]


def test_fairseq_and_the_subword_model_agree_on_every_id(prepared):
    from fairseq.data import Dictionary

    assert Dictionary.load(str(prepared.folder / DICTIONARY)).symbols == prepared.pipeline.subwords.pieces


def test_the_manifest_lists_every_file_and_no_path(prepared):
    files = contents(prepared.folder)
    assert files.keys() == {"manifest.json", *prepared.manifest["checksums"]}
    assert not any(str(path).encode() in b"".join(files.values()) for path in (EXAMPLES, prepared.folder.parent))


def test_unfit_pairs_are_dropped_and_counted_but_keep_their_place_in_a_test_set(tmp_path):
    long = {"id": "long", "article": "The port shut. " * 101, "headline": "Port shuts"}
    records = [*UNFIT, ENDLESS, long]
    path = corpus(tmp_path / "odd.jsonl", records)
    data, printed, _ = prepare(tmp_path / "data", *TRAIN, path, "--valid", path, "--test", path)
    dropped = {"empty_article": 2, "empty_headline": 1, "long_headline": 1}
    assert data.manifest["counts"]["valid"] == {"kept": 2, "sentences": 101, "cut": 1, "dropped": dropped}
    assert (data.size("train"), data.manifest["counts"]["train"]["dropped"]) == (len(examples("train")) + 2, dropped)
    assert printed.splitlines()[1] == (
        "valid: 2 articles, 101 sentences, 2 dropped: empty_article, 1 dropped: empty_headline, "
        "1 dropped: long_headline, 1 cut short"
    )
    assert column(data, "test", "id") == [record["id"] for record in records]
    assert_stored_as_when_writing(data, "test", [record["article"] for record in records])


def test_a_test_set_of_empty_articles_has_no_vectors(prepared, tmp_path):
    path = corpus(tmp_path / "empty.jsonl", UNFIT[:1] * 2)
    data = prepare(tmp_path / "data", "--like", prepared.folder, "--test", path).data
    assert [data.vectors("test")[index].shape for index in range(data.size("test"))] == [(0, 8)] * 2


def test_odd_line_breaks_and_surrogates_leave_records_aligned(prepared, tmp_path):
    marks = ["\r", "\u2028", "\x85", "\x0b", "\x1c", "\n", " \ud800"]
    records = [
        {"article": f"Port{mark}number {index} shut.", "headline": f"Port{mark}{index}"}
        for index, mark in enumerate(marks)
    ]
    path = corpus(tmp_path / "breaks.jsonl", records)
    data = prepare(tmp_path / "data", "--like", prepared.folder, "--test", path).data
    assert decoded(data, "test", "article") == [f"Port number {index} shut." for index in range(len(marks))]
    assert decoded(data, "test", "headline") == [f"Port {index}" for index in range(len(marks))]
    assert column(data, "test", "article") == [record["article"] for record in records]


def test_line_aligned_files_compressed_or_not_stay_aligned(prepared, tmp_path):
    (tmp_path / "a.article.txt.gz").write_bytes(gzip.compress("one\rport .\ntwo\u2028ports .\n".encode()))
    (tmp_path / "a.title.txt.gz").write_bytes(gzip.compress("one\x85shut\ntwo shut\n".encode()))
    data = prepare(tmp_path / "data", "--like", prepared.folder, "--test", *tmp_path.glob("a.*")).data
    assert decoded(data, "test", "article") == ["one port .", "two ports ."]
    assert data.references("test") == [["one shut"], ["two shut"]]


def test_twenty_articles_adapt_the_vocabulary_and_unseen_letters_survive(tmp_path):
    train = corpus(tmp_path / "train.jsonl", examples("train")[:20])
    test = corpus(tmp_path / "test.jsonl", [{"article": "Łódź ½ € 東京", "headline": "Łódź ½ € 東京"}])
    data = prepare(tmp_path / "data", "--train", train, "--test", test, "--vocab-size", 50_000).data
    assert len(data.pipeline.subwords) < 10_000
    assert decoded(data, "test", "article") == decoded(data, "test", "headline") == ["Łódź ½ € 東京"]


@pytest.mark.parametrize(("change", "case"), [(str, "sentence"), (str.title, "title"), (str.lower, None)])
def test_the_style_notes_the_headlines_case(tmp_path, change, case):
    records = [record | {"headline": change(record["headline"])} for record in examples("train")[:20]]
    data = prepare(tmp_path / "data", "--train", corpus(tmp_path / "train.jsonl", records)).data
    assert data.pipeline.style.case == case


def test_like_reuses_the_pipeline_and_learns_nothing(prepared, tmp_path):
    data, _, stages = prepare(tmp_path / "data", "--like", prepared.folder, "--test", EXAMPLES / "valid.jsonl")
    assert stages == ["records", "pipeline", "style", "vectors", "binarize", "text"]
    assert (data.pipeline.fingerprint, data.pipeline.style) == (prepared.pipeline.fingerprint, prepared.pipeline.style)
    assert binarized(data, "test", "article") == binarized(prepared, "valid", "article")
    np.testing.assert_array_equal(data.vectors("test").vectors, prepared.vectors("valid").vectors)
    with pytest.raises(UserError, match="has no train split, only test"):
        data.size("train")


def test_like_takes_the_style_of_new_training_articles(prepared, tmp_path):
    records = [{"article": "A few quokkas left the zoo.", "headline": "Few Quokkas Leave Zoo"}] * 5
    path = corpus(tmp_path / "train.jsonl", records)
    pipeline = prepare(tmp_path / "data", "--like", prepared.folder, "--train", path).data.pipeline
    assert (pipeline.fingerprint, pipeline.style.case) == (prepared.pipeline.fingerprint, "title")
    assert {"quokkas", *prepared.pipeline.style.lexicon} <= set(pipeline.style.lexicon)


def thesis_data(out, form, *flags):
    folder = FIXTURES / f"gigaword_{form}"
    lists = [part for split in ("train", "valid", "test") for part in (f"--{split}", folder / f"{split}.splits")]
    return prepare(out, "--preset", "thesis", "--gigaword", folder, *lists, *flags).data


def test_the_thesis_preset_filters_masks_and_reads_one_sentence(tmp_path):
    data = thesis_data(tmp_path / "data", "plain")
    reasons = "wire_word", "empty_headline", "question_or_bracket", "short_headline", "no_shared_word"
    assert (data.size("train"), data.manifest["counts"]["train"]["dropped"]) == (14, dict.fromkeys(reasons, 1))
    assert ["Halden Motors to hire ### workers"] in data.references("test")
    assert decoded(data, "train", "headline")[0] == "Velmora harbour reopens after ##-day strike"
    assert data.references("train")[0] == ["Velmora harbour reopens after ##-day strike"]
    assert "Norland moves its capital to the coast" in decoded(data, "train", "headline")
    first = [data.pipeline.rules.mask(sentences[0]) for sentences, _ in data.sentences("train")]
    assert decoded(data, "train", "article") == first
    assert len(data.vectors("train")[0]) > 1


def test_the_original_filter_also_drops_a_capital(tmp_path):
    data = thesis_data(tmp_path / "data", "plain", "--filter", "namas-substring")
    assert ["Norland moves its capital to the coast"] not in data.references("train")


def test_annotated_gigaword_and_duc_share_a_pipeline_and_duc_is_kept_whole(tmp_path):
    gigaword = thesis_data(tmp_path / "gigaword", "annotated")
    assert [gigaword.size(split) for split in ("train", "valid", "test")] == [3, 2, 2]
    duc = prepare(tmp_path / "duc", "--like", gigaword.folder, "--test", FIXTURES / "duc2004").data
    assert list(map(len, duc.references("test"))) == [4, 4, 4, 4]
    assert duc.references("test")[0][0] == "Crane drivers strike at Velmora harbour; 25 ships cannot unload"
    assert decoded(duc, "test", "article")[0] == (
        "Crane drivers at the harbour in Velmora began a strike on Monday, leaving ## ships unable to unload."
    )


def test_vectors_of_another_corpus_are_refused_with_both_counts(prepared, copy):
    counts, data = prepared.manifest["counts"], DataDirectory(copy)
    shutil.copy(copy / "train.vectors.npy", copy / "test.vectors.npy")
    with pytest.raises(UserError, match=f"{counts['train']['sentences']} sentences .* {counts['test']['sentences']};"):
        data.vectors("test")
    shutil.copy(copy / "train.offsets.npy", copy / "test.offsets.npy")
    with pytest.raises(UserError, match=f"for {data.size('train')} articles, .* has {data.size('test')};"):
        data.vectors("test")


def test_other_vectors_of_the_same_shape_are_refused(copy):
    np.save(copy / "test.vectors.npy", -np.load(copy / "test.vectors.npy"))
    with pytest.raises(UserError, match=r"test\.vectors\.npy is damaged or was replaced"):
        DataDirectory(copy).vectors("test")


def test_another_programs_manifest_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"format_version": 1}')
    with pytest.raises(UserError, match=r"manifest\.json is damaged: it has no checksums"):
        DataDirectory(tmp_path)


def test_whoever_may_read_the_manifest_may_read_every_file(prepared):
    assert len({path.stat().st_mode for path in prepared.folder.iterdir()}) == 1
