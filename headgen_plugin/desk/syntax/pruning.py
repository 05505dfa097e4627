"""A sentence's main clause, and the ways to shorten it by leaving out whole phrases."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from operator import or_

from headgen_plugin.desk.syntax.risks import BOLD, NEEDED, QUALIFYING, RASH, SLIGHT, is_aside, is_time, risk_of
from headgen_plugin.desk.syntax.tree import SAYING, SUBJECTS, Tree, before, first_of, members
from headgen_plugin.desk.text.english import AUXILIARIES, PARTICLES

Choices = dict[int, float]
"""Sets of words, each with the risk of leaving out what it does."""

_MOST_PRUNINGS = 100
"""Of those that are shortened further."""
# An editor would drop these if there were no room. The checker knows which claims may not stand without a source.
_VOUCHING = re.compile(r"sa(?:y|ys|id)|told|(?:announc|report|confirm|show|stat|reveal)(?:e?s?|ed|n)|according")
_LEANING = ("he", "she", "it", "they", "his", "her", "its", "their", "this", "that", "these", "those")
_CONTINUING = ("and", "but", "here", "however", "nor", "so", "yet")
_PERSONAL = {"i", "we", "you", "me", "us", "my", "our", "your"}
TITLE = re.compile(
    r"president|minister|secretary|senator|governor|chancellor|premier|mayor|ambassador|representative|congress(?:wo)?man|"
    r"spokes(?:man|woman|person)|chair(?:man|woman)?|director|leader|chief|commissioner|judge|ceo|(?:sen|gov|rep)\."
)


@dataclass
class Clause:
    """What a sentence claims, and whom it credits: `verb` is "fell" in "Prices fell, the bank said"."""

    tree: Tree
    verb: int
    credit: int | None = None
    """The "said" or "according" of a credit that stands apart from the claim."""

    @cached_property
    def credit_words(self) -> int:
        if self.credit is None:
            return 0
        words = self.tree.phrases[self.credit]
        return words & ~self.tree.phrases[self.verb] if self.credit == self.tree.root else words

    @property
    def claim_words(self) -> int:
        return self.tree.words & ~self.credit_words

    @property
    def stands_alone(self) -> bool:
        """Whether it states something, needs no sentence before it, and doesn't speak as "I", "we" or "you"."""
        tree = self.tree
        if tree.keys[0] in _CONTINUING or "?" in tree.sentence[-2:] or not tree.tags[self.verb].startswith("V"):
            return False
        subjects = [each for verb in {self.verb, tree.root} for each in tree.children(verb, *SUBJECTS)]
        openers = [first_of(tree.phrases[each]) for each in subjects]
        leans = any(tree.keys[at] in _LEANING and tree.tags[at + 1 :][:1] != ["NNP"] for at in openers)
        personal = [at for at in members(tree.having(_PERSONAL) & ~tree.quoted) if tree.tags[at].startswith("PRP")]
        leans |= bool(tree.having({"those", "these"}) & before(self.verb))
        return not (leans or personal or tree.quoted >> self.verb & 1)

    @cached_property
    def asides(self) -> int:
        """The words that describe in passing. A name is more than that."""
        phrases = (self.tree.phrases[word] for word in self.risks if is_aside(self.tree, word))
        return reduce(or_, (each for each in phrases if each.bit_count() != 2 or not _is_name(self.tree, each)), 0)

    @cached_property
    def padding(self) -> int:
        """The words that only date the news, or set the scene before its subject."""
        tree = self.tree
        start = min(map(first_of, (tree.phrases[at] for at in tree.children(self.verb, *SUBJECTS, "expl"))), default=0)
        return reduce(or_, (tree.phrases[word] for word in self.risks if is_time(tree, word)), before(start))

    @cached_property
    def risks(self) -> dict[int, float]:
        """Of leaving out each word's phrase."""
        tree, optional = (
            self.tree,
            ("prep", "agent", "advcl", "advmod", "npadvmod", "relcl", "acl", "appos", "cc", "conj"),
        )
        return {
            word: risk_of(tree, word)
            for word in members(tree.words & ~(1 << tree.root))
            if word != self.credit and (tree.relations[word] in optional or is_aside(tree, word))
        }

    def prunings(self, unwanted: Iterable[int] = (), required: int = 0) -> Choices:
        """The sets of words that may stay, all with the `required` ones. Each of `unwanted` may be left out too."""
        tree, found = self.tree, {self.tree.words: 0.0}
        for choices in (*({words: SLIGHT} for words in unwanted), *self._choices()):
            if choices and len(found) > _MOST_PRUNINGS:
                best = sorted(found.items(), key=lambda each: each[0].bit_count() + 20 * each[1])
                found = dict(best[:_MOST_PRUNINGS])
            for (kept, risk), (gone, added) in product(list(found.items()), choices.items()):
                if not gone & required:
                    found[kept & ~gone] = min(risk + added, found.get(kept & ~gone, NEEDED))
        found = {kept: risk for kept, risk in found.items() if kept & self._interruption in (0, self._interruption)}
        # One choice may have taken a subject's description, and another its name.
        for subject in (word for word in members(tree.words) if tree.relations[word] in SUBJECTS):
            phrase, verb = tree.phrases[subject], 1 << max(0, tree.heads[subject])
            found = {kept: risk for kept, risk in found.items() if kept & phrase or not kept & verb}
        return found

    @cached_property
    def _interruption(self) -> int:
        """All between the commas of "Ines Dorn, who..., and ..., has won". It stays or goes whole."""
        tree = self.tree
        end = min([self.verb, *tree.children(self.verb, "aux", "auxpass")])
        for subject in tree.children(self.verb, *SUBJECTS) if "," in tree.gap_before(end) else ():
            between = tree.words & before(end) & ~before(subject + 1)
            start = next((at for at in members(between) if "," in tree.gap_before(at)), end)
            return between & ~before(start) if not between & tree.having(QUALIFYING) else 0
        return 0

    def _choices(self) -> Iterator[Choices]:
        """Each holds sets of words of which at most one is left out."""
        tree = self.tree
        yield {self._interruption: SLIGHT}
        for word, risk in self.risks.items():
            is_inner = word < tree.heads[word] and tree.relations[word] != "cc"
            if risk < NEEDED and (is_inner or is_aside(tree, word) or is_time(tree, word)):
                yield {tree.phrases[word]: risk}
        sources = tree.children(self.credit, "prep", "pobj") if self.credit not in (None, tree.root) else []
        for word in members(tree.words):
            if tree.relations[word] in SUBJECTS or tree.heads[word] in sources:
                yield self._namings(word) | self._stops(tree.phrases[word], word)
        if self.credit is not None:
            is_spare = vouches(tree, self.credit) and not tree.quoted >> self.verb & 1
            yield self._stops(self.credit_words, self.credit) | ({self.credit_words: 2 * RASH} if is_spare else {})
        yield self._afterthoughts() | self._stops(self.claim_words, self.verb)

    def _afterthoughts(self) -> Choices:
        """The endings that the marks alone show to be optional, wherever the parser has attached them."""
        tree, found = self.tree, {}
        # A reported clause may be interrupted: "said that the plan, which ..., had failed".
        last = max([self.verb, *tree.children(self.verb, "ccomp")])
        for start in members(self.claim_words & ~before(last + 2)):
            gone, gap = self.claim_words & ~before(start), tree.gap_before(start)
            is_marked = re.search(r"[;—]| [-–]+ ", gap) or ("," in gap and tree.keys[start] == "which")
            if is_marked and not gone & (tree.quoted | tree.having(QUALIFYING) | tree.having(SAYING)):
                found[gone] = BOLD
        return found

    def _stops(self, words: int, head: int) -> Choices:
        """The endings of a phrase that hold nothing that its beginning needs."""
        tree, found, gone, tops = self.tree, {}, 0, list[int]()
        for start in reversed(list(members(words & ~before(head + 1)))):
            gone |= 1 << start
            kept = words & ~gone
            tops = [start] * (tree.heads[start] < 0 or not gone >> tree.heads[start] & 1) + [
                at for at in tops if tree.heads[at] != start
            ]
            if any(tree.phrases[at] & kept for at in tops):
                continue
            risk = max(map(self._risk_at_end, tops))
            if (
                risk < NEEDED
                and tree.relations[kept.bit_length() - 1] != "cc"
                and not self._breaks_a_list(start, tops[0])
            ):
                found[gone] = risk
        return found

    def _risk_at_end(self, word: int) -> float:
        """Where, when and to whom a thing was said doesn't change whose claim it is."""
        tree = self.tree
        if self.credit == tree.heads[word] == tree.root and tree.relations[word] not in (*SUBJECTS, "conj", "cc"):
            return 0.0 if tree.keys[word] != "according" else NEEDED
        return self.risks.get(word, NEEDED)

    def _breaks_a_list(self, start: int, top: int) -> bool:
        return self.tree.relations[top] == "conj" and not self.tree.tags[top].startswith("V")

    def _namings(self, head: int) -> Choices:
        """Of "Prime Minister Ines Dorn" or "the mayor, Ines Dorn,", either the name or the description will do."""
        tree = self.tree
        phrase = tree.phrases[head]
        for apposed in tree.children(head, "appos"):
            name = tree.phrases[apposed]
            if (
                tree.tags[head] in ("NN", "NNP")
                and _is_name(tree, name)
                and not _is_name(tree, phrase & before(head + 1))
            ):
                description = phrase & before(first_of(name))
                is_place = tree.relations[description.bit_length() - 1] == "pobj" and name.bit_count() < 2
                is_other = (
                    is_place or "(" in tree.gap_before(first_of(name)) or tree.children(head, "conj", "acl", "relcl")
                )
                return {} if is_other else {description: SLIGHT, phrase & ~description: SLIGHT}
        for title in reversed(list(members(phrase & before(head)))):
            name = phrase & before(head + 1) & ~before(title + 1)
            if (
                TITLE.fullmatch(tree.keys[title]) or (tree.tags[title] == "NN" and tree.texts[title].islower())
            ) and tree.relations[title] == "compound":
                if not _is_name(tree, name) or tree.children(head, "conj"):
                    break
                found = {phrase & before(title + 1): SLIGHT}
                return (
                    found
                    if tree.keys[title].endswith(".") or not TITLE.fullmatch(tree.keys[title])
                    else found | {phrase & ~before(title + 1): SLIGHT}
                )
        return {}


