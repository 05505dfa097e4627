"""What the selector finds, and what that does for a model: python benchmarks/selecting.py MODEL CORPUS...

A corpus whose records have a `key` sentence, as benchmarks/cases/delayed.*.jsonl do, also gives how often the passage
starts there. Only articles whose passage differs from the opening are written twice.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev
from time import process_time

from headgen_plugin import Headliner
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.read import read
from headgen_plugin.desk.stages.select import Selector, select
from headgen_plugin.lab.evaluation.rouge import Rouge


def written(headliner: Headliner, selector: Selector | None, articles: Sequence[Article]) -> list[float]:
    """Each headline's ROUGE-1 F1."""
    headliner.stages.selector, rouge = selector, Rouge()
    pairs = zip(headliner.write_many(articles), articles, strict=True)
    return [rouge.score(result.headline, article.headlines)["rouge1"].f1 for result, article in pairs]


def report(headliner: Headliner, corpus: Path) -> None:
    articles, selector = list(read_articles([corpus])), Selector.load()
    readings = list(map(read, articles))
    openings = [select(reading, headliner.pipeline, Options()) for reading in readings]
    started = process_time()
    passages = [select(reading, headliner.pipeline, Options(), selector) for reading in readings]
    selected = process_time()
    plain = written(headliner, None, articles)
    share = (selected - started) / (process_time() - selected)

    changed = [at for at, passage in enumerate(passages) if passage.numbers != openings[at].numbers]
    rewritten = dict(zip(changed, written(headliner, selector, [articles[at] for at in changed]), strict=True))
    gains = [rewritten.get(at, score) - score for at, score in enumerate(plain)]
    print(f"\n{corpus.name}: {len(articles)} articles, of which {len(changed)} aren't written from their opening")
    print(f"ROUGE-1 F1: {fmean(plain):.1f} from the opening, {fmean(plain) + fmean(gains):.1f} with the selector")
    print(f"The difference: {fmean(gains):+.2f}, with a standard error of {stdev(gains) / len(gains) ** 0.5:.2f}")
    print(f"Selecting takes {share:.1%} of the CPU time of writing")
    if all("key" in article.fields for article in articles):
        for name, found in ("opening", openings), ("selector's passage", passages):
            count = sum(each.news_first[0] in each.reading.article.fields["key"] for each in found)
            print(f"The {name} starts at the key sentence in {count}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    model = Headliner.load(sys.argv[1], checker="none", threads=1)
    for name in sys.argv[2:]:
        report(model, Path(name))
