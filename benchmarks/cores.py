"""Two cores against one. Each takes about a minute with `fast`, and needs two cores that are otherwise idle.

    python benchmarks/cores.py jobs      # headgen write --out --jobs 2, timed from its start to its exit
    python benchmarks/cores.py workers   # headgen serve --workers 2, with its clients on the same machine

The two sides take turns, on articles that are repeated until one job or worker needs about --seconds. The status is 1
if the ratio misses its target, or if any headline differs.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from serving import ROOT, distinct, post, running_server

from headgen_plugin import Headliner
from headgen_plugin.desk.corpus.readers import read_articles

LEAST_RATIO = 1.7
CLIENTS = 8
ARTICLES_A_REQUEST = 8
Write = Callable[[int, list[str]], list[str]]
"""The articles' headlines, from so many jobs or workers."""


@contextmanager
def jobs(model: str) -> Iterator[Write]:
    def write(count: int, articles: list[str]) -> list[str]:
        corpus, out = Path(folder, "articles.jsonl"), Path(folder, "headlines.txt")
        corpus.write_text("".join(json.dumps({"article": article}) + "\n" for article in articles))
        flags = ["--model", model, "--jobs", str(count), "--out", out, "--overwrite"]
        subprocess.run(
            [sys.executable, "-m", "headgen_plugin", "write", corpus, *flags], check=True, capture_output=True
        )
        return out.read_text(encoding="utf-8").splitlines()

    with TemporaryDirectory() as folder:
        yield write


@contextmanager
def workers(model: str) -> Iterator[Write]:
    def write(count: int, articles: list[str]) -> list[str]:
        starts = range(0, len(articles), ARTICLES_A_REQUEST)
        bodies = [{"articles": articles[start : start + ARTICLES_A_REQUEST]} for start in starts]
        with ThreadPoolExecutor(CLIENTS) as pool:
            answers = pool.map(lambda body: post(one if count == 1 else two, body), bodies)
            return [result["headline"] for answer in answers for result in answer["results"]]

    with running_server(model) as one, running_server(model, "--workers", "2") as two:
        yield write


def articles_a_second(model: str, articles: list[str]) -> float:
    headliner, sample = Headliner.load(model), articles[:16]
    list(headliner.write_many(sample))
    started = perf_counter()
    list(headliner.write_many(distinct(sample, len(sample))))
    return len(sample) / (perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["jobs", "workers"])
    parser.add_argument("--model", default="fast", help="fast, best or a bundle's folder")
    parser.add_argument("--seconds", type=float, default=18)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--articles", type=Path, nargs="+", default=sorted((ROOT / "examples").glob("*.jsonl")))
    args = parser.parse_args()
    texts = [article.text for article in read_articles(args.articles)]
    articles = distinct(texts, round(args.seconds * articles_a_second(args.model, texts)))
    seconds, answers = {1: 0.0, 2: 0.0}, set()
    with (jobs if args.what == "jobs" else workers)(args.model) as write:
        if args.what == "workers":  # A server runs for long, so neither is timed with its caches cold.
            for count in 1, 2:
                write(count, articles[: count * len(texts)])
        for count in [1, 2] * args.rounds:
            started = perf_counter()
            answers.add(tuple(write(count, articles)))
            taken = perf_counter() - started
            seconds[count] += taken
            print(f"--{args.what} {count}: {len(articles)} articles, {len(articles) / taken:.1f}/s", flush=True)
    ratio = seconds[1] / seconds[2]
    print(
        f"ratio: {ratio:.2f} (target {LEAST_RATIO}); the headlines {'are the same' if len(answers) == 1 else 'DIFFER'}"
    )
    sys.exit(0 if ratio >= LEAST_RATIO and len(answers) == 1 else 1)


if __name__ == "__main__":
    main()
