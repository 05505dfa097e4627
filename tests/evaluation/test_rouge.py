import json
import shutil
from dataclasses import astuple
from pathlib import Path

import pytest

from headgen_plugin.errors import UserError
from headgen_plugin.lab.evaluation.rouge import Rouge, Score

FIXTURES = Path(__file__).parent.parent / "fixtures" / "rouge"
PAIRS, PERL = (
    [json.loads(line) for line in (FIXTURES / name).read_bytes().splitlines()] for name in ("pairs.jsonl", "perl.jsonl")
)
SCORERS = {
    "gigaword": Rouge(),
    "duc2004": Rouge.preset("duc2004"),
    "exceptions": Rouge.preset("gigaword", exceptions=FIXTURES / "exceptions"),
}


@pytest.mark.parametrize(("pair", "perl"), list(zip(PAIRS, PERL, strict=True)), ids=[pair["about"] for pair in PAIRS])
def test_each_item_equals_perl(pair, perl):
    for setting, rouge in SCORERS.items():
        scores = rouge.score(pair["hypothesis"], pair["references"])
        assert scores.keys() == perl[setting].keys()
        for metric, score in scores.items():
            assert astuple(score) == pytest.approx(perl[setting][metric], abs=0.01), (setting, metric)


@pytest.mark.parametrize("setting", ["duc2004", "exceptions"])
def test_the_stored_pairs_tell_the_settings_apart(setting):
    assert sum(item[setting] != item["gigaword"] for item in PERL) >= 5


def test_a_corpus_is_the_plain_mean_and_an_empty_hypothesis_counts():
    result = Rouge().corpus(["dam bursts", " ", "mill"], [["dam bursts"], ["port shuts"], ["old mill burns down"]])
    assert [item["rouge1"] for item in result.items] == [Score(100, 100, 100), Score(0, 0, 0), Score(100, 25, 40)]
    assert astuple(result.mean["rouge1"]) == pytest.approx((200 / 3, 125 / 3, 140 / 3))
    assert result.empty_hypotheses == 1


@pytest.mark.parametrize(
    ("hypotheses", "references", "message"),
    [
        (["a", "b", "c"], [["a"]] * 4, "3 hypotheses.* 4 items"),
        (["a", "b"], [["a"], []], "Item 2 has no reference"),
        ([], [], "nothing to score"),
    ],
)
def test_a_corpus_that_cannot_be_scored_is_refused(hypotheses, references, message):
    with pytest.raises(UserError, match=message):
        Rouge().corpus(hypotheses, references)


def test_a_bare_string_is_not_read_as_one_reference_per_letter():
    with pytest.raises(TypeError, match="in a list"):
        Rouge().corpus(["dam bursts"], ["dam bursts"])


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Мост ЗАКРЫТ!", ["мост", "закрыт"]),
        ("Cafe\u0301 café", ["café", "café"]),
        ("東京でG7。", ["東", "京", "で", "g7"]),
        ("हिन्दी समाचार", ["हिन्दी", "समाचार"]),
        ("Ex-mayors’ rail_link", ["ex", "mayor", "rail", "link"]),
    ],
)
def test_unicode_tokens(text, tokens):
    assert Rouge(unicode=True).tokens(text) == tokens


def test_unicode_mode_drops_a_character_that_the_limit_cuts():
    assert Rouge(unicode=True, byte_limit=5).tokens("мост") == ["мо"]


@pytest.mark.parametrize(
    ("text", "unicode", "warned"),
    [
        ("Мост закрыт", False, True),
        ("Мост закрыт", True, False),
        ("Zoé Marr wins the “race of the year” — by 2 seconds", False, False),
    ],
)
def test_warns_when_much_text_is_discarded(caplog, text, unicode, warned):
    Rouge(unicode=unicode).corpus([text], [[text]])
    assert ("--unicode" in caplog.text) == warned


def test_the_signature_follows_the_settings_and_the_content_of_the_exception_list(tmp_path):
    folder = shutil.copytree(FIXTURES / "exceptions", tmp_path / "copy")
    assert Rouge(exceptions=folder).signature == SCORERS["exceptions"].signature
    (folder / "adv.exc").write_text("farther far\n")
    scorers = [*SCORERS.values(), Rouge(unicode=True), Rouge(exceptions=folder)]
    assert len({rouge.signature for rouge in scorers}) == len(scorers)


def test_bad_settings_are_refused(tmp_path):
    with pytest.raises(UserError, match="gigaword or duc2004"):
        Rouge.preset("duc")
    with pytest.raises(UserError, match="byte limit is 0"):
        Rouge(byte_limit=0)
    with pytest.raises(UserError, match=r"none of adj\.exc"):
        Rouge(exceptions=tmp_path)
    (tmp_path / "noun.exc").write_text("mice mouse\ngeese\n")
    with pytest.raises(UserError, match=r"noun\.exc, line 2"):
        Rouge(exceptions=tmp_path)
