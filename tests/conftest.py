"""Settings, and the data and models that several folders' tests share. Each fixture imports only when it is used."""

import gc
import os

import pytest
from hypothesis import settings

from tests.sharing import made_once

# The tests run in several processes, which threads would only slow down.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ["HF_HUB_OFFLINE"] = os.environ["ORT_DISABLE_TELEMETRY"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

USERS_CACHE = os.environ.get("HEADGEN_CACHE", "")
SMALL_VECTORS = ("--vector-dim", 10, "--vector-epochs", 10, "--opening-tokens", 0)
SLOW_FILES = {
    "test_runs",
    "test_architectures",
    "test_training",
    "test_installed_copy",
    "test_processes",
    "test_generation",
    "test_outside",
    "test_own_data",
}


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow or downloads")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Importing torch and fairseq leaves a million objects, which no collection need visit, nor a fork copy."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_collection_modifyitems(config, items):
    """Choose the tier. Slow files start first, so that no worker is left alone with one at the end."""
    if not config.getoption("slow"):
        left_out = {item for item in items if any(map(item.get_closest_marker, ("slow", "downloads")))}
        config.hook.pytest_deselected(items=list(left_out))
        items[:] = [item for item in items if item not in left_out]
    items.sort(key=lambda item: item.path.stem not in SLOW_FILES)


@pytest.fixture(scope="session", autouse=True)
def empty_cache(tmp_path_factory):
    """No test sees the models that this user has fetched, so `auto` is always `fast` and `words`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HEADGEN_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module", autouse=True)
def real_models(request, empty_cache):
    """A file marked `downloads` gets the network and the user's cache back, and so do the commands that it starts."""
    with pytest.MonkeyPatch.context() as patch:
        if request.node.get_closest_marker("downloads"):
            patch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
            patch.delenv("HF_HUB_OFFLINE")
            patch.setenv("HEADGEN_CACHE", USERS_CACHE)
        yield


def _prepare_news(out, *flags):
    from tests.fairseq_layer.commands import examples, prepare
    from tests.fairseq_layer.corpora import news_test_set

    return prepare(out, *SMALL_VECTORS, *flags, train=examples("train"), valid=examples("valid"), test=news_test_set())


@pytest.fixture(scope="session")
def news_data(tmp_path_factory):
    """The example corpus as a data directory, with 13 test articles."""
    return made_once(tmp_path_factory, "news/data", _prepare_news, "--vocab-size", 700)


@pytest.fixture(scope="session")
def annotated_data(tmp_path_factory):
    """`news_data` with tags and facts."""
    from tests.parsing import toy_parser

    with toy_parser():
        return made_once(tmp_path_factory, "annotated/data", _prepare_news, "--vocab-size", 700, "--annotate")


@pytest.fixture(scope="session")
def tiny_t5s(tmp_path_factory):
    """The folders of a "tied" and an "untied" random T5, which share their subwords."""
    from tests.t5.tiny import t5_numbered_subwords, write_t5

    def write_both(folder):
        subwords = t5_numbered_subwords()
        folder.mkdir()
        for name in "tied", "untied":
            write_t5(folder / name, subwords, tied=name == "tied")

    folder = made_once(tmp_path_factory, "t5/models", write_both)
    return {name: folder / name for name in ("tied", "untied")}


@pytest.fixture(scope="session")
def t5_news_data(tmp_path_factory, tiny_t5s):
    """`news_data` in the subwords of `tiny_t5s`."""
    return made_once(tmp_path_factory, "t5-news/data", _prepare_news, "--pretrained", tiny_t5s["tied"])


@pytest.fixture(scope="session")
def news_checkpoint(tmp_path_factory, news_data):
    """A dual-attention model with every optional part, trained until its headlines depend on the article."""
    from tests.fairseq_layer.commands import EVERY_PART, QUICKLY, TINY, train

    def learn(folder):
        flags = ("--max-epoch", 10, "--save-interval", 10, "--disable-validation")
        train(news_data, "dual_att_concat", folder, *TINY, *EVERY_PART, *QUICKLY, *flags)

    return made_once(tmp_path_factory, "trained/checkpoints", learn) / "checkpoint_last.pt"


@pytest.fixture(scope="session")
def work_dir(tmp_path_factory, news_data, news_checkpoint):
    """Three systems' headlines for six articles, to be read only."""
    from tests.workdirs import make_work

    return make_work(tmp_path_factory.mktemp("compared") / "my work", news_data, news_checkpoint)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    from tests.browsing import CHROMIUM

    assert CHROMIUM, "CI needs chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)
