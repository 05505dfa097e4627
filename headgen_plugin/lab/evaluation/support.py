"""The share of a system's headlines that their articles support, as headgen's checker judges it.

ROUGE can't tell "profits rise" from "profits fall" by much. This can, but a headline that copies its article's
opening nearly always passes, so the two are read together.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from tqdm import tqdm

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.desk.stages.results import Check
from headgen_plugin.desk.text.languages import ENGLISH
from headgen_plugin.lab.evaluation.comparison import Estimate, Scores, highest, method_note
from headgen_plugin.lab.evaluation.score_summary import SupportShare
from headgen_plugin.lab.evaluation.significance import SEED
from headgen_plugin.lab.evaluation.typeset import Table
from headgen_plugin.lab.evaluation.workdir import REFERENCE

Runs = Mapping[str, Sequence[Sequence[str]]]
"""For each system, the headlines of each of its seeds. Any REFERENCE comes last."""


@dataclass
class SupportComparison:
    """Every system's share of supported headlines, against one baseline."""

    baseline: str
    systems: dict[str, Estimate]
    problems: dict[str, dict[str, int]]
    """For each system's first seed, how many headlines have each kind of problem, commonest first."""
    items: int
    signature: str
    seed: int

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def table(self) -> Table:
        rows = [
            [name, estimate.interval, *estimate.test, _commonest(self.problems[name])]
            for name, estimate in self.systems.items()
        ]
        note = (
            "The share that the checker calls supported; a doubtful or empty headline isn't. "
            f"{method_note(self.systems, self.baseline, self.items, self.seed)} Signature: {self.signature}"
        )
        columns = ["System", "Supported, %", "Δ", "p", "Commonest problem"]
        best = highest({1: [estimate for name, estimate in self.systems.items() if name != REFERENCE]})
        return Table("Supported headlines", columns, rows, note, best=best)


class Support:
    """Checks every system's headlines. One that several wrote for an article is checked once."""

    def __init__(self, checker: Checker, articles: Sequence[Article], runs: Runs, seed: int = SEED) -> None:
        language = "" if checker.language == ENGLISH else f"|language:{checker.language.code}"
        self.signature = checker.signature + language
        every = [run for seeds in runs.values() for run in seeds]
        wanted = sorted({(index, text) for run in every for index, text in enumerate(run) if text.strip()})
        found = checker.check_many((articles[index], text) for index, text in wanted)
        progress = tqdm(found, "Checking", len(wanted), leave=False, unit=" headlines", disable=None)
        known = dict(zip(wanted, progress, strict=True))
        self.checks: dict[str, list[list[Check | None]]] = {
            name: [[known.get(pair) for pair in enumerate(run)] for run in seeds] for name, seeds in runs.items()
        }
        """By system, seed and article. An empty headline has None."""
        self.scores = Scores({name: _percentages(seeds) for name, seeds in self.checks.items()}, seed)

    def compare(self, baseline: str) -> SupportComparison:
        systems = {name: estimate for name, [estimate] in self.scores.against(baseline).items()}
        problems = {name: _count_problems(seeds[0]) for name, seeds in self.checks.items()}
        return SupportComparison(baseline, systems, problems, self.scores.items, self.signature, self.scores.seed)

    def share(self, name: str) -> SupportShare:
        [estimate] = self.scores.alone(name)
        problems = _count_problems(self.checks[name][0])
        return SupportShare(
            share=estimate.mean, low=estimate.low, high=estimate.high, problems=problems, signature=self.signature
        )


def is_supported(check: Check | None) -> bool:
    return check is not None and check.verdict == "supported"


def _percentages(seeds: Sequence[Sequence[Check | None]]) -> np.ndarray:
    return np.array([[[100.0 * is_supported(check)] for check in run] for run in seeds])


def _count_problems(checks: Sequence[Check | None]) -> dict[str, int]:
    codes = (
        sorted({problem.code for problem in check.problems}) or [check.verdict] if check else ["empty"]
        for check in checks
        if not is_supported(check)
    )
    return dict(Counter(code for found in codes for code in found).most_common())


def _commonest(problems: Mapping[str, int]) -> str:
    return next((f"{code.replace('_', ' ')} ({count})" for code, count in problems.items()), "")
