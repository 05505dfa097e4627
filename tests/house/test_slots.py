"""The built-in model in a house style, from Python, the command and the server."""

import csv
import io
import json
import re
from dataclasses import asdict
from functools import cache
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from headgen_plugin import Checker, Headliner
from headgen_plugin.desk.house.widths import Units
from headgen_plugin.desk.serving.app import create_app
from headgen_plugin.desk.stages import writer
from tests.bundle.stored import headgen, save_records

BRITISH = Path(__file__).parents[2] / "examples" / "styles" / "british.toml"
SENATE = (
    "The United States Senate approved a $5 billion defense bill on Monday, ending weeks of argument over new ships "
    "and the pay of the sailors who will serve in them. The Senate had twice put off the vote."
)
FRAUD = "Glenn Hatcher, a bus driver, was charged with fraud in Arlen on Friday. Judge Amara Okonjo set his bail."
fast = cache(Headliner.load)


@cache
def filled():
    return fast().write(SENATE, style=BRITISH, slots=["all"], candidates=2)


def test_every_slot_is_filled_in_style_and_checked():
    slots = filled().slots
    assert list(slots) == ["web", "seo", "print", "push", "standfirst"]
    assert filled().headline == slots["web"].headline
    for name, result in slots.items():
        assert result.candidates[0].check.verdict == "supported"
        for candidate in result.candidates:
            assert not re.search("United States|defense|billion", candidate.text)
            assert " ".join(candidate.lines) == candidate.text
            assert candidate.check.breaches == []
            assert candidate.check.fits[name].fits
    assert 0 <= slots["seo"].headline.index(slots["seo"].keyword) < 30
    assert [14 < Units().width(line) <= 24 for line in slots["print"].candidates[0].lines] == [True, True]
    assert slots["push"].headline.startswith("The US Senate approved a $5bn defence bill on Monday")
    assert len(slots["push"].headline) <= 140 < len(slots["standfirst"].headline)


def test_default_slots_come_from_one_reading_and_a_sentence_is_not_padded(monkeypatch):
    calls, read = [], writer.read
    monkeypatch.setattr(writer, "read", lambda *arguments: calls.append(1) or read(*arguments))
    full, empty = fast().write_many(["A landslide cut off the village of Upper Arlen.", ""], slots=["web", "push"])
    assert len(calls) == 2
    assert full.slots["push"].headline == "A landslide cut off the village of Upper Arlen."
    assert [result.warnings[0].partition(":")[0] for result in empty.slots.values()] == ["empty_article"] * 2


def test_a_limit_counts_the_house_form():
    style = {"spell": {"United States Senate": "Senate"}, "case": "title"}
    headline = fast().write(SENATE, style=style, require=["United States Senate"], max_chars=19).headline
    assert "Senate" in headline
    assert "United" not in headline
    assert len(headline) <= 19


def test_a_withheld_name_is_not_replaced_by_another_person_s():
    assert "Hatcher" in fast().write(FRAUD).headline
    result = fast().write(FRAUD, style=BRITISH, slots=["web", "push"], candidates=3)
    assert not re.search("(?i)glenn|hatcher", " ".join(c.text for s in result.slots.values() for c in s.candidates))
    assert not re.search("Amara|Okonjo", result.headline)
    assert result.slots["push"].headline == "A bus driver was charged with fraud in Arlen on Friday."


def test_a_ban_is_not_dodged_with_a_negation():
    article = "Ines Dorn and Amara Okonjo have won the Arlen primary, officials said."
    result = fast().write(article, style={"ban": ["win"]}, slots=["web", "print"], candidates=3)
    assert not re.search(r"\bw[io]n", " ".join(c.text for s in result.slots.values() for c in s.candidates))


def test_a_given_keyword_comes_early():
    assert 0 <= fast().write(FRAUD, slots=["seo"], keyword="Arlen").headline.index("Arlen") < 30


def test_a_sentence_slot_says_when_it_has_left_the_news():
    article = "The port will close its north pier in March if the storms go on. Ferries will use the south pier."
    style = {"slots": {name: {"kind": "sentence", "max_chars": most} for name, most in (("long", 40), ("short", 28))}}
    slots = fast().write(article, style=style, slots=["all"]).slots
    assert slots["long"].headline == "Ferries will use the south pier."
    assert [slots[name].warnings[-1].partition(":")[0] for name in slots] == ["later_sentence", "no_sentence"]


