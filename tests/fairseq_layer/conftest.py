from functools import partial

import pytest

from tests.fairseq_layer.commands import TINY, headgen, prepare, train
from tests.fairseq_layer.corpora import topic_set
from tests.sharing import made_once


@pytest.fixture(scope="session")
def topic_data(tmp_path_factory):
    """A corpus whose headlines need the sentence vectors. To the other tests it is simply another corpus."""
    flags = ("--opening-tokens", 0, "--vector-dim", 32, "--vector-epochs", 200)
    make = partial(prepare, train=topic_set("train"), test=topic_set("test"))
    return made_once(tmp_path_factory, "topics/data", make, *flags)


@pytest.fixture(scope="session")
def baseline(tmp_path_factory, news_data):
    folder = tmp_path_factory.mktemp("baseline")
    train(news_data, "headgen_baseline", folder, *TINY, "--max-update", 1, "--disable-validation")
    return folder / "checkpoint_last.pt"


@pytest.fixture(scope="session")
def news_bundle(tmp_path_factory, news_data, news_checkpoint):
    out = tmp_path_factory.mktemp("export") / "bundle"
    headgen("export", news_checkpoint, "--data", news_data, "--out", out)
    return out
