"""Facts and features, from parses that are written out. One test runs spaCy itself, if its model is installed."""

from importlib.util import find_spec

import pytest

from headgen_plugin.desk.corpus.annotations import parses
from headgen_plugin.desk.text.facts import facts
from headgen_plugin.desk.text.features import Frequencies, align, word_features
from headgen_plugin.desk.text.parses import SPACY_MODEL, parse
from tests.parsing import written


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (
            "The/DT/3/det old/JJ/3/amod dam/NN/4/nsubj flooded/VBD/0/root farms/NNS/4/dobj quickly/RB/4/advmod",
            ["old dam flooded farms"],
        ),
        (
            "Police/NNS/2/nsubj said/VBD/0/root he/PRP/6/nsubj did/VBD/6/aux not/RB/6/neg run/VB/2/ccomp",
            ["Police said", "he did not run"],
        ),
        ("Ann/NNP/2/nsubj fell/VBD/0/root and/CC/2/cc cried/VBD/2/conj", ["Ann fell", "Ann cried"]),
        ("Men/NNS/4/nsubj who/WP/3/nsubj fled/VBD/1/rcmod died/VBD/0/root", ["Men fled", "Men died"]),
        ("No/DT/2/det boats/NNS/3/nsubj sank/VBD/0/root", ["No boats sank"]),
        ("Close/VB/0/root the/DT/3/det door/NN/1/dobj", ["Close door"]),
        ("Cats/NNS/2/nsubj ran/VBD/1/amod", ["Cats ran"]),
        ("Hello/UH/0/root", []),
    ],
)
def test_a_fact_is_a_subject_with_its_predicate_and_objects(words, expected):
    assert facts(written(words)) == expected


def test_features_are_the_tag_the_entity_and_binned_counts():
    frequencies = Frequencies.count([["the dam"]] * 10 + [["the"]] * 89 + [["the Arlen"]])
    words = written("The/DT/2/det dam/NN/0/root Arlen/NNP/2/nn/GPE ?/odd/2/punct/O")
    found = word_features(words, ["The dam at Arlen.", "The dam, the lake, the town."], frequencies)
    # IDF is 0 for a word of all 100 articles, half of its range for one of 10, and all of it for one of 1.
    assert found.tolist() == [[3, 0, 3, 1], [12, 0, 2, 6], [14, 2, 1, 10], [0, 0, 0, 10]]


def test_subwords_find_their_words_past_a_dateline_and_other_quotation_marks():
    words = written("PARIS/NNP/0/a --/:/0/a Ło/NNP/0/a said/VBD/0/a ``/``/0/a no/UH/0/a")
    assert align([b"\xc5", b"\x81o", b"sa", b"id", b'"', b"no"], words, str) == [2, 2, 3, 3, None, 5]


def test_annotated_gigaword_s_markup_gives_the_words():
    tokens = "".join(
        f"<token>\n<word>{word}</word>\n<POS>{tag}</POS>\n<NER>{entity}</NER>\n</token>"
        for word, tag, entity in [("B&amp;O", "NNP", "ORGANIZATION"), ("grew", "VBD", "O")]
    )
    links = "".join(
        f'<dep type="{relation}">\n<governor>{head}</governor>\n<dependent>{word}</dependent></dep>'
        for relation, head, word in [("root", 0, 2), ("nsubj", 2, 1), ("beyond", 9, 1)]
    )
    markup = f"<sentences><tokens>{tokens}</tokens><basic-dependencies>{links}</basic-dependencies></sentence>"
    assert parses(markup) == (written("B&O/NNP/2/nsubj/ORGANIZATION grew/VBD/0/root/O"),)


@pytest.mark.skipif(not find_spec(SPACY_MODEL), reason=f"{SPACY_MODEL} isn't installed")
def test_spacy_s_parse_gives_tags_entities_and_facts():
    [words] = parse(["France closed the old bridge."])
    assert (words[0].tag, words[0].entity) == ("NNP", "GPE")
    assert facts(words) == ["France closed old bridge"]
