"""A sentence or a headline as the checker reads it: words with their senses, in clauses."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import dropwhile

from headgen_plugin.desk.stages.check import english
from headgen_plugin.desk.stages.check.english import Stance
from headgen_plugin.desk.text.english import FUNCTION_WORDS, IRREGULAR_VERBS, TIME_WORDS
from headgen_plugin.desk.text.numbers import is_number
from headgen_plugin.desk.text.terms import TERM, fold, root, without_possessive

_STRONG_GAP = re.compile(r"[;:—–]|\s-+\s")
_WEAK_GAP = re.compile(r"[,()]")
_WHEN = TIME_WORDS | {"on", "this", "late", "again", "morning", "afternoon", "evening", "night", "week", "month"}
_BASE_FORMS = english.IRREGULAR | english.PLURALS


@lru_cache(maxsize=100_000)
def key_of(text: str) -> str:
    """What a word shares with its inflections. Only the first word of a phrase is inflected."""
    first, space, rest = fold(without_possessive(text)).partition(" ")
    return (first if first in FUNCTION_WORDS else root(_BASE_FORMS.get(first, first))) + space + rest


class Words:
    """A list from `english`, which finds a word in any inflection unless the list marks it with "="."""

    def __init__(self, entries: Iterable[str]) -> None:
        self.exact = {entry[1:] for entry in entries if entry[0] == "="}
        self.keys = {key_of(entry) for entry in entries if entry[0] != "="}

    def __contains__(self, word: "Word") -> bool:
        return word.low in self.exact or word.key in self.keys or word.sense in self.keys


_SENSES = {name: Words(entries) for name, entries in english.SENSES.items()}
_EXACT_SENSES = {word: key_of(name) for name, words in _SENSES.items() for word in words.exact}
_KEY_SENSES = {key: key_of(name) for name, words in _SENSES.items() for key in words.keys}
_PHRASES = Words(
    [
        entry
        for entries in (*english.SENSES.values(), *english.CUES.values(), *english.VERB_CUES.values())
        for entry in (*entries, *english.NOT_NEGATIONS)
        if " " in entry
    ]
)
_PHRASE_ENDS = {phrase.split()[1] for phrase in _PHRASES.exact | _PHRASES.keys}


@lru_cache(maxsize=100_000)
def sense_of(text: str) -> str:
    """What a word shares with its inflections and its near synonyms."""
    key = key_of(text)
    first, _, last = text.partition(" ")
    plain = sense_of(first) if last.lower() in ("with", "for", "to", "that", "of", "from") else key
    return _EXACT_SENSES.get(fold(text)) or _KEY_SENSES.get(key, plain)


PHRASE_SENSES = {sense_of(name) for name, entries in english.SENSES.items() if any(" " in entry for entry in entries)}


@dataclass(eq=False, slots=True)
class Word:
    text: str
    start: int
    end: int
    low: str
    key: str
    sense: str
    is_content: bool
    is_number: bool
    index: int = 0
    statement: int = 0
    """Counts the strong breaks before it, such as "but" and ";"."""
    clause: int = 0
    """Counts the weak ones too, such as "and" and ","."""
    is_verb: bool = False
    scopes: list["Scope"] = field(default_factory=list)

    @property
    def is_name(self) -> bool:
        return bool(self.index) and self.text[0].isupper()


@dataclass(eq=False)
class Scope:
    """The words that a cue, such as "not" or "allegedly", qualifies. `heads` are those that it is about."""

    stance: Stance
    cue: Word
    words: list[Word]
    heads: list[Word]


@dataclass(eq=False)
class Sentence:
    """A sentence or a headline, split into words, with the reach of each negation or other qualifier."""

    text: str
    words: list[Word]
    scopes: list[Scope] = field(default_factory=list)

    def clause_of(self, word: Word) -> list[Word]:
        return [other for other in self.words if other.clause == word.clause]

    def statement_of(self, word: Word) -> list[Word]:
        return [other for other in self.words if other.statement == word.statement]

    def before(self, word: Word, count: int = 1) -> list[Word]:
        return self.words[max(0, word.index - count) : word.index]

    def after(self, word: Word, count: int = 1) -> list[Word]:
        return self.words[word.index + 1 : word.index + 1 + count]

    def is_passive(self, verb: Word) -> bool:
        if verb.low.split()[0].endswith(("ing", "s")):
            return False
        if any(word.low in english.BE for word in self.before(verb, 2)):
            return True
        # "Beaten 2-1 by Eskby" is a passive, and "rose by 5%" isn't.
        rest = list(dropwhile(lambda word: word.is_number, self.after(verb, 4)))
        return verb.is_verb and len(rest) > 1 and rest[0].low == "by" and not rest[1].is_number

    def company(self, word: Word, ignore: Callable[[Word], bool] = lambda _: False) -> dict[str, float]:
        """The sense of each other content word, weighted by how close it stands: 1 if it is next, in the clause."""
        company: dict[str, float] = {}
        for side in self.words[: word.index][::-1], self.words[word.index + 1 :]:
            weight = 1.0
            for other in side:
                if not other.is_content:
                    weight *= 0.85 if other.low in english.PREPOSITIONS else 1
                elif not ignore(other):
                    apart = (other.clause != word.clause) + (other.statement != word.statement)
                    company[other.sense] = max(company.get(other.sense, 0), weight * 0.4**apart)
                    weight *= 0.7
        return company

    def around(self, word: Word, count: int) -> str:
        """A word with its neighbours, in quotation marks."""
        return self.quote([*self.before(word, count), word, *self.after(word, count)])

    def quote(self, words: Iterable[Word], most: int = 9) -> str:
        """The stretch of text that holds the words, in quotation marks."""
        indices = [word.index for word in words]
        first, last = min(indices), max(indices)
        if last - first < most:
            return f"“{self.text[self.words[first].start : self.words[last].end]}”"
        opening = self.text[self.words[first].start : self.words[first + most // 2 - 1].end]
        return f"“{opening} … {self.text[self.words[last - most // 2 + 1].start : self.words[last].end]}”"


def likeness(ours: dict[str, float], theirs: dict[str, float]) -> float:
    """How far two words keep the same company."""
    return sum(weight * theirs[sense] for sense, weight in ours.items() if sense in theirs)


def split(text: str) -> Sentence:
    """The words of a text, with each known phrase, such as "called off", as one."""
    words: list[Word] = []
    for match in TERM.finditer(text):
        start, end = match.span()
        if words and match[0].lower() in _PHRASE_ENDS and text[words[-1].end : start] == " ":
            phrase = _word(text, words[-1].start, end)
            if phrase in _PHRASES:
                words[-1] = phrase
                continue
        if match[0] == "to":
            _join_across_time(words)
        words.append(_word(text, start, end))
    _place(text, words)
    return Sentence(text, words)


def _join_across_time(words: list[Word]) -> None:
    """Read "refused" as "refused to" in "refused on Monday to", where `words` end before the "to"."""
    at = len(words) - 1
    while at > 0 and words[at].low in _WHEN:
        at -= 1
    if 0 <= at < len(words) - 1:
        verb = words[at]
        if (phrase := Word(verb.text, verb.start, verb.end, *_facts(f"{verb.text} to"))) in _PHRASES:
            words[at] = phrase


def _word(text: str, start: int, end: int) -> Word:
    return Word(text[start:end], start, end, *_facts(text[start:end]))


@lru_cache(maxsize=100_000)
def _facts(text: str) -> tuple[str, str, str, bool, bool]:
    low = fold(text)
    is_content = low not in FUNCTION_WORDS or low in _EXACT_SENSES or (len(text) == 2 and text == "US")
    return low, key_of(text), sense_of(text), is_content and not low.endswith("n't"), is_number(text)


def _place(text: str, words: list[Word]) -> None:
    """Number the words and their clauses, and guess from form and place which are verbs."""
    statement = clause = 0
    for index, word in enumerate(words):
        previous = words[index - 1] if index else None
        gap = text[previous.end : word.start] if previous else " "
        if word.low in english.STRONG_BREAKS or (gap != " " and _STRONG_GAP.search(gap)):
            statement, clause = statement + 1, clause + 1
        elif word.low in english.WEAK_BREAKS or (gap != " " and _WEAK_GAP.search(gap)):
            clause += 1
        word.index, word.statement, word.clause = index, statement, clause
        first = word.low.partition(" ")[0]
        inflected = first.endswith(("ed", "ing")) or first in IRREGULAR_VERBS or first in english.IRREGULAR
        led = previous is not None and previous.low.rpartition(" ")[2] in english.BEFORE_VERB
        follows_article = previous is not None and previous.low in ("a", "an", "the")
        word.is_verb = word.is_content and not word.is_number and (inflected or led) and not follows_article
