"""The task: binarised openings with their sentence vectors beside them."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from fairseq.data import Dictionary
from fairseq.logging import metrics
from fairseq.sequence_scorer import SequenceScorer
from fairseq.tasks import LegacyFairseqTask
from fairseq.utils import move_to_cuda

from headgen_plugin.desk.inputs.extras import Extra
from headgen_plugin.desk.inputs.pipeline import Input, extended
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.text.languages import language_of
from headgen_plugin.desk.text.segmenting import Segmented, segment
from headgen_plugin.errors import UserError, exit_on_user_error
from headgen_plugin.lab.adapter import Form, Request, Writer
from headgen_plugin.lab.evaluation.rouge import DAMAGED_SHARE_TO_WARN, Rouge
from headgen_plugin.lab.nn.architectures import find_architecture
from headgen_plugin.lab.nn.compiling import compile_decoder
from headgen_plugin.lab.nn.precision import warn_if_bf16_is_slow
from headgen_plugin.lab.prepare.directory import DICTIONARY, DataDirectory
from headgen_plugin.lab.stock.pipeline import is_stock
from headgen_plugin.tasks import starting
from headgen_plugin.tasks.dataset import Sample, SentenceDataset, SplitDataset, TypedDataset
from headgen_plugin.tasks.flags import MEAN_ROUGE, ROUGES, add_task_flags, validation_options
from headgen_plugin.tasks.generation import Detokenizer, Hypothesis, OwnSearch, check_generation, own_search
from headgen_plugin.tasks.lines import LineDictionary, Tokens

logger = logging.getLogger(__name__)

TYPED = "typed"


class DualSourceTask(LegacyFairseqTask):
    """fairseq's task for headgen's models: it loads the data, and builds the model and the search.

    Its settings are plain flags rather than a dataclass, which would send users' phrases through Hydra's grammar.
    """

    @staticmethod
    def add_args(parser: Any) -> None:
        parser.add_argument("data", help="a folder from headgen prepare or from fairseq-preprocess")
        add_task_flags(parser)

    @exit_on_user_error()
    def __init__(self, args: Namespace) -> None:
        super().__init__(args)
        self._open(Path(args.data))
        self.valid_options = validation_options(args)
        self.ablation = getattr(args, "ablate_vectors", None)
        self.rouge = Rouge(language=self.data.pipeline.language)
        self.extras: set[Extra] = set()
        """Those that its models read. fairseq's commands build the models before they load a split."""
        self._articles: dict[str, list[Segmented]] = {}
        self._references: dict[str, list[list[str]]] = {}
        self._writers: dict[tuple[Any, ...], Writer] = {}
        starting.check_generated_from(args, self.data.pipeline)

    @classmethod
    def setup_task(cls, args: Namespace, **unused: Any) -> "DualSourceTask":
        from headgen_plugin.tasks.stock_task import StockTask  # It is a subclass.

        return (StockTask if is_stock(Path(args.data)) else cls)(args)

    def _open(self, folder: Path) -> None:
        self.data = DataDirectory(folder)
        self.data.verify([DICTIONARY])
        self.dictionary = LineDictionary.load(str(folder / DICTIONARY))
        self.detokenizer = Detokenizer(self.data.pipeline.subwords, getattr(self.args, "post_process", None))
        code, language = getattr(self.args, "language", None), self.data.pipeline.language
        if code and language_of(code) != language:
            raise UserError(f"{folder} was prepared as {language.code}; run headgen prepare with --language {code}")

    @property
    def source_dictionary(self) -> Dictionary:
        return self.dictionary

    @property
    def target_dictionary(self) -> Dictionary:
        return self.dictionary

    def has_sharded_data(self, split: str) -> bool:
        return False

    @exit_on_user_error()
    def load_dataset(self, split: str, **unused: Any) -> None:
        if getattr(self.args, "language_model", None):
            self.datasets[split] = SentenceDataset(self.data, split, self.extras)
        else:
            seed = getattr(self.args, "seed", 1)
            self.datasets[split] = SplitDataset(self.data, split, self.ablation, seed, self.extras)

    def build_model(self, args: Namespace, from_checkpoint: bool = False) -> Any:
        if hasattr(args, "headgen_format"):
            with exit_on_user_error():  # fairseq would fail an assertion if its package isn't installed.
                find_architecture(args.arch, getattr(args, "arch_package", ""))
        model = super().build_model(args, from_checkpoint)
        self.extras |= model.network.extras
        if not from_checkpoint:
            with exit_on_user_error():
                starting.start_weights(model.network, args, self.data.pipeline)
                if getattr(args, "compile", None):
                    compile_decoder(model.network)
        return model

    def train_step(
        self, sample: Sample, model: Any, criterion: Any, optimizer: Any, update_num: int, ignore_grad: bool = False
    ) -> Any:
        def forward(*arguments: Any) -> Any:
            with self._precision(model):
                return criterion(*arguments)

        return super().train_step(sample, model, forward, optimizer, update_num, ignore_grad)

    def valid_step(self, sample: Sample, model: Any, criterion: Any) -> Any:
        with self._precision(model):
            loss, size, log = super().valid_step(sample, model, criterion)
            if self.valid_options:
                log |= self._rouge_sums(sample, model, self.valid_options)
        return loss, size, log

    @exit_on_user_error()
    def _rouge_sums(self, sample: Sample, model: Any, options: Options) -> dict[str, float]:
        split = sample["split"]
        if split not in self._references:
            self._references[split] = self._read_references(split)
            if not self.rouge.unicode and _outside_ascii(self._references[split]) > DAMAGED_SHARE_TO_WARN:
                logger.warning("these headlines aren't in a-z, so ROUGE counts Unicode words; give their --language")
                self.rouge = Rouge(unicode=True)
        references = [self._references[split][index] for index in sample["id"].tolist()]
        scores = list(map(self.rouge.score, self._validation_headlines(sample, model, options), references))
        return {name: sum(score[name].f1 for score in scores) for name in ROUGES}

    def _read_references(self, split: str) -> list[list[str]]:
        return self.data.references(split)

    def _validation_headlines(self, sample: Sample, model: Any, options: Options) -> list[str]:
        return [result.headline for result in self._writer([model], "plain").write(self._requests(sample), options)]

    def reduce_metrics(self, logging_outputs: Sequence[dict[str, Any]], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        logs = [log for log in logging_outputs if ROUGES[0] in log]
        if count := float(sum(log["nsentences"] for log in logs)):
            means = {name: float(sum(log[name] for log in logs)) / count for name in ROUGES}
            for name, mean in (means | {MEAN_ROUGE: fmean(means.values())}).items():
                metrics.log_scalar(name, mean, count, round=2)

    def build_bpe(self, args: Any) -> Detokenizer:
        return self.detokenizer

    @exit_on_user_error()
    def get_interactive_tokens_and_lengths(self, lines: Sequence[str], encode_fn: Any) -> tuple[list[Any], list[int]]:
        if self.ablation:
            raise UserError("--ablate-vectors changes a split's vectors; use it with fairseq-generate")
        inputs = self._typed_inputs(lines, encode_fn)
        return inputs, [len(item.tokens) for item in inputs]

    def _typed_inputs(self, lines: Sequence[str], encode_fn: Any) -> list[Input]:
        """Each line is a whole raw article."""
        pipeline = self.data.pipeline
        self._articles[TYPED] = [segment(line, None, pipeline.language) for line in lines]
        articles = [article.sentences for article in self._articles[TYPED]]
        extras = (pipeline.extras(sentences, self.extras) for sentences in articles)
        return list(map(extended, pipeline.inputs(articles), extras))

    def build_dataset_for_inference(self, src_tokens: list[Any], src_lengths: list[int], **unused: Any) -> TypedDataset:
        self.datasets[TYPED] = TypedDataset(src_tokens)
        return self.datasets[TYPED]

    @exit_on_user_error()
    def build_generator(self, models: Sequence[Any], args: Any, **settings: Any) -> Any:
        if getattr(self.args, "language_model", None):
            raise UserError("--language-model is for training and validating; leave it out")
        check_generation(args, models)
        return own_search(self.args, args) or super().build_generator(models, args, **settings)

    @exit_on_user_error()
    def inference_step(
        self, generator: Any, models: Sequence[Any], sample: Sample, prefix_tokens: Any = None, constraints: Any = None
    ) -> list[list[Hypothesis]]:
        if "id" not in sample:
            batch = self.datasets[TYPED].last_batch | {"split": TYPED}
            sample = move_to_cuda(batch) if sample["net_input"]["src_tokens"].is_cuda else batch
        form, requests, detokenizer = self._form(generator), self._requests(sample), self.detokenizer
        with self._precision(models[0]):
            if isinstance(generator, OwnSearch):
                found = [
                    [detokenizer.hypothesis(candidate.text, candidate.score) for candidate in result.candidates]
                    for result in self._writer(models, form).write(requests, generator.options)
                ]
            else:
                found = super().inference_step(generator, models, sample, prefix_tokens, constraints)
                for hypotheses, request in zip(found, requests, strict=True):
                    for hypothesis in hypotheses:
                        hypothesis["tokens"] = self._finished(hypothesis["tokens"], request.article, models)
        for hypotheses, request in zip(found, requests, strict=True):
            if not hypotheses or not (request.article.sentences or isinstance(generator, SequenceScorer)):
                hypotheses[:] = [detokenizer.hypothesis("", 0.0)]
        return found

    def _finished(self, tokens: torch.Tensor, article: Segmented, models: Sequence[Any]) -> torch.Tensor:
        text = self.data.pipeline.subwords.decode(tokens.tolist())
        return Tokens.carrying(tokens, self._writer(models, "plain").finish(text, article))

    def _precision(self, model: Any) -> AbstractContextManager[Any]:
        device = next(model.parameters()).device.type
        # Only fairseq-train acts on --bf16 itself, and only on a TPU.
        if getattr(self.args, "autocast", None) or (getattr(self.args, "bf16", False) and device != "xla"):
            if device == "cpu":
                warn_if_bf16_is_slow()
            return torch.autocast(device, torch.bfloat16)
        return nullcontext()

    def _form(self, generator: Any) -> Form:
        int8, autocast, bf16 = (getattr(self.args, name, None) for name in ("int8", "autocast", "bf16"))
        if int8 and (autocast or bf16):
            raise UserError("--int8 and bfloat16 are two kinds of weights; choose one")
        if autocast or bf16 or not isinstance(generator, OwnSearch):
            return "plain"
        return "int8" if int8 else "quick"

    def _writer(self, models: Sequence[Any], form: Form) -> Writer:
        networks = tuple(model.network for model in models)
        if (networks, form) not in self._writers:
            self._writers[networks, form] = Writer(networks, self.data.pipeline, form=form)
        return self._writers[networks, form]

    def _requests(self, sample: Sample) -> list[Request]:
        split = sample["split"]
        if split not in self._articles:
            self._articles[split] = [Segmented(*row) for row in self.data.sentences(split)]
        articles, dataset = self._articles[split], self.datasets[split]
        return [Request(str(index), articles[index], dataset.input(index)) for index in sample["id"].tolist()]


def _outside_ascii(references: Sequence[Sequence[str]]) -> float:
    """The share of the words that have a letter which ROUGE-1.5.5 would discard."""
    words = [word for texts in references for text in texts for word in text.split()]
    return sum(any(letter.isalpha() and not letter.isascii() for letter in word) for word in words) / max(len(words), 1)
