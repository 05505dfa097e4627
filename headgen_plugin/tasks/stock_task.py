"""The task on a folder from the stock fairseq-preprocess, where all that is known of the text is its symbols."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from fairseq.data import Dictionary, encoders
from fairseq.sequence_generator import SequenceGenerator
from torch import Tensor

from headgen_plugin.desk.inputs.pipeline import Input, ModelInput
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.text.segmenting import Segmented
from headgen_plugin.desk.text.subwords import END
from headgen_plugin.errors import UserError, exit_on_user_error
from headgen_plugin.lab.adapter import Request
from headgen_plugin.tasks.dataset import Sample, StockDataset
from headgen_plugin.tasks.dual_source import DualSourceTask
from headgen_plugin.tasks.flags import search_flags, source_limit
from headgen_plugin.tasks.generation import OwnSearch, StockDetokenizer
from headgen_plugin.tasks.stock import StockFolder

UNKNOWN_IN_REFERENCE = "unknownreferenceword"
"""No headline matches it, so a model earns no ROUGE by writing <unk>."""


class StockTask(DualSourceTask):
    data: StockFolder  # type: ignore[assignment]
    detokenizer: StockDetokenizer

    def _open(self, folder: Path) -> None:
        flags = vars(self.args)
        self.data = StockFolder(folder, flags.get("source_lang"), flags.get("target_lang"))
        self.dictionary = self.data.dictionaries[self.data.target]
        self.tokenizer, bpe = encoders.build_tokenizer(self.args), encoders.build_bpe(self.args)
        self.detokenizer = StockDetokenizer(self.data.pipeline.subwords, flags.get("post_process"), bpe)
        self.limit = source_limit(self.args)
        self.reads_vectors = False
        if flags.get("language"):
            self.data.pipeline.set_language(self.args.language)
        if flags.get("language_model"):
            raise self.data.pipeline.lacks_extra("text")
        self._check_search_flags()

    def _check_search_flags(self) -> None:
        asked = [name.replace("_", "-") for name in search_flags(self.args)]
        if "boost" in asked:
            self.data.pipeline.require_joined("--boost", "leave it out")
        of_words = [name for name in asked if name not in ("boost", "candidates")]
        if of_words and not self.detokenizer.spells_words:
            raise UserError(
                f"--{of_words[0]} must know where each word starts as it is written, which the subwords of "
                f"{self.data.folder} don't show; binarise sentencepiece's pieces or whole words, or use headgen prepare"
            )
        if getattr(self.args, "replace_unk", None):
            raise UserError("--replace-unk isn't for this task; use subwords, or train with --copy")
        if "min-chars" in asked and self.tokenizer:
            raise UserError("--min-chars would count the spaces that --tokenizer then takes out; drop one of them")

    @property
    def source_dictionary(self) -> Dictionary:
        return self.data.dictionaries[self.data.source]

    def build_model(self, args: Namespace, from_checkpoint: bool = False) -> Any:
        model = super().build_model(args, from_checkpoint)
        self.reads_vectors |= model.network.reads_vectors
        if getattr(args, "language", None) and not getattr(self.args, "language", None):
            self.data.pipeline.set_language(args.language)  # It was given to fairseq-train.
        return model

    @exit_on_user_error()
    def load_dataset(self, split: str, **unused: Any) -> None:
        dataset = StockDataset(self.data, split, self.ablation, getattr(self.args, "seed", 1), self.limit)
        if dataset.vectors is None and self.reads_vectors:
            raise self.data.pipeline.lacks_vectors(split)
        only_writes = hasattr(self.args, "beam") and not (self.args.score_reference or self.args.prefix_size)
        if dataset.headlines is None and not only_writes:
            raise UserError(
                f"the {split} split of {self.data.folder} has no {self.data.target} side; "
                "run fairseq-preprocess without --only-source"
            )
        self.datasets[split] = dataset

    def build_generator(self, models: Sequence[Any], args: Any, **settings: Any) -> Any:
        generator = super().build_generator(models, args, **settings)
        return OwnSearch(self._tokenised(generator.options)) if isinstance(generator, OwnSearch) else generator

    def _tokenised(self, options: Options) -> Options:
        """The search sees tokenised text, so the user's phrases must be that too."""
        if not self.tokenizer:
            return options
        require, ban = (list(map(self.tokenizer.encode, phrases)) for phrases in (options.require, options.ban))
        return replace(options, require=require, ban=ban)

    def _typed_inputs(self, lines: Sequence[str], encode_fn: Any) -> list[Input]:
        """As in any fairseq task, each line is a source, cut up already or by --tokenizer and --bpe."""
        if self.reads_vectors:
            raise UserError(
                f"this model reads sentence vectors, and {self.data.folder} has no encoder to make them for typed "
                "text; binarise the articles, save their vectors beside them, and use fairseq-generate"
            )
        vectors = np.zeros((0, self.data.pipeline.vector_dim), dtype=np.float16)
        rows = (self.source_dictionary.encode_line(encode_fn(line), add_if_not_exist=False) for line in lines)
        return [ModelInput([*row[: self.limit][:-1].tolist(), END], vectors) for row in rows]

    def _requests(self, sample: Sample) -> list[Request]:
        """The source that the model reads stands for the article."""
        pipeline, requests = self.data.pipeline, []
        for index in sample["id"].tolist():
            item = self.datasets[sample["split"]].input(index)
            text = pipeline.source.decode(item.tokens)
            requests.append(Request(str(index), Segmented([text] if text else [], cut=False), item))
        return requests

    def _finished(self, tokens: Tensor, article: Segmented, models: Sequence[Any]) -> Tensor:
        return tokens

    def _read_references(self, split: str) -> list[list[str]]:
        dataset = self.datasets[split]
        targets = (dataset.target(index) for index in range(len(dataset)))
        return [[self._text(tokens, UNKNOWN_IN_REFERENCE)] for tokens in targets]

    def _validation_headlines(self, sample: Sample, model: Any, options: Options) -> list[str]:
        """The D- lines that fairseq-generate would print with the same flags."""
        if search_flags(self.args):
            written = super()._validation_headlines(sample, model, self._tokenised(options))
            return [self._detokenised(self.detokenizer.finished(headline)) for headline in written]
        generator = SequenceGenerator([model], self.dictionary, options.beam, max_len_b=options.max_tokens)
        return [self._text(hypotheses[0]["tokens"].tolist()) for hypotheses in generator.generate([model], sample)]

    def _text(self, tokens: Sequence[int], unknown: str | None = None) -> str:
        return self._detokenised(self.detokenizer.join(self.dictionary.string(tokens, unk_string=unknown)))

    def _detokenised(self, text: str) -> str:
        return self.tokenizer.decode(text) if self.tokenizer else text
