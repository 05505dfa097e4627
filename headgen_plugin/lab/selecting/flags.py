"""The flags of the small models that start from a T5's word vectors: the selector and the parser."""

import argparse


def add_training_flags(parser: argparse.ArgumentParser, epochs: int) -> None:
    parser.add_argument("--words-from", default="google/flan-t5-base", help="the T5 that gives the word vectors")
    parser.add_argument("--epochs", type=int, default=epochs)
    parser.add_argument("--seed", type=int, default=1)
