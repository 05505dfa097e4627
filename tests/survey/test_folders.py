"""`survey create` on folders that hold nothing but headlines."""

import json
from contextlib import chdir
from pathlib import Path

import pytest

from headgen_plugin.lab.survey.store import Survey
from tests.fairseq_layer.commands import headgen
from tests.workdirs import RECORDS, SYSTEMS, write_headlines

CORPUS = [
    {"id": "a", "article": "A storm shut 12 roads.", "headline": "Storm shuts 12 roads"},
    {"id": "b", "article": " ", "headline": "No text"},
    {"id": "c", "article": "The café reopened.", "headline": "Café reopens"},
]
ONE, TWO = ["12 roads shut", "", "Café is back"], ["Storm hits", "", "#cafe opens"]


def write_corpus(records):
    Path("test.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))


@pytest.fixture(autouse=True)
def files(tmp_path):
    with chdir(tmp_path):
        write_corpus(CORPUS)
        write_headlines(Path("work/one/test.hyp"), ONE)
        write_headlines(Path("work/two/test.hyp"), TWO)
        yield


def create(*arguments, out="survey.db"):
    """Each article's headlines, by its id and their system."""
    headgen("survey", "create", *arguments, "--out", out)
    survey, found = Survey(Path(out)), {}
    for number, _ in (headline for task in survey.tasks("Ann") for headline in task.headlines):
        survey.answer("Ann", number, "relevance", 5)
    for answer in survey.answers():
        found.setdefault(answer.article_id, {})[answer.system] = answer.text
    return found


@pytest.mark.parametrize("folders", [["work"], ["work/one", "work/two"]])
def test_each_article_gets_its_own_headlines(folders):
    assert create(*folders, "--corpus", "test.jsonl") == {
        "a": {"reference": "Storm shuts 12 roads", "one": ONE[0], "two": TWO[0]},
        "c": {"reference": "Café reopens", "one": ONE[2], "two": TWO[2]},
    }


def test_files_saved_on_windows_and_a_choice_of_systems():
    Path("test.csv").write_bytes("key;story;hed\r\nc;The café reopened.;Café reopens\r\n".encode("cp1252"))
    Path("work/one/test.hyp").write_bytes("Café is back\r\n\r\n".encode("cp1252"))
    reading = "--encoding", "cp1252", "--article-column", "story", "--headline-column", "hed", "--id-column", "key"
    assert create("work", "--corpus", "test.csv", *reading, "--system", "one", "--system", "lead") == {
        "c": {"reference": "Café reopens", "one": "Café is back", "lead": "The café reopened."}
    }


def test_a_system_with_masked_digits_does_not_stand_out():
    write_headlines(Path("work/two/test.hyp"), ["Storm hits ## roads", "", "Café opens"])
    shown = create("work", "--corpus", "test.jsonl")["a"]
    assert shown == {"reference": "Storm shuts ## roads", "one": "## roads shut", "two": "Storm hits ## roads"}


def test_a_corpus_without_headlines_gives_no_reference():
    write_corpus({"id": record["id"], "article": record["article"]} for record in CORPUS)
    assert create("work", "--corpus", "test.jsonl")["a"] == {"one": ONE[0], "two": TWO[0]}


def test_the_corpus_gives_the_survey_that_its_data_directory_gives(work_dir):
    """So `report --survey` takes it, once there is a data directory."""
    write_corpus(RECORDS)
    for name, headlines in SYSTEMS.items():
        write_headlines(Path("bare", name, "test.hyp"), headlines)
    assert create("bare", "--corpus", "test.jsonl") == create(work_dir, out="prepared.db")
    assert Survey(Path("survey.db")).tasks("Ann") == Survey(Path("prepared.db")).tasks("Ann")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("work", "with --corpus FILE"),
        ("work/one work/two", "with --corpus FILE"),
        ("work test.jsonl", "--corpus"),
        ("work/one/test.hyp --corpus test.jsonl", "isn't a folder"),
        ("work/one work/one --corpus test.jsonl", "the name one is taken"),
        (". --corpus test.jsonl", "has no test.hyp"),
        ("work --corpus test.jsonl --corpus test.jsonl", "has 3 lines but test.jsonl, test.jsonl has 6 articles"),
        ("work --corpus test.jsonl --system three", "choose from lead, one, two"),
    ],
)
def test_a_mistake_is_refused_with_its_remedy(arguments, message):
    assert message in headgen("survey", "create", *arguments.split(), "--out", "survey.db", status=2).errors
    assert not Path("survey.db").exists()
