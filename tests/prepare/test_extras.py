"""What only some models read: whole words, tags and facts."""

import pytest

from headgen_plugin.desk.inputs.extras import SEPARATOR
from headgen_plugin.desk.text import parses
from headgen_plugin.desk.text.subwords import END, UNKNOWN
from headgen_plugin.errors import UserError
from headgen_plugin.lab.prepare.directory import DataDirectory
from tests.parsing import toy_parser
from tests.prepare.running import EXAMPLE_SPLITS, FIXTURES, binarized, corpus, decoded, prepare, refusal


@pytest.fixture
def without_spacy(monkeypatch):
    parses._parser.cache_clear()
    monkeypatch.setattr(parses, "find_spec", lambda name: None)


def test_the_report_s_preset_reads_100_lower_case_words_with_masked_digits(tmp_path):
    story = {"article": "The Dam held 25 boats. " * 30, "headline": "The Dam held boats"}
    splits = ["--train", corpus(tmp_path / "a.jsonl", [story] * 5)]
    splits += ["--test", corpus(tmp_path / "b.jsonl", [story | {"article": "The zebra held boats."}])]
    data = prepare(tmp_path / "data", "--preset", "report", "--filter", "basic", *splits).data
    assert decoded(data, "train", "article")[0].split() == (["the", "dam", "held", "##", "boats", "."] * 17)[:100]
    [opening] = binarized(data, "test", "article")
    assert [token == UNKNOWN for token in opening] == [False, True, False, False, False, False]


def test_stored_extras_are_those_of_the_raw_article(annotated_data):
    data = DataDirectory(annotated_data)
    kinds, openings = ("text", "tags", "facts"), binarized(data, "test", "article")
    for index, (sentences, _) in enumerate(data.sentences("test")):
        with toy_parser():
            expected = {kind: rows.tolist() for kind, rows in data.pipeline.extras(sentences, kinds).items()}
        assert {kind: data.extra("test", kind)[index].tolist() for kind in kinds} == expected
        assert (len(expected["tags"]), expected["text"].count(END)) == (len(openings[index]), len(sentences))
    with toy_parser():
        joined = data.pipeline.extras(["Dogs bite men cats eat fish"], ["facts"])["facts"].tolist()
    assert joined == [
        *(encode := data.pipeline.subwords.encode)("Dogs bite men"),
        SEPARATOR,
        *encode("cats eat fish"),
        END,
    ]


def test_annotated_gigaword_needs_no_parser(tmp_path, without_spacy):
    month = FIXTURES / "gigaword_annotated" / "data" / "xml" / "afp_eng_200301.xml"
    data = prepare(tmp_path / "data", "--train", month, "--annotate").data
    tags = data.extra("train", "tags")[0][:, 0].tolist()
    assert list(dict.fromkeys(tags))[:2] == [14, 12]  # NNP and NN, as the file has them.


def test_a_missing_parser_or_annotation_is_named(copy, without_spacy):
    assert "spacy download en_core_web_sm" in refusal(copy, *EXAMPLE_SPLITS, "--annotate")
    with pytest.raises(UserError, match="with --annotate"):
        DataDirectory(copy).extra("train", "facts")
