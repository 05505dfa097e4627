"""Several systems' scores on one test set, each with its interval and a paired test against another."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import product
from statistics import stdev
from typing import Any

import numpy as np

from headgen_plugin.lab.evaluation.rouge import METRICS, CorpusScore
from headgen_plugin.lab.evaluation.significance import (
    DRAWS,
    LEVEL,
    SEED,
    errors_with_seeds,
    holm,
    middle,
    resampled_means,
    swapped_means,
    tail_shares,
)
from headgen_plugin.lab.evaluation.typeset import Table

FIGURES = {"f1": "F1", "recall": "recall", "precision": "precision"}
METRIC_NAMES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L"}
_COLUMNS = list(product(METRICS, FIGURES))


@dataclass
class Estimate:
    """A system's mean score with its 95% interval, and its paired test against the baseline."""

    mean: float
    low: float
    high: float
    difference: float | None = None
    """From the baseline, which has none."""
    difference_low: float | None = None
    difference_high: float | None = None
    p: float | None = None
    p_holm: float | None = None
    """Corrected for the number of systems."""
    seeds: list[float] | None = None
    """The mean of each run, if the system was trained with several seeds."""

    @property
    def interval(self) -> str:
        spread = f" ± {stdev(self.seeds):.2f}" if self.seeds else ""
        return f"{self.mean:.2f}{spread} [{self.low:.1f}, {self.high:.1f}]"

    @property
    def test(self) -> list[str]:
        """The difference and p, as a table shows them."""
        if self.p is None or self.p_holm is None:
            return ["", ""]
        return [f"{self.difference:+.2f}", p_text(self.p) + "*" * (self.p_holm < LEVEL)]


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def highest(columns: Mapping[int, Sequence[Estimate]]) -> list[tuple[int, int]]:
    """The row and column of each column's highest mean, given a table's estimates by their column."""
    tops = {column: max(estimate.mean for estimate in estimates) for column, estimates in columns.items()}
    return [(row, at) for at in columns for row, estimate in enumerate(columns[at]) if estimate.mean == tops[at]]


class Scores:
    """Each system's scores [seeds, items, K] on the same items, from which any two can be compared.

    Every system meets the same draws, so its figures don't depend on which others are there, Holm's aside. Those of
    a difference are the differences of the draws, which makes each further pair cheap.
    """

    def __init__(self, runs: Mapping[str, np.ndarray], seed: int = SEED) -> None:
        self.runs, self.seed = runs, seed
        columns = np.hstack([scores.mean(0) for scores in runs.values()])
        self._resampled = dict(zip(runs, np.hsplit(resampled_means(columns, seed), len(runs)), strict=True))
        self._swapped = dict(zip(runs, np.hsplit(swapped_means(columns, seed), len(runs)), strict=True))
        self.items = len(columns)
        self.alone, self.difference = cache(self._alone), cache(self._difference)

    def _alone(self, name: str) -> list[Estimate]:
        """Each column's mean and interval."""
        runs = self.runs[name]
        means = runs.mean((0, 1))
        if len(runs) == 1:
            return [Estimate(*row) for row in np.column_stack([means, middle(self._resampled[name])]).tolist()]
        interval = middle(means + errors_with_seeds(runs, np.zeros_like(runs[:1]), self.seed)).clip(0, 100)
        rows = zip(np.column_stack([means, interval]).tolist(), runs.mean(1).T.tolist(), strict=True)
        return [Estimate(mean, low, high, seeds=seeds) for (mean, low, high), seeds in rows]

    def _difference(self, name: str, baseline: str) -> np.ndarray:
        """For each column [K, 4]: how far `name` is above `baseline`, the two ends of that interval, and p."""
        one, other = self.runs[name], self.runs[baseline]
        observed = one.mean((0, 1)) - other.mean((0, 1))
        if len(one) == len(other) == 1:
            interval = middle(self._resampled[name] - self._resampled[baseline])
            by_chance = self._swapped[name] - self._swapped[baseline]
        else:
            by_chance = errors_with_seeds(one, other, self.seed)
            reach = np.quantile(np.abs(by_chance), 1 - LEVEL, axis=0)
            interval = np.column_stack([observed - reach, observed + reach])
        return np.column_stack([observed, interval, tail_shares(observed, by_chance)])

    def against(self, baseline: str) -> dict[str, list[Estimate]]:
        estimates = {name: list(map(replace, self.alone(name))) for name in self.runs}
        others = [name for name in self.runs if name != baseline]
        for name in others:
            for estimate, test in zip(estimates[name], self.difference(name, baseline).tolist(), strict=True):
                estimate.difference, estimate.difference_low, estimate.difference_high, estimate.p = test
        for column in zip(*(estimates[name] for name in others), strict=True):
            for estimate, adjusted in zip(column, holm([estimate.p or 1.0 for estimate in column]), strict=True):
                estimate.p_holm = adjusted
        return estimates


