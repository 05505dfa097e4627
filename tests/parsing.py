"""Parses for tests: written out, or made up by a stand-in for spaCy."""

import re
from unittest.mock import patch

from headgen_plugin.desk.text.parses import ROOT, ParsedWord


def written(text):
    """From "word/TAG/head/relation[/ENTITY] …", with words numbered from 1 and the root's head as 0."""
    parts = ([*word.split("/"), ""] for word in text.split())
    return tuple(
        ParsedWord(word, tag, entity, int(head) - 1, relation) for word, tag, head, relation, entity, *_ in parts
    )


def toy_parse(sentence):
    """Each three words are a subject, a verb and an object. A capital makes a person."""
    roles = [("NN", 1, "nsubj"), ("VBD", 0, "ROOT"), ("NNS", -1, "dobj")]
    texts, words = re.findall(r"\w+|\S", sentence), []
    for index, text in enumerate(texts):
        tag, step, relation = roles[index % 3]
        head = index + step if step and index + step < len(texts) else ROOT
        words.append(ParsedWord(text, tag, "PERSON" * text.istitle(), head, relation if head != ROOT else "ROOT"))
    return tuple(words)


def toy_parser():
    return patch("headgen_plugin.desk.inputs.pipeline.parse", lambda sentences: list(map(toy_parse, sentences)))
