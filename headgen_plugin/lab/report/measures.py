"""The measures that systems are ranked by, and the sentence that says which system wins on each."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import combinations, permutations
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from headgen_plugin.lab.evaluation.comparison import Estimate, Scores, p_text
from headgen_plugin.lab.evaluation.significance import LEVEL
from headgen_plugin.lab.evaluation.typeset import Table
from headgen_plugin.lab.evaluation.workdir import REFERENCE


@dataclass(frozen=True)
class Measure:
    """Something that systems are ranked by, such as ROUGE-1: one column of `scores`, in which higher is better."""

    title: str
    noun: str
    """Its name within a sentence."""
    scores: Scores
    articles: Sequence[int]
    """The place in the test set of each of its items."""
    column: int = 0
    unit: str = ""

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """Each system's estimate, highest first."""
        found = {name: self.scores.alone(name)[self.column] for name in self.scores.runs}
        return dict(sorted(found.items(), key=lambda item: -item[1].mean))

    @property
    def ranking(self) -> list[str]:
        """The systems that compete, best first. The references are shown beside the systems, but don't compete."""
        return [name for name in self.estimates if name != REFERENCE]

    def test(self, name: str, other: str) -> dict[str, float]:
        figures = self.scores.difference(name, other)[self.column].tolist()
        return dict(zip(("difference", "low", "high", "p"), figures, strict=True))

    def of_first_seed(self, name: str) -> dict[int, float]:
        """Each headline's score, by its article."""
        return dict(zip(self.articles, self.scores.runs[name][0, :, self.column].tolist(), strict=True))

    def rivals(self) -> list[str]:
        """The systems that the highest can't be told from.

        The highest wins only if it beats every other. That needs no correction: one false test isn't enough for it.
        """
        first, *others = self.ranking
        return [other for other in others if self.test(first, other)["p"] >= LEVEL]

    def answer(self) -> str:
        first, *others = self.ranking
        figure = f"{self.estimates[first].mean:.1f}{self.unit}"
        if not others:
            return f"The {self.noun} of {first}, the only system, is {figure}."
        test, rivals = self.test(first, others[0]), self.rivals()
        if tied := [other for other in others if abs(self.test(first, other)["difference"]) < 1e-9]:
            return f"No system is best by {self.noun}: {listed([first, *tied])} tie at {figure}."
        gap = f"{test['difference']:.{1 if test['difference'] >= 0.95 else 2}f} points above {others[0]}"
        p = f"p {'< 0.001' if test['p'] < 0.001 else '= ' + p_text(test['p'])}"
        gap += f" (95% interval {test['low']:+.1f} to {test['high']:+.1f}, {p})"
        if rivals:
            doubted = "that gap" if rivals == others[:1] else f"its gap to {listed(rivals)}"
            return (
                f"No system is clearly best by {self.noun}. {first} is highest at {figure}, which is {gap}, "
                f"but chance could explain {doubted}."
            )
        sure = "That gap is unlikely to be chance" + (", and so is its gap to every other system" * (len(others) > 1))
        return f"{first} is best by {self.noun}: {figure}, which is {gap}. {sure}."

    def as_json(self) -> dict[str, Any]:
        tests: dict[str, dict[str, Any]] = {name: {} for name in self.estimates}
        for name, other in permutations(self.estimates, 2):
            tests[name][other] = self.test(name, other)
        return {
            "answer": self.answer(),
            "best": None if self.rivals() else self.ranking[0],
            "articles": len(self.articles),
            "systems": {name: asdict(estimate) for name, estimate in self.estimates.items()},
            "pairs": tests,
        }


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def caveat(measure: Measure, untrained: Collection[str]) -> str:
    """What the answer leaves out, if either of the two highest systems was trained only once."""
    once = [name for name in measure.ranking[:2] if name not in untrained and not measure.estimates[name].seeds]
    if not once:
        return ""
    return (
        f"There is one run of {listed(once)}, so the luck of training isn't counted there, and another seed may "
        "change a small gap. headgen compare --seeds 3 counts it."
    )


def agreement(measures: Sequence[Measure], headlines: dict[str, list[str]]) -> list[dict[str, Any]]:
    """For each two measures: Spearman's correlation over the headlines, and whether they rank the systems alike."""
    rows = []
    for one, other in combinations(measures, 2):
        systems = [name for name in one.ranking if name in other.ranking]
        pairs: dict[tuple[int, str], tuple[float, float]] = {}
        for name in systems:
            first, second = one.of_first_seed(name), other.of_first_seed(name)
            # By text, so that a headline which several systems wrote counts once.
            pairs |= {(at, headlines[name][at]): (first[at], second[at]) for at in first if at in second}
        means = [(one.estimates[name].mean, other.estimates[name].mean) for name in systems]
        alike = [bool(np.sign(a[0] - b[0]) == np.sign(a[1] - b[1])) for a, b in combinations(means, 2)]
        rows.append(
            {
                "measures": [one.title, other.title],
                "headlines": len(pairs),
                "spearman": _spearman(list(pairs.values())),
                "pairs_of_systems": len(alike),
                "ordered_alike": sum(alike),
            }
        )
    return rows


def agreement_table(rows: Sequence[dict[str, Any]]) -> Table:
    cells = [
        [
            " and ".join(row["measures"]),
            str(row["headlines"]),
            "n/a" if row["spearman"] is None else f"{row['spearman']:+.2f}",
            f"{row['ordered_alike']} of {row['pairs_of_systems']}",
        ]
        for row in rows
    ]
    note = (
        "Spearman's correlation is over the systems' single headlines: 1 is the same order, and 0 is no relation. "
        "It is n/a if a measure gives them all one score."
    )
    columns = ["Measures", "Headlines", "Correlation", "Pairs of systems in the same order"]
    return Table("How well the measures agree", columns, cells, note)


def _spearman(pairs: Sequence[tuple[float, float]]) -> float | None:
    if len(pairs) < 3 or not np.ptp(pairs, axis=0).all():
        return None
    return float(spearmanr(*zip(*pairs, strict=True)).statistic)
