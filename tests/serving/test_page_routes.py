"""`POST /v1/evidence` and `POST /v1/articles`, which the editor's page is built on."""

import json
import re
import tempfile
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from headgen_plugin.desk.serving import limits
from headgen_plugin.desk.serving.app import create_app
from tests.bundle.stored import headliner
from tests.corpus.test_newsroom import document

STORY = "The café's dam held on Monday, the engineers said."


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(headliner(), api_key="key"), headers={"Authorization": "Bearer key"}) as client:
        yield client


def upload(client, name, content, **query):
    headers = {"Content-Type": "application/octet-stream"}
    return client.post("/v1/articles", params={"name": name, **query}, content=content, headers=headers)


def test_evidence_counts_code_points(client):
    answer = client.post("/v1/evidence", json={"article": "🌊 The dam held.", "headlines": ["🌊 Dam sings", ""]})
    words = [{"span": [2, 5], "place": [6, 9], "sentence": [0, 15]}, {"span": [6, 11], "place": None, "sentence": None}]
    assert answer.json()["results"] == [{"headline": "🌊 Dam sings", "words": words}, {"headline": "", "words": []}]


def test_the_manual_s_example_is_real(client):
    manual = (Path(__file__).parents[2] / "docs" / "editor.md").read_text(encoding="utf-8")
    body, answer = map(json.loads, re.findall(r"```json\n(.*?)```", manual, re.S))
    assert client.post("/v1/evidence", json=body).json() == answer


@pytest.mark.parametrize(
    ("name", "content", "query", "headline"),
    [
        ("a.docx", document(f"<w:p><w:r><w:t>{STORY}</w:t></w:r></w:p>"), {}, ""),
        ("a.html", f"<h1>Dam holds</h1><p>{STORY}</p>".encode(), {}, "Dam holds"),
        ("C:\\My copy\\a.txt", STORY.encode("cp1252"), {"encoding": "cp1252"}, ""),
        ("../a.txt", STORY.encode("utf-8-sig"), {}, ""),
    ],
    ids=["docx", "html", "windows", "folder"],
)
def test_a_file_gives_its_story_and_nothing_is_kept(client, name, content, query, headline, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    [found] = upload(client, name, content, **query).json()["results"]
    assert (found["article"], found["headline"]) == (STORY, headline)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("count", "more"), [(limits.ARTICLES, False), (limits.ARTICLES + 1, True)])
def test_a_long_file_gives_its_first_articles(client, count, more):
    answer = upload(client, "a.jsonl", f"{json.dumps({'article': STORY})}\n" * count).json()
    assert (len(answer["results"]), answer["more"]) == (limits.ARTICLES, more)


@pytest.mark.parametrize(
    ("name", "content", "query", "message"),
    [
        ("a.docx", b"PK\x03\x04", {}, "a.docx"),
        ("a.txt", STORY.encode("cp1252"), {}, "encoding"),
        ("a.txt", b"The dam held.", {"encoding": "klingon"}, "klingon"),
        ("..", b"", {}, "?name=story.docx"),
        ("a\0.txt", b"", {}, "?name=story.docx"),
    ],
)
def test_a_bad_file_is_refused_by_its_own_name(client, name, content, query, message):
    answer = upload(client, name, content, **query)
    assert answer.status_code == 422
    assert message in answer.json()["detail"]
    assert tempfile.gettempdir() not in answer.json()["detail"]


def test_the_routes_are_guarded(client):
    for path in "/v1/evidence", "/v1/articles":
        assert client.post(path, json={}, headers={"Authorization": ""}).status_code == 401
        assert client.post(path, content=b"a", headers={"Content-Type": "text/plain"}).status_code == 415
    assert upload(client, "a.txt", b" " * (limits.FILE_BYTES + 1)).status_code == 413
