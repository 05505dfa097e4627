import json
import re
from dataclasses import asdict, fields, replace
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st

from headgen_plugin.desk.serving import limits
from headgen_plugin.desk.serving.app import create_app
from headgen_plugin.desk.serving.schemas import HeadlinesRequest
from headgen_plugin.desk.stages import notices
from headgen_plugin.desk.stages.options import Options
from tests.bundle.stored import ARTICLES, HEADLINES, headliner, unscored

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(headliner())) as client:
        yield client


def test_every_option_reaches_the_search(client):
    options = Options(70, 9, 3, ["village"], ["mud"], "title", False, False, 0.1, 2, 0.5, 30, True, [(0, 40)])
    options = replace(options, slots=["web"], keyword="road")
    sent = {name: value for name, value in asdict(options).items() if name != "style"}  # That is the server's own.
    assert all(sent[field.name] != field.default for field in fields(Options) if field.name != "style")
    body = {"articles": [ARTICLES[4]], **sent}
    assert HeadlinesRequest.model_validate_json(json.dumps(body)).options() == options
    assert HeadlinesRequest(articles=[]).options() == Options()
    expected = asdict(headliner().write(ARTICLES[4], **asdict(options)))
    [result] = client.post("/v1/headlines", json=body).json()["results"]
    assert unscored(list(result["slots"].values())) == unscored([json.loads(json.dumps(expected["slots"]["web"]))])


def test_ids_and_places_are_kept(client):
    articles = [ARTICLES[0], "\ufeff", {"id": 0, "article": ARTICLES[1]}, {"article": "The dam held. " * 17_000}]
    results = client.post("/v1/headlines", json={"articles": articles, "max_chars": 50}).json()["results"]
    assert [result["id"] for result in results] == ["1", "2", "0", "4"]
    assert [result["headline"] for result in results[:3]] == [HEADLINES[0], "", HEADLINES[1]]
    assert results[1]["warnings"] == [notices.EMPTY]
    assert notices.CUT in results[3]["warnings"]


def test_a_request_at_every_limit_is_answered(client):
    body = {"articles": [""] * limits.ARTICLES, "candidates": limits.CANDIDATES, "beam": limits.BEAM}
    content = b"\xef\xbb\xbf" + json.dumps(body).encode()
    answer = client.post("/v1/headlines", content=content.ljust(limits.BODY_BYTES), headers=JSON)
    assert len(answer.json()["results"]) == limits.ARTICLES
    assert client.post("/v1/headlines", content=content.ljust(limits.BODY_BYTES + 1), headers=JSON).status_code == 413
    assert client.post("/v1/headlines", json={"articles": []}).json() == {"results": []}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"articles": ["a"] * (limits.ARTICLES + 1)}, "articles: List should have at most 64 items"),
        ({"articles": "One article."}, "articles: Input should be a valid array"),
        ({"articles": [None]}, "articles.0.text: Input should be a valid string"),
        ({"articles": [{"id": "a"}]}, "articles.0.object.article: Field required"),
        ({"articles": ["\ud83d"]}, "must be a JSON object in UTF-8"),
        ({"candidates": limits.CANDIDATES + 1}, "candidates: Input should be less than or equal to 10"),
        ({"candidates": True}, "candidates: Input should be a valid integer"),
        ({"beam": limits.BEAM + 1}, "beam:"),
        ({"max_tokens": limits.MAX_TOKENS + 1}, "max_tokens:"),
        ({"max_chars": 10**30}, "max_chars:"),
        ({"min_chars": limits.HEADLINE_CHARS + 1}, "min_chars:"),
        ({"require": list("abcdef")}, "require: List should have at most 5"),
        ({"ban": ["a"] * (limits.BANNED_PHRASES + 1)}, "ban: List should have at most 100"),
        ({"ban": ["a" * (limits.PHRASE_CHARS + 1)]}, "ban.0: String should have at most 100"),
        ({"passage": [[9, 3]]}, "start < end"),
        ({"boost": float("nan")}, "boost"),
        ({"length_penalty": float("inf")}, "length_penalty must be from -10 to 10"),
        ({"max_char": 60}, "there is no field max_char; choose from articles, max_chars"),
        ({"require": ["Upper Arlen"], "max_chars": 5}, "require less or raise the limit"),
        ({"require": ["a▁b"]}, "can't spell the required phrase"),
    ],
)
def test_a_bad_request_gets_422_and_its_cause(changes, message, client):
    answer = client.post("/v1/headlines", content=json.dumps({"articles": ["The dam held."]} | changes), headers=JSON)
    assert answer.status_code == 422
    assert message in answer.json()["detail"]


