from itertools import count, islice

import pytest
import torch

from headgen_plugin import Headliner, UserError
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.stages import notices
from headgen_plugin.lab.adapter import Ensemble
from headgen_plugin.lab.nn.precision import warn_if_bf16_is_slow
from tests.bundle.stored import ARTICLES, BUNDLE, HEADLINES, headliner, headlines
from tests.tiers import slow_except


@pytest.mark.parametrize("grounding", [True, False])
def test_an_empty_article_keeps_its_place(grounding):
    options = {"max_chars": 50, "grounding": grounding}
    first, *empty, last = headliner().write_many([ARTICLES[0], "", "  \n\t ", "...", "\ufeff", ARTICLES[1]], **options)
    assert [first.headline, last.headline] == headlines(headliner(), ARTICLES[:2], **options)
    found = [(each.id, each.headline, each.candidates, each.warnings) for each in empty]
    assert found == [(number, "", [], [notices.EMPTY]) for number in "2345"]


def test_a_50_000_word_article_is_cut_at_a_sentence_end_and_flagged():
    sentence = "The council of Tarnwick voted to close the old bridge."
    long = " ".join([sentence] * 5000)
    assert len(long.split()) == 50_000
    results = list(headliner().write_many([ARTICLES[0], long, ARTICLES[1]], max_chars=50))
    assert [notices.CUT in result.warnings for result in results] == [False, True, False]
    assert [results[0].headline, results[2].headline] == HEADLINES[:2]
    assert results[1].headline
    assert set(headliner().requests([Article("1", long)])[0].article.sentences) == {sentence}


def test_10_mb_without_a_space_is_cut_and_flagged():
    assert notices.CUT in headliner().write("x" * 10_000_000, max_tokens=8).warnings


@pytest.mark.parametrize("size", slow_except([1, 3], 1))
def test_the_batch_size_changes_nothing(size):
    assert headlines(headliner(), max_chars=50, batch_size=size) == HEADLINES


def test_write_many_reads_one_batch_at_a_time():
    numbers = count()
    results = headliner().write_many((ARTICLES[number % 8] for number in numbers), batch_size=2)
    assert [result.id for result in islice(results, 3)] == ["1", "2", "3"]
    assert next(numbers) == 4


def test_the_articles_before_a_bad_one_get_their_headlines():
    results = headliner().write_many([*ARTICLES[:2], float("nan")], max_chars=50)
    assert [next(results).headline, next(results).headline] == HEADLINES[:2]
    with pytest.raises(UserError, match="article 3 is float"):
        next(results)


@pytest.mark.parametrize(
    ("articles", "options", "message"),
    [
        ("One article.", {}, "use write for one"),
        ([], {"max_char": 60}, "there is no option max_char; choose from max_chars"),
        ([], {"max_chars": 0}, "max_chars must be"),
        ([], {"batch_size": 0}, "batch_size must be"),
    ],
)
def test_a_bad_call_fails_before_it_is_iterated(articles, options, message):
    with pytest.raises(UserError, match=message):
        headliner().write_many(articles, **options)


@pytest.mark.parametrize("name", ["require", "ban"])
def test_a_phrase_in_a_broken_encoding_is_refused(name):
    """This is how Python passes on an argument's bytes when they aren't in the locale's encoding."""
    with pytest.raises(UserError, match="use a UTF-8 locale"):
        headliner().write(ARTICLES[3], **{name: ["Jo\udce3o"]})


def test_loading_leaves_the_random_state_alone():
    before = torch.get_rng_state()
    Headliner.load(BUNDLE)
    assert torch.get_rng_state().equal(before)


def test_bf16_gives_nearly_the_same_scores():
    exact, rough = (
        [result.candidates[0].score for result in model.write_many(ARTICLES, max_chars=50)]
        for model in (headliner(), Headliner.load(BUNDLE, bf16=True))
    )
    assert rough != exact
    assert sorted(abs(first - second) for first, second in zip(exact, rough, strict=True))[4] < 0.03


@pytest.mark.parametrize("native", [True, False])
def test_bf16_warns_only_on_a_cpu_that_lacks_it(native, monkeypatch, caplog):
    monkeypatch.setattr(torch.ops.mkldnn, "_is_mkldnn_bf16_supported", lambda: native)
    warn_if_bf16_is_slow.cache_clear()
    Headliner.load(BUNDLE, bf16=True)
    assert ("no bfloat16" in caplog.text) != native


@pytest.mark.slow
def test_a_batch_that_outgrows_its_memory_is_split_with_the_same_results(monkeypatch):
    rows, step = [], Ensemble.step
    monkeypatch.setattr(Ensemble, "step", lambda self, *given: rows.append(len(given[1])) or step(self, *given))
    widest = []
    for budget in None, 300_000, 1:
        rows.clear()
        assert headlines(Headliner.load(BUNDLE, search_bytes=budget)) == HEADLINES
        widest.append(max(rows))
    assert widest[0] == 40
    assert widest[0] > widest[1] > widest[2]
