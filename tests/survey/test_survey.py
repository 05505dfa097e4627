import csv
import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from headgen_plugin.errors import UserError
from headgen_plugin.lab.survey.app import create_app
from headgen_plugin.lab.survey.results import krippendorff_alpha
from headgen_plugin.lab.survey.store import Item, Survey
from tests.fairseq_layer.commands import headgen
from tests.prepare.running import FIXTURES
from tests.workdirs import FORMULA, SYSTEMS


def create(work, path, *flags):
    headgen("survey", "create", work, "--out", path, *flags)
    return Survey(path)


@pytest.fixture
def survey(work_dir, tmp_path):
    return create(work_dir, tmp_path / "my survey?.db")


@pytest.fixture
def small(tmp_path):
    return Survey.create(tmp_path / "small.db", [Item("id", "Text", {"model": "Headline"})], seed=1)


def test_the_seed_decides_the_sample_and_each_rater_has_an_order_of_their_own(work_dir, tmp_path, survey):
    first, again, other = (
        create(work_dir, tmp_path / str(number), "--articles", 3, "--seed", seed).tasks("Ann")
        for number, seed in enumerate([1, 1, 5])
    )
    assert first == again and len(first) == 3
    assert {task.text for task in first} != {task.text for task in other}
    orders = [{task.text: task.headlines for task in survey.tasks(name)} for name in ("Ann", "Bo")]
    assert orders[0] != orders[1] and list(orders[0]) != list(orders[1])
    assert all(sorted(orders[0][text]) == sorted(orders[1][text]) for text in orders[0])


def test_no_system_keeps_a_place_in_the_order(tmp_path):
    items = [Item(str(number), "Text", {name: name for name in "abcd"}) for number in range(400)]
    tasks = Survey.create(tmp_path / "survey", items, seed=1).tasks("Ann")
    assert all(70 < sum(task.headlines[0][1] == name for task in tasks) < 130 for name in "abcd")


def test_what_the_browser_gets_is_the_same_whoever_wrote_which_headline(tmp_path):
    sent = []
    for number, headlines in enumerate(
        [{"reference": "A", "x": "B", "y": "C"}, {"z": "C", "w": "A", "v": "B", "u": "C"}]
    ):
        client = TestClient(create_app(Survey.create(tmp_path / str(number), [Item("id", "Text", headlines)], seed=1)))
        token = client.post("/raters", json={"name": "Ann"}).json()["token"]
        sent.append([client.get(path).text for path in ("/", "/survey.js", f"/raters/{token}", "/openapi.json")])
    assert sent[0] == sent[1]


def test_bad_requests_change_nothing(small):
    client = TestClient(create_app(small))
    token = client.post("/raters", json={"name": "Ann"}).json()["token"]
    assert "taken" in client.post("/raters", json={"name": " ann "}).json()["detail"]
    assert client.post("/raters", json={"name": " "}).status_code == 422
    good = {"article": 0, "headline": 0, "question": "relevance", "score": 5}
    assert client.put("/raters/other/answer", json=good).status_code == 404
    for change in {"score": 11}, {"score": 0}, {"score": True}, {"article": 6}, {"headline": -1}, {"question": "x"}:
        assert client.put(f"/raters/{token}/answer", json=good | change).status_code == 422
    assert (small.answers(), list(small.raters().values())) == ([], ["Ann"])
    small.path.unlink()
    assert client.put(f"/raters/{token}/answer", json=good).status_code == 503


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Émile", "émile"),
        ("Émile", "E\u0301mile"),
        ("Ann Lee", " ann\xa0 LEE\u200b"),
        ("Groß", "GROSS"),
        ("Οδυσσέας", "ΟΔΥΣΣΈΑΣ"),
        ("Ken", "Ｋｅｎ"),
        ("O'Neil", "O’Neil"),
    ],
)
def test_two_spellings_of_a_name_are_one_rater(small, first, second):
    small.join(first)
    with pytest.raises(UserError, match="taken"):
        small.join(second)
    small.join("Emile")
    assert list(small.raters().values()) == [first, "Emile"]


def test_a_name_that_cannot_be_used_is_refused_in_plain_words(small):
    client = TestClient(create_app(small))
    refusals = dict.fromkeys(["", " \t", "\u200b\u3164"], "Type your name to start.")
    refusals["n" * 81] = "That name is too long. Use at most 80 characters."
    assert {name: client.post("/raters", json={"name": name}).json()["detail"] for name in refusals} == refusals
    assert small.raters() == {}


def test_joining_at_the_same_moment_makes_one_rater(small):
    with ThreadPoolExecutor(4) as pool:
        [token] = set(pool.map(small.join, ["Émile", "émile"] * 4, ["one secret"] * 8))
    assert list(small.raters()) == [token]
    with pytest.raises(UserError, match="taken"):
        small.join("Émile", "another secret")
    assert small.join("Bo", "one secret") != token


