"""Registers the plugin with fairseq, once, under whatever name and however often this file is imported."""

from fairseq.criterions import register_criterion
from fairseq.models import register_model, register_model_architecture
from fairseq.tasks import TASK_REGISTRY, register_task

from headgen_plugin.criterions.combine import CombineConfig, CombineCriterion
from headgen_plugin.lab.export.checkpoint import allow_flags
from headgen_plugin.lab.nn.architectures import ARCHITECTURES
from headgen_plugin.models.defaults import CRITERION, TASK, fill_defaults
from headgen_plugin.models.wrapper import FairseqCGRU, FairseqT5
from headgen_plugin.tasks.dual_source import DualSourceTask

if TASK not in TASK_REGISTRY:
    allow_flags()
    register_task(TASK)(DualSourceTask)
    register_criterion(CRITERION, dataclass=CombineConfig)(CombineCriterion)
    for family, model in {"headgen_cgru": FairseqCGRU, "headgen_t5": FairseqT5}.items():
        register_model(family)(model)
        for name, architecture in ARCHITECTURES.items():
            if isinstance(architecture.config, model.config_class):
                register_model_architecture(family, name)(fill_defaults)
