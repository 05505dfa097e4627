"""spaCy's parses, moved onto the built-in parser's tokens, which keep "U.S.-led" and "didn't" whole."""

from bisect import bisect_right

from headgen_plugin.desk.syntax.tokens import tokens_of
from headgen_plugin.desk.text.parses import ROOT, Parse, ParsedWord


def retokenised(sentence: str, parse: Parse) -> Parse | None:
    """A token takes the place of its part that is nearest the root. None if spaCy saw more than one sentence."""
    if sum(word.head == ROOT for word in parse) != 1:
        return None
    tokens = tokens_of(sentence)
    starts, owners, end = [token.start() for token in tokens], [], 0
    for word in parse:
        end = sentence.index(word.text, end) + len(word.text)
        owners.append(bisect_right(starts, end - len(word.text)) - 1)
    highest = {owners[at]: parse[at] for at in sorted(range(len(parse)), key=lambda at: -_depth(parse, at))}
    if len(highest) < len(tokens):
        return None
    return tuple(
        word._replace(text=tokens[at][0], head=ROOT if word.head == ROOT else owners[word.head])
        for at, word in sorted(highest.items())
    )


def _depth(parse: tuple[ParsedWord, ...], at: int) -> int:
    return 0 if at == ROOT else 1 + _depth(parse, parse[at].head)
