"""A few good pairs to tune a pretrained writer on: `python -m headgen_plugin.lab.prepare.tuning_pairs OUT FILE=N...`

A model that is tuned on a headline which its passage doesn't support learns to make things up, and one that always
finds the news in the first sentence stops looking further. So pairs are checked, and some leads are moved down.
"""

import argparse
import json
import random
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.desk.stages.read import read
from headgen_plugin.desk.text.english import HEDGES, NEGATIONS
from headgen_plugin.desk.text.terms import TERM, is_content, root
from headgen_plugin.errors import UserError
from headgen_plugin.files import write_text

HEADLINE_CHARS = range(24, 79)
PASSAGE_WORDS = (45, 60, 60, 80, 100, 140)
"""The budgets to draw from. Most are short, since reading is most of what training costs."""
LEAST_COVERED = 0.66
"""The share of a headline's content words that its passage must have. The rest may be headline idiom."""
DELAYED = 0.3
"""The share of passages in which later sentences come before the lead."""
CAREFUL_WORDS = HEDGES | NEGATIONS


class TuningPair(NamedTuple):
    id: str
    headline: str
    article: str


def choose_pairs(articles: Iterable[Article], count: int, seed: int = 1) -> list[TuningPair]:
    """Up to `count` pairs that the `words` checker supports. Headlines that hedge, deny or attribute come first."""
    chance = random.Random(seed)
    usable = [each for each in articles if each.headlines and len(each.headlines[0]) in HEADLINE_CHARS]
    chance.shuffle(usable)
    careful = [each for each in usable if not CAREFUL_WORDS.isdisjoint(each.headlines[0].lower().split())]
    ordered = {id(each): each for each in (*careful[: count // 2], *usable)}
    return list(islice(_supported(ordered.values(), chance), count))


def _supported(articles: Iterable[Article], chance: random.Random) -> Iterator[TuningPair]:
    checker = Checker.load("words")
    for article in articles:
        headline, passage = article.headlines[0], "\n\n".join(_passage(read(article).sentences, chance))
        wanted = _topics(headline)
        is_covered = len(wanted & _topics(passage)) >= LEAST_COVERED * len(wanted)
        if passage and is_covered and checker.check(passage, headline).verdict == "supported":
            yield TuningPair(article.id, headline, passage)


def _passage(sentences: list[str], chance: random.Random) -> list[str]:
    budget = chance.choice(PASSAGE_WORDS)
    asides = []
    if len(sentences) > 5 and chance.random() < DELAYED:
        asides = [each for each in chance.sample(sentences[4:], chance.randint(1, 2)) if len(each.split()) <= 30]
        sentences = [each for each in sentences if each not in asides]
    room = budget - len(" ".join(asides).split())
    fitting = sum(words <= room for words in accumulate(len(each.split()) for each in sentences))
    return [*asides, *sentences[: max(fitting, 1)]]


def _topics(text: str) -> set[str]:
    return {root(word.lower()) for word in TERM.findall(text) if is_content(word)}


def main() -> None:
    parser = argparse.ArgumentParser(description="Choose pairs to tune a pretrained writer on.")
    parser.add_argument("out", type=Path, help="the JSON Lines file to write")
    parser.add_argument("sources", nargs="+", metavar="FILE=N", help="a corpus file, and how many pairs to take of it")
    args = parser.parse_args()
    pairs = []
    try:
        for path, _, count in (source.rpartition("=") for source in args.sources):
            if not (path and count.isdecimal()):
                raise UserError("give each corpus as FILE=N, where N is how many pairs to take of it")
            pairs += choose_pairs(read_articles([Path(path)]), int(count))
        write_text(args.out, "".join(json.dumps(pair._asdict()) + "\n" for pair in pairs))
    except UserError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
