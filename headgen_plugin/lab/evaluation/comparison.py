"""Several systems' ROUGE on one test set, each with its interval and a paired test against a baseline."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

import numpy as np

from headgen_plugin.lab.evaluation.rouge import METRICS, CorpusScore
from headgen_plugin.lab.evaluation.significance import DRAWS, LEVEL, SEED, holm, intervals, paired_test
from headgen_plugin.lab.evaluation.typeset import Table

FIGURES = {"f1": "F1", "recall": "recall", "precision": "precision"}
METRIC_NAMES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L"}
_COLUMNS = list(product(METRICS, FIGURES))


@dataclass
class Estimate:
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

    @property
    def interval(self) -> str:
        return f"{self.mean:.2f} [{self.low:.1f}, {self.high:.1f}]"

    @property
    def test(self) -> list[str]:
        """The difference and p, as a table shows them."""
        if self.p is None or self.p_holm is None:
            return ["", ""]
        p = "<0.001" if self.p < 0.001 else f"{self.p:.3f}"
        return [f"{self.difference:+.2f}", p + "*" * (self.p_holm < LEVEL)]


@dataclass
class Comparison:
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
            [name, *(cell for own in metrics.values() for cell in (own[figure].interval, *own[figure].test))]
            for name, metrics in self.systems.items()
        ]
        note = (
            f"{self.items} articles, with 95% bootstrap intervals. Δ and p are from a paired randomisation test "
            f"against {self.baseline} ({self.draws} draws, seed {self.seed}). A * marks p below {LEVEL} after Holm's "
            f"correction. Signature: {self.signature}"
        )
        return Table(f"ROUGE {FIGURES[figure]}", columns, rows, note)


def compare(scores: Mapping[str, CorpusScore], baseline: str, seed: int = SEED) -> Comparison:
    """Every system meets the same draws, so its figures don't depend on which others are there, Holm's aside."""
    arrays = {
        name: np.array([[getattr(item[metric], figure) for metric, figure in _COLUMNS] for item in score.items])
        for name, score in scores.items()
    }
    estimates = {
        name: _estimates(array, None if name == baseline else arrays[baseline], seed) for name, array in arrays.items()
    }
    for column in zip(*(own for name, own in estimates.items() if name != baseline), strict=True):
        for estimate, adjusted in zip(column, holm([estimate.p or 1.0 for estimate in column]), strict=True):
            estimate.p_holm = adjusted
    systems = {
        name: {metric: {figure: own[_COLUMNS.index((metric, figure))] for figure in FIGURES} for metric in METRICS}
        for name, own in estimates.items()
    }
    return Comparison(baseline, systems, len(arrays[baseline]), scores[baseline].signature, seed)


def _estimates(scores: np.ndarray, baseline: np.ndarray | None, seed: int) -> list[Estimate]:
    parts = [scores.mean(0), intervals(scores, seed)]
    if baseline is not None:
        differences = scores - baseline
        parts += [differences.mean(0), intervals(differences, seed), paired_test(differences, seed)]
    return [Estimate(*row) for row in np.column_stack(parts).tolist()]