@pytest.mark.parametrize("path", ["/v1/headlines", "/v1/checks", "/v1/attention"])
@pytest.mark.parametrize(
    ("content", "headers", "status"),
    [
        (b"", JSON, 422),
        (b"[]", JSON, 422),
        ('{"articles": ["Łódź"]}'.encode("cp1250"), JSON, 422),
        (json.dumps({"x" * 99_999: "y" * 99_999}), JSON, 422),
        (b'{"articles": []}', {"Content-Type": "text/plain"}, 415),
        (b'{"articles": []}', {}, 415),
    ],
    ids=["empty", "array", "encoding", "long", "text", "untyped"],
)
def test_a_refusal_is_short(path, content, headers, status, client):
    answer = client.post(path, content=content, headers=headers)
    assert answer.status_code == status
    assert 20 < len(answer.json()["detail"]) < 400


@pytest.mark.slow
@settings(max_examples=15)
@given(article=st.text(), phrase=st.text(max_size=6), headline=st.text())
def test_no_text_fails_the_server(client, article, phrase, headline):
    body = {"articles": [f"The dam {article}"], "require": [f"a{phrase}"], "max_tokens": 12, "beam": 2}
    assert client.post("/v1/headlines", json=body).status_code in (200, 422)
    assert client.post("/v1/attention", json={"article": article, "headlines": [headline]}).status_code == 200


def test_an_article_that_runs_out_of_its_budget_is_warned_of(client, monkeypatch):
    monkeypatch.setattr(limits, "ARTICLE_STEPS", 10)
    [result] = client.post("/v1/headlines", json={"articles": [ARTICLES[0]]}).json()["results"]
    assert any(warning.startswith("out_of_budget") for warning in result["warnings"])


def test_attention_is_the_api_s(client):
    body = {"article": ARTICLES[3], "headlines": [HEADLINES[3], "Rovers sign"], "max_chars": 50}
    expected = [asdict(headliner().attention(ARTICLES[3], text, max_chars=50)) for text in body["headlines"]]
    assert client.post("/v1/attention", json=body).json()["results"] == json.loads(json.dumps(expected))


def test_a_key_guards_the_model_and_the_metrics():
    routes = [
        *(("POST", f"/v1/{name}", 422) for name in ("headlines", "checks", "attention")),
        ("GET", "/metrics", 200),
    ]
    with TestClient(create_app(headliner(), api_key="test-key")) as client:
        for method, path, status in routes:
            for wrong in b"", b"Bearer test", b"Bearer test-key2", b"Basic test-key", b"Bearer \xe9":
                assert client.request(method, path, json={}, headers={"Authorization": wrong}).status_code == 401
            answer = client.request(method, path, json={}, headers={"Authorization": "Bearer test-key"})
            assert answer.status_code == status
        assert [client.get(path).status_code for path in ("/", "/healthz", "/openapi.json")] == [200] * 3


def test_metrics_count_requests_without_a_label_of_the_client_s():
    with TestClient(create_app(headliner())) as client:
        client.post("/v1/headlines", json={"articles": ["", ""]})
        client.post("/v1/headlines", json={})
        client.get("/a-client-s-choice")
        lines = client.get("/metrics").text.splitlines()
    assert {
        'headgen_requests_total{route="/v1/headlines",status="200"} 1.0',
        'headgen_requests_total{route="/v1/headlines",status="422"} 1.0',
        'headgen_requests_total{route="other",status="404"} 1.0',
        'headgen_request_seconds_count{route="/v1/headlines"} 2.0',
        'headgen_warnings_total{code="empty_article"} 2.0',
        "headgen_batch_articles_sum 2.0",
        "headgen_queued_articles 0.0",
    } <= set(lines)


def test_the_schema_is_complete_and_states_the_limits(client):
    answer = client.get("/openapi.json")
    schemas = answer.json()["components"]["schemas"]
    assert set(re.findall(r'"\$ref":"(.*?)"', answer.text)) == {f"#/components/schemas/{name}" for name in schemas}
    properties = schemas["HeadlinesRequest"]["properties"]
    assert list(properties) == ["articles", *(field.name for field in fields(Options) if field.name != "style")]
    assert (properties["articles"]["maxItems"], properties["candidates"]["maximum"]) == (64, 10)
    assert {"413", "422", "429"} <= answer.json()["paths"]["/v1/headlines"]["post"]["responses"].keys()


def test_the_docs_state_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "serving.md").read_text(encoding="utf-8")
    stated = {name: int(value.replace(",", "")) for value, name in re.findall(r"\| ([\d,]+) \|.*`([A-Z_]+)` \|", page)}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}
