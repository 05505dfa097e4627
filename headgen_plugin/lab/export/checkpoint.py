"""Reading fairseq's checkpoints without fairseq, and without running anything that they hold."""

import pickle
from argparse import Namespace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.errors import UserError
from headgen_plugin.files import check_version
from headgen_plugin.lab.nn.build import build_network, read_config
from headgen_plugin.lab.nn.network import Network
from headgen_plugin.lab.stock.pipeline import STOCK, StockPipeline

FORMAT_VERSION = 1
WEIGHTS_PREFIX = "network."


def allow_flags() -> None:
    """A checkpoint holds its flags as a Namespace. Allowing that one class keeps torch's `weights_only` on."""
    torch.serialization.add_safe_globals([Namespace])


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise UserError(f"there is no checkpoint {path}; check the path")
        allow_flags()
        try:
            state = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
        except pickle.UnpicklingError as error:
            raise UserError(
                f"{path} holds objects other than weights and settings, so it isn't loaded; use another checkpoint"
            ) from error
        except (RuntimeError, EOFError, OSError) as error:
            raise UserError(f"{path} is damaged or isn't a checkpoint; use another one, or train again") from error
        try:
            self.args: dict[str, Any] = vars(state["cfg"]["model"])
            check_version(path, self.args["headgen_format"], FORMAT_VERSION)
            self.weights: dict[str, Tensor] = {
                name.removeprefix(WEIGHTS_PREFIX): tensor for name, tensor in state["model"].items()
            }
            self.updates: int = state["optimizer_history"][-1]["num_updates"]
        except (KeyError, TypeError, IndexError, AttributeError) as error:
            raise UserError(
                f"{path} isn't a checkpoint of one of headgen's architectures; give one trained with its plugin"
            ) from error

    def check_pipeline(self, pipeline: TextPipeline) -> None:
        check_pipeline(self.args["pipeline"], pipeline, self.path)
        if isinstance(pipeline, StockPipeline):
            pipeline.check_vectors(self.args, self.path)

    def network(self, pipeline: TextPipeline) -> Network:
        self.check_pipeline(pipeline)
        network = build_network(read_config(self.args["arch"], self.args), pipeline)
        network.load_weights(self.weights, self.path)
        return network


def check_pipeline(fingerprint: str, pipeline: TextPipeline, model: object) -> None:
    if fingerprint == pipeline.fingerprint:
        return
    if fingerprint.startswith(STOCK) and not isinstance(pipeline, StockPipeline):
        raise UserError(
            f"{model} was trained on fairseq-preprocess's output, so it doesn't know the subwords and sentence vectors "
            f"of {pipeline.folder}; give it its own data, or train on this folder, as a bundle needs"
        )
    if fingerprint.startswith(STOCK):
        raise UserError(
            f"{model} was trained on fairseq-preprocess's output, with other dictionaries than those of "
            f"{pipeline.folder}; use its own data, or binarise new data with its --srcdict and --tgtdict"
        )
    raise UserError(
        f"{model} was trained with other subwords or sentence vectors than those of {pipeline.folder}; "
        "use its own data, or make new data with headgen prepare --like"
    )
