"""Where a model's weights come from when training starts, and the checks on checkpoints before fairseq reads them."""

import os
from argparse import Namespace
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from headgen_plugin.bundle.checkpoint import Checkpoint, check_pipeline
from headgen_plugin.bundle.folder import Bundle
from headgen_plugin.errors import UserError
from headgen_plugin.nn.borrowing import borrow_embeddings
from headgen_plugin.nn.encoders import SequenceEncoder
from headgen_plugin.nn.model import HeadlineModel
from headgen_plugin.nn.network import Network
from headgen_plugin.vectors.pipeline import TextPipeline

LAST = "checkpoint_last.pt"
BASELINE_EMBEDDINGS = "encoder.embedding.weight"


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
    """fairseq's own errors wouldn't name the file."""
    for path in filter(None, (getattr(args, "path", None) or "").split(os.pathsep)):
        Checkpoint(_with_suffix(path, args)).check_pipeline(pipeline)


def start_weights(network: Network, args: Namespace, pipeline: TextPipeline) -> None:
    if hasattr(args, "restore_file") and (path := restored_checkpoint(args)):
        checkpoint = Checkpoint(path)
        checkpoint.check_pipeline(pipeline)
        if checkpoint.args["arch"] != args.arch:
            raise UserError(f"{path} is a {checkpoint.args['arch']} model; give {args.arch} a --save-dir of its own")
        if extra := checkpoint.weights.keys() - network.state_dict().keys():
            raise UserError(f"{path} has {min(extra)} and this model doesn't; give the flags that it was trained with")
        network.load_weights(checkpoint.weights, path)
    elif getattr(args, "from_bundle", None):
        bundle = Bundle(args.from_bundle)
        check_pipeline(bundle.pipeline.fingerprint, pipeline, args.from_bundle)
        network.load_weights(load_file(bundle.weights_file), args.from_bundle)
    else:
        network.initialize()
        if model := getattr(args, "embeddings_from", None):
            if not isinstance(network, HeadlineModel) or not network.config.tie_embeddings:
                raise UserError("--embeddings-from fills a cGRU's one matrix of embeddings; add --tie-embeddings")
            borrow_embeddings(network.decoder.embedding.weight.detach(), pipeline.subwords, model)
        if isinstance(network, HeadlineModel) and isinstance(network.encoder, SequenceEncoder):
            _fix_word_vectors(network, network.encoder.word_vectors, args, pipeline)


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
