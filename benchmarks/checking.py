"""How well the checkers tell false headlines from true ones. docs/checking.md has the commands and their results.

`figures` counts what is flagged, `calibrate` fits the model checker's weights, and `speed` times a check.
"""

import argparse
import json
import random
import time
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from timing import race

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.engine.pretrained import Pretrained
from headgen_plugin.desk.engine.session import Runtime
from headgen_plugin.desk.stages.check import judge, words
from headgen_plugin.desk.stages.check.checker import MODEL, Checker
from headgen_plugin.desk.stages.check.finding import Assessment
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.results import Check

_BANDS = (0, 0.1, 0.5, 0.9, 1.01)


class Labelled(NamedTuple):
    source: str
    kind: str
    is_true: bool
    article: Article
    headline: str


def cases(name: str) -> list[Labelled]:
    """A file of labelled headlines, as in cases/; or FILE:N, the first N of a shuffled corpus, taken to be true."""
    path, _, count = name.partition(":")
    if count:
        articles = list(read_articles([Path(path)]))
        articles = random.Random(0).sample(articles, len(articles))
        return [Labelled(name, "published", True, each, each.headlines[0]) for each in articles[: int(count)]]
    return [
        Labelled(name, each["kind"], each["label"] == "true", Article(record["id"], record["article"]), each["text"])
        for record in map(json.loads, Path(path).read_text("utf-8").splitlines())
        for each in record["headlines"]
    ]


class Remembering:
    """A model whose answers are kept in a file, so that a stopped or repeated run asks nothing twice."""

    def __init__(self, model: Pretrained, path: Path) -> None:
        self.model, self.path, self.count_tokens = model, path, model.count_tokens
        self.answers = dict(map(json.loads, path.read_text("utf-8").splitlines())) if path.exists() else {}

    def first_word_probabilities(self, prompts: Sequence[str], words: Sequence[str]) -> np.ndarray:
        keys = {prompt: f"{prompt}||{','.join(words)}" for prompt in prompts}
        new = [prompt for prompt, key in keys.items() if key not in self.answers]
        with self.path.open("a", encoding="utf-8") as file:
            for prompt, answer in zip(new, self.model.first_word_probabilities(new, words).tolist(), strict=True):
                self.answers[keys[prompt]] = answer
                print(json.dumps([keys[prompt], answer]), file=file)
        return np.array([self.answers[keys[prompt]] for prompt in prompts]).reshape(-1, len(words))


def load(kind: str, answers: Path | None) -> Checker:
    checker = Checker.load(kind)
    if checker.judge and answers:
        checker.judge.model = Remembering(checker.judge.model, answers)
    return checker


def figures(checker: Checker, files: list[str]) -> None:
    print(checker.signature)
    judged: list[tuple[Labelled, Check]] = []
    for name in files:
        found = cases(name)
        pairs = list(zip(found, checker.check_many((case.article, case.headline) for case in found), strict=True))
        judged += pairs
        totals, flagged, unsupported = Counter(), Counter(), Counter()
        for case, check in pairs:
            for row in (case.is_true, "all"), (case.is_true, f"  {case.kind}"):
                totals[row] += 1
                flagged[row] += check.verdict != "supported"
                unsupported[row] += check.verdict == "unsupported"
        print(f"\n{name}\n\n| Label | Kind | Flagged | Of | Share | Called unsupported |\n|---|---|--:|--:|--:|--:|")
        for row, total in sorted(totals.items()):
            cells = [str(row[0]).lower(), row[1].strip(), flagged[row], total, f"{flagged[row] / total:.1%}"]
            print("|", " | ".join(map(str, [*cells, unsupported[row]])), "|", flush=True)
    if checker.judge:
        reliability([(check.support, case.is_true) for case, check in judged if check.support is not None])


