"""Print headlines and sentences under a hard style: python benchmarks/slots.py MODEL CORPUS [COUNT [LINES_FILE]]

The style is the British example, with bans on words that the models are fond of, and with the first person that each
article quotes or reports withheld. The results are judged by the plain rules below, and not by those that made them.
"""

import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

from headgen_plugin import Headliner
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.house.widths import Units
from headgen_plugin.desk.stages.results import Result

STYLE = tomllib.loads((Path(__file__).parents[1] / "examples" / "styles" / "british.toml").read_text("utf-8"))
BANS = ["announce", "unveil", "win", "hold"]
BANNED = (
    r"(?i)\b(announc(e|es|ed|ing)|unveil(s|ed|ing)?|win(s|ning)?|won|hold(s|ing)?|held|slam(s|med)?|prob(es?|ed))\b"
)
LONG_FORMS = r"United (States|Kingdom|Nations)|U\.[SKN]\.|\d (per ?cent|[mb]illion)| (defense|center|color|labor)\b"
LEADING = r"(?i)(a|an|the|about|after|against|as|at|before|by|for|from|in|into|near|of|on|over|to|under|with)"
BATCH = 8


def person(article: Article) -> list[str]:
    """The first two-word name in the opening whose surname is later followed by "said", "was" or the like."""
    for given, surname in re.findall(r"(?=\b([A-Z][a-z]+) ([A-Z][a-z]+)\b(?! [A-Z]))", article.text[:400]):
        if re.search(rf"(?:[.,\"”]|\b[Mm]r\.?|\bMs\.?)\s+{surname} (?:said|told|was|has|had|is|also)\b", article.text):
            return [f"{given} {surname}"]
    return []


def bad_breaks(lines: Sequence[str], article: str) -> Iterator[str]:
    for line, following in pairwise(lines):
        left, right = line.split()[-1], following.split()[0].rstrip(",:;")
        if re.fullmatch(LEADING, left):
            yield "a break after an article or preposition"
        if left[0].isupper() and right[0].isupper() and left[-1] not in ",:" and f"{left} {right}" in article:
            yield "a break inside a name"
        if left[-1].isdigit() and re.fullmatch(r"[mb]illion|percent|per|km|miles|years?|dollars|pounds", right):
            yield "a break inside an amount"


def faults(result: Result, names: Sequence[str]) -> Iterator[str]:
    if any(re.search(rf"\b{part}\b", result.headline) for name in names for part in name.split()):
        yield "a withheld name"
    if re.search(BANNED, result.headline):
        yield "a banned word"
    if re.search(LONG_FORMS, re.sub(r'["“][^"”]*["”]', "", result.headline)):
        yield "a form that the style respells"


def print_faults(result: Result, article: Article) -> Iterator[str]:
    lines = result.candidates[0].lines if result.candidates else []
    if len(lines) != 2 or max(map(Units().width, lines)) > 24:
        yield "no two lines of 24 units"
    yield from bad_breaks(lines, article.text)


def main(model: str, corpus: str, count: str = "200", lines_file: str = "") -> None:
    headliner, articles = Headliner.load(model), list(islice(read_articles([Path(corpus)]), int(count)))
    counts, widths, shown = Counter[str](), [], []
    for start in range(0, len(articles), BATCH):
        batch = articles[start : start + BATCH]
        names = [name for article in batch for name in person(article)]
        style = STYLE | {"ban": STYLE["ban"] + BANS, "never_name": names}
        counts["names withheld"] += len(names)
        for article, result in zip(
            batch, headliner.write_many(batch, style=style, slots=["print", "push"]), strict=True
        ):
            found = list(print_faults(result.slots["print"], article))
            counts.update(f"print: {fault}" for fault in found or ["two lines of 24 units with no bad break"])
            for name, filled in result.slots.items():
                codes = [warning.partition(":")[0] for warning in filled.warnings]
                counts.update(f"{name}: {each}" for each in [*faults(filled, names), *(f"warned {c}" for c in codes)])
                lines = filled.candidates[0].lines if filled.candidates else []
                widths += map(Units().width, lines if name == "print" else ())
                shown.append(f"{name}\t{' / '.join(lines)}\t{' '.join([*codes, *person(article)])}\n")
    print(f"{len(articles)} articles. A fault that isn't listed didn't occur.")
    print(*(f"{number:5} {name}" for name, number in sorted(counts.items())), sep="\n")
    print(f"Print lines fill {sum(widths) / len(widths) / 24:.0%} on average, and at least {min(widths) / 24:.0%}")
    if lines_file:
        Path(lines_file).write_text("".join(shown), "utf-8")


if __name__ == "__main__":
    if not 3 <= len(sys.argv) <= 5:
        sys.exit(__doc__)
    main(*sys.argv[1:])
