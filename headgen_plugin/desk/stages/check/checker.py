"""`Checker`: whether an article supports a headline, and where."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.stages.check import words
from headgen_plugin.desk.stages.check.alignment import Alignment
from headgen_plugin.desk.stages.check.scopes import parse
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.read import Reading, read
from headgen_plugin.desk.stages.results import Check, Problem, Verdict
from headgen_plugin.errors import UserError

MODEL = "google/flan-t5-large"
KINDS = ("auto", "words", "model")
_BATCH_SIZE = 8


class Checker:
    """Compares headlines with their articles. `Checker.load()` gives one."""

    kind = "words"
    signature = "checker:words|rules:1"

    @classmethod
    def load(cls, kind: str = "auto", *, model: str = MODEL) -> "Checker":
        if kind not in KINDS:
            raise UserError(f"there is no checker called {kind!r}; choose auto, words or model")
        if kind == "model":
            raise UserError(f"the model checker needs {model}; run: headgen fetch best")
        return cls()

    def check(self, article: str | Article, headline: str) -> Check:
        return next(self.check_many([(article, headline)]))

    def check_many(self, pairs: Iterable[tuple[str | Article, str]]) -> Iterator[Check]:
        """A check for each article and headline, in order. Plain texts are numbered from 1."""
        readings = (
            (read(Article(str(number), article) if isinstance(article, str) else article), headline)
            for number, (article, headline) in enumerate(pairs, 1)
        )
        while batch := list(islice(readings, _BATCH_SIZE)):
            yield from self.check_readings(batch)

    def check_readings(self, pairs: Sequence[tuple[Reading, str]], effort: Effort = Effort()) -> list[Check]:  # noqa: B008
        return [self._check(reading, headline) for reading, headline in pairs]

    def _check(self, reading: Reading, headline: str) -> Check:
        alignment = Alignment(reading, parse(headline))
        found = words.findings(alignment)
        verdict: Verdict = "unsupported" if found else "supported"
        numbers = {*alignment.covering, *(finding.sentence for finding in found if finding.sentence is not None)}
        evidence = [reading.spans[number] for number in sorted(numbers)]
        problems = [Problem(finding.code, finding.span, finding.message) for finding in found]
        return Check(reading.article.id, headline, verdict, None, self.kind, evidence, problems)
