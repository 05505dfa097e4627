"""Between headgen's headlines and the hypotheses and lines that fairseq's commands print."""

import re
from argparse import Namespace
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from fairseq.data.data_utils import post_process as join_subwords

from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.text.subwords import END, WORD_START, Subwords
from headgen_plugin.errors import UserError
from headgen_plugin.lab.stock.subwords import DictionarySubwords
from headgen_plugin.tasks.flags import search_flags, search_options
from headgen_plugin.tasks.lines import Line, Tokens

Hypothesis = dict[str, Any]

_BYTES = re.compile(r"(?:<0x[0-9A-F]{2}>)+")
_UNKNOWN = re.compile("<<unk>>|<unk>")  # The first is how fairseq prints it in a reference.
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
    "unkpen": 0,
}
"""The flags that only fairseq's generator follows, with their defaults."""
_IDLE_POST_PROCESSING = (None, "none", "subword_nmt", "@@ ", "@@")
"""These leave sentencepiece's subwords as they are."""


class OwnSearch(NamedTuple):
    """headgen's search, in the place where fairseq expects a generator."""

    options: Options
    eos: int = END


class Detokenizer:
    """Turns subwords into the finished headlines of the D- lines, in the place where fairseq expects a BPE."""

    def __init__(self, subwords: Subwords, post_process: str | None) -> None:
        self.joined = post_process == "sentencepiece"
        if not self.joined and post_process not in _IDLE_POST_PROCESSING:
            raise UserError(
                f"--post-process {post_process} doesn't fit these subwords; use --post-process sentencepiece"
            )
        self.subwords = subwords

    def decode(self, line: str) -> str:
        return line.headline if isinstance(line, Line) else self._text(line)

    def _text(self, line: str) -> str:
        line = _UNKNOWN.sub("", line)
        if not self.joined:
            line = line.replace(" ", "").replace(WORD_START, " ")
        return " ".join(_join_bytes(line).split())

    def hypothesis(self, headline: str, score: float) -> Hypothesis:
        """A headline as fairseq's hypothesis. The search keeps no score per token, so each has the mean."""
        tokens = Tokens.carrying(torch.tensor([*self.subwords.encode(headline), END]), self.finished(headline))
        scores = torch.full([len(tokens)], score)
        return {"tokens": tokens, "score": score, "positional_scores": scores, "alignment": []}

    def finished(self, headline: str) -> str:
        """What is printed for a headline of headgen's search."""
        return headline


class StockDetokenizer(Detokenizer):
    """The detokenizer for a user's own subwords. It follows --post-process and --bpe, or the dictionary's marks."""

    subwords: DictionarySubwords

    def __init__(self, subwords: DictionarySubwords, post_process: str | None, bpe: Any) -> None:
        self.subwords, self.post_process, self.bpe = subwords, post_process, bpe
        try:
            join_subwords("", post_process)
        except NotImplementedError as error:
            raise UserError(
                f"fairseq has no --post-process {post_process}; use sentencepiece, subword_nmt or wordpiece"
            ) from error
        if bpe and subwords.marks == "sentencepiece":
            subwords.segment = bpe.encode

    @property
    def spells_words(self) -> bool:
        """Whether headgen's search sees the words that will be printed."""
        marks = self.subwords.marks
        return marks == "sentencepiece" or (
            marks == "none" and not self.bpe and self.post_process in _IDLE_POST_PROCESSING
        )

    def encode(self, text: str) -> str:
        return self.bpe.encode(text) if self.bpe else text

    def join(self, symbols: str) -> str:
        """The text of symbols that fairseq hasn't post-processed."""
        return self._text(join_subwords(symbols, self.post_process))

    def _text(self, line: str) -> str:
        if self.subwords.marks == "sentencepiece" and self.post_process != "none":
            # Joining twice, for --post-process and again for --bpe, would take out every space.
            return _join_bytes(line if self.post_process == "sentencepiece" else join_subwords(line, "sentencepiece"))
        if self.bpe:
            return self.bpe.decode(line)
        return line if self.post_process else join_subwords(line, self.subwords.marks)

    def finished(self, headline: str) -> str:
        return headline if self.spells_words else self.join(headline)


def _join_bytes(line: str) -> str:
    return _BYTES.sub(lambda run: bytes.fromhex(re.sub("<0x|>", "", run[0])).decode(errors="ignore"), line)


def check_generation(generation: Any, models: Sequence[Any]) -> None:
    """Refuse the flags that fairseq would crash on or silently ignore."""
    if getattr(generation, "constraints", None):
        raise UserError("fairseq's --constraints doesn't work; use --require PHRASE")
    if getattr(generation, "no_repeat_ngram_size", 0) and not next(models[0].parameters()).is_cuda:
        raise UserError("fairseq's --no-repeat-ngram-size does nothing on a CPU; use --well-formed")
    if getattr(generation, "retain_dropout", False):
        raise UserError("these models decode without dropout; for varied headlines use --sampling or --candidates")
    if getattr(generation, "print_alignment", None) and not all(model.decoder.aligned for model in models):
        raise UserError("this model has no attention over the source's subwords; leave out --print-alignment")


def own_search(args: Namespace, generation: Any) -> OwnSearch | None:
    """headgen's search, if a flag asks for it."""
    if not (asked := search_flags(args) | {name: True for name in ("quick", "int8") if getattr(args, name, None)}):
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
    return OwnSearch(options)
