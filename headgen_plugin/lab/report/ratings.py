"""A survey's ratings, set against the test set and the systems of a report."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from headgen_plugin.errors import UserError
from headgen_plugin.lab.evaluation.comparison import Scores, highest, method_note
from headgen_plugin.lab.evaluation.typeset import Table
from headgen_plugin.lab.evaluation.workdir import REFERENCE, Results
from headgen_plugin.lab.report.measures import Measure
from headgen_plugin.lab.survey.results import QUESTIONS, summarise
from headgen_plugin.lab.survey.store import Answer, Survey


class Ratings:
    def __init__(self, path: Path, results: Results, baseline: str, seed: int) -> None:
        self.results, self.seed = results, seed
        answers = Survey(path).answers()
        if not answers:
            raise UserError(
                f"{path} has no answers yet; have it rated with headgen survey serve, or leave out --survey"
            )
        places = self._places(path, answers)
        # Ratings of a model's earlier headlines say nothing of those that it has now.
        stale = sorted({answer.system for answer in answers if not self._is_current(answer, places[answer.article])})
        self.warnings = [
            f"The ratings of {name} are left out: the survey has other headlines than this report." for name in stale
        ]
        answers = [answer for answer in answers if answer.system not in stale]
        self.systems = [name for name in (*results.systems, REFERENCE) if any(one.system == name for one in answers)]
        if not set(self.systems) - {REFERENCE}:
            raise UserError(f"{path} rates none of these systems' headlines; give the survey that was made from them")
        self.baseline = baseline if baseline in self.systems else self.systems[0]
        self.summary = summarise(answers)
        scores: dict[tuple[str, int, str], list[int]] = defaultdict(list)
        for answer in answers:
            scores[answer.system, places[answer.article], answer.question].append(answer.score)
        self.means = {key: fmean(given) for key, given in scores.items()}
        """By system, article and question."""
        self.measures = [measure for question in QUESTIONS if (measure := self._measure(question))]
        if not self.measures:
            self.warnings.append("No article has all of its headlines rated yet, so the ratings rank no system.")

    def of(self, system: str, article: int) -> dict[str, float]:
        return {name: self.means[system, article, name] for name in QUESTIONS if (system, article, name) in self.means}

    def tables(self) -> list[Table]:
        return [self._table(measure) for measure in self.measures]

    def as_json(self) -> dict[str, Any]:
        return {name: self.summary[name] for name in ("raters", "articles", "agreement")}

    def _places(self, path: Path, answers: Sequence[Answer]) -> dict[int, int]:
        """Each rated article's place in the test set. If an id recurs there, the headlines tell which is meant."""
        by_id, by_article = defaultdict(list), defaultdict(list)
        for index, article in enumerate(self.results.articles):
            by_id[_as_stored(article.id)].append(index)
        for answer in answers:
            if answer.article_id not in by_id:
                raise UserError(
                    f"{path} rates the article {answer.article_id!r}, which this test set lacks; "
                    "give the survey that was made from it, or its --test-set"
                )
            by_article[answer.article].append(answer)

        def place(given: Sequence[Answer]) -> int:
            return max(by_id[given[0].article_id], key=lambda at: sum(self._is_current(one, at) for one in given))

        return {number: place(given) for number, given in by_article.items()}

    def _is_current(self, answer: Answer, index: int) -> bool:
        if answer.system == REFERENCE:
            headline = self.results.articles[index].headlines[0]
        elif answer.system in self.results.systems:
            headline = self.results.systems[answer.system].headlines[index]
        else:
            return False
        return answer.text == _as_stored(self.results.data.pipeline.rules.mask(" ".join(headline.split())))

    def _measure(self, question: str) -> Measure | None:
        """Over the articles where every system was rated, since a paired test needs both sides."""
        rated = sorted({index for _, index, _ in self.means})
        whole = [index for index in rated if all((name, index, question) in self.means for name in self.systems)]
        if not whole:
            return None
        runs = {name: np.array([[[self.means[name, index, question]] for index in whole]]) for name in self.systems}
        return Measure(question.capitalize(), f"rated {question}", Scores(runs, self.seed), whole)

    def _table(self, measure: Measure) -> Table:
        estimates = {name: estimate for name, [estimate] in measure.scores.against(self.baseline).items()}
        rows = [[name, estimate.interval, *estimate.test] for name, estimate in estimates.items()]
        alpha = self.summary["agreement"][measure.title.lower()]
        method = method_note(estimates, self.baseline, len(measure.articles), self.seed)
        note = (
            f"Means from 1 to 10. Raters: {self.summary['raters']}. Their agreement (Krippendorff's alpha; 1 is full "
            f"and 0 is chance): {'n/a' if alpha is None else f'{alpha:.2f}'}. Each article counts once, and only if "
            f"all of its headlines were rated: {method}"
        )
        best = highest({1: [estimate for name, estimate in estimates.items() if name != REFERENCE]})
        return Table(f"Rated {measure.title.lower()}", ["System", measure.title, "Δ", "p"], rows, note, best=best)


def _as_stored(text: str) -> str:
    """A survey holds a lone surrogate as a question mark."""
    return text.encode(errors="replace").decode()
