"""The rules of English, gathered. Its word classes are in `text/english.py`."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean

from headgen_plugin.desk.text.casing import Style, apply_case, is_title_case, recase
from headgen_plugin.desk.text.english import NEGATIONS
from headgen_plugin.desk.text.languages.base import Language
from headgen_plugin.desk.text.languages.english_sentences import split_paragraph
from headgen_plugin.desk.text.lexicon import build_lexicon
from headgen_plugin.desk.text.terms import TERM, fold, is_content, stem, stems, without_accents, without_possessive
from headgen_plugin.desk.text.true_case import true_case
from headgen_plugin.desk.text.words import word_tokens

# Wrapping may break a line after a hyphen. A space belongs there only in the likes of "pre- and post-war".
_WRAPPED_AT_HYPHEN = re.compile(r"\n(?<=[^\W_]-\n)(?!(?:and|or|to)\s)(?=\w)")


class English(Language):
    knows_grammar = True

    def unwrap(self, lines: str) -> str:
        return _WRAPPED_AT_HYPHEN.sub("", lines).replace("\n", " ")

    def sentences(self, paragraph: str) -> list[str]:
        return split_paragraph(paragraph)

    def words(self, sentence: str) -> list[str]:
        return word_tokens(sentence)

    @property
    def term(self) -> re.Pattern[str]:
        return TERM

    def keys(self, text: str) -> tuple[str, ...]:
        return stems(text)

    def plain_keys(self, text: str) -> tuple[str, ...]:
        return stems(without_accents(text))

    def forms(self, phrase: str) -> list[frozenset[str]]:
        from headgen_plugin.desk.text.lemmas import word_forms

        words = (part for term in TERM.findall(without_accents(phrase)) for part in re.split("[-–]", term))
        return [frozenset(map(stem, word_forms(without_possessive(word)))) for word in words]

    def gist(self, headline: str) -> frozenset[str]:
        return frozenset(stem(word) for word in TERM.findall(headline) if is_content(word) or fold(word) in NEGATIONS)

    def common_words(self, lines: Iterable[str]) -> list[str]:
        return build_lexicon(lines)

    def case_of(self, headlines: Collection[str]) -> Style | None:
        if fmean(map(str.islower, headlines)) > 0.5:
            return None
        return "title" if fmean(map(is_title_case, headlines)) > 0.5 else "sentence"

    def recase(self, headline: str, article: str) -> str:
        return recase(headline, article)

    def apply_case(self, text: str, style: Style, article: str = "", lexicon: Collection[str] = ()) -> str:
        return apply_case(text, style, article, lexicon)

    def true_case(self, sentences: Sequence[str], lexicon: Collection[str], names: Mapping[str, str]) -> list[str]:
        return true_case(sentences, lexicon, names)


ENGLISH = English("en")
