"""One pass over the libraries that headgen leans on. CI also runs it with their oldest allowed releases."""

import pytest
import typer
from fastapi.testclient import TestClient

from headgen_plugin import Checker, Headliner
from headgen_plugin.cli import app
from headgen_plugin.desk.bundle.folder import Bundle
from headgen_plugin.desk.engine.pretrained import Pretrained
from headgen_plugin.desk.serving.app import create_app
from headgen_plugin.lab.nn.build import build_network
from headgen_plugin.lab.nn.config import T5Config
from tests.bundle.stored import headgen
from tests.t5.tiny import write_t5

STORY = "The council in Eskby declined to approve a cap on rents on Tuesday. Landlords had opposed the plan."


@pytest.mark.parametrize("command", sorted(typer.main.get_command(app).commands))
def test_every_command_has_help(command):
    assert f"Usage: headgen {command}" in headgen(command, "--help").out


def test_the_server_writes_and_the_checker_checks():
    with TestClient(create_app(Headliner.load())) as client:
        [result] = client.post("/v1/headlines", json={"articles": [STORY]}).json()["results"]
    assert "Eskby" in result["headline"]
    assert Checker.load("words").check(STORY, "Council approves rent cap").verdict == "unsupported"


def test_a_t5_takes_adapters_and_runs_in_8_bits(tmp_path):
    pipeline = Bundle("best").pipeline
    folder = write_t5(tmp_path, pipeline.subwords.serialized, tied=False)
    network = build_network(T5Config(str(folder), sentence_limit=0), pipeline)
    assert any("lora_A" in name for name in network.weights())
    assert Pretrained.load(str(folder)).first_word_probabilities([STORY], ["yes", "no"]).sum() == pytest.approx(1)
