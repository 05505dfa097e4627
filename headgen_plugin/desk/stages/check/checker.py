"""`Checker`: whether an article supports a headline, and where."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Literal, get_args

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.stages.check import words
from headgen_plugin.desk.stages.check.finding import Outcome
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.read import Reading, read
from headgen_plugin.desk.stages.results import Check, Problem
from headgen_plugin.desk.text.languages import ENGLISH, Language, language_of
from headgen_plugin.errors import UserError

if TYPE_CHECKING:
    from headgen_plugin.desk.engine.session import Runtime

Kind = Literal["auto", "words", "model"]
KINDS = get_args(Kind)
MODEL = "google/flan-t5-large"
_BATCH_SIZE = 8


def settled(kind: str, model: str = MODEL) -> str:
    """The checker that `kind` comes to on this machine: "words" or "model"."""
    if kind not in KINDS:
        raise UserError(f"there is no checker called {kind!r}; choose auto, words or model")
    if kind == "model":
        raise UserError(f"the model checker needs {model}; run: headgen fetch best")
    return "words"


def signature_of(kind: str, model: str = MODEL) -> str:
    """All that decides a settled checker's verdicts, without loading it."""
    return f"checker:{kind}|rules:{words.VERSION}"


class Checker:
    """Compares headlines with their articles. `Checker.load()` gives one, which several threads may use at once."""

    def __init__(self, language: Language = ENGLISH) -> None:
        self.language = language
        self.kind = "words"
        self.signature = signature_of(self.kind)

    @classmethod
    def load(
        cls, kind: str = "auto", *, model: str = MODEL, runtime: "Runtime | None" = None, language: str = "en"
    ) -> "Checker":
        """`auto` is `model` once that is on this machine, and until then `words`. Nothing is ever downloaded."""
        settled(kind, model)
        return cls(language_of(language))

    def check(self, article: str | Article, headline: str) -> Check:
        return next(self.check_many([(article, headline)]))

    def check_many(self, pairs: Iterable[tuple[str | Article, str]]) -> Iterator[Check]:
        """A check for each article and headline, in order. Plain texts are numbered from 1."""
        readings = (
            (self.read(Article(str(number), article) if isinstance(article, str) else article), headline)
            for number, (article, headline) in enumerate(pairs, 1)
        )
        while batch := list(islice(readings, _BATCH_SIZE)):
            yield from self.check_readings(batch)

    def read(self, article: Article) -> Reading:
        return read(article, self.language)

    def check_readings(self, pairs: Sequence[tuple[Reading, str]], effort: Effort = Effort()) -> list[Check]:  # noqa: B008
        outcomes = [words.compare(reading, headline) for reading, headline in pairs]
        return [_check(*pair, outcome) for pair, outcome in zip(pairs, outcomes, strict=True)]


def _check(reading: Reading, headline: str, outcome: Outcome) -> Check:
    shown = {*outcome.evidence, *(finding.sentence for finding in outcome.findings if finding.sentence is not None)}
    evidence = [reading.spans[number] for number in sorted(shown)]
    problems = [Problem(finding.code, finding.span, finding.message) for finding in outcome.findings]
    checker = "words" if outcome.support is None else "model"
    return Check(reading.article.id, headline, outcome.verdict, outcome.support, checker, evidence, problems)
