"""Trains the selector on articles with headlines. `scripts/recipes/select.sh` runs it."""

import logging
import random
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.stages.read import read
from headgen_plugin.desk.stages.select.selector import FORMAT_VERSION, INDEX, WEIGHTS
from headgen_plugin.errors import UserError
from headgen_plugin.files import StagedFolder, checksum, write_json
from headgen_plugin.lab.selecting.cases import CaseMaker, SelectionCase, Story, story_of
from headgen_plugin.lab.selecting.network import SelectorNetwork

BATCH_SIZE = 32
logger = logging.getLogger(__name__)


def read_stories(path: Path, most: int, rows: Mapping[str, int]) -> list[Story]:
    """Of a sample of at most `most` articles, those with a sentence close to their headline."""
    articles = [article for article in read_articles([path]) if article.headlines]
    sample = random.Random(0).sample(articles, min(most, len(articles)))
    stories = [story for each in sample if (story := story_of(each.headlines[0], read(each).sentences, rows))]
    if not stories:
        raise UserError(f"{path} has no article with a sentence close to its headline; give news with headlines")
    logger.info("%s: %d of %d articles have a key sentence", path.name, len(stories), len(sample))
    return stories


def train(stories: Sequence[Story], maker: CaseMaker, vectors: np.ndarray, epochs: int, seed: int) -> SelectorNetwork:
    torch.manual_seed(seed)
    network = SelectorNetwork(vectors)
    starts = range(0, len(stories), BATCH_SIZE)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.005, total_steps=epochs * len(starts), pct_start=0.1)
    for epoch in range(1, epochs + 1):
        order, total = maker.random.sample(stories, len(stories)), 0.0
        for start in starts:
            loss = _loss(network, [maker.case(story) for story in order[start : start + BATCH_SIZE]])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
            total += loss.item()
        logger.info("Epoch %d: loss %.3f", epoch, total / len(starts))
    return network.eval()


def _loss(network: SelectorNetwork, cases: Sequence[SelectionCase]) -> Tensor:
    news, furniture = network([case.sentences for case in cases]).unbind(2)
    real = torch.arange(news.size(1)) < torch.tensor([[len(case.sentences)] for case in cases])
    marks = torch.tensor([mark for case in cases for mark in case.furniture], dtype=torch.float32)
    finding = cross_entropy(news.masked_fill(~real, -torch.inf), torch.tensor([case.key for case in cases]))
    return finding + 3 * binary_cross_entropy_with_logits(furniture[real], marks)


def save_selector(out: Path, words: Sequence[str], arrays: Mapping[str, np.ndarray]) -> None:
    staged = StagedFolder(out, INDEX)
    (staged.path / WEIGHTS).write_bytes(save({name: array.astype(np.float16) for name, array in arrays.items()}))
    index = {"format_version": FORMAT_VERSION, "checksums": {WEIGHTS: checksum(staged.path / WEIGHTS)}}
    write_json(staged.path / INDEX, index | {"words": " ".join(words)})
    staged.publish()