def vouches(tree: Tree, verb: int) -> bool:
    """Whether it is a neutral verb of saying, such as "announced", and unlike "claimed"."""
    return bool(_VOUCHING.fullmatch(tree.keys[verb]))


def _is_name(tree: Tree, words: int) -> bool:
    return 0 < words.bit_count() <= 4 and all(
        (tree.tags[at] == "NNP" or tree.keys[at] in PARTICLES)
        and not TITLE.fullmatch(tree.keys[at])
        and tree.keys[at] != "general"
        for at in members(words)
    )


def main_clause(tree: Tree) -> Clause:
    root = tree.root
    claims = [verb for verb in tree.children(root, "ccomp") if verb < root]
    if len(claims) == 1 and tree.keys[root] in SAYING and tree.states(root) and not tree.children(root, "neg"):
        clause = Clause(tree, claims[0], root)
        if not clause.credit_words & before(clause.claim_words.bit_length()):
            return clause
    for word in tree.children(root, "prep"):
        phrase = tree.phrases[word]
        is_at_an_end = tree.words & before(phrase.bit_length()) == phrase or tree.words & ~before(word) == phrase
        if tree.keys[word] == "according" and is_at_an_end and tree.keys[word - 2] not in AUXILIARIES:
            return Clause(tree, root, word)
    return Clause(tree, root)
