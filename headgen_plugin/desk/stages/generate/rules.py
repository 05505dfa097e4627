"""Which guarantees a request gets, in its language."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property

from headgen_plugin.desk.stages.generate import guarantees
from headgen_plugin.desk.stages.generate.any_language import AmountSpeller, GroundedAmounts, RequiredText, UnspacedGuide
from headgen_plugin.desk.stages.generate.draft import Guarantee, Limits
from headgen_plugin.desk.stages.generate.grounding import GroundedQuotations, GroundedSymbols, GroundedWords
from headgen_plugin.desk.stages.generate.guide import HeadlineGuide
from headgen_plugin.desk.stages.generate.quantities import GroundedNumbers, WholeAmounts
from headgen_plugin.desk.stages.generate.speller import FreeSpeller, GroundedSpeller, Pieces, WordList, common_words
from headgen_plugin.desk.stages.generate.splices import Splices
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.text.languages import Language
from headgen_plugin.desk.text.scripts import UNSPACED
from headgen_plugin.desk.text.vocabulary import Vocabulary

Phrases = Mapping[str, tuple[int, ...]]
"""Each required phrase's ids."""


class Rules:
    """Makes each article's guide. It indexes the vocabulary and the lexicon on first use, so keep it."""

    def __init__(
        self, vocabulary: Vocabulary, lexicon: Collection[str], language: Language, splice_cost: float
    ) -> None:
        self.vocabulary = vocabulary
        self.lexicon = lexicon
        self.language = language
        self.splice_cost = splice_cost if language.knows_grammar else 0.0

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(self.vocabulary.spellings)

    @cached_property
    def common_words(self) -> WordList:
        return common_words(self.lexicon, self.pieces)

    def guide(
        self, article: str, options: Options, phrases: Phrases, distinct: Guarantee, limits: Limits | None = None
    ) -> HeadlineGuide:
        kept, speller = (self._english if self.language.knows_grammar else self._any_language)(article, options)
        unspaced = bool(phrases) and not self.language.knows_grammar and _is_unspaced(article)
        if phrases:
            kept.append((RequiredText if unspaced else guarantees.Required)(list(phrases)))
        if options.ban:
            kept.append(guarantees.Banned(options.ban, self.language))
        if limits:
            kept += limits(kept)
        if options.min_chars:
            kept.append(guarantees.MinLength(options.min_chars))
        most = None if limits else options.max_chars  # With limits, it is only what the model plans for.
        if most:
            kept.append(guarantees.MaxLength(most, kept))
        if unspaced:
            guide = UnspacedGuide([*kept, distinct], speller, phrases, most)
            guide.inside = {phrase: self._without_space(phrase) for phrase in phrases}
            return guide
        splices = Splices(article, self.splice_cost) if self.splice_cost and options.grounding else None
        return HeadlineGuide([*kept, distinct], speller, phrases, most, splices)

    def _english(self, article: str, options: Options) -> tuple[list[Guarantee], FreeSpeller]:
        kept: list[Guarantee] = []
        speller = FreeSpeller(self.pieces)
        if options.grounding:
            words, numbers = GroundedWords(article, self.lexicon), GroundedNumbers(article)
            kept += [words, numbers, GroundedSymbols(article), GroundedQuotations(article)]
            if (amounts := WholeAmounts(article, numbers)).applies:
                kept.append(amounts)
            speller = GroundedSpeller(self.pieces, self.common_words, article, words, numbers)
        if options.well_formed:
            kept += [guarantees.Punctuation(), guarantees.Balanced(), guarantees.NoRepetition(options.require)]
            kept += [guarantees.SeveralWords(), guarantees.NoDangling(article)]
        return kept, speller

    def _any_language(self, article: str, options: Options) -> tuple[list[Guarantee], FreeSpeller]:
        if not options.grounding:
            return [], FreeSpeller(self.pieces)
        amounts = GroundedAmounts("\n".join([article, *options.require]), self.language.numerals)
        return [amounts], AmountSpeller(self.pieces, amounts)

    def _without_space(self, phrase: str) -> tuple[int, ...]:
        """A text's first subword brings a space. A private-use character takes that place, and joins no other."""
        lead = self.vocabulary.encode("\ue000")
        return tuple(self.vocabulary.encode("\ue000" + phrase)[len(lead) :])


def _is_unspaced(article: str) -> bool:
    return len(re.findall(f"[{UNSPACED}]", article)) > article.count(" ")
