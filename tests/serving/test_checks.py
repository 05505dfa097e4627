"""`POST /v1/checks`."""

import json
from dataclasses import asdict, replace
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from headgen_plugin.desk.serving import limits
from headgen_plugin.desk.serving.app import create_app
from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.desk.text.languages import language_of

ARTICLE = "🌊 A storm hit Port Ansel on Monday. It injured 17 people, the harbour master said."
TRUE, FALSE = "Storm hits Port Ansel", "Storm injures 70 in Port Ansel"
PAIR = {"article": ARTICLE, "headline": TRUE}


def server(checker):
    """Checks need nothing of the writer but its checker and language."""
    return TestClient(
        create_app(SimpleNamespace(checker=checker, pipeline=SimpleNamespace(language=language_of("en"))))
    )


def test_each_pair_gets_the_checker_s_answer_under_its_id_and_is_counted():
    pairs = [PAIR, {"id": "b", "article": ARTICLE, "headline": FALSE}, {"id": 0, "article": "", "headline": ""}]
    with server(None) as client:
        results = client.post("/v1/checks", json={"articles": pairs}).json()["results"]
        metrics = client.get("/metrics").text
    checks = [Checker.load("words").check(pair["article"], pair["headline"]) for pair in pairs]
    expected = [asdict(check) | {"id": id} for check, id in zip(checks, ["1", "b", "0"], strict=True)]
    assert results == json.loads(json.dumps(expected))
    assert [result["verdict"] for result in results[:2]] == ["supported", "unsupported"]
    assert 'headgen_checks_total{checker="words",verdict="supported"}' in metrics
    assert 'headgen_requests_total{route="/v1/checks",status="200"} 1.0' in metrics


def test_a_request_chooses_its_checker_on_a_server_that_has_the_model():
    words = Checker.load("words")
    model = SimpleNamespace(
        kind="model",
        read=words.read,
        check_readings=lambda pairs, effort: [replace(check, checker="model") for check in words.check_readings(pairs)],
    )
    with server(model) as client:
        for asked, used in ({}, "model"), ({"checker": "model"}, "model"), ({"checker": "words"}, "words"):
            assert client.post("/v1/checks", json={"articles": [PAIR], **asked}).json()["results"][0]["checker"] == used


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"articles": [PAIR], "checker": "model"}, "serve with --checker model"),
        ({"articles": [PAIR], "checker": "none"}, "checker: Input should be 'auto', 'words' or 'model'"),
        ({"articles": [{"article": ARTICLE}]}, "articles.0.headline: Field required"),
        ({"articles": [PAIR | {"headline": "a" * (limits.HEADLINE_CHARS + 1)}]}, "at most 300 characters"),
        ({"articles": [PAIR] * (limits.ARTICLES + 1)}, "at most 64 items"),
    ],
)
def test_a_bad_request_gets_422_and_its_cause(body, message):
    with server(Checker.load("words")) as client:
        answer = client.post("/v1/checks", json=body)
    assert answer.status_code == 422
    assert message in answer.json()["detail"]
