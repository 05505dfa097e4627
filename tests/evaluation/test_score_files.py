import gzip
import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from headgen_plugin.lab.evaluation.rouge import Rouge

EXCEPTIONS = Path(__file__).parent.parent / "fixtures" / "rouge" / "exceptions"
HYPOTHESES = ["Children visit café", "Ferry firm adds late boats to the isles as ticket sales pick up in a warm summer"]
FIRST = ["Child visits new café", "Warm summer lifts ferry sales"]
SECOND = ["School trip ends at café", "Ferry firm adds boats"]


def write(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return name


def corpus(name, headlines):
    records = ({"id": f"a{number}", "article": "Text.", "headline": each} for number, each in enumerate(headlines, 1))
    return write(name, map(json.dumps, records))


def expected(rouge, *columns):
    result = rouge.corpus(HYPOTHESES, list(zip(*columns, strict=True)))
    means = {metric: asdict(score) for metric, score in result.mean.items()}
    return {**means, "signature": rouge.signature, "items": 2, "empty_hypotheses": 0}


@pytest.mark.parametrize(
    ("options", "rouge"),
    [
        ([], Rouge()),
        (["--preset", "duc2004"], Rouge(byte_limit=75)),
        (["--unicode"], Rouge(unicode=True)),
        (["--exceptions", EXCEPTIONS], Rouge(exceptions=EXCEPTIONS)),
    ],
)
def test_the_command_equals_the_api(headgen, options, rouge):
    output = headgen("score", write("hyp", HYPOTHESES), write("a", FIRST), write("b", SECOND), "--json", *options)
    assert json.loads(output) == expected(rouge, FIRST, SECOND)


@pytest.mark.parametrize(
    "references",
    [
        ["both.jsonl"],
        ["no-suffix"],
        ["first.csv", "set/task1_ref1.txt"],
        ["named.csv", "--headline-column", "Hed", "--article-column", "copy", "second.tsv"],
        ["both.jsonl.gz"],
        ["first.jsonl", "set/task1_ref1.txt"],
        ["set"],
        ["set/input.txt"],
        ["set/task1_ref0.txt", "set/task1_ref1.txt"],
    ],
    ids=" ".join,
)
def test_every_form_of_reference_gives_one_result(headgen, references):
    for name in ("both.jsonl", "no-suffix"):
        corpus(name, zip(FIRST, SECOND, strict=True))
    Path("both.jsonl.gz").write_bytes(gzip.compress(Path("both.jsonl").read_bytes()))
    corpus("first.jsonl", FIRST)
    write("first.csv", ["Title;Body", *(f"{each};Text." for each in FIRST)])
    write("named.csv", ["title,hed,copy", *(f"Wrong,{each},Text." for each in FIRST)])
    write("second.tsv", ["copy\thed", *(f"Text.\t{each}" for each in SECOND)])
    Path("set").mkdir()
    for name, lines in {"input": ["One.", "Two."], "task1_ref0": FIRST, "task1_ref1": SECOND}.items():
        write(f"set/{name}.txt", lines)
    output = headgen("score", write("hyp", HYPOTHESES), *references, "--json")
    assert json.loads(output) == expected(Rouge(), FIRST, SECOND)


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (("\ufeff" + "\r\n".join(FIRST) + "\r\n").encode(), "utf-8"),
        ("\n".join(FIRST).encode(), "utf-8"),
        ("\n".join([*FIRST, "", " ", ""]).encode(), "utf-8"),
        *(("\n".join(FIRST).replace(" ", space).encode(), "utf-8") for space in "\r\x85\u2028"),
        ("\n".join(FIRST).encode("cp1252"), "cp1252"),
    ],
)
def test_only_a_line_feed_ends_an_item(headgen, content, encoding):
    Path("hyp").write_text("\n".join(HYPOTHESES), encoding=encoding)
    Path("ref").write_bytes(content)
    output = headgen("score", "hyp", "ref", "--json", "--unicode", "--encoding", encoding)
    assert json.loads(output) == expected(Rouge(unicode=True), FIRST)


def test_an_empty_hypothesis_scores_zero_and_is_counted(headgen):
    files = write("hyp", ["Dam bursts", ""]), write("ref", ["Old dam bursts again", "Port shuts"])
    lines = headgen("score", *files).splitlines()
    assert [line.split() for line in lines[:2]] == [
        ["Recall", "Precision", "F1"],
        ["ROUGE-1", "25.00", "50.00", "33.33"],
    ]
    assert lines[4:] == ["Items: 2. Empty hypotheses, scored 0: 1.", f"Signature: {Rouge().signature}"]


def test_a_blank_reference_line_does_not_dilute_precision(headgen):
    output = headgen("score", write("hyp", ["Dam bursts"]), write("a", ["Dam bursts"]), write("b", [" "]), "--json")
    assert json.loads(output)["rouge1"]["precision"] == 100


def test_a_brace_or_half_an_emoji_is_only_punctuation(headgen):
    output = headgen("score", write("hyp", ["{Dam} bursts"]), corpus("ref.jsonl", ["Dam bursts \ud83d"]), "--json")
    assert json.loads(output)["rouge2"]["f1"] == 100


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hyp", "hyp", "three"], "hyp has 2 lines but three has 3 items"),
        (["three", "gap.jsonl"], "three has 3 lines but gap.jsonl has 2 items"),
        (["hyp", "gap", "gap.jsonl"], "Item 2 has no reference (gap, line 2; gap.jsonl, id a2)"),
        (["gap", "one"], "gap has 2 lines but one has 1 items"),
        (["one", "gap.jsonl"], "one has 1 lines but gap.jsonl has 2 items"),
        (["gap.jsonl", "hyp"], "gap.jsonl holds JSON"),
        (["hyp", "table.csv"], "table.csv: no article column"),
        (["table.csv", "hyp"], "table.csv isn't plain text"),
        (["empty", "empty"], "empty is empty"),
        (["hyp", "lost/ref"], "lost/ref doesn't exist"),
        (["hyp", "latin"], "latin, line 1"),
    ],
)
def test_bad_input_is_refused(headgen, arguments, message):
    files = {"hyp": HYPOTHESES, "one": "a", "three": "abc", "gap": ["a", ""], "table.csv": ["1,a", "2,b"], "empty": []}
    for name, lines in files.items():
        write(name, lines)
    corpus("gap.jsonl", ["a", None])
    Path("latin").write_bytes("\n".join(FIRST).encode("cp1252"))
    assert message in headgen("score", *arguments, status=2)


@pytest.mark.slow
def test_the_real_command_warns_on_stderr_and_loads_no_torch(tmp_path):
    path = write(tmp_path / "russian", ["Мост закрыт"])
    command = [sys.executable, "-X", "importtime", "-m", "headgen_plugin", "score", path, path, "--json"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(result.stdout)["rouge1"]["f1"] == 0
    assert "--unicode" in result.stderr
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert imported & {"rouge_score", "torch", "fairseq", "gensim"} == {"rouge_score"}
