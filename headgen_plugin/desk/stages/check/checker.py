"""`Checker`: whether an article supports a headline, and where."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Literal, get_args

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.house.checking import check_in_style
from headgen_plugin.desk.house.style import HouseStyle, StyleSource
from headgen_plugin.desk.stages.check import words
from headgen_plugin.desk.stages.check.finding import Assessment
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.read import Reading, read
from headgen_plugin.desk.stages.results import Check, Problem
from headgen_plugin.desk.text.languages import ENGLISH, Language, language_of
from headgen_plugin.errors import UserError

if TYPE_CHECKING:
    from headgen_plugin.desk.engine.session import Runtime
    from headgen_plugin.desk.stages.check.judge import Judge

Kind = Literal["auto", "words", "model"]
KINDS = get_args(Kind)
MODEL = "google/flan-t5-large"
_BATCH_SIZE = 8


def settled(kind: str, model: str = MODEL) -> str:
    """The checker that `kind` comes to on this machine: "words" or "model"."""
    if kind not in KINDS:
        raise UserError(f"there is no checker called {kind!r}; choose auto, words or model")
    if kind == "words":
        return kind
    from headgen_plugin.desk.engine.t5_cache import T5Source  # `words` shouldn't wait for the engine's imports.

    if T5Source(model).is_converted():
        return "model"
    if kind == "model" and model == MODEL:
        raise UserError(f"the model checker needs {model}, which isn't on this machine yet; run: headgen fetch best")
    return "words" if kind == "auto" else kind


def signature_of(kind: str, model: str = MODEL) -> str:
    """All that decides a settled checker's verdicts, without loading it."""
    if kind == "words":
        return f"checker:words|rules:{words.VERSION}"
    from headgen_plugin.desk.engine.t5_cache import T5Source
    from headgen_plugin.desk.stages.check import judge

    weights = T5Source(model).folder(int8=True).name
    return f"checker:model|rules:{words.VERSION}|judge:{judge.VERSION}|weights:{weights}"


class Checker:
    """Compares headlines with their articles. `Checker.load()` gives one, which several threads may use at once."""

    def __init__(self, language: Language = ENGLISH, judge: "Judge | None" = None, model: str = MODEL) -> None:
        self.language = language
        self.judge = judge
        self.kind = "model" if judge else "words"
        self.signature = signature_of(self.kind, model)

    @classmethod
    def load(
        cls, kind: str = "auto", *, model: str = MODEL, runtime: "Runtime | None" = None, language: str = "en"
    ) -> "Checker":
        """`auto` is `model` once that is on this machine, and until then `words`; it never downloads.

        `model` may name another instruction-tuned T5, or its folder, but `support` is calibrated for the default.
        """
        rules = language_of(language)
        if settled(kind, model) == "words":
            return cls(rules)
        from headgen_plugin.desk.engine.pretrained import Pretrained
        from headgen_plugin.desk.engine.session import Runtime
        from headgen_plugin.desk.stages.check.judge import Judge

        return cls(rules, Judge(Pretrained.load(model, runtime or Runtime())), model)

    def check(
        self,
        article: str | Article,
        headline: str,
        *,
        style: StyleSource = None,
        slots: Sequence[str] = (),
        keyword: str | None = None,
    ) -> Check:
        """With a house `style` or `slots`, the check also has its breaches and its fit."""
        return next(self.check_many([(article, headline)], style=style, slots=slots, keyword=keyword))

    def check_many(
        self,
        pairs: Iterable[tuple[str | Article, str]],
        *,
        style: StyleSource = None,
        slots: Sequence[str] = (),
        keyword: str | None = None,
    ) -> Iterator[Check]:
        """A check for each article and headline, in order. Plain texts are numbered from 1."""
        readings, house = self._readings(pairs), None if style is None else HouseStyle.load(style)
        while batch := list(islice(readings, _BATCH_SIZE)):
            yield from check_in_style(self, batch, house, [(slots, keyword)] * len(batch))

    def _readings(self, pairs: Iterable[tuple[str | Article, str]]) -> Iterator[tuple[Reading, str]]:
        reading = None
        for number, (given, headline) in enumerate(pairs, 1):
            if not isinstance(given, str | Article) or not isinstance(headline, str):
                kinds = f"{type(given).__name__} and {type(headline).__name__}"
                raise UserError(f"check {number} was given {kinds}; give an article and a headline as str")
            article = Article(str(number), given) if isinstance(given, str) else given
            if reading is None or reading.article != article:
                reading = self.read(article)
            yield reading, headline

    def read(self, article: Article) -> Reading:
        return read(article, self.language)

    def check_readings(self, pairs: Sequence[tuple[Reading, str]], effort: Effort = Effort()) -> list[Check]:
        outcomes = [words.compare(reading, headline) for reading, headline in pairs]
        if self.judge:
            from headgen_plugin.desk.engine.interface import pausing

            with pausing(effort.between_steps):
                outcomes = self.judge.judge(outcomes)
        return [_check(*pair, outcome) for pair, outcome in zip(pairs, outcomes, strict=True)]


def _check(reading: Reading, headline: str, outcome: Assessment) -> Check:
    shown = {*outcome.evidence, *(finding.sentence for finding in outcome.findings if finding.sentence is not None)}
    evidence = [reading.spans[number] for number in sorted(shown)]
    problems = [Problem(finding.code, finding.span, finding.message) for finding in outcome.findings]
    checker = "words" if outcome.support is None else "model"
    return Check(reading.article.id, headline, outcome.verdict, outcome.support, checker, evidence, problems)
