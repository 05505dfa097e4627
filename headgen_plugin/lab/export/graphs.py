"""Which networks have ONNX graphs, and adding those to a bundle."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from headgen_plugin.desk.bundle.folder import FORMAT_VERSION, GRAPH_FILES, INDEX, WEIGHTS, Bundle
from headgen_plugin.desk.engine.cgru import CGRUEngine
from headgen_plugin.desk.engine.cgru_graphs import cgru_graphs
from headgen_plugin.desk.engine.session import Runtime
from headgen_plugin.desk.engine.t5_graphs import t5_graphs
from headgen_plugin.desk.engine.t5_layout import T5Layout
from headgen_plugin.desk.engine.tensors import stored_tensors
from headgen_plugin.desk.hub import model_folder
from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.errors import UserError
from headgen_plugin.files import checksum, read_json, write_json
from headgen_plugin.lab.nn.build import read_config
from headgen_plugin.lab.nn.config import Config, ModelConfig, T5Config
from headgen_plugin.lab.nn.network import Network


def is_plain_cgru(config: Config) -> bool:
    """Whether it is built as one of the thesis's six systems, at any size and with any optional parts."""
    if type(config) is not ModelConfig or config.encoder not in ("words", "sequence", "dual"):
        return False
    return (config.decoder, config.cell, config.layers) == ("cgru", "gru", 1) and config.combine in (
        "mean",
        "concat",
        "mlp",
    )


def cgru_in_memory(
    network: Network, pipeline: TextPipeline, int8: bool = False, threads: int | None = None
) -> CGRUEngine:
    """An engine with a copy of the network's weights as they are now."""
    config, weights = asdict(network.config), {name: each.numpy() for name, each in network.weights().items()}
    return CGRUEngine(cgru_graphs(config, weights, int8), config, pipeline, runtime=Runtime(threads=threads))


def write_index(folder: Path, index: dict[str, Any], config: Config) -> None:
    """Finish a bundle whose other files are in `folder`: its graphs, if it can have any, and then its index."""
    engine, graphs = None, None
    if isinstance(config, T5Config):
        base = None if config.structure else model_folder(config.pretrained, ["config.json"], config.revision)
        engine, graphs = (
            "t5",
            t5_graphs(T5Layout.of(read_json(base / "config.json") if base else config.structure or {})),
        )
    elif is_plain_cgru(config):
        engine, graphs = "cgru", cgru_graphs(asdict(config), stored_tensors(folder / WEIGHTS))
    checksums = dict(index["checksums"])
    for name, graph in zip(GRAPH_FILES, graphs or (), strict=False):
        (folder / name).write_bytes(graph)
        checksums[name] = checksum(folder / name)
    write_json(folder / INDEX, index | {"format_version": FORMAT_VERSION, "engine": engine, "checksums": checksums})


def upgrade(folder: Path) -> bool:
    """Bring a bundle of an earlier format to today's, in place, and say whether it has graphs. No weight changes."""
    bundle = Bundle(folder)
    if not bundle.engine:
        if taken := [name for name in GRAPH_FILES if (folder / name).exists()]:
            raise UserError(f"{folder / taken[0]} would be overwritten; move it away and run the command again")
        write_index(folder, read_json(folder / INDEX), read_config(bundle.arch, bundle.config))
    return Bundle(folder).engine is not None
