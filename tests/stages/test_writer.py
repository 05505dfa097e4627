"""Check, then rank: which proposals are checked, and which becomes the headline."""

import pytest

from headgen_plugin import Headliner, UserError
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Passage, Pool, Proposal
from headgen_plugin.desk.stages.rank import rank
from headgen_plugin.desk.stages.read import read
from headgen_plugin.desk.stages.results import Check
from headgen_plugin.desk.stages.writer import check
from tests.fairseq_layer.commands import examples

STORY = "The mayor of Eskby will not face bribery charges, prosecutors said.\n\nThe harbour reopened on Friday."


class Scripted:
    """A checker whose support for a headline is the number that it spells."""

    def __init__(self):
        self.asked = []

    def check_readings(self, pairs, effort):
        self.asked += [float(text) for _, text in pairs]
        verdicts = ("supported" if float(text) >= 0.7 else "unsupported" for _, text in pairs)
        return [
            Check("", text, verdict, float(text), "model") for (_, text), verdict in zip(pairs, verdicts, strict=True)
        ]


def ranked(supports, fixed=3, confidence=-0.1, **settings):
    pool = Pool([Proposal(str(support), -0.1 * place, confidence) for place, support in enumerate(supports)], fixed)
    passage, checker, options = Passage(read(Article("a", STORY)), [0]), Scripted(), Options(**settings)
    [checks] = check(checker, [passage], [pool], options, Effort())
    return rank(passage, pool, checks, options), checker.asked


def codes(result):
    return [warning.partition(":")[0] for warning in result.warnings]


@pytest.mark.parametrize(
    ("supports", "headline", "asked", "warnings"),
    [
        ([0.8, 0.99, 0.1], "0.8", [0.8], ["low_confidence"]),
        ([0.1, 0.996, 0.999], "0.996", [0.1, 0.996], []),
        ([0.69, 0.71, 0.95], "0.95", [0.69, 0.71, 0.95], ["low_confidence"]),
        ([0.69, 0.71, 0.2], "0.69", [0.69, 0.71, 0.2], ["unsupported"]),
        ([0.1, 0.2, 0.3, 0.99], "0.1", [0.1, 0.2, 0.3], ["unsupported"]),
    ],
)
def test_it_goes_down_the_fixed_pool_only_on_a_failure_and_reorders_on_a_margin(supports, headline, asked, warnings):
    result, found = ranked(supports)
    assert (result.headline, found, codes(result)) == (headline, asked, warnings)
    for count in range(2, len(supports) + 1):
        result, _ = ranked(supports, candidates=count)
        assert (result.headline, len(result.candidates)) == (headline, count)
        assert all(each.check.headline == each.text for each in result.candidates)


@pytest.mark.parametrize(
    ("support", "confidence", "warnings"),
    [
        (0.999, -0.7, []),
        (0.999, -0.9, ["low_confidence"]),
        (0.99, -0.1, ["low_confidence"]),
        (0.1, -0.9, ["unsupported"]),
    ],
)
def test_a_supported_headline_is_flagged_if_the_writer_or_the_model_checker_hesitates(support, confidence, warnings):
    result, _ = ranked([support], fixed=1, confidence=confidence)
    assert codes(result) == warnings


def test_only_supported_withholds_a_headline_and_says_why():
    result, _ = ranked([0.1, 0.2, 0.3], only_supported=True)
    assert (result.headline, result.candidates, codes(result)) == ("", [], ["withheld", "unsupported"])
    result, _ = ranked([0.1, 0.9, 0.3, 0.8], only_supported=True, candidates=4)
    assert [each.text for each in result.candidates] == ["0.9", "0.8"]
    with pytest.raises(UserError, match="without a checker"):
        Headliner.load(checker="none").write(STORY, only_supported=True)


def test_without_grounding_the_model_s_choice_stands_with_its_warning():
    result, asked = ranked([0.1, 0.9], fixed=2, grounding=False)
    assert (result.headline, asked, codes(result)) == ("0.1", [0.1], ["unsupported"])


def test_fast_s_headline_depends_on_neither_the_candidates_nor_the_batch():
    headliner, articles = Headliner.load(), [STORY, *(record["article"] for record in examples("valid")[:4])]
    alone = [headliner.write(article).headline for article in articles]
    assert [result.headline for result in headliner.write_many(articles, candidates=8)] == alone


def test_a_chosen_passage_is_what_is_read_and_reported():
    headliner, start = Headliner.load(), STORY.index("The harbour")
    result = headliner.write(STORY, passage=[(start, start + 3)])
    assert (result.model, result.passage) == ("fast", [(start, len(STORY))])
    assert "harbour" in result.headline.lower()
    for wrong in [(5000, 5001)], [(3, 3)], [7]:
        with pytest.raises(UserError, match="passage"):
            headliner.write(STORY, passage=wrong)
