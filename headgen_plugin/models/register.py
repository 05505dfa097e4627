"""Registers the plugin with fairseq, once, under whatever name and however often this file is imported."""

from fairseq.criterions import register_criterion
from fairseq.models import ARCH_MODEL_REGISTRY, register_model, register_model_architecture
from fairseq.tasks import TASK_REGISTRY, register_task

from headgen_plugin.criterions.combine import CombineConfig, CombineCriterion
from headgen_plugin.errors import UserError, exit_on_user_error
from headgen_plugin.lab.export.checkpoint import allow_flags
from headgen_plugin.lab.nn.architectures import all_architectures
from headgen_plugin.lab.nn.config import ModelConfig, T5Config
from headgen_plugin.models.defaults import CRITERION, TASK, fill_defaults
from headgen_plugin.models.wrapper import FairseqCGRU, FairseqT5
from headgen_plugin.tasks.dual_source import DualSourceTask


def _register_architectures() -> None:
    families: dict[type, str] = {ModelConfig: "headgen_cgru", T5Config: "headgen_t5"}
    register_model(families[ModelConfig])(FairseqCGRU)
    register_model(families[T5Config])(FairseqT5)
    for name, row in all_architectures().items():
        if name in ARCH_MODEL_REGISTRY:
            raise UserError(f"fairseq has an architecture called {name} already; register yours under another name")
        kind = type(row.config)
        if kind not in families:  # A configuration class with flags of its own. fairseq takes flags from the model.
            families[kind] = f"headgen_{name}_model"
            base = FairseqT5 if issubclass(kind, T5Config) else FairseqCGRU
            register_model(families[kind])(type(base.__name__, (base,), {"config_class": kind}))
        register_model_architecture(families[kind], name)(fill_defaults)


if TASK not in TASK_REGISTRY:
    allow_flags()
    register_task(TASK)(DualSourceTask)
    register_criterion(CRITERION, dataclass=CombineConfig)(CombineCriterion)
    with exit_on_user_error():
        _register_architectures()
