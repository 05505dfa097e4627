import json
from pathlib import Path

import pytest


def score_file(name, base=10, **changes):
    figures = {
        metric: {"recall": base + offset, "precision": base + offset + 1, "f1": base + offset + 0.456}
        for metric, offset in {"rouge1": 20, "rouge2": 0, "rougeL": 10}.items()
    }
    Path(name).write_text(json.dumps({**figures, "signature": "bytes:all", "items": 8, **changes}))
    return name


def cells(line):
    return [cell.strip() for cell in line.strip("|").split(" | ")]


def test_rows_keep_their_order_and_columns_are_recall_precision_f1(headgen):
    output = headgen("table", "--title", "Results", f"z={score_file('lr=1')}", f"a|b={score_file('b', 2)}")
    title, _, header, rule, first, second, _, signature = output.splitlines()
    assert title == "### Results"
    assert cells(header)[:5] == ["Model", "ROUGE-1 R", "ROUGE-1 P", "ROUGE-1 F1", "ROUGE-2 R"]
    assert [cell.strip("-") for cell in cells(rule)] == ["", *":" * 9]
    assert cells(first) == ["z", "30.00", "31.00", "30.46", "10.00", "11.00", "10.46", "20.00", "21.00", "20.46"]
    assert cells(second)[:2] == [r"a\|b", "22.00"]
    assert signature == "Signature: `bytes:all`"


def test_it_reads_what_score_writes(headgen):
    Path("hyp").write_text("dam bursts\n")
    Path("ref").write_text("old dam bursts again\n")
    Path("score.json").write_text(headgen("score", "hyp", "ref", "--json"))
    assert cells(headgen("table", "ours=score.json").splitlines()[2])[:4] == ["ours", "50.00", "100.00", "66.67"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("b=cut", "a: bytes:all\n  b: bytes:75"),
        ("b=larger", "a: 8 items, b: 500 items"),
        ("a=good", "Two rows are named 'a'"),
        ("good", "not NAME=FILE"),
        ("b=partial", "partial is not a score file (rouge2.precision"),
        ("b=text", "text is not a score file"),
        ("b=wide", "wide is not a score file (it is not UTF-8)"),
        ("b=lost", "lost"),
    ],
)
def test_rows_that_do_not_belong_are_refused(headgen, row, message):
    score_file("cut", signature="bytes:75")
    score_file("larger", items=500)
    score_file("partial", rouge2={})
    Path("text").write_text("ROUGE-1 30.00\n")
    Path("wide").write_text("{}", encoding="utf-16")
    assert message in headgen("table", f"a={score_file('good')}", row, status=2)
