"""From what a model spelled to what a reader sees: letter case, and the letters that its vocabulary lacks."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Pool
from headgen_plugin.desk.text.casing import Style
from headgen_plugin.desk.text.languages import ENGLISH, Language
from headgen_plugin.desk.text.respelling import Respeller


class Wording:
    """Finishes one article's headlines, without changing their length.

    `model_case` is the style that `case="model"` stands for; None leaves the text as the model wrote it.
    """

    def __init__(
        self,
        article: str,
        options: Options,
        model_case: Style | None,
        lexicon: Collection[str],
        fold: Callable[[str], str] = str,
        language: Language = ENGLISH,
    ) -> None:
        self.language = language
        self.style = model_case if options.case == "model" else "title" if options.case == "chicago" else options.case
        plain = options.case == "model" and not options.grounding and not options.well_formed
        self.article, self.lexicon = ("", ()) if plain else (fold(article), lexicon)
        self.respell = Respeller("\n".join([*options.require, article]), fold)

    def finish(self, pool: Pool) -> Pool:
        proposals = [each._replace(text=self.final(each.text, pool.required)) for each in pool.proposals]
        return replace(pool, proposals=proposals)

    def final(self, text: str, required: Sequence[str] = ()) -> str:
        return self.respell(self._cased(text, required))

    def _cased(self, text: str, required: Sequence[str]) -> str:
        if self.style is None:
            return text
        cased = list(self.language.apply_case(text, self.style, self.article, self.lexicon))
        # A capital that the user typed stays.
        for phrase in filter(text.__contains__, required):
            for index, character in enumerate(phrase, max(f" {text}".find(f" {phrase}"), text.index(phrase))):
                if character.isupper():
                    cased[index] = character
        return "".join(cased)
