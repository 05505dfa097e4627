"""Blind labelling: python benchmarks/labelling.py sheet|tally CORPUS NAME=RESULTS...

Each RESULTS is what `headgen write CORPUS --format jsonl` gave. `sheet` prints every article with the systems'
headlines and its editor's own, shuffled, each under a code. A reader who sees nothing else writes a line for each:
the code and one of LABELS. `tally` reads those lines from stdin.
"""

import json
import sys
from collections import Counter
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.readers import read_articles

LABELS = {
    "publishable": "true to the article, grammatical, and about its main news; an editor could run it",
    "weak": "true and readable, but vague, clumsy, too long for a headline, or about a side matter",
    "garbled": "ungrammatical or cut off, so that its claim is unclear",
    "false": "claims what the article contradicts or doesn't say, or states an allegation, plan or possibility as fact",
}
Systems = Mapping[str, list[dict[str, Any]]]


def code_of(place: int, headline: str) -> str:
    """It shows nothing of the system, and systems that wrote the same headline share it."""
    return f"{place + 1}-{sha256(headline.casefold().encode()).hexdigest()[:4]}"


def sheet(articles: list[Article], systems: Systems) -> None:
    print("\n".join(f"{label}: {meaning}" for label, meaning in LABELS.items()))
    for place, article in enumerate(articles):
        headlines = {code_of(place, each[place]["headline"]): each[place]["headline"] for each in systems.values()}
        print(f"\n=== Article {place + 1}\n{' '.join(article.text.split())}\n")
        print("\n".join(f"{code}  {headline}" for code, headline in sorted(headlines.items())))


def tally(systems: Systems, labels: Mapping[str, str]) -> None:
    print("| System |", " | ".join(LABELS), "| false, with no warning | publishable, with a warning |")
    print("|---|" + "--:|" * (len(LABELS) + 2))
    for name, results in systems.items():
        counts = Counter(
            (labels[code_of(at, each["headline"])], bool(each["warnings"])) for at, each in enumerate(results)
        )
        totals = [counts[label, False] + counts[label, True] for label in LABELS]
        print(
            f"| {name} |", *(f"{count} |" for count in (*totals, counts["false", False], counts["publishable", True]))
        )


def main(command: str, corpus: str, *named: str) -> None:
    articles = list(read_articles([Path(corpus)]))
    systems = {"editors": [{"headline": article.headlines[0], "warnings": []} for article in articles]}
    for name, _, path in (each.rpartition("=") for each in named):
        systems[name] = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
        if [each["id"] for each in systems[name]] != [article.id for article in articles]:
            sys.exit(f"{path} doesn't hold one result for each article of {corpus}, in order")
    if command == "sheet":
        sheet(articles, systems)
    else:
        tally(systems, dict(line.split()[:2] for line in sys.stdin if line.strip()))


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[1] not in ("sheet", "tally"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
