"""Plain headlines: which of a model's are taken for splices, and what stands in. The sentences are model-written."""

import json
import shutil
from dataclasses import replace
from functools import cache

import pytest

from headgen_plugin import Headliner
from headgen_plugin.desk.bundle.folder import BUILT_IN, INDEX, Bundle
from headgen_plugin.desk.corpus.columns import Columns
from headgen_plugin.desk.output.job import WriteJob
from headgen_plugin.desk.stages.generate.plain import with_plain
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Pool, Proposal
from headgen_plugin.desk.syntax.tree import trees_of
from tests.bundle.stored import STORED

CAP = (
    "The Port Selwyn City Council on Monday declined to approve a 3% cap on annual rent increases, deadlocking 4-4 "
    "after five hours of public comment."
)
ATTACK = "An attack on the Arlen prison base was repelled by guards on Sunday, the army said."
BRIBERY = (
    "Mayor Glenn Hatcher will not face bribery charges over a paving contract, the district attorney said Wednesday."
)
MILLS = "Arden Mills, which employs 1,400 people, will cut 120 jobs at its Lakemont plant by June."
STRIKE = "Teachers will strike next month unless the council raises their pay."


@cache
def babbler():
    """A toy that knows eight headlines, and so always needs the fallback."""
    headliner = Headliner.load(STORED.with_name("v5") / "bundle")
    headliner.stages.generator.plain = True
    return headliner


def pool_of(article, proposal, confidence=-0.5):
    [tree] = trees_of(article.splitlines()[:1])
    return with_plain(
        Pool([Proposal(proposal, confidence, confidence)], 1), article, tree, Options(), lambda _: True
    ).proposals


def codes(result):
    return [warning.partition(":")[0] for warning in result.warnings if not warning.startswith("unknown_language")]


@pytest.mark.parametrize(
    ("sentence", "proposal", "sound"),
    [
        (MILLS, "Arden Mills to cut 120 jobs", True),
        (MILLS, "Arden Mills cuts 120 jobs", False),
        (MILLS, "Arden Mills to cut 1,400 people", False),
        (MILLS, "Arden Mills to cut", False),
        (ATTACK, "Attack on Arlen prison base repelled", True),
        (ATTACK, "Arlen prison base repelled", False),
        (BRIBERY, "Glenn Hatcher to face bribery charges", False),
        (STRIKE, "Teachers to strike next month", False),
    ],
)
def test_a_splice_is_told_from_a_sound_headline(sentence, proposal, sound):
    assert pool_of(sentence, proposal)[0].sound is sound


@pytest.mark.parametrize(
    ("article", "splice", "kept"),
    [
        (ATTACK, "Arlen prison base repelled", ["attack on", "repelled", ", army says"]),
        (BRIBERY, "Hatcher faces bribery charges", ["will not face", "attorney says"]),
        (STRIKE, "Teachers to strike", ["to strike", "unless council raises"]),
        ("The firm hid the fault for years, a former engineer claimed.", "Firm hid fault", ["engineer claims"]),
        ("Who will pay?\nThe council raised parking charges on Monday.", "Council parking pay", ["council raises"]),
    ],
)
def test_the_main_clause_keeps_its_subject_negation_condition_and_source(article, splice, kept):
    plain = pool_of(article, splice)[1]
    assert plain.plain
    assert [words for words in kept if words not in plain.text.lower()] == []


@pytest.mark.parametrize("article", ["...", "Why?", "Yes", "word " * 150, '"(, police said.', "Here"])
def test_text_without_a_clause_gives_no_plain_headline(article):
    assert [each.sound for each in pool_of(article, "Some words here")] == [False]


@pytest.mark.parametrize(
    ("proposal", "confidence", "stands"),
    [
        ("Arden Mills to cut 120 local jobs", -0.1, True),
        ("Arden Mills to cut 120 local jobs", -0.45, False),
        ("Lakemont boss sacks angry staff over June profits", -0.1, False),
    ],
)
def test_a_model_that_is_sure_may_depart_a_little_and_is_marked(proposal, confidence, stands):
    own, *others = pool_of(MILLS, proposal, confidence)
    assert (own.sound, own.reworded) == (stands, stands)
    assert others[0].plain  # In case the checker refuses it.


