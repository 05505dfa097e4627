"""`python -m headgen_plugin.lab.selecting OUT NEWS [PRESS...]`"""

import argparse
import logging
from pathlib import Path

from headgen_plugin.errors import UserError
from headgen_plugin.lab.selecting.cases import CaseMaker
from headgen_plugin.lab.selecting.flags import add_training_flags
from headgen_plugin.lab.selecting.train import read_stories, save_selector, train
from headgen_plugin.lab.selecting.words import word_vectors

NEWS_ARTICLES = 20_000
PRESS_RELEASES = 600
"""Of each file. They are formulaic, so more teach nothing new."""


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the selector.")
    parser.add_argument("out", type=Path, help="the folder to write")
    parser.add_argument("news", type=Path, help="English news articles with headlines")
    parser.add_argument("press", type=Path, nargs="*", help="press releases with headlines")
    add_training_flags(parser, epochs=7)
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        words, vectors = word_vectors(args.words_from)
        rows = {word: row for row, word in enumerate(words, 1)}
        stories = read_stories(args.news, NEWS_ARTICLES, rows)
        stories += [story for path in args.press for story in read_stories(path, PRESS_RELEASES, rows)]
        network = train(stories, CaseMaker(rows, args.seed), vectors, args.epochs, args.seed)
        save_selector(args.out, words, network.arrays())
    except UserError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
