"""The task's flags."""

from argparse import SUPPRESS, ArgumentError, Namespace
from contextlib import suppress
from typing import Any, get_args

from headgen_plugin.desk.stages.options import Case, Options
from headgen_plugin.errors import UserError
from headgen_plugin.lab.vectors.ablation import Ablation

SEARCH_FLAGS: dict[str, dict[str, Any]] = {
    "max_chars": {"type": int, "metavar": "N", "help": "the most characters in a headline"},
    "min_chars": {"type": int, "metavar": "N", "help": "the fewest characters in a headline"},
    "candidates": {"type": int, "metavar": "N", "help": "print this many headlines that really differ"},
    "require": {"action": "append", "metavar": "PHRASE", "help": "a phrase that must occur; repeatable"},
    "ban": {"action": "append", "metavar": "WORD", "help": "a word that must not occur; repeatable"},
    "case": {"choices": get_args(Case), "help": "the headline's letter case"},
    "boost": {"type": float, "metavar": "X", "help": "0.1 makes the source's subwords 10%% more probable"},
    "grounding": {"action": "store_true", "help": "take every name and number from the article"},
    "well_formed": {"action": "store_true", "help": "allow no repetition, dangling word or unbalanced mark"},
}
"""Any of these switches from fairseq's generator to headgen's search."""
OTHER_FLAGS: dict[str, dict[str, Any]] = {
    "eval_rouge": {"action": "store_true", "help": "log ROUGE in validation, as --best-checkpoint-metric rouge does"},
    "valid_beam": {"type": int, "metavar": "N", "help": "the beam for validation ROUGE (default: 3)"},
    "ablate_vectors": {"choices": get_args(Ablation), "help": "replace each article's sentence vectors"},
    "autocast": {"action": "store_true", "help": "multiply in bfloat16; faster on hardware that has it"},
    "quick": {"action": "store_true", "help": "decode with headgen's search, which is faster on a CPU"},
    "int8": {"action": "store_true", "help": "the same with 8-bit weights; faster still, and less exact"},
    "compile": {"action": "store_true", "help": "train the decoder's loop under torch.compile; meant for a GPU"},
    "language_model": {"action": "store_true", "help": "learn the articles' sentences, to start a decoder from"},
}
STOCK_FLAGS: dict[str, dict[str, Any]] = {
    "-s --source-lang": {"metavar": "SRC", "help": "the articles' suffix, if the folder holds several pairs"},
    "-t --target-lang": {"metavar": "TGT", "help": "the headlines' suffix, likewise"},
    "--language": {"metavar": "CODE", "help": "the text's language, such as hi, for ROUGE and the guarantees"},
    "--post-process --remove-bpe": {"nargs": "?", "const": "subword_nmt", "help": "how to join subwords for ROUGE"},
    "--truncate-source": {"action": "store_true", "help": "cut each source to --max-source-positions"},
    "--max-source-positions": {"type": int, "metavar": "N", "help": "where --truncate-source cuts (default: 1024)"},
}
"""For a folder from fairseq-preprocess. All but --language are named as in fairseq's translation task."""
SOURCE_POSITIONS = 1024
VALID_BEAM = 3
VALID_TOKENS = 40
ROUGES = ("rouge1", "rouge2", "rougeL")
MEAN_ROUGE = "rouge"


def add_task_flags(parser: Any) -> None:
    for name, settings in (SEARCH_FLAGS | OTHER_FLAGS).items():
        with suppress(ArgumentError):  # The architecture has added them if the command also has --arch.
            parser.add_argument(f"--{name.replace('_', '-')}", default=None, **settings)
    for names, settings in STOCK_FLAGS.items():
        with suppress(ArgumentError):  # Absent unless given: --tokenizer moses reads the suffixes, and refuses None.
            parser.add_argument(*names.split(), default=SUPPRESS, **settings)


def source_limit(args: Namespace) -> int | None:
    """The most tokens to keep of a source, with its </s>."""
    if not getattr(args, "truncate_source", None):
        return None
    limit = getattr(args, "max_source_positions", SOURCE_POSITIONS)
    if limit < 2:
        raise UserError("--max-source-positions must be at least 2")
    return limit


def search_flags(args: Namespace) -> dict[str, Any]:
    return {name: value for name in SEARCH_FLAGS if (value := getattr(args, name, None)) is not None}


def search_options(args: Namespace, **settings: Any) -> Options:
    """The search that the flags ask for. Unlike in `headgen write`, a guarantee is off until its flag is given."""
    return Options(**{"grounding": False, "well_formed": False, **settings, **search_flags(args)})


def chooses_by_rouge(args: Namespace) -> bool:
    return getattr(args, "best_checkpoint_metric", None) in (MEAN_ROUGE, *ROUGES)


def validation_options(args: Namespace) -> Options | None:
    """The search for validation ROUGE, if it is wanted."""
    beam = getattr(args, "valid_beam", None)
    if beam is not None and beam < 1:
        raise UserError("--valid-beam must be at least 1")
    if getattr(args, "eval_rouge", None) or chooses_by_rouge(args):
        if getattr(args, "language_model", None):
            raise UserError("a --language-model writes no headlines, so it has no ROUGE; validate it by its loss")
        return search_options(args, beam=beam or VALID_BEAM, max_tokens=VALID_TOKENS)
    return None
