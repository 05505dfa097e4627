"""Trains the parser on sentences that spaCy has parsed. `scripts/recipes/parse.sh` runs it."""

import logging
import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor
from torch.nn.functional import cross_entropy

from headgen_plugin.desk.syntax.parser import FORMAT_VERSION, INDEX, WEIGHTS, Labels
from headgen_plugin.desk.syntax.tokens import features
from headgen_plugin.desk.text.parses import ROOT, Parse
from headgen_plugin.files import StagedFolder, checksum, write_json
from headgen_plugin.lab.parsing.network import ParserNetwork

BATCH_WORDS = 700
WORD_DROPOUT = 0.08
logger = logging.getLogger(__name__)


def labels_of(words: Sequence[str], parses: Sequence[Parse]) -> Labels:
    tags, relations = zip(*((word.tag, word.relation) for parse in parses for word in parse), strict=True)
    return Labels(words, sorted(set(tags)), sorted(set(relations)))


def train(parses: Sequence[Parse], labels: Labels, vectors: np.ndarray, epochs: int, seed: int) -> ParserNetwork:
    torch.manual_seed(seed)
    network, shuffler = ParserNetwork(vectors, len(labels.tags), len(labels.relations)), random.Random(seed)
    batches = _batches(parses, labels)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.006, total_steps=epochs * len(batches), pct_start=0.1)
    for epoch in range(1, epochs + 1):
        total = 0.0
        for batch in shuffler.sample(batches, len(batches)):
            read, truths = batch[..., :3].clone(), batch[..., 3:].unbind(2)
            read[..., 0] *= torch.rand(read.shape[:2]) > WORD_DROPOUT
            pairs = zip(network(read, truths[1]), truths, strict=True)
            loss = (
                torch.stack(
                    [cross_entropy(scores.flatten(0, 1), truth.flatten(), reduction="sum") for scores, truth in pairs]
                ).sum()
                / BATCH_WORDS
            )
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimizer.step()
            schedule.step()
            total += loss.item()
        logger.info("Epoch %d: loss %.3f", epoch, total / len(batches))
    return network.eval()


def _batches(parses: Sequence[Parse], labels: Labels) -> list[Tensor]:
    """Each is [sentences, words, 6]: the features, tag, head and relation. Its sentences are of one length."""
    rows, by_length = labels.rows, defaultdict(list)
    for parse in parses:
        truths = [
            (labels.tags.index(word.tag), at if word.head == ROOT else word.head, labels.relations.index(word.relation))
            for at, word in enumerate(parse)
        ]
        by_length[len(parse)].append(np.hstack([features([word.text for word in parse], rows), truths]))
    return [
        batch
        for length, each in by_length.items()
        for batch in torch.tensor(np.stack(each)).split(BATCH_WORDS // length)
    ]


def save_parser(out: Path, labels: Labels, network: ParserNetwork) -> None:
    staged = StagedFolder(out, INDEX)
    (staged.path / WEIGHTS).write_bytes(
        save({name: each.half().numpy() for name, each in network.state_dict().items()})
    )
    index = {"format_version": FORMAT_VERSION, "checksums": {WEIGHTS: checksum(staged.path / WEIGHTS)}}
    write_json(staged.path / INDEX, index | {name: " ".join(each) for name, each in labels._asdict().items()})
    staged.publish()
