"""How `--arch` alone comes to mean a task, a criterion and a recipe, while the user's own flags still win."""

from argparse import SUPPRESS, BooleanOptionalAction, Namespace
from dataclasses import asdict, fields
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

import torch
from fairseq.dataclass.utils import gen_parser_from_dataclass
from fairseq.optim.lr_scheduler.fixed_schedule import FixedLRScheduleConfig

from headgen_plugin.criterions.combine import CombineConfig
from headgen_plugin.desk.bundle.folder import Bundle
from headgen_plugin.errors import UserError, exit_on_user_error
from headgen_plugin.lab.export.checkpoint import FORMAT_VERSION, Checkpoint
from headgen_plugin.lab.nn.architectures import ARCHITECTURES, all_architectures
from headgen_plugin.lab.nn.build import read_config
from headgen_plugin.lab.nn.config import Config
from headgen_plugin.tasks.flags import add_task_flags, chooses_by_rouge
from headgen_plugin.tasks.starting import restored_checkpoint

TASK = "dual_source"
CRITERION = "combine"
COMMON = {
    "task": TASK,
    "criterion": CRITERION,
    "num_workers": 0,  # Collating a batch is quick, so a loader process would only take a core.
    "sentence_avg": False,  # If it were absent, fairseq would give the criterion True.
}
with exit_on_user_error():  # An installed package's entry point may be broken.
    RECIPE_FLAGS = {name for row in all_architectures().values() for name in (*COMMON, *row.recipe, *row.fine_tuning)}
BUNDLE_SETTINGS = ("dropout", "word_dropout", "splice_cost")
"""The fields that may change when a bundle is fine-tuned."""


def add_model_flags(group: Any, config_class: type[Config]) -> None:
    """A flag that the user leaves out is absent or None, which is how `fill_defaults` knows."""
    types = get_type_hints(config_class)
    for field in fields(config_class):
        if "help" in field.metadata:
            hint = types[field.name]
            kind: dict[str, Any] = {"action": BooleanOptionalAction} if hint is bool else {"type": hint}
            if get_origin(hint) is Literal:
                kind = {"choices": get_args(hint)}
            group.add_argument(f"--{field.name.replace('_', '-')}", help=field.metadata["help"], **kind)
    group.add_argument("--from-bundle", metavar="BUNDLE", help="fine-tune this bundle, on data prepared --like it")
    group.add_argument("--source-embeddings", metavar="CHECKPOINT", help="the baseline that sent2vec_wemb builds on")
    group.add_argument("--embeddings-from", metavar="SOURCE", help="a word2vec or GloVe file, or a T5 model")
    group.add_argument("--decoder-from", metavar="CHECKPOINT", help="start the decoder from a --language-model run")
    group.add_argument("--no-sentence-avg", dest="sentence_avg", action="store_false", help="undo --sentence-avg")
    group.set_defaults(**{name: None for name in RECIPE_FLAGS if group.get_default(name) is not None})
    # --optimizer adds its own flags later, with defaults that would pass for the user's. The first default wins.
    for name in sorted(RECIPE_FLAGS):
        group.add_argument(f"--recipe-{name}", dest=name, default=None, help=SUPPRESS)
    # fairseq adds a task's, criterion's or scheduler's flags only if the command line names it, or with its defaults.
    add_task_flags(group)
    for config in CombineConfig(), FixedLRScheduleConfig():
        gen_parser_from_dataclass(group, config, delete_default=True)


@exit_on_user_error()
def fill_defaults(args: Namespace) -> None:
    if hasattr(args, "headgen_format"):  # fairseq calls this again on every model that it builds or loads.
        return
    args.headgen_format = FORMAT_VERSION
    args.arch_package = ARCHITECTURES[args.arch].package
    given = {name for name, value in vars(args).items() if value is not None}
    for name in RECIPE_FLAGS - given:
        vars(args).pop(name, None)
    vars(args).update({name: value for name, value in _structure(args).items() if name not in given})
    vars(args).update({name: value for name, value in _recipe(args, given).items() if name not in given})
    if getattr(args, "batch_size_valid", None) is None:
        args.batch_size_valid = getattr(args, "batch_size", None)
    if chooses_by_rouge(args):
        args.maximize_best_checkpoint_metric = True
    if "pretrained" in given and args.pretrained and Path(args.pretrained).is_dir():
        # From another directory, the checkpoint's relative path would be taken for a name on Hugging Face.
        args.pretrained = str(Path(args.pretrained).absolute())
    if getattr(args, "bf16", False) and not find_spec("torch_xla"):  # fairseq takes --bf16 to mean a TPU.
        args.bf16 = args.memory_efficient_bf16 = args.tpu = False
        args.autocast = True
    _fit_workers(args)


def _fit_workers(args: Namespace) -> None:
    """Replace the two defaults of fairseq's under which several workers would crash."""
    # Otherwise the first worker sends the checkpoint to the others as a pickle, which torch refuses to load.
    args.load_checkpoint_on_all_dp_ranks = True
    on_cpu = getattr(args, "cpu", False) or not torch.cuda.is_available()
    if on_cpu and getattr(args, "ddp_backend", None) in ("pytorch_ddp", "c10d"):  # fairseq always names a GPU to it.
        args.ddp_backend = "legacy_ddp"


def _structure(args: Namespace) -> dict[str, Any]:
    path = restored_checkpoint(args) if hasattr(args, "max_update") else None  # Only fairseq-train resumes.
    stored, start = Checkpoint(path).args if path else {}, getattr(args, "from_bundle", None)
    if stored.get("arch") == args.arch and start in (None, stored.get("from_bundle")):
        # Today's defaults and built-in models may not be those that it began with.
        return asdict(read_config(args.arch, stored)) | {key: stored.get(key, False) for key in ("select", "plain")}
    if not start:
        return asdict(ARCHITECTURES[args.arch].config)
    bundle = Bundle(args.from_bundle)
    if bundle.arch != args.arch:
        raise UserError(f"{args.from_bundle} is a {bundle.arch} model; use --arch {bundle.arch}")
    structure = asdict(read_config(bundle.arch, bundle.config))
    for name, value in structure.items():
        if name not in BUNDLE_SETTINGS and getattr(args, name, value) != value:
            raise UserError(f"{args.from_bundle} has {name} = {value}; leave out --{name.replace('_', '-')}")
    return structure | {"select": bundle.selects, "plain": bundle.plain}  # Export hands them on.


def _recipe(args: Namespace, given: set[str]) -> dict[str, Any]:
    architecture = ARCHITECTURES[args.arch]
    recipe = {**COMMON, **architecture.recipe, **(architecture.fine_tuning if "from_bundle" in given else {})}
    if "optimizer" in given and args.optimizer != recipe["optimizer"]:
        if "lr" not in given:
            raise UserError(f"{args.arch}'s learning rate is for {recipe['optimizer']}, not {args.optimizer}; add --lr")
        recipe.pop("weight_decay", None)  # Its scale differs from one optimizer to the next.
    if "language_model" in given:
        recipe.pop("best_checkpoint_metric", None)
    if "max_tokens" in given:
        del recipe["batch_size"]
    if "max_epoch" not in given and getattr(args, "max_update", None):
        for name in "max_epoch", "force_anneal":
            recipe.pop(name, None)
    elif "force_anneal" in recipe and (stretch := getattr(args, "max_epoch", 0) / recipe["max_epoch"]) > 1:
        # A longer run decays the rate as far, over the same share of its epochs.
        recipe["force_anneal"] = round((recipe["force_anneal"] - 1) * stretch) + 1
        recipe["lr_shrink"] **= 1 / stretch
    return recipe
