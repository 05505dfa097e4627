"""The report's figures, as JSON and as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from headgen_plugin.lab.evaluation.analyses import Profile, disagreement, profile
from headgen_plugin.lab.evaluation.comparison import FIGURES, Comparison, compare
from headgen_plugin.lab.evaluation.rouge import Rouge
from headgen_plugin.lab.evaluation.typeset import Table
from headgen_plugin.lab.evaluation.workdir import LEAD, REFERENCE, Results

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
    def __init__(self, results: Results, rouge: Rouge, baseline: str | None, seed: int) -> None:
        self.results, self.rouge, self.seed = results, rouge, seed
        baseline = baseline or next(name for name in BASELINES if name in results.systems)
        results.check_names([baseline])
        self.references = [article.headlines for article in results.articles]
        self.headlines = {name: system.headlines for name, system in results.systems.items()}
        self.scores = {name: rouge.corpus(headlines, self.references) for name, headlines in self.headlines.items()}
        self.reruns = {
            name: [rouge.corpus(headlines, self.references) for headlines in system.reruns]
            for name, system in results.systems.items()
        }
        self.comparison = compare(self.scores, baseline, seed, self.reruns)
        self.profiles = self._profiles({REFERENCE: [texts[0] for texts in self.references], **self.headlines})
        self.ablations, self.recall = self._experiments(ABLATIONS), self._experiments(RECALL)

    def warnings(self) -> list[str]:
        found, lead = [], self.profiles[LEAD].distinct
        for name, score in self.scores.items():
            if (distinct := self.profiles[name].distinct) < FEW_DISTINCT * lead:
                found.append(
                    f"Only {distinct:.1f}% of the headlines of {name} are distinct, against {lead:.1f}% for the lead "
                    "baseline. It may be ignoring its input."
                )
            if score.empty_hypotheses:
                found.append(f"{score.empty_hypotheses} headlines of {name} are empty, and score 0.")
        return found

    def tables(self) -> list[Table]:
        tables = [
            *(self.comparison.table(figure) for figure in FIGURES),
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
                "references": article.headlines,
                "headlines": {name: headlines[index] for name, headlines in self.headlines.items()},
                "rouge1": {name: round(score.items[index]["rouge1"].f1, 2) for name, score in self.scores.items()},
                "disagreement": disagreement([self.rouge.tokens(self.headlines[name][index]) for name in compared]),
            }
            for index, article in enumerate(self.results.articles)
        ]
        return sorted(rows, key=lambda row: -row["disagreement"])

    def as_json(self) -> dict[str, Any]:
        return {
            "warnings": self.warnings(),
            "rouge": self.comparison.as_json(),
            "profiles": {name: asdict(own) for name, own in self.profiles.items()},
            "ablations": {name: own.as_json() for name, own in self.ablations.items()},
            "recall": {name: own.as_json() for name, own in self.recall.items()},
            "articles": self.articles(),
        }

    def _profiles(self, headlines: Mapping[str, Sequence[str]]) -> dict[str, Profile]:
        """Digits are masked on both sides if the models read them so."""
        pipeline = self.results.data.pipeline
        mask, common = pipeline.rules.mask, frozenset(pipeline.style.lexicon)
        articles = [list(map(mask, sentences)) for sentences in self.results.sentences]
        return {name: profile(list(map(mask, own)), articles, common) for name, own in headlines.items()}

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
        rows = [[name, *(_figure(getattr(own, field)) for field in columns)] for name, own in profiles.items()]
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
                own, plain = metrics["rouge1"][figure], study.systems[UNCHANGED]["rouge1"][figure].mean
                relative = f"{100 * own.difference / plain:+.1f}%" if own.difference is not None and plain else ""
                row += [f"{own.mean:.2f}", relative, own.test[1]]
            rows.append(row)
    columns = [name for figure in figures for name in (f"ROUGE-1 {FIGURES[figure]}", "Δ", "p")]
    note += " Δ is relative to the unchanged run, and p is paired with it."
    return Table(title, ["System", "Experiment", *columns], rows, note, labels=2)


def _figure(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.1f}"
