import csv
import io
import subprocess
import sys
from dataclasses import asdict, fields, replace
from types import SimpleNamespace

import pytest

from headgen_plugin import Headliner
from headgen_plugin.desk.output.escaping import cell
from headgen_plugin.desk.stages import notices
from headgen_plugin.desk.stages.options import Options
from tests.bundle.stored import ARTICLES, CORPUS, HEADLINES, RESULTS, json_lines, save_records, write

LIMIT = ("--max-chars", 50)


@pytest.fixture
def gapped(tmp_path):
    articles = {"a": ARTICLES[0], "b": "...", "c": ARTICLES[1]}
    return save_records(tmp_path / "in.jsonl", [{"id": id, "article": text} for id, text in articles.items()])


def test_text_has_one_line_per_article_and_warnings_on_stderr(gapped):
    run = write(gapped, *LIMIT)
    assert run.out == f"{HEADLINES[0]}\n\n{HEADLINES[1]}\n"
    assert run.err == f"b: {notices.EMPTY}\n"


def test_an_empty_line_ends_each_article_s_candidates(gapped):
    first, second = ([each["text"] for each in result["candidates"]] for result in RESULTS[:2])
    assert write(gapped, *LIMIT, "--candidates", 2).out.splitlines() == [*first, "", "", *second, ""]


def test_csv_has_a_column_for_each_candidate(gapped):
    header, *rows = csv.reader(io.StringIO(write(gapped, *LIMIT, "--candidates", 2, "--format", "csv").out))
    assert header == ["id", "headline", "warnings", "candidate_2", "candidate_2_warnings"]
    assert rows[0] == ["a", HEADLINES[0], "", RESULTS[0]["candidates"][1]["text"], ""]
    assert rows[1] == ["b", "", notices.EMPTY, "", ""]
    assert len(rows) == 3


def test_standard_input_is_the_default_and_can_stand_among_files(tmp_path, gapped):
    (story := tmp_path / "story.txt").write_text(ARTICLES[3], encoding="utf-8")
    assert not HEADLINES[3].isascii()
    assert write(*LIMIT, stdin=story).out == HEADLINES[3] + "\n"
    results = json_lines(write(story, "-", story, "--format", "jsonl", stdin=gapped).out)
    assert [result["id"] for result in results] == ["story.txt", "a", "b", "c", "story.txt"]


def test_the_reading_flags_reach_the_readers(tmp_path):
    with (table := tmp_path / "in.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file).writerows([["Nr", "Kop", "Verhaal"], ["7", "Old", ARTICLES[3]]])
    flags = ("--encoding", "utf-16", "--article-column", "Verhaal", "--id-column", "Nr", "--format", "jsonl", *LIMIT)
    [result] = json_lines(write(table, *flags, "--headline-column", "Kop").out)
    assert (result["id"], result["headline"]) == ("7", HEADLINES[3])
    assert "Titel" in write(table, *flags, "--headline-column", "Titel", status=2).err


def test_every_option_has_a_flag(monkeypatch, tmp_path):
    def load(model, **settings):
        return SimpleNamespace(
            write_batch=lambda batch, options, effort: seen.append((len(batch), settings, options)) or []
        )

    seen = []
    monkeypatch.setattr(Headliner, "load", load)
    flags = (
        "--max-chars 70 --min-chars 9 --candidates 3 --require dam --require rain --ban mud --case title "
        "--no-grounding --no-well-formed --boost 0.1 --beam 2 --length-penalty 0.5 --max-tokens 30 "
        "--only-supported --passage 0:40 --batch-size 5 --bf16 --int8 --checker words --device cuda"
    )
    (style := tmp_path / "desk.toml").write_text('ban = ["slam"]')
    write(CORPUS, *flags.split(), "--style", style, "--slot", "seo", "--keyword", "dam")
    asked = Options(70, 9, 3, ["dam", "rain"], ["mud"], "title", False, False, 0.1, 2, 0.5, 30, True, [(0, 40)])
    asked = replace(asked, style={"ban": ["slam"]}, slots=["seo"], keyword="dam")
    assert all(asdict(asked)[field.name] != field.default for field in fields(Options))
    write(CORPUS)
    given = {"bf16": True, "int8": True, "checker": "words", "device": "cuda", "threads": None}
    usual = {"bf16": False, "int8": False, "checker": "auto", "device": "cpu", "threads": None}
    assert seen == [(5, given, asked), (3, given, asked), (8, usual, Options())]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--max-chars", 0], "max_chars must be"),
        (["--max-chars", 5, "--require", "Upper Arlen"], "require less or raise the limit"),
        (["--require", "dam", "--ban", "dams"], "is required but"),
        (["--boost", "nan"], "boost must be"),
        (["--only-supported", "--checker", "none"], "needs a checker"),
        (["--passage", "12"], "such as 120:340"),
        (["--case", "upper"], "--case"),
        (["--encoding", "utf-9"], "unknown encoding"),
        ([CORPUS, "missing.txt"], "missing.txt doesn't exist"),
        (["-", "-"], "read only once"),
    ],
)
def test_a_mistake_is_found_before_the_model_loads(arguments, message, monkeypatch):
    monkeypatch.delattr(Headliner, "load")
    run = write(*arguments, status=2)
    assert message in run.err
    assert run.out == ""


def test_the_records_before_a_bad_line_are_printed(gapped):
    gapped.write_text(gapped.read_text() + '{"article": 1, oops}\n')
    run = write(gapped, *LIMIT, status=2)
    assert run.out.splitlines() == [HEADLINES[0], "", HEADLINES[1]]
    assert "line 4" in run.err


@pytest.mark.parametrize("format", ["text", "jsonl", "csv"])
def test_an_id_cannot_drive_the_terminal(format, tmp_path):
    id = "a\x1b[2J\x9b\u202e\u2028\nb\ud83d"
    run = write(save_records(tmp_path / "in.jsonl", [{"id": id, "article": ""}]), "--format", format)
    assert all(line.isprintable() for line in (run.out + run.err).replace("\r\n", "\n").split("\n"))
    assert "a\\u001b[2J" in run.out + run.err
    if format == "jsonl":
        assert json_lines(run.out)[0]["id"] == id


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r1", " \n=1", "＝1", "-5 degrees"])
def test_a_would_be_formula_stays_text(text):
    assert cell(text) == "'" + text


@pytest.mark.parametrize(
    ("value", "text"),
    [(-5, "-5"), ("-1,200.5", "-1,200.5"), (-1e-9, "-1e-09"), ("a=b", "a=b"), (None, ""), (["é"], '["é"]')],
)
def test_other_cells_are_left_alone(value, text):
    assert cell(value) == text


def test_write_imports_nothing_for_training_or_serving_and_a_refusal_not_even_the_engine():
    script = """
import sys
from headgen_plugin import UserError
from headgen_plugin.cli import app
try:
    app(["write", "--max-chars", "0"], standalone_mode=False)
except UserError:
    print("onnxruntime" in sys.modules, flush=True)
app(["write", "--model", "fast"], standalone_mode=False)
print(sorted({"fairseq", "fastapi", "gensim", "onnxruntime", "torch", "transformers"} & set(sys.modules)))
"""
    run = subprocess.run([sys.executable, "-c", script], input=ARTICLES[0], capture_output=True, text=True, check=True)
    assert run.stdout.splitlines() == ["False", Headliner.load("fast").write(ARTICLES[0]).headline, "['onnxruntime']"]
