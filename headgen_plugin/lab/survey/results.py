"""What a survey's answers come to."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, get_args

import numpy as np

from headgen_plugin.desk.output.escaping import cell
from headgen_plugin.errors import UserError
from headgen_plugin.files import write_text
from headgen_plugin.lab.evaluation.significance import intervals
from headgen_plugin.lab.evaluation.typeset import Table
from headgen_plugin.lab.survey.store import Answer, Question

QUESTIONS = get_args(Question)


def summarise(answers: Sequence[Answer]) -> dict[str, Any]:
    systems = dict.fromkeys(answer.system for answer in answers)
    asked = {question: [answer for answer in answers if answer.question == question] for question in QUESTIONS}
    return {
        "raters": len({answer.rater for answer in answers}),
        "articles": len({answer.article for answer in answers}),
        "systems": {
            system: {
                question: _estimate([one for one in given if one.system == system]) for question, given in asked.items()
            }
            for system in systems
        },
        "agreement": {question: krippendorff_alpha(_units(given)) for question, given in asked.items()},
    }


def krippendorff_alpha(units: Iterable[Sequence[int]]) -> float | None:
    """For interval data: 1 is full agreement and 0 is chance. None if nothing was rated twice, or no score differs."""
    paired = [np.array(unit, dtype=float) for unit in units if len(unit) > 1]
    if not paired or not (values := np.concatenate(paired)).var():
        return None
    return float(1 - sum(len(unit) * unit.var(ddof=1) for unit in paired) / (len(values) * values.var(ddof=1)))


def table(summary: dict[str, Any]) -> Table:
    rows = [
        [
            system,
            *(_shown(estimates[question]) for question in QUESTIONS),
            str(sum(one["answers"] for one in estimates.values() if one)),
        ]
        for system, estimates in summary["systems"].items()
    ]
    alphas = ", ".join(
        f"{name} {'n/a' if alpha is None else f'{alpha:.2f}'}" for name, alpha in summary["agreement"].items()
    )
    note = (
        f"Raters: {summary['raters']}. Articles: {summary['articles']}. Means from 1 to 10, with 95% bootstrap "
        f"intervals over the articles. Agreement (Krippendorff's alpha): {alphas}."
    )
    return Table("Survey", ["System", *map(str.capitalize, QUESTIONS), "Answers"], rows, note)


def write_csv(path: Path, answers: Sequence[Answer]) -> None:
    """One row per rater, article and system."""
    if path.suffix.lower() != ".csv":
        raise UserError(f"--csv is {path}; name a file that ends in .csv, so that no survey is overwritten")
    scores: dict[tuple[Any, ...], dict[str, int]] = defaultdict(dict)
    for answer in answers:
        scores[answer.article, answer.rater, answer.article_id, answer.system, answer.text][answer.question] = (
            answer.score
        )
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["rater", "article", "system", "headline", *QUESTIONS])
    writer.writerows(map(cell, [*names, *map(marks.get, QUESTIONS)]) for (_, *names), marks in scores.items())
    write_text(path, "\ufeff" + text.getvalue())  # Without the mark, Excel doesn't read UTF-8.


def _estimate(answers: Sequence[Answer]) -> dict[str, Any] | None:
    """Each article counts once, however many rated it, since ratings of one headline aren't independent."""
    if not (means := [fmean(unit) for unit in _units(answers)]):
        return None
    low, high = intervals(np.array(means)[:, None])[0].tolist() if len(means) > 1 else (None, None)
    return {"mean": fmean(means), "low": low, "high": high, "answers": len(answers)}


def _units(answers: Iterable[Answer]) -> list[list[int]]:
    """Each headline's scores, one per rater, even if several systems share it."""
    units: dict[int, dict[str, int]] = defaultdict(dict)
    for answer in answers:
        units[answer.headline][answer.rater] = answer.score
    return [list(units[headline].values()) for headline in sorted(units)]


def _shown(estimate: dict[str, Any] | None) -> str:
    if estimate is None:
        return "n/a"
    interval = "" if estimate["low"] is None else f" [{estimate['low']:.1f}, {estimate['high']:.1f}]"
    return f"{estimate['mean']:.2f}{interval}"
