"""The tags, entities and dependencies of an Annotated Gigaword document."""

import re

from headgen_plugin.desk.corpus import sgml
from headgen_plugin.desk.text.parses import ROOT, Parse, ParsedWord

_DEPENDENCY = re.compile(r'<dep type="([^"]*)">\s*<governor[^>]*>(\d{1,9})</governor>\s*<dependent[^>]*>(\d{1,9})<')


def parses(markup: str) -> tuple[Parse, ...]:
    return tuple(map(_parse, markup.partition("<sentences>")[2].split("</sentence>")[:-1]))


def _parse(sentence: str) -> Parse:
    """One sentence's annotations. Tokens are numbered from 1, and the root depends on 0."""
    tokens = sgml.element(sentence, "tokens").split("</token>")[:-1]
    found = _DEPENDENCY.findall(sgml.element(sentence, "basic-dependencies"))
    heads = {int(word) - 1: (int(head) - 1, relation) for relation, head, word in found if int(head) <= len(tokens)}
    return tuple(
        ParsedWord(
            sgml.unescape(sgml.element(token, "word")),
            sgml.element(token, "POS"),
            sgml.element(token, "NER"),
            *heads.get(index, (ROOT, "")),
        )
        for index, token in enumerate(tokens)
    )