def test_a_rating_that_arrives_late_replaces_no_later_one(small):
    client, token = TestClient(create_app(small)), small.join("Ann")

    def put(score, **order):
        rating = {"article": 0, "headline": 0, "question": "relevance", "score": score, **order}
        client.put(f"/raters/{token}/answer", json=rating).raise_for_status()
        return list(small.scores("Ann").values())

    phone, laptop = "p" * 16, "l" * 16
    assert put(10, sender=phone, serial=2) == put(1, sender=phone, serial=1) == [10]
    assert put(None, sender=phone, serial=3) == put(10, sender=phone, serial=2) == []
    assert (put(4, sender=laptop, serial=1), put(5), put(6)) == ([4], [5], [6])


def test_a_stored_survey_with_two_spellings_of_a_name_keeps_both_raters(tmp_path):
    path = Path(shutil.copy(FIXTURES / "stored" / "survey.db", tmp_path))
    with closing(sqlite3.connect(path)) as db, db:
        for name, token, score in ("Émile", "first", 2), ("émile", "second", 9):
            db.execute("INSERT INTO raters VALUES (?, ?)", [name, token])
            db.execute("INSERT INTO answers VALUES (?, 1, 'relevance', ?, '2026-01-01')", [name, score])
    survey, before = Survey(path), path.read_bytes()
    client = TestClient(create_app(survey))
    for name, token, score in ("Émile", "first", 2), ("émile", "second", 9):
        sheet = client.get(f"/raters/{token}").json()
        given = [headline["relevance"] for article in sheet["articles"] for headline in article["headlines"]]
        assert (sheet["name"], list(filter(None, given))) == (name, [score])
    assert "taken" in client.post("/raters", json={"name": "ÉMILE"}).json()["detail"]
    output = headgen("survey", "results", path, "--json")
    assert json.loads(output.text)["raters"] == 4 and path.read_bytes() == before
    assert "Émile and émile count as separate raters" in output.records[0].getMessage()
    survey.clear("émile", 1, "relevance")
    assert (survey.scores("Émile"), survey.scores("émile")) == ({(1, "relevance"): 2}, {})


def test_results_of_two_raters_worked_out_by_hand(tmp_path):
    """The stored survey has format 1. Ann gave a's headlines 8 and 4, and Bo gave the first 6. b shares that one."""
    path = shutil.copy(FIXTURES / "stored" / "survey.db", tmp_path)
    summary = json.loads(headgen("survey", "results", path, "--json").text)
    assert summary["systems"]["a"]["readability"] == {"mean": 5.5, "low": 4, "high": 7, "answers": 3}
    assert summary["systems"]["b"] == {
        "readability": {"mean": 7, "low": None, "high": None, "answers": 2},
        "relevance": None,
    }
    assert summary["agreement"] == {"readability": 0, "relevance": None}
    assert "5.50 [4.0, 7.0]" in headgen("survey", "results", path).text


@pytest.mark.parametrize(
    ("units", "alpha"),
    # In the second, pairs within units differ by 1 and 0 in the square, and all six pairs by 1, 4, 4, 1, 1 and 0.
    [([[1, 1], [5, 5, 5], [9]], 1), ([[1, 2], [3, 3]], 1 - (1 / 2) / (11 / 6)), ([[4, 4]], None), ([[1], [2]], None)],
)
def test_agreement(units, alpha):
    assert krippendorff_alpha(units) == pytest.approx(alpha)


def test_a_formula_stays_text_in_the_csv_and_a_shared_headline_counts_for_both(survey, tmp_path):
    survey.join("@Ann")
    [number] = [number for task in survey.tasks("@Ann") for number, text in task.headlines if text == FORMULA]
    for score in 3, 9:
        survey.answer("@Ann", number, "relevance", score)
    headgen("survey", "results", survey.path, "--csv", tmp_path / "answers.csv")
    rows = list(csv.reader((tmp_path / "answers.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert rows[1:] == [["'@Ann", "<b>odd</b>", name, "'=1+1", "", "9"] for name in ("reference", next(iter(SYSTEMS)))]


def test_no_command_overwrites_a_survey_or_takes_another_file_for_one(work_dir, survey, tmp_path):
    before = survey.path.read_bytes()
    assert "may hold answers" in headgen("survey", "create", work_dir, "--out", survey.path, status=2).errors
    assert "ends in .csv" in headgen("survey", "results", survey.path, "--csv", survey.path, status=2).errors
    assert survey.path.read_bytes() == before
    assert "Raters: 0" in headgen("survey", "results", survey.path).text
    with closing(sqlite3.connect(survey.path)) as db:
        db.execute("PRAGMA user_version = 2")
    (tmp_path / "text").write_text("not a database, " * 20)
    (tmp_path / "empty").touch()
    refusals = {survey.path.name: "upgrade", "text": "not a database", "empty": "isn't a survey", "none": "there is no"}
    for name, message in refusals.items():
        assert message in headgen("survey", "results", tmp_path / name, status=2).errors
