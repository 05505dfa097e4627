"""Where a model's weights come from when training starts, and the checks on checkpoints before fairseq reads them."""

import logging
import os
from argparse import Namespace
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from headgen_plugin.desk.bundle.folder import Bundle
from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.errors import UserError
from headgen_plugin.lab.export.checkpoint import Checkpoint, check_pipeline
from headgen_plugin.lab.nn.borrowing import borrow_embeddings
from headgen_plugin.lab.nn.encoders import SequenceEncoder, SubwordEncoder
from headgen_plugin.lab.nn.frame import SOURCE_PARTS
from headgen_plugin.lab.nn.model import HeadlineModel
from headgen_plugin.lab.nn.network import Network
from headgen_plugin.lab.nn.word_vectors import fill_embeddings
from headgen_plugin.lab.stock.pipeline import StockPipeline

logger = logging.getLogger(__name__)

LAST = "checkpoint_last.pt"
VECTOR_SUFFIXES = (".txt", ".vec", ".bin", ".gz", ".bz2", ".xz")
BASELINE_EMBEDDINGS = "encoder.embedding.weight"
SHAPELESS_SETTINGS = ("init", "combine_gate", "smoothing")
"""These change what the weights mean, but not their shapes, so loading wouldn't notice."""


def restored_checkpoint(args: Namespace) -> Path | None:
    """The checkpoint that fairseq-train will continue from."""
    if args.restore_file != LAST:
        return _with_suffix(args.restore_file, args)
    last = Path(args.save_dir, _with_suffix(LAST, args))
    other = args.continue_once or args.finetune_from_model
    return last if last.exists() else Path(other) if other else None


def _with_suffix(path: str, args: Namespace) -> Path:
    return Path(path.replace(".pt", f"{getattr(args, 'checkpoint_suffix', None) or ''}.pt"))


def check_generated_from(args: Namespace, pipeline: TextPipeline) -> None:
    """Refuse checkpoints that can't be generated from. fairseq's own errors wouldn't name the file."""
    for path in filter(None, (getattr(args, "path", None) or "").split(os.pathsep)):
        Checkpoint(_with_suffix(path, args)).check_pipeline(pipeline)


def start_weights(network: Network, args: Namespace, pipeline: TextPipeline) -> None:
    starts = [name for name in ("from_bundle", "embeddings_from", "decoder_from") if getattr(args, name, None)]
    if "decoder_from" in starts and len(starts) > 1:
        raise UserError(f"--decoder-from sets the embeddings too; leave out --{starts[0].replace('_', '-')}")
    if hasattr(args, "restore_file") and (path := restored_checkpoint(args)):
        checkpoint = Checkpoint(path)
        checkpoint.check_pipeline(pipeline)
        if checkpoint.args["arch"] != args.arch:
            raise UserError(f"{path} is a {checkpoint.args['arch']} model; give {args.arch} a --save-dir of its own")
        if bool(checkpoint.args.get("language_model")) != bool(getattr(args, "language_model", None)):
            raise UserError(f"only one of {path} and this run is a --language-model; give each a --save-dir of its own")
        if extra := checkpoint.weights.keys() - network.state_dict().keys():
            raise UserError(f"{path} has {min(extra)} and this model doesn't; give the flags that it was trained with")
        network.load_weights(checkpoint.weights, path)
        for name in SHAPELESS_SETTINGS:
            value = getattr(network.config, name, None)
            if value is not None and (stored := checkpoint.args.get(name, value)) != value:
                raise UserError(f"{path} was trained with --{name.replace('_', '-')} {stored}; give that again")
    elif getattr(args, "from_bundle", None):
        bundle = Bundle(args.from_bundle)
        check_pipeline(bundle.pipeline.fingerprint, pipeline, args.from_bundle)
        network.load_weights(load_file(bundle.weights_file), args.from_bundle)
    else:
        network.initialize()
        if isinstance(network, HeadlineModel):
            _start_parts(network, args, pipeline)
        elif starts or getattr(args, "language_model", None):
            flag = [*starts, "language_model"][0].replace("_", "-")
            raise UserError(f"{args.arch} is pretrained already; leave out --{flag}")


def _start_parts(network: HeadlineModel, args: Namespace, pipeline: TextPipeline) -> None:
    if source := getattr(args, "embeddings_from", None):
        _start_embeddings(network, source, pipeline)
    if path := getattr(args, "decoder_from", None):
        _start_decoder(network, Checkpoint(Path(path)), pipeline)
    if isinstance(network.encoder, SequenceEncoder):
        _fix_word_vectors(network, network.encoder.word_vectors, args, pipeline)


def _start_embeddings(network: HeadlineModel, source: str, pipeline: TextPipeline) -> None:
    tables = [network.decoder.embedding.weight.detach()]
    if Path(source).is_file():
        if isinstance(network.encoder, SubwordEncoder) and not network.config.tie_embeddings:
            table = network.encoder.embedding.weight.detach()
            if isinstance(pipeline, StockPipeline) and not pipeline.joined:
                fill_embeddings([table], pipeline.source, Path(source))
            else:
                tables.append(table)
        count = fill_embeddings(tables, pipeline.subwords, Path(source))
        logger.info("%d of %d embeddings start from %s", count, len(pipeline.subwords), source)
    elif Path(source).suffix in VECTOR_SUFFIXES:
        raise UserError(f"there is no file {source}; check the path given to --embeddings-from")
    elif network.config.tie_embeddings:
        borrow_embeddings(tables[0], pipeline.subwords, source)
    else:
        raise UserError("--embeddings-from a T5 model fills one matrix of embeddings; add --tie-embeddings")


def _start_decoder(network: HeadlineModel, checkpoint: Checkpoint, pipeline: TextPipeline) -> None:
    """Start the decoder from another model's, for --decoder-from.

    What reads the article starts afresh: a language model has learned that there is nothing to read or copy.
    """
    checkpoint.check_pipeline(pipeline)
    for name, weight in network.decoder.named_parameters():
        if name.partition(".")[0] not in SOURCE_PARTS:
            learned = checkpoint.weights.get(f"decoder.{name}")
            if learned is None or learned.shape != weight.shape:
                raise UserError(f"{checkpoint.path} has another decoder; train it with this run's --arch and sizes")
            weight.detach().copy_(learned)


def _fix_word_vectors(network: HeadlineModel, table: Tensor, args: Namespace, pipeline: TextPipeline) -> None:
    if network.config.word_vectors == "doc2vec":
        table[:-1] = torch.tensor(pipeline.encoder.word_vectors)
        return
    if not getattr(args, "source_embeddings", None):
        raise UserError(f"{args.arch} reads a trained baseline's embeddings; add --source-embeddings CHECKPOINT")
    baseline = Checkpoint(Path(args.source_embeddings))
    baseline.check_pipeline(pipeline)
    embeddings = baseline.weights.get(BASELINE_EMBEDDINGS)
    if embeddings is None:
        raise UserError(f"{baseline.path} has no source embeddings; give a checkpoint of headgen_baseline")
    if embeddings.shape != table.shape:
        raise UserError(f"{baseline.path} has embeddings of another width; add --embed-dim {embeddings.size(1)}")
    # As the baseline's own GRU saw them.
    table.copy_(embeddings * (embeddings.size(1) ** 0.5 if baseline.args["init"] == "torch" else 1))
