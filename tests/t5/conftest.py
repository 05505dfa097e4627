import shutil

import pytest

from headgen_plugin.desk.inputs.pipeline import TextPipeline


@pytest.fixture(scope="session")
def pipeline(t5_news_data):
    return TextPipeline(t5_news_data)


@pytest.fixture
def hub_cache(tmp_path, monkeypatch):
    """An empty cache of Hugging Face's, with no network behind it."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    return tmp_path / "hub"


@pytest.fixture
def cached_t5(hub_cache, tiny_t5s):
    """The name of a model that was downloaded earlier."""
    repository, commit = hub_cache / "models--example--tiny-t5", "0" * 40
    shutil.copytree(tiny_t5s["untied"], repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    return "example/tiny-t5"
