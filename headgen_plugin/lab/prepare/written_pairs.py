"""The pairs that `fast` learns from: `python -m headgen_plugin.lab.prepare.written_pairs OUT HEADLINES CORPUS...`

HEADLINES holds model-written headlines for single sentences of the corpora, and none of the corpora's text. Its first
line is FORMAT. Each other is a sentence's key and then its headline, in which `[4:9]` stands for those characters of
the sentence.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.lines import read_lines
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.stages.read import read
from headgen_plugin.errors import UserError
from headgen_plugin.files import write_text
from headgen_plugin.lab.prepare.tuning_pairs import TuningPair

FORMAT = "headgen written headlines 1"
_SPAN = re.compile(r"\[(\d+):(\d+)\]")


def key_of(sentence: str) -> str:
    return sha256(sentence.encode()).hexdigest()[:10]


def read_headlines(path: Path) -> dict[str, list[str]]:
    """Each key's headlines, with their spans as they are stored."""
    lines, headlines = filter(None, map(str.strip, read_lines(path))), defaultdict(list)
    if next(lines, "") != FORMAT:
        raise UserError(f"{path} doesn't begin with {FORMAT!r}; give scripts/recipes/fast-headlines.txt.xz")
    for key, _, headline in (line.partition(" ") for line in lines):
        headlines[key].append(headline)
    return dict(headlines)


def spelled(stored: str, sentence: str) -> str:
    return _SPAN.sub(lambda span: sentence[int(span[1]) : int(span[2])], stored)


def written_pairs(articles: Iterable[Article], headlines: Mapping[str, Sequence[str]]) -> Iterator[TuningPair]:
    """Each headline with its sentence, or for a lead with the whole article, since a model reads on past a lead."""
    unused = dict(headlines)
    for article in articles:
        sentences = read(article).sentences
        for start, sentence in enumerate(sentences):
            passage = sentence if start else "\n\n".join(sentences)
            for number, stored in enumerate(unused.pop(key_of(sentence), ()), 1):
                yield TuningPair(f"{article.id}#{start + 1}.{number}", spelled(stored, sentence), passage)


def main() -> None:
    parser = argparse.ArgumentParser(description="Join the model-written headlines to their passages.")
    parser.add_argument("out", type=Path, help="the JSON Lines file to write")
    parser.add_argument("headlines", type=Path, help="scripts/recipes/fast-headlines.txt.xz")
    parser.add_argument("corpus", type=Path, nargs="+", help="the articles that they were written for")
    args = parser.parse_args()
    try:
        headlines = read_headlines(args.headlines)
        pairs = list(written_pairs(read_articles(args.corpus), headlines))
        if not pairs:
            raise UserError("no sentence of these files has a headline; give Wikinews's training articles")
        write_text(args.out, "".join(json.dumps(pair._asdict()) + "\n" for pair in pairs))
    except UserError as error:
        parser.exit(2, f"{error}\n")
    print(f"Found the passages of {len(pairs)} of the {sum(map(len, headlines.values()))} headlines")


if __name__ == "__main__":
    main()
