"""A parsed sentence. A set of its words is an int, with a bit for each token."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from itertools import chain, islice

from headgen_plugin.desk.syntax.parser import MOST_TOKENS, Parser
from headgen_plugin.desk.syntax.tokens import is_word, tokens_of
from headgen_plugin.desk.text.english import word_set
from headgen_plugin.desk.text.parses import ROOT, Parse
from headgen_plugin.desk.text.terms import fold

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
SAYING = word_set(
    "say says said tell tells told announce announces announced report reports reported confirm confirms confirmed "
    "claim claims claimed warn warns warned show shows showed shown state states stated hear heard find finds found "
    "suggest suggests suggested reveal reveals revealed allege alleges alleged believe believes indicate indicates "
    "ruled"
)
# The likes of ", police said on Monday.": a source, a verb, and after that no clause.
_CREDIT = re.compile(
    r""",["”'’]? (?!(?:who|which|that|and|after|as|but|when|while|with|[a-z]+ing) )(?:[^\s,]+ ){1,20}?"""
    r"(?:[^\s,]+, (?:[A-Z][^\s,]* ){1,2}[A-Z][^\s,]*, (?:ha(?:s|ve) )?)?"
    rf"(?:told [^,]*|(?:{'|'.join(sorted(SAYING))})"
    r"(?: (?:in|on|at|after|during|late|last|early|earlier|this|\w+day)\b[^,]*)?)"
    r"(?:\.?$|, (?:amid|but|as|after|[a-z]+ing) )"
)
_OPENERS, _CLOSERS = "\"'“‘([", "\"'”’)]"
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_SET_OFF = ("advcl", "relcl", "acl", "appos", "npadvmod", "conj")


def members(words: int) -> Iterator[int]:
    """The places in a set of words, in order."""
    while words:
        lowest = words & -words
        yield lowest.bit_length() - 1
        words ^= lowest


def first_of(words: int) -> int:
    return (words & -words).bit_length() - 1


def before(place: int) -> int:
    """The set of all that precedes a place."""
    return (1 << place) - 1


class Tree:
    """Punctuation is in no set: it is written, or not, with the words on either side."""

    def __init__(self, sentence: str, parse: Parse) -> None:
        self.sentence, self.spans = sentence, [token.span() for token in tokens_of(sentence)]
        self.texts, self.tags = [sentence[start:end] for start, end in self.spans], [word.tag for word in parse]
        self.heads, self.relations = [word.head for word in parse], [word.relation for word in parse]
        self.keys, self.root = list(map(fold, self.texts)), self.heads.index(ROOT)
        self.words = sum(1 << at for at, text in enumerate(self.texts) if is_word(text))
        self.phrases = [0] * len(parse)
        """Each word with all that depends on it."""
        self._places: dict[str, int] = {}
        for at, key in enumerate(self.keys):
            self._places[key] = self._places.get(key, 0) | 1 << at
        self._keys = frozenset(self._places)
        self._children: list[list[int]] = [[] for _ in parse]
        self._gaps, end = [], 0
        for at, span in enumerate(self.spans):
            self._gaps.append(sentence[end : span[0]])
            end = span[1] if self.words >> at & 1 else end
        for word in members(self.words):
            if word != self.root:
                self._children[self.heads[word]].append(word)
            for above in self.lineage(word):
                self.phrases[above] |= 1 << word

    def lineage(self, word: int) -> Iterator[int]:
        """The word, its head, and so on up to the root."""
        while word != ROOT:
            yield word
            word = self.heads[word]

    def children(self, word: int, *relations: str) -> list[int]:
        found = self._children[word]
        return [child for child in found if self.relations[child] in relations] if found and relations else found

    def states(self, verb: int) -> bool:
        """Whether the verb has a subject and a tense."""
        verbs = [verb, *self.children(verb, "aux", "auxpass")]
        return bool(self.children(verb, *SUBJECTS, "expl")) and any(self.tags[at] in _FINITE for at in verbs)

    def having(self, keys: Set[str]) -> int:
        """The set of the words that are among these, in lower case."""
        return sum(self._places[key] for key in self._keys & keys)

    def gap_before(self, word: int) -> str:
        """The spaces and marks since the word before."""
        return self._gaps[word]

    def gap_after(self, word: int) -> str:
        later = self.words & ~before(word + 1)
        return self.gap_before(first_of(later)) if later else self.sentence[self.spans[word][1] :]

    @cached_property
    def quoted(self) -> int:
        """The words inside quotation marks."""
        found, inside = 0, False
        for at, (start, _) in enumerate(self.spans):
            if self.texts[at] in "\"'“‘”’":
                inside = not self.sentence[max(0, start - 1) : start].strip(" ([:") or (
                    inside and self.tags[at] == "POS"
                )
            found |= inside << at
        return found & self.words

    def written(self, kept: int, texts: list[str] | None = None) -> str:
        """Some of the words, with the marks that belong to them. `texts` spells them otherwise, or as nothing."""
        pieces, last, asides = [], None, list[int]()
        for word in members(kept):
            gap, is_next = self.gap_before(word), last is not None and not self.words & before(word) & ~before(last + 1)
            opened = self._set_off(word, kept) if "," in gap and last is not None else 0
            closes = any(not aside >> word & 1 for aside in asides)
            asides = [aside for aside in asides if aside >> word & 1]
            asides += [opened] if opened and self.relations[self._top(word)] != "conj" else []
            if not is_next or (closes and "," not in gap) or ("," in gap and not closes and self._ends_subject(word)):
                joint = "" if last is None else self._closers(last) + bool(opened or closes) * "," + " "
                gap = joint + "".join(mark for mark in gap.rpartition(" ")[2] if mark in _OPENERS)
            pieces += [gap, (texts or self.texts)[word]]
            last = word
        return "" if last is None else " ".join(("".join(pieces) + self._closers(last)).split())

    def _closers(self, word: int) -> str:
        return "".join(mark for mark in self.gap_after(word).partition(" ")[0] if mark in _CLOSERS)

    def _top(self, word: int) -> int:
        """The head of the longest phrase that starts at the word."""
        return [word, *(above for above in self.lineage(word) if first_of(self.phrases[above]) == word)][-1]

    def _set_off(self, word: int, kept: int) -> int:
        """The phrase that a comma before the word opens, if it doesn't just close the one before."""
        top = self._top(word)
        follows = 0 <= self.heads[top] < word and kept >> self.heads[top] & 1
        return self.phrases[top] if follows and self.relations[top] in _SET_OFF else 0

    def _ends_subject(self, word: int) -> bool:
        """Whether the word is the first after a subject."""
        above = self.lineage((self.words & before(word)).bit_length() - 1)
        subject = next((each for each in above if self.relations[each] in SUBJECTS), None)
        return (
            subject is not None
            and self.heads[subject] in (word, self.heads[word])
            and not self._set_off(word, self.words)
        )


