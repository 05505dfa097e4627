"""The report's figures, as JSON and as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.lab.evaluation.analyses import Profile, disagreement, profile
from headgen_plugin.lab.evaluation.comparison import FIGURES, METRIC_NAMES, Comparison, Scores, compare, rouge_array
from headgen_plugin.lab.evaluation.rouge import Rouge
from headgen_plugin.lab.evaluation.support import Support, is_supported
from headgen_plugin.lab.evaluation.typeset import Table
from headgen_plugin.lab.evaluation.workdir import LEAD, REFERENCE, UNTRAINED, Results
from headgen_plugin.lab.report.measures import Measure, agreement, agreement_table, caveat
from headgen_plugin.lab.report.ratings import Ratings
from headgen_plugin.lab.report.worst import worst_of, worst_rated
from headgen_plugin.lab.workflows.training import uneven_flags

BASELINES = ("headgen_baseline", "headgen_baseline_small", LEAD)
UNCHANGED = "unchanged"
ABLATIONS = {
    "ablate-random": "Random vectors",
    "ablate-first": "The first vector, repeated",
    "ablate-zero": "Zero vectors",
    "ablate-other": "Another article's vectors",
}
RECALL = {
    "boost-10": "Source words 10% more probable",
    "boost-100": "Source words 100% more probable",
    "min-75": "At least 75 characters",
}
FEW_DISTINCT = 0.8
"""A system is flagged if it has less than this share of the lead baseline's distinct headlines."""


class Findings:
    """All that a report says of a work folder's systems: ROUGE, support, ratings and the analyses."""

    def __init__(
        self,
        results: Results,
        rouge: Rouge,
        baseline: str | None,
        seed: int,
        checker: Checker | None = None,
        survey: Path | None = None,
    ) -> None:
        self.results, self.rouge, self.seed = results, rouge, seed
        baseline = baseline or next(name for name in BASELINES if name in results.systems)
        results.check_names([baseline])
        self.ratings = Ratings(survey, results, baseline, seed) if survey else None
        self.references = [article.headlines for article in results.articles]
        self.headlines = {name: system.headlines for name, system in results.systems.items()}
        self.scores = {name: rouge.corpus(headlines, self.references) for name, headlines in self.headlines.items()}
        self.reruns = {
            name: [rouge.corpus(headlines, self.references) for headlines in system.reruns]
            for name, system in results.systems.items()
        }
        self.comparison = compare(self.scores, baseline, seed, self.reruns)
        first_references = [texts[0] for texts in self.references]
        self.profiles = self._profiles({REFERENCE: first_references, **self.headlines})
        # The references show how often the checker faults a person's headline.
        runs = {name: system.runs for name, system in results.systems.items()} | {REFERENCE: [first_references]}
        self.support = Support(checker, results.articles, runs, seed) if checker else None
        self.ablations, self.recall = self._experiments(ABLATIONS), self._experiments(RECALL)

    @cached_property
    def measures(self) -> list[Measure]:
        """The measures that systems are ranked by.

        The first decides the report's answer. It is recall where a limit on length makes that the custom.
        """
        figure, articles = "recall" if self.rouge.byte_limit else "f1", range(len(self.references))
        columns = [(metric, figure) for metric in METRIC_NAMES]
        runs = {name: rouge_array([score, *self.reruns[name]], columns) for name, score in self.scores.items()}
        scores, titles = Scores(runs, self.seed), [f"{name} {FIGURES[figure]}" for name in METRIC_NAMES.values()]
        found = [Measure(title, title, scores, articles, column) for column, title in enumerate(titles)]
        if self.support:
            found.append(Measure("Supported", "share of supported headlines", self.support.scores, articles, unit="%"))
        return [*found, *(self.ratings.measures if self.ratings else ())]

    @property
    def main_measures(self) -> list[Measure]:
        """Those that stand side by side: ROUGE-1, support and the ratings."""
        return [self.measures[0], *self.measures[len(METRIC_NAMES) :]]

    def answer(self) -> list[str]:
        """A sentence or two for each of the main measures."""
        return [measure.answer() for measure in self.main_measures]

    def caveat(self) -> str:
        untrained = [name for name in self.headlines if name.rpartition("/")[2] in UNTRAINED]
        return caveat(self.measures[0], untrained)

    def warnings(self) -> list[str]:
        found, lead = list(self.ratings.warnings if self.ratings else ()), self.profiles[LEAD].distinct
        for name, score in self.scores.items():
            if (distinct := self.profiles[name].distinct) < FEW_DISTINCT * lead:
                found.append(
                    f"Only {distinct:.1f}% of the headlines of {name} are distinct, against {lead:.1f}% for the lead "
                    "baseline. It may be ignoring its input."
                )
            if score.empty_hypotheses:
                found.append(f"{score.empty_hypotheses} headlines of {name} are empty, and score 0.")
            if (folder := self.results.systems[name].folder) and (flags := uneven_flags(folder)):
                found.append(f"The seeds of {name} were trained with different {', '.join(flags)}. Run compare again.")
        return found

    def tables(self) -> list[Table]:
        tables = [
            *(self.comparison.table(figure) for figure in FIGURES),
            *([self.support.compare(self.comparison.baseline).table()] if self.support else ()),
            *(self.ratings.tables() if self.ratings else ()),
            agreement_table(agreement(self.main_measures, self.headlines)),
            *_profile_tables(self.profiles),
            _ablation_table(self.ablations),
            _recall_table(self.recall),
        ]
        return [table for table in tables if table.rows]

    def articles(self) -> list[dict[str, Any]]:
        """Each article with its headlines, largest disagreement first. The lead counts only if it has one rival."""
        compared = [name for name in self.headlines if name != LEAD or len(self.headlines) == 2]
        rows: list[dict[str, Any]] = [
            {
                "number": index + 1,
                "id": article.id,
                "opening": " ".join(self.results.sentences[index][:1]),
                "text": article.text,
                "references": article.headlines,
                "headlines": {name: headlines[index] for name, headlines in self.headlines.items()},
                "rouge1": {name: round(score.items[index]["rouge1"].f1, 2) for name, score in self.scores.items()},
                "disagreement": disagreement([self.rouge.tokens(self.headlines[name][index]) for name in compared]),
                "checks": self._faults(index),
                "ratings": self._ratings(index),
            }
            for index, article in enumerate(self.results.articles)
        ]
        return sorted(rows, key=lambda row: -row["disagreement"])

    def as_json(self) -> dict[str, Any]:
        articles = self.articles()
        return {
            "answer": self.answer(),
            "caveat": self.caveat(),
            "warnings": self.warnings(),
            "measures": {measure.title: measure.as_json() for measure in self.measures},
            "agreement": agreement(self.main_measures, self.headlines),
            "rouge": self.comparison.as_json(),
            "support": self.support.compare(self.comparison.baseline).as_json() if self.support else None,
            "survey": self.ratings.as_json() if self.ratings else None,
            "worst": {name: worst_of(name, articles) for name in self.headlines},
            "worst_rated": worst_rated(articles),
            "profiles": {name: asdict(figures) for name, figures in self.profiles.items()},
            "ablations": {name: study.as_json() for name, study in self.ablations.items()},
            "recall": {name: study.as_json() for name, study in self.recall.items()},
            "articles": articles,
        }

    def _faults(self, index: int) -> dict[str, dict[str, Any]]:
        """The checks of those systems whose headline for this article isn't supported."""
        checks = {name: self.support.checks[name][0][index] for name in self.headlines} if self.support else {}
        return {
            name: {"verdict": check.verdict, "support": check.support, "problems": list(map(asdict, check.problems))}
            for name, check in checks.items()
            if check and not is_supported(check)
        }

    def _ratings(self, index: int) -> dict[str, dict[str, float]]:
        given = {name: self.ratings.of(name, index) for name in self.headlines} if self.ratings else {}
        return {name: means for name, means in given.items() if means}

    def _profiles(self, headlines: Mapping[str, Sequence[str]]) -> dict[str, Profile]:
        """Each system's profile. Digits are masked on both sides if the models read them so."""
        pipeline = self.results.data.pipeline
        mask, common = pipeline.rules.mask, frozenset(pipeline.style.lexicon)
        articles = [list(map(mask, sentences)) for sentences in self.results.sentences]
        return {
            name: profile(list(map(mask, texts)), articles, common, pipeline.language)
            for name, texts in headlines.items()
        }

    def _experiments(self, experiments: Mapping[str, str]) -> dict[str, Comparison]:
        """For each system that was put through any of them, those runs against its own plain one."""
        found = {}
        for name, unchanged in self.scores.items():
            runs = {key: self.results.experiment(name, key) for key in experiments}
            if scores := {key: self.rouge.corpus(run, self.references) for key, run in runs.items() if run}:
                found[name] = compare({UNCHANGED: unchanged, **scores}, UNCHANGED, self.seed)
        return found


