from dataclasses import replace

import pytest

from headgen_plugin.nn.architectures import ARCHITECTURES
from headgen_plugin.vectors.pipeline import TextPipeline
from tests.nn.networks import CGRUS, T5S, random_network


@pytest.fixture(scope="session")
def pipeline(news_data):
    return TextPipeline(news_data)


@pytest.fixture(params=[*CGRUS, *T5S])
def any_network(request):
    """A network with random weights, and its text pipeline."""
    if request.param in CGRUS:
        config, pipeline = CGRUS[request.param], request.getfixturevalue("pipeline")
    else:
        name, tying, rank = request.param.split()
        folder = request.getfixturevalue("tiny_t5s")[tying]
        config = replace(ARCHITECTURES[name].config, pretrained=str(folder), lora_rank=int(rank))
        pipeline = TextPipeline(request.getfixturevalue("t5_news_data"))
    return random_network(config, pipeline), pipeline