@pytest.mark.parametrize(
    ("sentence", "proposal", "stands"),
    [
        ("Police freed three of the 12 suspects on Monday.", "Police free three suspects", True),
        ("Police freed three of the 12 suspects on Monday.", "Police free 12 suspects", False),
        ("Police freed three of the 12 suspects on Monday.", "Police free three", False),
        ("Nine out of 40 schools failed the test.", "40 schools fail test", False),
    ],
)
def test_no_confidence_lets_a_share_lose_its_part_or_its_whole(sentence, proposal, stands):
    assert pool_of(sentence, proposal, -0.01)[0].sound == stands


def test_further_candidates_are_judged_too():
    texts = "Arden Mills to cut 120 jobs", "Lakemont boss sacks angry staff over June profits"
    pool = Pool([Proposal(text, -0.1, -0.1) for text in texts], fixed=1)
    judged = with_plain(pool, MILLS, trees_of([MILLS])[0], Options(), lambda text: True)
    assert [each.sound for each in judged.proposals[:2]] == [True, False]


def test_fast_keeps_a_negation_and_an_allegation_s_source():
    fast = Headliner.load()
    assert " declines to approve " in fast.write(CAP).headline
    alleged = fast.write("A treasurer stole £62,000 from a rowing club, prosecutors told a jury on Monday.")
    assert "prosecutors" in alleged.headline.lower()


def test_a_model_falls_back_and_warns_whatever_the_number_of_candidates():
    one, three = babbler().write(CAP), babbler().write(CAP, candidates=3)
    assert (
        one.headline == three.headline == "Port Selwyn City Council declines to approve 3% cap on annual rent increases"
    )
    assert (codes(one), one.candidates[0].check.verdict) == (["plain"], "supported")
    assert len(three.candidates) == 3


@pytest.mark.parametrize(
    ("options", "holds"),
    [
        ({"max_chars": 70}, lambda text: len(text) <= 70),
        ({"min_chars": 85}, lambda text: len(text) >= 85),
        ({"require": ["Monday"]}, lambda text: " Monday " in text),
        ({"ban": ["increase"]}, lambda text: "increase" not in text),
        ({"case": "title"}, lambda text: "Declines to Approve" in text),
        (
            {"style": {"spell": {"City Council": "CC"}}, "max_chars": 50},
            lambda text: " CC " in text and len(text) <= 50,
        ),
    ],
)
def test_a_plain_headline_keeps_the_guarantees(options, holds):
    result = babbler().write(CAP, **options)
    assert "plain" in codes(result)
    assert holds(result.headline)


def test_where_no_clause_fits_the_model_s_own_stands_with_a_warning():
    result = babbler().write(CAP, max_chars=25)
    assert 0 < len(result.headline) <= 25
    assert "spliced" in codes(result)


def test_a_bundle_stored_without_the_key_writes_as_it_did(tmp_path):
    folder = shutil.copytree(BUILT_IN / "fast", tmp_path / "stored")
    index = json.loads((folder / INDEX).read_text())
    del index["plain"]
    (folder / INDEX).write_text(json.dumps(index))
    marks = {"plain", "reworded", "spliced"}
    for model, marked in (folder, False), ("fast", True):
        found = Headliner.load(model).write(CAP, max_chars=25, candidates=3).candidates
        assert any(marks.intersection(codes(each)) for each in found) is marked
    assert Bundle(folder).fingerprint == Bundle("fast").fingerprint_without_plain != Bundle("fast").fingerprint


def test_a_run_that_began_without_plain_headlines_ends_without():
    job = WriteJob((), "utf-8", Columns(), "fast", False, 16, Options())
    earlier = replace(job, plain=False).description()
    resumed = job.resuming(earlier)
    assert resumed.description() == earlier != job.description()
    assert (resumed.selects, resumed.plain, job.resuming(job.description()).plain) == (True, False, True)
