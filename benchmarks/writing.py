"""`headgen write` beside transformers: python benchmarks/writing.py fast|best|cold CORPUS.

Raw articles go in and headlines come out, with every guarantee on, on one thread. Loading isn't timed, but in `cold`.
"""

import gc
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from statistics import fmean

import torch
import transformers
from timing import Run, race, timed

from headgen_plugin import Headliner
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.lab.nn.batch import collate

RIVAL, WORDS, BATCH = "google/flan-t5-small", 55, 16
Write = Callable[[Sequence[Article]], list[str]]


def batches(articles: Sequence[Article]) -> Iterator[Sequence[Article]]:
    return (articles[start : start + BATCH] for start in range(0, len(articles), BATCH))


def ours(headliner: Headliner) -> Write:
    gc.freeze()  # As the command does. It spares the rival as much.
    return lambda articles: [result.headline for result in headliner.write_many(articles)]


def compare(title: str, writers: dict[str, Write], corpus: Path, size: int, rounds: int) -> None:
    """Each round has new articles, so that no cache has seen them."""
    articles = list(islice(read_articles([corpus]), size * (rounds + 1)))
    written: dict[str, list[str]] = {name: [] for name in writers}

    def run(name: str) -> Run:
        starts = count(0, size)
        return timed(lambda: written[name].extend(writers[name](articles[next(starts) :][:size])))

    race(title, {name: run(name) for name in writers}, size, "Articles", rounds)
    print("\nWords a headline:", {name: round(fmean(len(own.split()) for own in written[name]), 1) for name in writers})


def fast(corpus: Path) -> None:
    tokenizer = transformers.AutoTokenizer.from_pretrained(RIVAL)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(RIVAL)

    def rival(articles: Sequence[Article]) -> list[str]:
        headlines = []
        for batch in batches(articles):
            prompts = ["Write a headline: " + " ".join(article.text.split()[:WORDS]) for article in batch]
            found = model.generate(**tokenizer(prompts, padding=True, return_tensors="pt"), num_beams=4, max_length=32)
            headlines += tokenizer.batch_decode(found, skip_special_tokens=True)
        return headlines

    writers = {"flan-t5-small": rival, "fast": ours(Headliner.load()), "fast, int8": ours(Headliner.load(int8=True))}
    compare("fast", writers, corpus, 48, 5)


def best(corpus: Path) -> None:
    headliner = Headliner.load("best")
    network, subwords = headliner.network, headliner.pipeline.subwords

    def rival(articles: Sequence[Article]) -> list[str]:
        """The same weights and inputs. T5's ids are one below headgen's."""
        headlines = []
        for batch in batches(articles):
            inputs, mask = network.encoder_inputs(collate([request.input for request in headliner.requests(batch)]))
            settings = {"num_beams": Options.beam, "max_new_tokens": Options.max_tokens}
            found = network.t5.generate(inputs_embeds=inputs, attention_mask=mask, **settings)
            headlines += map(subwords.decode, (found + 1).tolist())
        return headlines

    writers = {"generate": rival, "best": ours(headliner), "best, bf16": ours(Headliner.load("best", bf16=True))}
    compare("best", writers, corpus, 16, 3)


def cold(corpus: Path) -> None:
    text = next(read_articles([corpus])).text.encode()

    def python(*arguments: str) -> Run:
        return timed(lambda: subprocess.run([sys.executable, *arguments], input=text, check=True, capture_output=True))

    runs = {"import torch": python("-c", "import torch"), "headgen write": python("-m", "headgen_plugin", "write")}
    race("One article from a cold start", runs, 1, "Runs", 7)


if __name__ == "__main__":
    benchmarks = {own.__name__: own for own in (fast, best, cold)}
    if len(sys.argv) != 3 or sys.argv[1] not in benchmarks:
        sys.exit(__doc__)
    torch.set_num_threads(1)
    with torch.inference_mode():
        benchmarks[sys.argv[1]](Path(sys.argv[2]))
