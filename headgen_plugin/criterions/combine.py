"""The thesis's loss, with its optional terms, and a log of what COMBINE and the attentions are doing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from fairseq import utils
from fairseq.criterions import FairseqCriterion
from fairseq.dataclass import FairseqDataclass
from fairseq.logging import metrics
from omegaconf import II
from torch import Tensor

from headgen_plugin.errors import UserError, exit_on_user_error
from headgen_plugin.lab.nn.loss import coverage_penalty, negative_log_likelihood, step_statistics, uniform_cross_entropy
from headgen_plugin.lab.nn.model import HeadlineModel

STATISTIC = "sum_"


@dataclass
class CombineConfig(FairseqDataclass):
    label_smoothing: float = field(default=0.0, metadata={"help": "share of the target spread over the vocabulary"})
    source_dropout: float = field(
        default=0.0, metadata={"help": "share of articles whose sentence vectors are blanked"}
    )
    coverage_weight: float = field(default=0.0, metadata={"help": "penalty for attending to the same words again"})
    sentence_avg: bool = II("optimization.sentence_avg")


class CombineCriterion(FairseqCriterion):
    """With default flags it equals fairseq's `cross_entropy`. Every logged value is a sum, so workers' logs add up."""

    def __init__(self, cfg: CombineConfig, task: Any) -> None:
        super().__init__(task)
        with exit_on_user_error():
            if not (0 <= cfg.label_smoothing < 1 and 0 <= cfg.source_dropout <= 1 and cfg.coverage_weight >= 0):
                raise UserError(
                    "--label-smoothing and --source-dropout must be between 0 and 1, and --coverage-weight 0 or more"
                )
        self.cfg = cfg

    def forward(self, model: Any, sample: dict[str, Any], reduce: bool = True) -> tuple[Tensor, int, dict[str, Any]]:
        decoded = model(**self._drop_sources(sample["net_input"], model.training))[1]["decoded"]
        real = sample["target"] != self.padding_idx
        losses = nll = negative_log_likelihood(decoded.log_probs, sample["target"])
        if self.cfg.label_smoothing:
            losses = torch.lerp(nll, uniform_cross_entropy(decoded.log_probs), self.cfg.label_smoothing)
        if self.cfg.coverage_weight:
            with exit_on_user_error():
                if not decoded.weights:
                    raise UserError("--coverage-weight needs an attention that this model lacks; leave it out")
            losses = losses + self.cfg.coverage_weight * coverage_penalty(decoded.weights[0])
        loss = losses[real].sum()
        size = sample["nsentences" if self.cfg.sentence_avg else "ntokens"]
        log = {"loss": loss.detach(), "nll_loss": nll[real].sum().detach(), "sample_size": size}
        log |= {name: sample[name] for name in ("ntokens", "nsentences")}
        if isinstance(model.network, HeadlineModel):
            statistics = step_statistics(decoded, model.network.decoder.combine, model.network.encoder.source_names)
            log |= {STATISTIC + name: values[real].sum() for name, values in statistics.items()}
        return loss if reduce else (losses * real).view(-1), size, log

    def _drop_sources(self, net_input: dict[str, Tensor], training: bool) -> dict[str, Tensor]:
        if not (training and self.cfg.source_dropout):
            return net_input
        vectors = net_input["vectors"]
        kept = torch.rand(len(vectors), 1, 1, device=vectors.device) >= self.cfg.source_dropout
        return net_input | {"vectors": vectors * kept}

    @staticmethod
    def reduce_metrics(logging_outputs: Sequence[dict[str, Any]]) -> None:
        def total(name: str) -> float:
            return float(sum(log.get(name, 0) for log in logging_outputs))

        size, tokens = total("sample_size"), total("ntokens")
        if not tokens:
            return
        metrics.log_scalar("loss", total("loss") / size / math.log(2), size, round=3)
        metrics.log_scalar("nll_loss", total("nll_loss") / tokens / math.log(2), tokens, round=3)
        metrics.log_derived("ppl", lambda meters: utils.get_perplexity(meters["nll_loss"].avg))
        for name in sorted({name for log in logging_outputs for name in log if name.startswith(STATISTIC)}):
            metrics.log_scalar(name.removeprefix(STATISTIC), total(name) / tokens, tokens, round=3)

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
