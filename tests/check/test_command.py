import csv
import io
import json

import pytest
import typer
from typer.testing import CliRunner

from headgen_plugin.cli.check import check
from headgen_plugin.desk.stages.check import words
from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.errors import UserError

RENT = "The council declined to approve a rent cap."
RECORDS = [
    {"id": "a", "article": RENT, "headline": "Council approves rent cap", "desk": "city"},
    {"id": "b", "article": f"<p>{RENT}</p>", "headline": "Council rejects rent cap", "desk": "=1+1"},
]
APP = typer.Typer()
APP.command()(check)


def run(*arguments, checker="words"):
    return CliRunner().invoke(APP, [*map(str, arguments), "--checker", checker], catch_exceptions=False)


def save(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture
def records(tmp_path):
    return save(tmp_path / "in.jsonl", RECORDS)


def test_text_gives_the_verdict_the_problems_and_the_evidence(records):
    assert run(records).stdout.splitlines() == [
        "a: unsupported: Council approves rent cap",
        "  negation_dropped at “approves”: The article says “declined to approve”.",
        f"  > {RENT}",
        "b: supported: Council rejects rent cap",
        f"  > {RENT}",
    ]


def test_json_is_what_python_gives_and_points_into_the_input(records):
    first, second = map(json.loads, run(records, "--format", "jsonl").stdout.splitlines())
    problem = {"code": "negation_dropped", "span": [8, 16], "message": "The article says “declined to approve”."}
    assert first == {
        "id": "a",
        "headline": "Council approves rent cap",
        "verdict": "unsupported",
        "support": None,
        "checker": "words",
        "evidence": [[0, len(RENT)]],
        "problems": [problem],
    }
    assert second["evidence"] == [[3, 3 + len(RENT)]]


def test_strict_fails_on_any_headline_that_is_not_supported(records):
    assert (run(records).exit_code, run(records, "--strict").exit_code) == (0, 1)
    assert run(records, "--strict", "--headline", "No rent cap").exit_code == 0


def test_an_article_without_a_headline_keeps_its_place_and_names_the_remedy(tmp_path):
    (story := tmp_path / "story.txt").write_text(RENT)
    result = run(story, "--strict")
    assert (result.exit_code, result.stdout.splitlines()[1]) == (1, "  no_headline: There is no headline to check.")
    assert "--headline" in result.stderr


def test_a_headline_stays_text(records):
    assert "\x1b" not in run(records, "--headline", "\x1b[2JNo cap\n").stdout
    _, row, _ = csv.reader(io.StringIO(run(records, "--headline", "=cmd()", "--format", "csv").stdout))
    assert row[1] == "'=cmd()"


def test_a_file_keeps_the_input_s_columns(records, tmp_path):
    out = tmp_path / "out.csv"
    assert run(records, "--out", out, "--strict").exit_code == 1
    rows = list(csv.DictReader(io.StringIO(out.read_text("utf-8-sig"))))
    assert [(row["desk"], row["verdict"]) for row in rows] == [("city", "unsupported"), ("'=1+1", "supported")]
    assert (rows[0]["evidence"], rows[0]["problems"][:16]) == (RENT, "negation_dropped")


def test_a_stopped_run_resumes_under_the_same_rules_and_strict_remembers(records, tmp_path, monkeypatch):
    straight, out, real, seen = tmp_path / "straight.jsonl", tmp_path / "out.jsonl", Checker.check_readings, []
    run(records, "--out", straight)

    def stopping(self, pairs, effort):
        seen.extend(reading.article.id for reading, _ in pairs)
        if seen == ["a", "b"]:
            raise InterruptedError
        return real(self, pairs, effort)

    monkeypatch.setattr(Checker, "check_readings", stopping)
    with pytest.raises(InterruptedError):
        run(records, "--out", out, "--batch-size", 1)
    with monkeypatch.context() as later, pytest.raises(UserError, match="--overwrite"):
        later.setattr(words, "VERSION", words.VERSION + 1)
        run(records, "--out", out)
    assert run(records, "--out", out, "--strict").exit_code == 1
    assert (seen, out.read_text()) == (["a", "b", "b"], straight.read_text())