def test_the_command_prints_slots_and_a_file_gains_columns_only_for_them(tmp_path):
    records = save_records(tmp_path / "in.jsonl", [{"id": "a", "article": SENATE}])
    write = ("write", records, "--model", "fast", "--style", BRITISH)
    lines, push = filled().slots["print"].candidates[0].lines, filled().slots["push"].headline
    slots = ("--slot", "print", "--slot", "push")
    assert headgen(*write, *slots).out == f"print: {' / '.join(lines)}\npush: {push}\n\n"
    [row] = csv.DictReader(io.StringIO(headgen(*write, *slots, "--format", "csv").out))
    assert (row["slot_print"], row["slot_push"], row["slot_push_warnings"]) == ("\n".join(lines), push, "")
    assert headgen(*write, "--format", "csv").out.splitlines()[0] == '"id","headline","warnings"'
    assert json.loads(headgen(*write, "--slot", "push", "--format", "jsonl").out)["slots"]["push"]["headline"] == push
    assert "such as --slot seo" in headgen(*write, "--keyword", "Senate", status=2).err


def test_a_bulk_run_resumes_only_in_the_same_style(tmp_path, monkeypatch):
    def stopping(self, articles, *arguments):
        if articles[0].id == "2":
            raise KeyboardInterrupt
        return write_batch(self, articles, *arguments)

    write_batch, style = Headliner.write_batch, tmp_path / "desk.toml"
    records = save_records(tmp_path / "in.jsonl", [{"article": FRAUD}] * 2)
    command = ("write", records, "--style", style, "--slot", "push", "--batch-size", 1, "--out", tmp_path / "out.txt")
    style.write_text('never_name = ["Hatcher", "Glenn"]')
    with monkeypatch.context() as patch:
        patch.setattr(Headliner, "write_batch", stopping)
        headgen(*command, status=130)
    style.write_text("never_name = []")
    assert "another style;" in headgen(*command, status=2).err
    style.write_text('# The same rules.\nnever_name = ["Hatcher", "Glenn"]')
    headgen(*command)
    assert (tmp_path / "out.txt").read_text().count("push: A bus driver") == 2


def test_check_reports_style_apart_from_truth(tmp_path):
    headline = "United States Senate approves $5bn defence bill"
    records = save_records(tmp_path / "in.jsonl", [{"id": "1", "article": SENATE, "headline": headline}])
    check = ("check", records, "--checker", "words", "--style", BRITISH, "--strict")
    assert headgen(*check, "--slot", "web").out.splitlines()[:3] == [
        f"1: supported: {headline}",
        "  style, spelling: House style has “US” for “United States”.",
        "  web: fits: US Senate approves $5bn defence bill",
    ]
    [row] = csv.DictReader(io.StringIO(headgen(*check, "--format", "csv").out))
    assert (row["problems"], row["breaches"][:9], "fits" in row) == ("", "spelling:", False)
    expected = asdict(Checker.load("words").check(SENATE, headline, style=BRITISH, slots=["print"]))
    assert json.loads(headgen(*check, "--slot", "print", "--format", "jsonl").out) == json.loads(json.dumps(expected))


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(fast(), style=BRITISH)) as client:
        yield client


def test_the_server_tells_its_style_and_writes_in_it(client):
    desk = client.get("/v1/desk").json()
    assert (desk["model"], desk["style"]["name"], desk["style"]["spell"]["billion"]) == ("fast", "british", "bn")
    assert [desk["slots"]["print"][key] for key in ("lines", "line_width", "unit")] == [2, 24, "units"]
    [result] = client.post("/v1/headlines", json={"articles": [SENATE], "slots": ["push"]}).json()["results"]
    assert result["slots"]["push"]["headline"] == filled().slots["push"].headline


def test_the_server_measures_an_editor_s_text(client):
    pair = {"article": SENATE, "headline": "Senate approves a\n$5 billion US defence bill", "slots": ["print", "web"]}
    [check] = client.post("/v1/checks", json={"articles": [pair], "ban": ["bills"]}).json()["results"]
    assert (check["verdict"], [breach["code"] for breach in check["breaches"]]) == ("supported", ["spelling", "banned"])
    assert check["fits"]["print"]["lines"] == ["Senate approves a", "$5bn US defence bill"]
    assert [problem["code"] for problem in check["fits"]["print"]["problems"]] == ["bad_break"]
    assert (check["fits"]["web"]["fits"], check["fits"]["web"]["chars"]) == (True, 38)
    for route, body in (
        ("checks", {"articles": [pair | {"slots": ["x"]}]}),
        ("headlines", {"articles": [], "slots": ["x"]}),
    ):
        answer = client.post(f"/v1/{route}", json=body)
        assert (answer.status_code, "no slot called 'x'" in answer.text) == (422, True)
