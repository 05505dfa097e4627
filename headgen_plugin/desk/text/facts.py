"""A sentence's facts, for FTSum (thesis section 3.4): each clause's subject, predicate and objects.

The paper takes most of its facts from OpenIE, for which this stands in. The relations have the names of Stanford's
basic dependencies, as in Annotated Gigaword, and spaCy's.
"""

from collections.abc import Iterator

from headgen_plugin.desk.text.english import NEGATIONS
from headgen_plugin.desk.text.parses import ROOT, Parse

_SUBJECTS = {"nsubj", "nsubjpass"}
_PREDICATE = {"aux", "auxpass", "cop", "neg", "prt", "xcomp"}
_OBJECTS = {"dobj", "iobj", "dative", "attr", "acomp", "oprd", "agent", "prep", "pobj"}
_MODIFIERS = {"amod", "nn", "compound", "nmod", "num", "nummod", "number", "quantmod", "poss", "possessive", "case"}
_IN_A_FACT = _SUBJECTS | _PREDICATE | _OBJECTS | _MODIFIERS
_RELATIVE_CLAUSES = {"rcmod", "relcl"}
_RELATIVE_PRONOUNS = {"who", "which", "that"}


def facts(words: Parse) -> list[str]:
    """A sentence's facts, in the order of their predicates. One with no subject, such as an order, is one fact."""
    subjects = {predicate: found for predicate in range(len(words)) if (found := _subject(words, predicate))}
    clauses = [
        {*_phrase(words, predicate, _IN_A_FACT - _SUBJECTS, {*subjects}), *_phrase(words, found[0], _IN_A_FACT, set())}
        for predicate, found in subjects.items()
    ]
    roots = (index for index, word in enumerate(words) if word.head == ROOT and word.tag.startswith("VB"))
    clauses = clauses or [set(_phrase(words, root, _IN_A_FACT, set())) for root in roots]
    return [" ".join(words[index].text for index in sorted(clause)) for clause in clauses]


def _subject(words: Parse, predicate: int) -> list[int]:
    """The head of a predicate's subject, if it has one: its own, the noun that "who" stands for, or a shared one."""
    word = words[predicate]
    subject = _dependents(words, predicate, _SUBJECTS)[:1]
    if subject and word.relation in _RELATIVE_CLAUSES and words[subject[0]].text.lower() in _RELATIVE_PRONOUNS:
        return [word.head]
    if not subject and word.relation == "conj" and word.tag.startswith("VB") and 0 <= word.head < predicate:
        return _subject(words, word.head)
    return subject


def _phrase(words: Parse, head: int, relations: set[str], apart: set[int]) -> Iterator[int]:
    """A word with those that depend on it, but for those `apart`. A noun keeps only its "of" phrases."""
    yield head
    apart.add(head)  # A damaged parse may have a cycle.
    is_noun = words[head].tag.startswith("NN")
    denials = [index for index in _dependents(words, head, {"det", "advmod"}) if _denies(words, index)]
    for index in *_dependents(words, head, relations | ({"conj", "cc"} if is_noun else set())), *denials:
        if index not in apart and not (is_noun and words[index].relation == "prep" and words[index].text != "of"):
            yield from _phrase(words, index, relations, apart)


def _denies(words: Parse, index: int) -> bool:
    """Whether a word negates, as "no" and "no longer" do. Without them a fact would say the opposite."""
    return words[index].text.lower() in NEGATIONS or bool(_dependents(words, index, {"neg"}))


def _dependents(words: Parse, head: int, relations: set[str]) -> list[int]:
    return [index for index, word in enumerate(words) if word.head == head and word.relation in relations]
