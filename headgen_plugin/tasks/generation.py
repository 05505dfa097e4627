"""Between headgen's headlines and the hypotheses and lines that fairseq's commands print."""

import re
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

import torch

from headgen_plugin.decoding.options import Options
from headgen_plugin.errors import UserError
from headgen_plugin.nn.config import ModelConfig
from headgen_plugin.nn.network import Network
from headgen_plugin.tasks.flags import search_flags, search_options
from headgen_plugin.text.subwords import END, WORD_START, Subwords

Hypothesis = dict[str, Any]

_BYTES = re.compile(r"(?:<0x[0-9A-F]{2}>)+")
_FAIRSEQ_ONLY = {
    "sampling": False,
    "diverse_beam_groups": -1,
    "diversity_rate": -1.0,
    "score_reference": False,
    "print_alignment": None,
    "prefix_size": 0,
    "temperature": 1.0,
    "match_source_len": False,
    "lm_path": None,
    "min_len": 1,
    "max_len_a": 0,
}
"""The flags that only fairseq's generator follows, with their defaults."""


class Detokenizer:
    """Stands where fairseq expects a BPE, and makes the D- lines finished headlines.

    fairseq hands it tokens alone, while case and spelling depend on the article, so `finished` holds them by text.
    """

    def __init__(self, subwords: Subwords) -> None:
        self.subwords = subwords
        self.finished: dict[str, str] = {}

    def decode(self, line: str) -> str:
        if WORD_START in line:  # Otherwise --post-process has joined the subwords already.
            line = line.replace(" ", "").replace(WORD_START, " ")
        line = _BYTES.sub(lambda run: bytes.fromhex(re.sub("<0x|>", "", run[0])).decode(errors="ignore"), line)
        text = " ".join(line.replace("<unk>", "").replace("<s>", "").split())
        return self.finished.get(text, text)

    def hypothesis(self, headline: str, score: float) -> Hypothesis:
        """The search keeps no score per token, so each has the mean."""
        tokens = [*self.subwords.encode(headline), END]
        self.finished[self.subwords.decode(tokens)] = headline
        scores = torch.full([len(tokens)], score)
        return {"tokens": torch.tensor(tokens), "score": score, "positional_scores": scores, "alignment": []}


def check_generation(generation: Any, networks: Sequence[Network]) -> None:
    """Refuse the flags that fairseq would crash on or silently ignore."""
    if getattr(generation, "constraints", None):
        raise UserError("fairseq's --constraints doesn't work; use --require PHRASE")
    if getattr(generation, "no_repeat_ngram_size", 0) and not next(networks[0].parameters()).is_cuda:
        raise UserError("fairseq's --no-repeat-ngram-size does nothing on a CPU; use --well-formed")
    configs = [network.config for network in networks]
    aligned = all(isinstance(config, ModelConfig) and config.reads_subwords for config in configs)
    if getattr(generation, "print_alignment", None) and not aligned:
        raise UserError("this model has no attention over the source's subwords; leave out --print-alignment")


def own_search(args: Namespace, generation: Any) -> Options | None:
    """The options for headgen's search, if a flag asks for it."""
    if not (asked := search_flags(args)):
        return None
    for name, default in _FAIRSEQ_ONLY.items():
        if getattr(generation, name, default) != default:
            first, second = (flag.replace("_", "-") for flag in (name, next(iter(asked))))
            raise UserError(f"--{first} needs fairseq's generator and --{second} needs headgen's search; drop one")
    options = search_options(
        args,
        beam=generation.beam,
        candidates=generation.nbest,
        length_penalty=0.0 if generation.unnormalized else generation.lenpen,
        max_tokens=min(generation.max_len_b, max(Options.max_tokens, asked.get("min_chars", 0))),
    )
    generation.nbest = options.candidates
    return options
