"""The parser's training, and its twin in NumPy."""

import numpy as np

from headgen_plugin.desk.syntax.parser import Parser
from headgen_plugin.desk.syntax.tokens import tokens_of
from headgen_plugin.desk.text.parses import ROOT, ParsedWord
from headgen_plugin.lab.parsing.labels import retokenised
from headgen_plugin.lab.parsing.train import labels_of, save_parser, train


def parse_of(text):
    """From the likes of "Dogs/NNS/1/nsubj"."""
    parts = (word.split("/") for word in text.split())
    return tuple(ParsedWord(word, tag, "", int(head), relation) for word, tag, head, relation in parts)


def test_what_torch_learned_numpy_parses(tmp_path):
    parses = [
        parse_of(f"Dogs/NNS/1/nsubj chase/VBP/{ROOT}/ROOT old/JJ/3/amod cats/NNS/1/dobj"),
        parse_of(f"Old/JJ/1/amod cats/NNS/2/nsubj chase/VBP/{ROOT}/ROOT dogs/NNS/2/dobj"),
    ]
    labels = labels_of(["dogs", "chase", "old", "cats"], parses)
    vectors = np.random.default_rng(1).normal(size=(5, 8))
    save_parser(tmp_path / "parser", labels, train(parses, labels, vectors, epochs=40, seed=1))
    parser = Parser.load(tmp_path / "parser")
    assert parser.parse([[word.text for word in parse] for parse in parses]) == parses


def test_a_parse_does_not_depend_on_its_batch():
    texts = ["Prices fell .", "The council voted on Monday to close the old library .", "Yes", "Police held a man ."]
    parser, sentences = Parser.load(), [text.split() for text in texts]
    assert parser.parse(sentences) == [parser.parse([each])[0] for each in sentences]
    assert parser.parse([]) == []


def test_a_teacher_s_tokens_are_joined_into_the_parser_s():
    teacher = parse_of(f"Dogs/NNS/3/nsubj do/VBP/3/aux n't/RB/3/neg bite/VB/{ROOT}/ROOT ././3/punct")
    joined = retokenised("Dogs don't bite.", teacher)
    assert [(word.text, word.head) for word in joined] == [("Dogs", 2), ("don't", 2), ("bite", ROOT), (".", 2)]


def test_a_name_or_an_amount_is_one_token():
    found = [token[0] for token in tokens_of("Mr. Ode's U.S.-led fund lost $4.2bn, or -17%.")]
    assert found == ["Mr.", "Ode", "'s", "U.S.-led", "fund", "lost", "$4.2bn", ",", "or", "-17%", "."]
