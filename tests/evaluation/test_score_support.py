import json
from pathlib import Path

import pytest

from headgen_plugin.desk.stages.check.checker import Checker
from tests.workdirs import write_headlines

TEXT = "The council in Dunmore approved 12 new homes on Monday. Work will start in May."
TRUE, FALSE = "Dunmore council approves 12 new homes", "Dunmore council approves 40 new homes"


@pytest.fixture
def files(headgen):
    Path("test.jsonl").write_text((json.dumps({"article": TEXT, "headline": TRUE}) + "\n") * 12)
    write_headlines(Path("old.hyp"), [FALSE] * 9 + [TRUE] * 3)
    write_headlines(Path("new.hyp"), [TRUE] * 12)
    write_headlines(Path("references.txt"), [TRUE] * 12)


def test_score_gives_the_share_with_its_signature_and_table_shows_it(headgen, files):
    printed = headgen("score", "old.hyp", "test.jsonl", "--support", "--checker", "words")
    assert "Supported: 25.00% [" in printed and f"Signature: {Checker.load('words').signature}" in printed
    assert "support" not in json.loads(headgen("score", "old.hyp", "test.jsonl", "--json"))
    for name in "old", "new":
        Path(name).write_text(
            headgen("score", f"{name}.hyp", "references.txt", "test.jsonl", "--checker=words", "--json")
        )
    header, _, old, new, *_ = headgen("table", "old=old", "new=new").splitlines()
    assert [row.split("|")[-2].strip() for row in (header, old, new)] == ["Supported, %", "25.00", "100.00"]
    Path("new").write_text(Path("new").read_text().replace("checker:words", "checker:model"))
    assert "different checkers" in headgen("table", "old=old", "new=new", status=2)


def test_two_files_get_a_paired_test(headgen, files):
    arguments = "score", "old.hyp", "test.jsonl", "--compare", "new.hyp", "--checker", "words"
    estimate = json.loads(headgen(*arguments, "--json"))["support"]["systems"]["new.hyp"]
    # Nine articles differ, all one way, and 2 of their 2 ** 9 patterns of signs do that.
    assert (estimate["difference"], estimate["p"]) == (75, pytest.approx(2 / 2**9, abs=0.002))
    assert "### Supported headlines" in headgen(*arguments)


def test_references_without_articles_are_refused(headgen, files):
    assert "--support needs the articles" in headgen("score", "old.hyp", "references.txt", "--support", status=2)
