"""`headgen export`: checkpoints and their data directory's text pipeline become a bundle."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors.torch import save
from torch import Tensor

from headgen_plugin.desk.bundle.folder import CARD, FORMAT_VERSION, INDEX, WEIGHTS
from headgen_plugin.desk.inputs.extras import PARSED
from headgen_plugin.desk.inputs.pipeline import FREQUENCIES_FILE
from headgen_plugin.desk.text.languages import ENGLISH
from headgen_plugin.errors import UserError
from headgen_plugin.files import StagedFolder, checksum, read_json
from headgen_plugin.lab.export.card import model_card
from headgen_plugin.lab.export.checkpoint import Checkpoint
from headgen_plugin.lab.export.graphs import write_index
from headgen_plugin.lab.nn.build import read_config
from headgen_plugin.lab.prepare.directory import DataDirectory


def export(
    paths: Sequence[Path],
    data_folder: Path,
    out: Path,
    *,
    half: bool = False,
    select: bool | None = None,
    plain: bool | None = None,
) -> None:
    """Several checkpoints of one run are averaged. `half` stores the weights as float16.

    With `select` the bundle writes from the sentences that the selector finds. With `plain` it falls back on
    the key sentence's main clause. None follows the bundle that was tuned.
    """
    data, checkpoints = DataDirectory(data_folder), [Checkpoint(path) for path in paths]
    data.pipeline.require_encoder()
    for checkpoint in checkpoints:
        checkpoint.check_pipeline(data.pipeline)
        if checkpoint.args.get("language_model"):
            raise UserError(f"{checkpoint.path} is a language model; train on from it with --decoder-from")
    last = checkpoints[-1]
    select = last.args.get("select", False) if select is None else select
    plain = last.args.get("plain", False) if plain is None else plain
    if (select or plain) and data.pipeline.language != ENGLISH:
        reader, flag = ("selector", "select") if select else ("parser", "plain")
        raise UserError(f"the {reader} reads only English, and {data_folder} is in another language; use --no-{flag}")
    network = last.network(data.pipeline)
    network.load_weights(_average(checkpoints), last.path)
    network = network.portable()
    weights = {name: (tensor.half() if half else tensor).contiguous() for name, tensor in network.weights().items()}
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        remedy = "leave out --half" if half else "train again with a lower --lr"
        raise UserError(f"{last.path} has weights that aren't finite{' as float16' if half else ''}; {remedy}")

    files = data.pipeline.files
    if network.extras & PARSED:  # The file also tells `prepare --like` to annotate.
        data.pipeline.require_annotations()
        files += (FREQUENCIES_FILE,)

    staged = StagedFolder(out, INDEX)
    (staged.path / WEIGHTS).write_bytes(save(weights))
    for name in files:
        shutil.copyfile(data.folder / name, staged.path / name)
    (staged.path / CARD).write_text(model_card(checkpoints, data, weights), encoding="utf-8")
    checksums = {name: checksum(staged.path / name) for name in (WEIGHTS, *files, CARD)}
    if _card_was_edited(staged.final):
        shutil.copyfile(staged.final / CARD, staged.path / CARD)
    # An architecture from another package names it, so that an error can say what to install.
    package = {"arch_package": last.args["arch_package"]} if last.args.get("arch_package") else {}
    index = {"format_version": FORMAT_VERSION, "arch": last.args["arch"], "config": asdict(network.config) | package}
    write_index(staged.path, index | {"select": select, "plain": plain, "checksums": checksums}, network.config)
    staged.publish()


def _average(checkpoints: Sequence[Checkpoint]) -> dict[str, Tensor]:
    first = checkpoints[0]
    for other in checkpoints[1:]:
        if read_config(other.args["arch"], other.args) != read_config(first.args["arch"], first.args):
            raise UserError(f"{first.path} and {other.path} are different models; average the checkpoints of one run")
    return {name: torch.stack([item.weights[name].float() for item in checkpoints]).mean(0) for name in first.weights}


def _card_was_edited(folder: Path) -> bool:
    return (folder / CARD).is_file() and checksum(folder / CARD) != read_json(folder / INDEX)["checksums"].get(CARD)