def reliability(pairs: list[tuple[float, bool]]) -> None:
    print("\n| `support` | Headlines | Mean `support` | True |\n|---|--:|--:|--:|")
    for low, high in pairwise(_BANDS):
        if band := [pair for pair in pairs if low <= pair[0] < high]:
            mean, true = np.mean(band, axis=0)
            print(f"| {low} to {min(high, 1)} | {len(band)} | {mean:.2f} | {true:.2f} |")


def calibrate(checker: Checker, files: list[str]) -> None:
    """Logistic regression, and what it gives on articles that each fold leaves out."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold, cross_val_predict

    assert checker.judge
    found = [case for name in files for case in cases(name)]
    outcomes = [(case, words.compare(checker.read(case.article), case.headline)) for case in found]
    found, outcomes = zip(*(pair for pair in outcomes if _is_labelled(*pair)), strict=True)
    outcomes = checker.judge.with_accusations(outcomes)
    signs = list(map(judge.signs, outcomes, checker.judge.answers(outcomes)))
    table = np.array([[each[name] for name in judge.WEIGHTS if name != "bias"] for each in signs])
    labels, articles = [case.is_true for case in found], [case.article.id for case in found]
    regression = LogisticRegression(C=30, max_iter=1000)
    held_out = cross_val_predict(regression, table, labels, groups=articles, cv=GroupKFold(5), method="predict_proba")
    regression.fit(table, labels)
    weights = [*regression.intercept_, *regression.coef_[0]]
    print("WEIGHTS =", {name: round(float(weight), 2) for name, weight in zip(judge.WEIGHTS, weights, strict=True)})
    reliability(list(zip(held_out[:, 1], labels, strict=True)))
    for threshold in 0.3, 0.4, 0.5, 0.6, 0.7, 0.8:
        below = Counter(
            (case.source, case.is_true) for case, p in zip(found, held_out[:, 1], strict=True) if p < threshold
        )
        totals = Counter((case.source, case.is_true) for case in found)
        print(
            f"Below {threshold}:", *(f"{below[key]} of {total} {str(key[1]).lower()};" for key, total in totals.items())
        )


def _is_labelled(case: Labelled, outcome: Assessment) -> bool:
    """A published headline with a name or number that its article lacks may be true, and yet is unsupported."""
    lacks = any(finding.code.endswith("_not_in_article") for finding in outcome.findings)
    return outcome.alignment is not None and not (lacks and case.kind == "published")


def speed(corpus: str, size: int = 6, rounds: int = 3) -> None:
    """The writer has the checker's weights. Each round has new articles, and the time is that of one thread's CPU."""
    from t5 import stages_for

    found = cases(f"{corpus}:{size * (rounds + 1)}")
    writer, by_words = stages_for(MODEL), Checker.load("words")
    by_model = Checker.load("model", runtime=Runtime(threads=1))

    def run(work):
        batches = iter(found[start : start + size] for start in range(0, len(found), size))

        def timed() -> float:
            batch, start = next(batches), time.process_time()
            list(work(batch))
            return time.process_time() - start

        return timed

    runs = {
        f"Writing with {MODEL}": run(lambda batch: writer.write([case.article for case in batch], Options())),
        "`words`": run(lambda batch: by_words.check_many((case.article, case.headline) for case in batch)),
        "`model`": run(lambda batch: by_model.check_many((case.article, case.headline) for case in batch)),
    }
    race("Checking beside writing", runs, size, "Articles", rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["figures", "calibrate", "speed"])
    parser.add_argument("files", nargs="+", help=cases.__doc__)
    parser.add_argument("--checker", choices=["words", "model"], default="model")
    parser.add_argument("--answers", type=Path, help=Remembering.__doc__)
    arguments = parser.parse_args()
    if arguments.work == "speed":
        speed(arguments.files[0])
    else:
        work = figures if arguments.work == "figures" else calibrate
        work(load(arguments.checker, arguments.answers), arguments.files)


if __name__ == "__main__":
    main()
