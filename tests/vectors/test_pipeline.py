from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from headgen_plugin.desk.inputs.pipeline import MAX_OPENING_TOKENS, RULES_FILE, SUBWORDS_FILE, TextPipeline
from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.desk.text.segmenting import TextRules
from headgen_plugin.desk.text.subwords import END, Subwords
from headgen_plugin.files import checksum, fingerprint, write_json
from headgen_plugin.lab.vectors.doc2vec_training import from_gensim, train_gensim

SENTENCES = ["The port of Łódź shut on Monday.", "Ships waited for 12 days.", "It rained."]
RULES = TextRules(opening_tokens=0, mask_digits=False, recase=False)


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipeline")
    write_json(folder / RULES_FILE, asdict(RULES))
    (folder / SUBWORDS_FILE).write_bytes(Subwords.train(SENTENCES, 310).serialized)
    from_gensim(train_gensim(list(map(RULES.lower_words, SENTENCES)), 4, 5, 1)).save(folder)
    return TextPipeline(folder)


def opening(pipeline, sentences, budget, mask_digits=False):
    changed = TextPipeline(pipeline.folder)
    changed.rules = TextRules(budget, mask_digits, recase=False)
    return changed.subwords.decode(changed.opening(sentences))


def test_the_opening_is_the_first_sentence_and_those_that_fit_after_it(pipeline):
    two = len(pipeline.subwords.encode(" ".join(SENTENCES[:2])))
    assert opening(pipeline, SENTENCES, 0) == opening(pipeline, SENTENCES, two - 1) == SENTENCES[0]
    assert opening(pipeline, SENTENCES, two) == " ".join(SENTENCES[:2])
    assert opening(pipeline, SENTENCES[1:], 0, mask_digits=True) == "Ships waited for ## days."
    assert len(pipeline.opening(["port " * 1000])) == MAX_OPENING_TOKENS


def test_each_article_gets_a_vector_per_sentence_and_an_empty_one_keeps_its_place(pipeline):
    whole, empty, last = pipeline.inputs([SENTENCES, [], SENTENCES[2:]])
    assert whole.tokens == [*pipeline.subwords.encode(SENTENCES[0]), END]
    assert (empty.tokens, empty.vectors.shape, whole.vectors.shape) == ([END], (0, 4), (3, 4))
    np.testing.assert_array_equal(last.vectors, whole.vectors[2:])
    assert pipeline.inputs([]) == []


def test_the_fingerprint_covers_the_files_that_give_inputs_their_meaning(pipeline):
    names = "text-rules.json", "subwords.model", "doc2vec.safetensors", "doc2vec.json"
    assert pipeline.fingerprint == fingerprint([checksum(pipeline.folder / name) for name in names])


def test_each_subword_is_given_its_words_row(pipeline):
    words = ["Ships", "Zyxtel", "Łódź", "rained"]
    unknown = len(pipeline.encoder.words)
    rows = [pipeline.encoder.rows["ships"], unknown, pipeline.encoder.rows["łódź"], pipeline.encoder.rows["rained"]]
    tokens = [*pipeline.subwords.encode(" ".join(words)), END]
    stretched = [row for word, row in zip(words, rows, strict=True) for _ in pipeline.subwords.encode(word)]
    assert pipeline.word_rows(tokens, per_subword=False) == [*rows, unknown]
    assert pipeline.word_rows(tokens, per_subword=True) == [*stretched, unknown]


@given(st.text(), st.integers(0, 30))
@example("Roe’s port... isn't (yet) 1,250.5", 30)
def test_there_is_a_row_per_subword_wherever_an_opening_was_cut(pipeline, text, length):
    tokens = [*pipeline.subwords.encode(clean_line(text))[:length], END]
    assert len(pipeline.word_rows(tokens, per_subword=True)) == len(tokens)