def _profile_tables(profiles: Mapping[str, Profile]) -> list[Table]:
    def table(title: str, note: str, **columns: str) -> Table:
        rows = [[name, *(_figure(getattr(figures, field)) for field in columns)] for name, figures in profiles.items()]
        return Table(title, ["System", *columns.values()], rows, note)

    return [
        table("Lengths", "Means per headline, as in the thesis's table 6.3.", characters="Characters", words="Words"),
        table(
            "Copied words",
            "The mean share of a headline's words that its article has, as in the thesis's table 6.7.",
            copied_first="In the first sentence, %",
            copied_rest="Only in the rest, %",
        ),
        table(
            "Variety, repetition and invention",
            "Repeated words are content words. A name or number is absent if the article lacks it.",
            distinct="Distinct headlines, %",
            repeated="Repeated words, %",
            absent="Absent names and numbers, %",
            with_absent="Headlines with one, %",
        ),
    ]


def _ablation_table(studies: Mapping[str, Comparison]) -> Table:
    note = "The model is given other sentence vectors than its article's, as in the thesis's table 6.6."
    return _experiment_table("Sentence-vector ablations", note, studies, ["f1"])


def _recall_table(studies: Mapping[str, Comparison]) -> Table:
    note = "The search is changed to raise recall, as in the thesis's table 6.8."
    return _experiment_table("Recall experiments", note, studies, ["recall", "precision", "f1"])


def _experiment_table(title: str, note: str, studies: Mapping[str, Comparison], figures: Sequence[str]) -> Table:
    rows = []
    for name, study in studies.items():
        for key, metrics in study.systems.items():
            row = [name, (ABLATIONS | RECALL).get(key, "Unchanged")]
            for figure in figures:
                changed, plain = metrics["rouge1"][figure], study.systems[UNCHANGED]["rouge1"][figure].mean
                relative = (
                    f"{100 * changed.difference / plain:+.1f}%" if changed.difference is not None and plain else ""
                )
                row += [f"{changed.mean:.2f}", relative, changed.test[1]]
            rows.append(row)
    columns = [name for figure in figures for name in (f"ROUGE-1 {FIGURES[figure]}", "Δ", "p")]
    note += " Δ is relative to the unchanged run, and p is paired with it."
    return Table(title, ["System", "Experiment", *columns], rows, note, labels=2)


def _figure(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.1f}"
