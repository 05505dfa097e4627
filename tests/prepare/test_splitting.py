from dataclasses import replace

import pytest

from headgen_plugin.desk.corpus.columns import Columns
from headgen_plugin.lab.prepare.directory import read_rows, records_file
from headgen_plugin.lab.prepare.job import UNSPLIT, Job
from headgen_plugin.lab.prepare.records import write_records
from headgen_plugin.lab.prepare.settings import PRESETS
from tests.prepare.running import corpus, prepare


def stories(count):
    return [{"id": str(n), "article": f"Port {n} shut.", "headline": f"Port {n} shuts"} for n in range(count)]


@pytest.fixture
def split(tmp_path):
    """Gives each split's ids, and the counts."""

    def run(records, held_out=None):
        sources = {UNSPLIT: [corpus(tmp_path / "all.jsonl", records)]}
        settings = replace(PRESETS["small"], held_out=held_out)
        counts = write_records(Job(sources, "utf-8", Columns(), settings, None, 1, tmp_path), tmp_path)
        return {name: [row["id"] for row in read_rows(tmp_path / records_file(name))] for name in counts}, counts

    return run


def test_a_twentieth_each_is_held_out_and_nothing_is_lost(split):
    ids, _ = split(stories(1000))
    assert 35 < len(ids["valid"]) < 65 and 35 < len(ids["test"]) < 65
    assert sorted(ids["train"] + ids["valid"] + ids["test"], key=int) == list(map(str, range(1000)))


def test_an_article_keeps_its_split_as_the_corpus_grows_and_is_reordered(split):
    before, _ = split(stories(200))
    after, _ = split(stories(400)[::-1])
    assert before == {name: [id for id in ids[::-1] if int(id) < 200] for name, ids in after.items()}


def test_the_hash_is_the_same_in_every_release(split):
    assert split(stories(100))[0]["test"] == ["27", "28", "34"]


def test_copies_of_a_story_share_a_split(split):
    copies = [{**story, "article": "  " + story["article"].upper(), "headline": "Again"} for story in stories(200)]
    for ids in split(stories(200) + copies)[0].values():
        assert ids[: len(ids) // 2] == ids[len(ids) // 2 :]


def test_held_out_sets_are_sampled_down_in_input_order_and_counted(split):
    whole, _ = split(stories(300))
    ids, counts = split(stories(300), held_out=4)
    assert ids["train"] == whole["train"]
    for name in "valid", "test":
        assert ids[name] == [id for id in whole[name] if id in ids[name]]
        assert (len(ids[name]), counts[name]["dropped"]) == (4, {"not_sampled": len(whole[name]) - 4})


def test_three_articles_give_all_three_splits(tmp_path):
    data = prepare(tmp_path / "data", corpus(tmp_path / "all.jsonl", [*stories(3), {"article": ""}])).data
    assert [data.size(name) for name in ("train", "valid", "test")] == [1, 1, 1]
