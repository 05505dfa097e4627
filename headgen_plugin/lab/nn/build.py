"""From a stored description to a network."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from headgen_plugin.desk.hub import require_t5_extra
from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.architectures import ARCHITECTURES
from headgen_plugin.lab.nn.config import Config, InputSizes, ModelConfig
from headgen_plugin.lab.nn.model import HeadlineModel
from headgen_plugin.lab.nn.network import Network


def read_config(arch: str, values: Mapping[str, Any]) -> Config:
    """A field that `values` lacks is newer than they are, and its class's default keeps the old behaviour."""
    if arch not in ARCHITECTURES:
        raise UserError(f"this headgen has no architecture {arch}; upgrade it")
    kind = type(ARCHITECTURES[arch].config)
    return kind(**{field.name: values[field.name] for field in fields(kind) if field.name in values})


def build_network(config: Config, pipeline: TextPipeline) -> Network:
    if isinstance(config, ModelConfig):
        if config.word_vectors == "doc2vec":
            pipeline.require_doc2vec()
        return HeadlineModel(config, InputSizes.of(pipeline))
    require_t5_extra()
    from headgen_plugin.lab.nn.t5 import T5Model

    return T5Model(config, pipeline)
