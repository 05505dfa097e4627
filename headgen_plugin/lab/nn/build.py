"""From a stored description to a network."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from headgen_plugin.desk.hub import require_t5_extra
from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.architectures import find_architecture
from headgen_plugin.lab.nn.config import Config, InputSizes, ModelConfig
from headgen_plugin.lab.nn.encoders import ENCODERS
from headgen_plugin.lab.nn.model import HeadlineModel
from headgen_plugin.lab.nn.network import Network
from headgen_plugin.lab.stock.pipeline import StockPipeline


def read_config(arch: str, values: Mapping[str, Any]) -> Config:
    """A model's configuration from its stored fields.

    A field that `values` lacks is newer than they are, and its class's default keeps the old behaviour.
    """
    kind = type(find_architecture(arch, values.get("arch_package", "")).config)
    return kind(**{field.name: values[field.name] for field in fields(kind) if field.name in values})


def build_network(config: Config, pipeline: TextPipeline) -> Network:
    if isinstance(pipeline, StockPipeline):
        return _build_for_stock_data(config, pipeline)
    if isinstance(config, ModelConfig):
        if config.word_vectors == "doc2vec":
            pipeline.require_doc2vec()
        if ENCODERS[config.encoder].reads_vectors:
            pipeline.require_vectors("choose another --arch")
        return HeadlineModel(config, InputSizes.of(pipeline))
    if config.sentence_limit:
        pipeline.require_vectors("add --sentence-limit 0")
    require_t5_extra()
    from headgen_plugin.lab.nn.t5 import T5Model

    return T5Model(config, pipeline)


def _build_for_stock_data(config: Config, pipeline: StockPipeline) -> Network:
    if not isinstance(config, ModelConfig):
        raise UserError(
            f"a T5 reads its own subwords, not the dictionary of {pipeline.folder}; make the data from the raw "
            f"articles with headgen prepare --pretrained {config.pretrained}"
        )
    if config.word_context:
        raise UserError(f"--word-context reads text, not the symbols of {pipeline.folder}; use headgen prepare")
    if shared := [name.replace("_", "-") for name in ("copy", "copy_hints", "tie_embeddings") if getattr(config, name)]:
        pipeline.require_joined(f"this model's --{shared[0]}", f"add {' '.join(f'--no-{name}' for name in shared)}")
    sizes = replace(InputSizes.of(pipeline), separate_source=None if pipeline.joined else len(pipeline.source))
    if config.word_vectors == "doc2vec" and pipeline.vectors_file:
        sizes = replace(sizes, word_count=len(pipeline.encoder.words))
    network = HeadlineModel(config, sizes)
    if network.extras:
        raise pipeline.lacks_extra(min(network.extras))
    if network.reads_vectors and not pipeline.vectors_file:
        raise pipeline.lacks_vectors("SPLIT")
    return network
