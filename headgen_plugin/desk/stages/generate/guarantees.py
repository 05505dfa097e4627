"""The guarantees of a headline's form. Those of its facts are in grounding.py and quantities.py."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from headgen_plugin.desk.stages.generate.draft import Chunk, Draft, Guarantee
from headgen_plugin.desk.text.bans import Bans
from headgen_plugin.desk.text.english import DANGLING, NAME_OPENERS
from headgen_plugin.desk.text.languages import ENGLISH, Language
from headgen_plugin.desk.text.numbers import CURRENCIES
from headgen_plugin.desk.text.scripts import MARKS
from headgen_plugin.desk.text.terms import TERM, contains, fold, is_content, stem, stems, without_possessive

_SHORT_WORD = len(" go")
_NOT_LETTERS = re.compile(rf"[^\w{MARKS}]|_")
_LETTER = re.compile(rf"[^\W_]|[{MARKS}]")
_SIGNED = re.compile(rf"^(\W*?)[-−–]?([{CURRENCIES}]?)\.?(?=\d)")
_CLOSERS = {'"': '"', "'": "'", "“": "”", "‘": "’", "(": ")", "[": "]", "«": "»"}
_OPEN = f"[{re.escape(''.join(_CLOSERS))}]"
_CLOSE = f"[{re.escape(''.join(_CLOSERS.values()))}]"


class MinLength(Guarantee):
    def __init__(self, min_chars: int) -> None:
        self.min_chars = min_chars

    def owed(self, draft: Draft) -> int:
        return max(0, self.min_chars - len(draft.text))


class MaxLength(Guarantee):
    """The headline fits, and so does whatever the other guarantees still need."""

    def __init__(self, max_chars: int, others: Iterable[Guarantee]) -> None:
        self.max_chars = max_chars
        self.others = [other for other in others if type(other).owed is not Guarantee.owed]

    def allows(self, draft: Draft) -> bool:
        room = self.max_chars - len(draft.text)
        return room >= 0 and all(other.owed(draft) <= room for other in self.others)


class Required(Guarantee):
    """Each phrase occurs, as whole words. The search offers it at every word's start."""

    def __init__(self, phrases: Sequence[str]) -> None:
        self.phrases = phrases
        self.stems = [stems(phrase) for phrase in phrases]
        self.last_stems = {phrase[-1] for phrase in self.stems}

    def _missing(self, draft: Draft) -> list[str]:
        present = [chunk.phrase for chunk in draft.chunks]
        return [phrase for phrase in self.phrases if phrase not in present]

    def admits(self, chunk: Chunk) -> bool:
        return not chunk.phrase or not _LETTER.search(chunk.shape, 1)

    def allows(self, draft: Draft) -> bool:
        if self.last_stems.isdisjoint(draft.chunks[-1].stems):
            return True
        # A hypothesis that spelled the phrase by itself has a twin that took the offer, and would say it twice.
        spelled = list(takewhile(lambda chunk: not chunk.phrase, reversed(draft.chunks)))
        words = tuple(word for chunk in reversed(spelled) for word in chunk.stems)
        return not any(contains(words, phrase) for phrase in self.stems)

    def owed(self, draft: Draft) -> int:
        return sum(len(phrase) + 1 for phrase in self._missing(draft))

    def accepts(self, draft: Draft) -> bool:
        chunks = draft.chunks
        tacked_on = len(chunks) > 1 and chunks[-1].phrase and chunks[-2].text[-1] in ",;-–—" and not chunks[-2].phrase
        return not tacked_on and not self._missing(draft)


class Banned(Guarantee):
    """No banned word or phrase occurs, in any case or inflection, with or without its accents."""

    def __init__(self, phrases: Sequence[str], language: Language = ENGLISH) -> None:
        self.bans = Bans(phrases, language)

    def admits(self, chunk: Chunk) -> bool:
        """Refuse the "n't" form of a banned word. Denied "won", a model would write "won't", and say the opposite."""
        return not (chunk.text.endswith(("n't", "n’t")) and self.bans.found_in(chunk.text[:-2]))

    def allows(self, draft: Draft) -> bool:
        return not (self.bans.may_end_in(draft.chunks[-1].text) and self.bans.found_in(draft.text))


class NoRepetition(Guarantee):
    """No content word twice, no pair of words twice, and no word twice in a row."""

    def __init__(self, required: Sequence[str]) -> None:
        # A required phrase's words are spoken for from the start, or it could no longer be placed.
        self.reserved = {stem(word) for phrase in required for word in TERM.findall(phrase) if is_content(word)}

    def allows(self, draft: Draft) -> bool:
        terms = draft.terms
        first = len(terms) - len(draft.chunks[-1].terms)
        for index, term in enumerate(draft.chunks[-1].terms, first):
            if term.stem in self.reserved and term.content and not term.required:
                return False
            for earlier, other in enumerate(terms[:index]):
                if other.stem != term.stem or (term.required and other.required):
                    continue
                same_pair = earlier > 0 and terms[earlier - 1].stem == terms[index - 1].stem
                if term.content or other.content or same_pair or earlier == index - 1:
                    return False
        return True


