"""What one `headgen check` was asked to do, and how its checks are laid out."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.columns import Columns
from headgen_plugin.desk.house.checking import check_in_style
from headgen_plugin.desk.house.style import HouseStyle
from headgen_plugin.desk.output.base_job import BaseJob
from headgen_plugin.desk.output.escaping import printable
from headgen_plugin.desk.output.formats import CSV_MARK, Format, Layout
from headgen_plugin.desk.output.slots import check_keyword
from headgen_plugin.desk.stages.check.checker import MODEL, Checker, settled, signature_of
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.results import Check, Problem, as_record
from headgen_plugin.desk.text.languages import language_of
from headgen_plugin.desk.text.tags import bare_line


class Checked(NamedTuple):
    """A check, ready to be laid out."""

    check: Check
    sentences: list[str]
    """The text of its evidence."""


class _Checks(Layout[list[Checked]]):
    """What the layouts of checks share. A record may have several headlines, and each gets a check."""

    def __init__(self, columns: Sequence[str], extras: Sequence[str] = ()) -> None:
        super().__init__(columns)
        self.extras = extras
        """Which of "breaches" and "fits" were asked for."""

    def record(self, result: list[Checked], fields: Mapping[str, Any]) -> str:
        return "".join(self.lines(*checked, fields) for checked in result)

    @abstractmethod
    def lines(self, check: Check, sentences: list[str], fields: Mapping[str, Any]) -> str: ...

    def notes(self, result: list[Checked]) -> list[str]:
        remedy = "has no headline; give one with --headline, or name its column with --headline-column"
        return [f"{printable(check.id)} {remedy}" for check, _ in result if not check.headline.strip()]


class CheckText(_Checks):
    def lines(self, check: Check, sentences: list[str], fields: Mapping[str, Any]) -> str:
        support = "" if check.support is None else f" ({check.support:.2f})"
        lines = [f"{check.id}: {check.verdict}{support}: {check.headline}"]
        lines += [f"  {_explained(check, problem)}" for problem in check.problems]
        lines += [f"  style, {breach}" for breach in _breaches(check)]
        lines += [f"  {fit}" for fit in _fits(check)]
        lines += [f"  > {sentence}" for sentence in sentences]
        return "".join(f"{printable(line)}\n" for line in lines)


class CheckJsonLines(_Checks):
    def lines(self, check: Check, sentences: list[str], fields: Mapping[str, Any]) -> str:
        return self.json_line(check.id, fields, as_record(check))


class CheckCsv(_Checks):
    file_mark = CSV_MARK

    def header(self) -> str:
        return self.csv_header(["headline", "verdict", "support", "checker", "problems", "evidence", *self.extras])

    def lines(self, check: Check, sentences: list[str], fields: Mapping[str, Any]) -> str:
        problems = " | ".join(_explained(check, problem) for problem in check.problems)
        ours = [check.headline, check.verdict, check.support, check.checker, problems, " | ".join(sentences)]
        extras = {"breaches": _breaches(check), "fits": _fits(check)}
        return self.csv_line(check.id, fields, [*ours, *(" | ".join(extras[name]) for name in self.extras)])


def _breaches(check: Check) -> list[str]:
    return [f"{breach.code}: {breach.message}" for breach in check.breaches]


def _fits(check: Check) -> list[str]:
    lines = []
    for name, fit in check.fits.items():
        lines += [f"{name}: {each.code}: {each.message}" for each in fit.problems]
        lines += [f"{name}: fits: {' / '.join(fit.lines)}"] * fit.fits
    return lines


def _explained(check: Check, problem: Problem) -> str:
    place = check.headline[problem.span.start : problem.span.end]
    is_needless = place == check.headline or (place.strip("\"'“”‘’") in problem.message and "_not_in_" in problem.code)
    return f"{problem.code}: {problem.message}" if is_needless else f"{problem.code} at “{place}”: {problem.message}"


_LAYOUTS: dict[Format, type[_Checks]] = {"text": CheckText, "jsonl": CheckJsonLines, "csv": CheckCsv}


@dataclass(frozen=True)
class CheckJob(BaseJob[list[Checked]]):
    """The work of `headgen check`: it loads a `Checker`, which gives each of an article's headlines a `Check`."""

    inputs: Sequence[Path]
    encoding: str
    columns: Columns
    batch_size: int
    checker: str = "auto"
    headline: str | None = None
    """Checked against every article, in place of its own headlines."""
    model: str = MODEL
    language: str = "en"
    device: str = "cpu"
    style: HouseStyle | None = None
    slots: Sequence[str] = ()
    keyword: str | None = None

    activity = "Checking"
    counted = "Verdicts"
    reads_headlines = True

    def __post_init__(self) -> None:
        check_keyword(self.keyword, HouseStyle.load(self.style).slots_named(self.slots))
        super().__post_init__()

    def description(self) -> dict[str, Any]:
        kind = settled(self.checker, self.model)
        language = language_of(self.language).code
        return {
            "checker": kind,
            "signature": signature_of(kind, self.model),
            "headline": self.headline,
            "language": language,
            "style": self.style and self.style.fingerprint,
            "slots": list(self.slots) or None,
            "keyword": self.keyword,
        }

    def resuming(self, earlier: Mapping[str, Any]) -> Self:
        """This job, set to finish an earlier run. One that began with `words` keeps it, even if `auto` is `model`."""
        return replace(self, checker=earlier.get("checker", "auto")) if self.checker == "auto" else self

    def portable(self) -> Self:
        model = str(Path(self.model).resolve()) if Path(self.model).is_dir() else self.model
        return replace(self, inputs=(), checker=settled(self.checker, self.model), model=model)

    def layout(self, format: Format, columns: Sequence[str]) -> Layout[list[Checked]]:
        return _LAYOUTS[format](columns, ["breaches"] * bool(self.style) + ["fits"] * bool(self.slots))

    def codes(self, outcome: list[Checked]) -> Iterable[str]:
        return [checked.check.verdict for checked in outcome]

    def start(self, threads: int | None) -> Callable[[Sequence[Article], Effort], list[list[Checked]]]:
        runtime = None
        if settled(self.checker, self.model) == "model":
            from headgen_plugin.desk.engine.session import Runtime

            runtime = Runtime(self.device, threads)
        checker = Checker.load(self.checker, model=self.model, runtime=runtime, language=self.language)

        def check_batch(articles: Sequence[Article], effort: Effort) -> list[list[Checked]]:
            readings = list(map(checker.read, articles))
            pairs = [(reading, headline) for reading in readings for headline in self._headlines(reading.article)]
            checks = iter(check_in_style(checker, pairs, self.style, [(self.slots, self.keyword)] * len(pairs), effort))
            return [[_with_sentences(each, next(checks)) for _ in self._headlines(each)] for each in articles]

        return check_batch

    def _headlines(self, article: Article) -> Sequence[str]:
        return (article.headlines or [""]) if self.headline is None else [self.headline]


def _with_sentences(article: Article, check: Check) -> Checked:
    return Checked(check, [bare_line(article.text[start:end]) for start, end in check.evidence])


Text = CheckText  # Its released name.
JsonLines = CheckJsonLines  # Its released name.
Csv = CheckCsv  # Its released name.
