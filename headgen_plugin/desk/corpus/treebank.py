"""From a Penn Treebank parse back to the sentence as it was written."""

import re

_LEAF = re.compile(r"\([^\s()]+ ([^\s()]+)\)")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = re.compile("|".join(_BRACKETS) + r"|\\(?=[/*])")
_QUOTES = {"``": '"', "''": '"', "`": "'"}
_JOINS_NEXT = re.compile(r"``?|[(\[{#£€¥]|[A-Z]{0,3}\$")
_JOINS_PREVIOUS = re.compile(r"''?|[)\]},;:%]|[.?!]+|n't|'(?:s|d|m|ll|re|ve)", re.IGNORECASE)
_SPLIT_WORDS = {("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta")}


def sentence_of(tree: str) -> str:
    """The tree's leaves as ordinary text. A line that isn't a tree is taken as its own leaves."""
    parts = []
    previous = ""
    for leaf in _LEAF.findall(tree) or tree.split():
        word = _ESCAPE.sub(lambda escape: _BRACKETS.get(escape[0], ""), leaf)
        if word == "." and previous.endswith("."):
            continue  # The tokeniser repeats the stop of an abbreviation that ends a sentence.
        if previous and not _are_joined(previous, word):
            parts.append(" ")
        parts.append(_QUOTES.get(word, word))
        previous = word
    return "".join(parts)


def _are_joined(left: str, right: str) -> bool:
    return bool(
        _JOINS_NEXT.fullmatch(left) or _JOINS_PREVIOUS.fullmatch(right) or (left.lower(), right) in _SPLIT_WORDS
    )