class NoDangling(Guarantee):
    """The headline doesn't stop on a word or a mark that promises more."""

    _WORDS = DANGLING | NAME_OPENERS

    def __init__(self, article: str) -> None:
        self.article = article

    def owed(self, draft: Draft) -> int:
        shape = draft.chunks[-1].shape.rstrip("\"'”’)]»")
        unfinished = not draft.terms or "w" not in shape or shape[-1] in ",:;"
        return _SHORT_WORD if unfinished or self._dangles(draft.terms[-1].text) else 0

    def _dangles(self, word: str) -> bool:
        owner = without_possessive(word)
        if owner != word:
            # McDonald's is a name, if the article never has McDonald.
            return word not in self.article or bool(re.search(rf"{re.escape(owner)}(?![\w'’])", self.article))
        key = fold(word)
        if key not in self._WORDS:
            return False
        # May, WHO and vitamin A are names, if the article has them so in mid-sentence.
        return word == key or (key in NAME_OPENERS and not word.isupper()) or not self._has_inside(word)

    def _has_inside(self, word: str) -> bool:
        return bool(re.search(rf"[\w,] \(?{word}\b(?! [A-Z])", self.article))


class SeveralWords(Guarantee):
    """At least two words, of which one is a content word."""

    def owed(self, draft: Draft) -> int:
        words = sum(chunk.text.count(" ") + 1 for chunk in draft.chunks[:3] if chunk.terms)
        return 0 if words > 1 and any(term.content for term in draft.terms) else _SHORT_WORD


class Punctuation(Guarantee):
    """Marks stand where writing puts them: no lone comma, no hyphen at a word's edge, no run of stops."""

    _WORD = re.compile(
        rf"{_OPEN}{{0,2}}[{CURRENCIES}#@]?w(?:(?:[.%]?[-–—/]|[&+°]|\.?[{CURRENCIES}])w)*(?:\.['’]w)?"
        rf"(?:[%°]|\+\+?)?(?:\.?[,:;?!]?{_CLOSE}{{0,2}}|\.?{_CLOSE}{{1,2}}[,:;.?!])"
    )

    def admits(self, chunk: Chunk) -> bool:
        if chunk.shape in ("w", "-", "–", "—", "&") or self._WORD.fullmatch(chunk.shape):
            return True
        # A number may start with a minus sign or a decimal point.
        return chunk.numeric and bool(self._WORD.fullmatch(TERM.sub("w", _SIGNED.sub(r"\1\2", chunk.text))))

    def allows(self, draft: Draft) -> bool:
        chunks = draft.chunks
        return bool(chunks[-1].terms) or (len(chunks) > 1 and chunks[-2].shape[-1] in "w.%\"'”’)")


class Balanced(Guarantee):
    """Every quotation mark and bracket is closed, in order."""

    def allows(self, draft: Draft) -> bool:
        return draft.chunks[-1].shape == "w" or self._unclosed(draft.chunks) is not None

    def owed(self, draft: Draft) -> int:
        return len(self._unclosed(draft.chunks) or ())

    def _unclosed(self, chunks: Iterable[Chunk]) -> list[str] | None:
        """The marks still needed, or None if one closes nothing."""
        needed: list[str] = []
        for chunk in chunks:
            if chunk.shape == "w" or not chunk.terms:
                continue
            for mark in chunk.shape.partition("w")[0]:
                if mark in _CLOSERS:
                    if _CLOSERS[mark] in needed:
                        return None
                    needed.append(_CLOSERS[mark])
            for index, mark in enumerate(chunk.shape.rpartition("w")[2]):
                plural_possessive = mark in "'’" and index == 0 and chunk.terms[-1].text[-1] == "s"
                if needed and mark == needed[-1]:
                    needed.pop()
                elif mark in _CLOSERS.values() and not plural_possessive:
                    return None
        return needed


class Distinct(Guarantee):
    """The headline differs from those already chosen by more than case, punctuation, grammar words or plurals."""

    def __init__(self, language: Language = ENGLISH) -> None:
        self.language = language
        self.taken: set[str | frozenset[str]] = set()

    def accepts(self, draft: Draft) -> bool:
        return not self.taken or self.taken.isdisjoint(self._keys(draft.text))

    def take(self, text: str) -> bool:
        """Count a headline as chosen, unless it repeats one."""
        keys = self._keys(text)
        if not self.taken.isdisjoint(keys):
            return False
        self.taken.update(keys)
        return True

    def _keys(self, text: str) -> tuple[str, frozenset[str]]:
        return _NOT_LETTERS.sub("", text.casefold()), self.language.gist(text)