def trees_of(sentences: Sequence[str]) -> list[Tree | None]:
    """None for a sentence that has no words, or is too long to parse."""
    parts = list(map(_parts, sentences))
    parses = iter(Parser.load().parse([*chain(*parts)]) if any(parts) else ())
    found = zip(sentences, parts, strict=True)
    return [_tree(sentence, *islice(parses, len(each))) if each else None for sentence, each in found]


def _parts(sentence: str) -> list[list[str]]:
    """The tokens to parse. A closing credit is the parser's commonest trouble, so it is parted from its claim."""
    tokens = tokens_of(sentence)
    texts = [token[0] for token in tokens]
    if len(texts) > MOST_TOKENS or not any(map(str.isalnum, sentence)):
        return []
    if credit := _CREDIT.search(sentence):
        end = sum(token.start() < sentence.index(" ", credit.start()) for token in tokens)
        return [[*texts[: end - 1], "."], texts[end:]]
    return [texts]


def _tree(sentence: str, claim: Parse, credit: Parse = ()) -> Tree:
    if not credit:
        return Tree(sentence, _mended(claim))
    verb, said = ([word.head for word in parse].index(ROOT) for parse in (claim, credit))
    joined = (
        *(word._replace(head=len(claim) + said, relation="ccomp") if word.head == ROOT else word for word in claim),
        *(word if word.head == ROOT else word._replace(head=len(claim) + word.head) for word in credit),
    )
    tree = Tree(sentence, _mended(joined))
    if tree.keys[tree.root] in SAYING and tree.states(verb) and not tree.children(verb, "mark"):
        return tree
    return _tree(sentence, *Parser.load().parse([tree.texts]))


def _mended(parse: Parse) -> Parse:
    """The parse with one subject to a verb. A second is most often the end of the first: "near Houston, Texas"."""
    words, subjects = list(parse), dict[int, int]()
    for at, word in enumerate(parse):
        # A noun that the parser would have made the root is the subject of the verb that took its place.
        if word.relation in (*SUBJECTS, "ROOT") and word.head > at:
            if subjects.setdefault(word.head, at) != at:
                words[at] = word._replace(head=subjects[word.head], relation="dep")
            elif word.relation == "ROOT":
                words[at] = word._replace(relation="nsubj")
    return tuple(words)
