"""`python -m headgen_plugin.lab.parsing OUT TRAIN VALID`"""

import argparse
import logging
from itertools import chain
from pathlib import Path

from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.stages.read import read
from headgen_plugin.desk.syntax.parser import MOST_TOKENS, Parser
from headgen_plugin.desk.text.parses import ROOT, Parse, parse
from headgen_plugin.errors import UserError
from headgen_plugin.lab.parsing.labels import retokenised
from headgen_plugin.lab.parsing.train import labels_of, logger, save_parser, train
from headgen_plugin.lab.selecting.flags import add_training_flags
from headgen_plugin.lab.selecting.words import word_vectors

SENTENCES = 12
"""Of each training article."""
DIM = 80


def parsed(path: Path, count: int) -> list[Parse]:
    """The first sentences of each article, with spaCy's parses."""
    texts = [text for article in read_articles([path]) for text in read(article).sentences[:count]]
    found = map(retokenised, texts, parse(texts))
    if not (usable := [words for words in found if words and len(words) <= MOST_TOKENS]):
        raise UserError(f"{path} has no sentence that can be parsed; give English news")
    return usable


def report(parser: Parser, truths: list[Parse]) -> None:
    parses = parser.parse([[word.text for word in truth] for truth in truths])
    pairs = list(zip(chain(*parses), chain(*truths), strict=True))
    tags = sum(word.tag == truth.tag for word, truth in pairs) / len(pairs)
    heads = sum(word.head == truth.head for word, truth in pairs) / len(pairs)
    roots = sum(word.head == truth.head == ROOT for word, truth in pairs) / len(truths)
    logger.info(
        "Agreement with spaCy on %d leads: tags %.3f, heads %.3f, main verbs %.3f", len(truths), tags, heads, roots
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the parser.")
    parser.add_argument("out", type=Path, help="the folder to write")
    parser.add_argument("train", type=Path, help="English news articles")
    parser.add_argument("valid", type=Path, help="other articles, to measure on")
    add_training_flags(parser, epochs=4)
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    try:
        words, vectors = word_vectors(args.words_from)
        truths, parses = parsed(args.valid, 1), parsed(args.train, SENTENCES)
        logger.info("%d sentences, %d tokens", len(parses), sum(map(len, parses)))
        labels = labels_of(words, parses)
        save_parser(args.out, labels, train(parses, labels, vectors[:, -DIM:], args.epochs, args.seed))
        report(Parser.load(args.out), truths)
    except UserError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
