"""The rules that are safe in any language."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

import sentencex

from headgen_plugin.desk.text.amounts import Numerals
from headgen_plugin.desk.text.scripts import MARKS, UNSPACED

_RUN = rf"(?:[^\W_{UNSPACED}]+[{MARKS}]*)++"
# As in Unicode's word boundaries, a letter of a script without spaces is a word, and "l'eau" or "4,5" is one.
_TERM = rf"[{UNSPACED}][{MARKS}]*|{_RUN}(?:(?:['’]|(?<=\d)[.,](?=\d)){_RUN})*"
_TOKEN = rf"{_TERM}|\S"
_WIDE = rf"[{UNSPACED}\u3001-\u303f\uff01-\uff20]"
_WRAPPED_WITHOUT_SPACE = rf"\n(?:(?<={_WIDE}\n)|(?={_WIDE}))"
# sentencex never breaks between two of these, so an apostrophe would join sentences.
_WITHOUT_APOSTROPHES = str.maketrans("'’", "ʼʼ")
_OWN_STOPS = frozenset("।॥。።۔։")
_ALPHANUMERIC = re.compile(r"[^\W_]")


@dataclass(frozen=True)
class Language:
    """How a language's text is split, cased and compared. This class knows no word of any language.

    `before_more` matches the end of a text whose full stop ends no sentence, such as an abbreviation's.
    """

    code: str
    numerals: Numerals = field(default_factory=Numerals, compare=False)
    before_more: str = ""

    knows_grammar: ClassVar[bool] = False
    """Whether it has the word classes, inflections and capitals that the rules on wording need. Only English does."""

    def unwrap(self, lines: str) -> str:
        """A paragraph's lines as one."""
        return re.sub(_WRAPPED_WITHOUT_SPACE, "", lines).replace("\n", " ")

    def sentences(self, paragraph: str) -> list[str]:
        """A cleaned paragraph's sentences. Together they have all its characters but the spaces between them."""
        shown = paragraph.translate(_WITHOUT_APOSTROPHES)
        # Where sentences end in a danda or the like, a dot belongs to an abbreviation.
        dots_end, has_case = _OWN_STOPS.isdisjoint(paragraph), not paragraph.islower()
        sentences, start, end = [], 0, 0
        for piece in filter(None, map(str.strip, sentencex.segment(self.code, shown))):
            at = shown.index(piece, end)
            so_far, end = paragraph[start:at].strip(), at + len(piece)
            abbreviated = so_far.endswith(".") and (not dots_end or self._is_abbreviated(so_far))
            goes_on = abbreviated or (has_case and piece[0].islower() and piece.split()[0].islower())
            if not goes_on and _ALPHANUMERIC.search(so_far) and _ALPHANUMERIC.search(piece):
                sentences.append(so_far)
                start = at
        return [*sentences, paragraph[start:].strip()]

    def _is_abbreviated(self, text: str) -> bool:
        initial = text[-2:-1].isupper() and text[-3:-2] in ("", " ", ".")
        return initial or bool(self.before_more and re.search(rf"(?<!\w)(?:{self.before_more})\.$", text[-40:]))

    def words(self, sentence: str) -> list[str]:
        """Its words and marks, each a substring of it, in order. A masked digit counts as a digit."""
        return [sentence[token.start() : token.end()] for token in re.finditer(_TOKEN, sentence.replace("#", "0"))]

    @property
    def term(self) -> re.Pattern[str]:
        """Matches a word or a number."""
        return re.compile(_TERM)

    def keys(self, text: str) -> tuple[str, ...]:
        """Its words, in a form that is the same for two spellings of one word."""
        return tuple(self.term.findall(unicodedata.normalize("NFKC", text).casefold().replace("’", "'")))

    def plain_keys(self, text: str) -> tuple[str, ...]:
        """Its `keys`, without the accents that a writer of the language may leave out."""
        return self.keys(text)

    def forms(self, phrase: str) -> list[frozenset[str]]:
        """For each of its words, the `plain_keys` of every inflection that is known."""
        return [frozenset({key}) for key in self.plain_keys(phrase)]

    def gist(self, headline: str) -> frozenset[str]:
        """What two headlines share if they say the same."""
        return frozenset(self.keys(headline))

    def common_words(self, lines: Iterable[str]) -> list[str]:
        """The words of a training text that a headline may use although its article lacks them, if not all may."""
        return []

    def case_of(self, headlines: Collection[str]) -> Literal["sentence", "title"] | None:
        """The style to put back on a model's output; None if it learns headlines as they are written."""
        return None

    def recase(self, headline: str, article: str) -> str:
        """The headline as a model learns it."""
        return headline

    def apply_case(
        self, text: str, style: Literal["sentence", "title"], article: str = "", lexicon: Collection[str] = ()
    ) -> str:
        """A model's text in a style, with the same number of characters. No capital is taken away."""
        letters = list(text)
        for number, word in enumerate(self.term.finditer(text)):
            capital = "İ" if word[0][0] == "i" and self.code in ("tr", "az") else word[0][0].title()
            if (number == 0 or style == "title") and word[0].islower() and len(capital) == 1:
                letters[word.start()] = capital
        return "".join(letters)

    def true_case(self, sentences: Sequence[str], lexicon: Collection[str], names: Mapping[str, str]) -> list[str]:
        """Copy that was set in capitals, as it would ordinarily be written. Every length stays the same."""
        return list(sentences)
