"""Names that a desk may not print: finding any part of one, and taking it out of what a model reads."""

import re
from collections.abc import Iterator, Sequence

from headgen_plugin.desk.house.clauses import PREPOSITIONS, has_main_verb
from headgen_plugin.desk.house.names import DATES, Names
from headgen_plugin.desk.text.english import ABBREVIATIONS, FUNCTION_WORDS, MINOR_WORDS, MODALS, PARTICLES, TIME_WORDS
from headgen_plugin.desk.text.lemmas import word_forms
from headgen_plugin.desk.text.scripts import MARKS, UNSPACED
from headgen_plugin.desk.text.spans import Span
from headgen_plugin.desk.text.terms import without_accents

_PART = re.compile(rf"(?:[^\W_][{MARKS}]*)+(?:['’](?![sS]\b)(?:[^\W_][{MARKS}]*)+)*")
_NO_PARTS = MINOR_WORDS | PARTICLES | ABBREVIATIONS
_HONORIFIC = re.compile(r"\b(?:Mr|Mrs|Ms|Miss|Mx|Sir|Dame|Dr|Prof)\.? $|\b[A-Z]\w+-$")
# Between two parts of one name: a hyphen, an initial, a particle or a middle name.
_WITHIN = re.compile(rf"""[ -](?:(?:["“']?[A-Z][\w'’]*[."”']?|{"|".join(sorted(PARTICLES))})[ -]){{0,2}}""")
_LAST_WORDS = re.compile(r"(?:(\w+) )?([\w.-]+) $")
_DESCRIPTION = re.compile(r"(?:, \d+)?, ((?:an?|the) [^,;]+),(?= )")
STAND_IN = "a person"


def _key(word: str) -> str:
    return re.sub("['’]", "", without_accents(word).casefold())


class Withheld:
    """Finds a style's `never_name` names, and any part of one, in a text about one article.

    `names` are the article's, which show whether "brown" is a word in it as well as a surname.
    """

    def __init__(self, never_name: Sequence[str], names: Names) -> None:
        self.names = names
        self.parts: set[str] = set()
        for name in never_name:
            words = [_key(word) for word in _PART.findall(name)]
            self.parts.update([word for word in words if len(word) > 1 and word not in _NO_PARTS] or words)
        # Where there are no spaces, a name is any run of its letters.
        self._unspaced = [part for part in self.parts if re.match(f"[{UNSPACED}]", part)]

    def spans(self, text: str) -> Iterator[Span]:
        """Each part of a withheld name, as it is or in the plural."""
        for match in _PART.finditer(text) if self.parts else ():
            word, key = match[0], _key(match[0])
            if not self.parts.isdisjoint((key, key.removesuffix("s"), key.removesuffix("es"))):
                if not (word.islower() and self._is_ordinary(word)):
                    yield Span(*match.span())
            else:
                found = (each for part in self._unspaced for each in re.finditer(re.escape(part), word))
                yield from (Span(match.start() + each.start(), match.start() + each.end()) for each in found)

    def mentions(self, text: str) -> list[Span]:
        """The same, with the parts of one name as one span."""
        found: list[Span] = []
        for span in self.spans(text):
            if found and _WITHIN.fullmatch(text, found[-1].end, span.start):
                span = Span(found.pop().start, span.end)
            found.append(span)
        return found

    def redacted(self, sentence: str) -> str:
        """An English sentence with each name's own description in its place, or else "a person".

        A model that is only forbidden a name puts another of the article's there, which is worse than naming.
        """
        for start, end in reversed(self.mentions(sentence)):
            before, after = _HONORIFIC.sub("", sentence[:start]), sentence[end:]
            # "Hatcher Road" is no person, and a "Will" that opens a question is no name.
            if re.match(r"[ -][A-Z]", after) or (not before and sentence[:end].lower() in FUNCTION_WORDS):
                continue
            sentence = _closed_up(before, after)
        return sentence

    def _is_ordinary(self, word: str) -> bool:
        return word in FUNCTION_WORDS or self.names.lower[word] > 0 or not self._is_mentioned(word)

    def _is_mentioned(self, word: str) -> bool:
        """Whether the article has this word as a name. One in lower case gives away no name that the article lacks."""
        return any(_key(each) in (_key(word), _key(word)[:-1]) for each in self.names.spellings)


def _ends_in_title(text: str) -> bool:
    """Whether its last word can stand for the name that follows, as "Mayor" or "diplomat" can."""
    if not (last := _LAST_WORDS.search(text)):
        return False
    before, key = last[1] or "", last[2].lower()
    if key in FUNCTION_WORDS or DATES.fullmatch(key) or key in TIME_WORDS or before in MODALS or before == "to":
        return False
    is_verb = any(form.endswith("ing") for form in word_forms(key))
    return last[2][0].isupper() or key.endswith(("er", "or", "-old")) or not (is_verb or key.endswith("ly"))


def _closed_up(before: str, after: str) -> str:
    if _ends_in_title(before):
        return before.rstrip() + after
    opener = before.lower().replace(",", " ").partition(" ")[0]
    is_subject = opener not in PREPOSITIONS | TIME_WORDS and not opener.endswith("ly") and not has_main_verb(before)
    if before.count(", ") == 1 and before.endswith(", ") and is_subject and after.startswith(", "):
        return before[:-2] + after[1:]
    described = _DESCRIPTION.match(after)
    words, after = (described[1], after[described.end() :]) if described else (STAND_IN, after)
    return before + (words if any(map(str.isalnum, before)) else words[0].upper() + words[1:]) + after
