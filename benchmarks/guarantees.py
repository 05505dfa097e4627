"""What the guarantees deliver and cost: python benchmarks/guarantees.py MODEL CORPUS WORD_CORPUS.

WORD_CORPUS, such as the training file, tells the independent check which capitalised first words are common words.
"""

import sys
from pathlib import Path
from statistics import fmean
from typing import Any

from headgen_plugin import Headliner
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.lab.evaluation.invented import invented, words
from headgen_plugin.lab.evaluation.rouge import Rouge

RUNS: dict[str, dict[str, Any]] = {
    "Plain beam": {"grounding": False, "well_formed": False},
    "Guarantees": {},
    **{f"Guarantees, {limit} characters": {"max_chars": limit} for limit in (75, 60, 40)},
}


def main(model: str, corpus: str, word_corpus: str) -> None:
    headliner, articles = Headliner.load(model), list(read_articles([Path(corpus)]))
    texts = (text for article in read_articles([Path(word_corpus)]) for text in (article.text, *article.headlines))
    common = {word for text in texts for word in words(text) if word.islower()}
    print("| Search | ROUGE-1 | ROUGE-2 | Characters | Over the limit | Empty | Invented name or number |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, options in RUNS.items():
        headlines = [result.headline for result in headliner.write_many(articles, **options)]
        scores = Rouge().corpus(headlines, [article.headlines for article in articles]).mean
        faults = 0
        for headline, article in zip(headlines, articles, strict=True):
            if missing := invented(headline, article.text, common):
                print(f"{name}: {article.id}: {missing} in {headline!r}", file=sys.stderr)
                faults += 1
        limit = options.get("max_chars")
        over = sum(len(headline) > limit for headline in headlines) if limit else ""
        figures = f"{scores['rouge1'].f1:.1f} | {scores['rouge2'].f1:.1f} | {fmean(map(len, headlines)):.0f}"
        print(f"| {name} | {figures} | {over} | {headlines.count('')} | {faults} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
