from dataclasses import replace

import pytest

from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.lab.nn.architectures import ARCHITECTURES
from tests.nn.networks import CONFIGS, ONE_FORM, T5S, random_network


@pytest.fixture(scope="session")
def pipeline(annotated_data):
    return TextPipeline(annotated_data)


@pytest.fixture(params=[*(name for name in CONFIGS if name in ONE_FORM or name not in ARCHITECTURES), *T5S])
def any_network(request):
    """A network with random weights, and its text pipeline."""
    if request.param in CONFIGS:
        config, pipeline = CONFIGS[request.param], request.getfixturevalue("pipeline")
    else:
        name, tying, rank = request.param.split()
        folder = request.getfixturevalue("tiny_t5s")[tying]
        config = replace(ARCHITECTURES[name].config, pretrained=str(folder), lora_rank=int(rank))
        pipeline = TextPipeline(request.getfixturevalue("t5_news_data"))
    return random_network(config, pipeline), pipeline