def method_note(estimates: Mapping[str, Estimate], baseline: str, items: int, seed: int, draws: int = DRAWS) -> str:
    """What a table of these estimates shows, for the text below it."""
    counts = ", ".join(f"{name} {len(estimate.seeds)}" for name, estimate in estimates.items() if estimate.seeds)
    tested = (
        f" Δ and p are from a paired randomisation test against {baseline} ({draws} draws, seed {seed}). "
        f"A * marks p below {LEVEL} after Holm's correction."
    )
    seeded = (
        f" Seeds: {counts}. For these, ± is the standard deviation between seeds, and the interval and the test "
        "(Behrens-Fisher) count the seeds as well as the articles."
    )
    return f"{items} articles, with 95% bootstrap intervals.{tested * (len(estimates) > 1)}{seeded * bool(counts)}"


@dataclass
class Comparison:
    """Every system's ROUGE estimates against one baseline."""

    baseline: str
    systems: dict[str, dict[str, dict[str, Estimate]]]
    """By name, metric and figure."""
    items: int
    signature: str
    seed: int
    draws: int = DRAWS

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def table(self, figure: str) -> Table:
        columns = ["System", *(name for metric in METRIC_NAMES.values() for name in (metric, "Δ", "p"))]
        rows = [
            [name, *(cell for metric in metrics.values() for cell in (metric[figure].interval, *metric[figure].test))]
            for name, metrics in self.systems.items()
        ]
        first = {name: metrics["rouge1"][figure] for name, metrics in self.systems.items()}
        note = method_note(first, self.baseline, self.items, self.seed, self.draws)
        shown = {columns.index(title): name for name, title in METRIC_NAMES.items()}
        best = highest({at: [metrics[name][figure] for metrics in self.systems.values()] for at, name in shown.items()})
        return Table(f"ROUGE {FIGURES[figure]}", columns, rows, f"{note} Signature: {self.signature}", best=best)


def compare(
    scores: Mapping[str, CorpusScore],
    baseline: str,
    seed: int = SEED,
    reruns: Mapping[str, Sequence[CorpusScore]] | None = None,
) -> Comparison:
    """Compare systems' ROUGE. `reruns` holds the scores of those that were trained again with further seeds."""
    runs = {name: [score, *(reruns or {}).get(name, ())] for name, score in scores.items()}
    arrays = Scores({name: rouge_array(scored, _COLUMNS) for name, scored in runs.items()}, seed)
    systems = {
        name: {metric: {figure: row[_COLUMNS.index((metric, figure))] for figure in FIGURES} for metric in METRICS}
        for name, row in arrays.against(baseline).items()
    }
    return Comparison(baseline, systems, arrays.items, scores[baseline].signature, seed)


def rouge_array(runs: Sequence[CorpusScore], columns: Sequence[tuple[str, str]]) -> np.ndarray:
    """A system's scores as [seeds, items, K], for `columns` that each name a metric and a figure."""
    return np.array(
        [[[getattr(item[metric], figure) for metric, figure in columns] for item in run.items] for run in runs]
    )
