"""fairseq-generate and fairseq-interactive, with fairseq's generator and with headgen's search."""

import math
import re
from argparse import Namespace
from functools import cache, partial

import pytest
import torch
from fairseq.utils import post_process_prediction

from headgen_plugin import Headliner
from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.desk.text.segmenting import segment
from headgen_plugin.lab.nn.batch import collate
from headgen_plugin.tasks.dual_source import DualSourceTask
from tests.fairseq_layer.commands import TINY, fairseq, generate, interactive, train
from tests.fairseq_layer.corpora import EMPTY, news_test_set
from tests.nn.networks import previous
from tests.tiers import slow_except

ARTICLES = [record["article"] for record in news_test_set()]
PLAIN = {"grounding": False, "well_formed": False, "max_tokens": 16}
OWN_SEARCH = ("--boost", 0)


@pytest.fixture(scope="module")
def run(news_data, news_checkpoint):
    """Several tests begin with the same line, which runs once."""
    return cache(partial(generate, news_data, news_checkpoint))


@pytest.fixture(scope="module")
def plain(run):
    return run("--batch-size", 8)


@pytest.fixture(scope="module")
def headliner(news_bundle):
    return Headliner.load(news_bundle)


def written(items):
    return [item for index, item in enumerate(items) if index != EMPTY]


def test_13_articles_in_batches_of_8_give_13_headlines_in_order(plain, headliner):
    assert written(plain.headlines) == [headliner.write(article, **PLAIN).headline for article in written(ARTICLES)]
    assert [bool(headline) for headline in plain.headlines] == [index != EMPTY for index in range(13)]
    assert len(set(plain.headlines)) > 6
    assert plain.lines("S")[12] == [["Škoda will build a factory in Łódź next year."]]
    assert plain.lines("T")[12] == [["Škoda to build factory in Łódź"]]


@pytest.mark.parametrize("flags", slow_except(["--beam 3", "--unnormalized", "--beam 2 --lenpen 2"], 0))
def test_the_plain_search_equals_fairseq_s_generator(run, flags):
    theirs, ours = run(*flags.split()), run(*flags.split(), *OWN_SEARCH)
    assert ours.headlines == theirs.headlines
    assert ours.scores == pytest.approx(theirs.scores, abs=1e-4)


@pytest.mark.slow
def test_an_untrained_model_s_stray_subwords_read_the_same_in_both_searches(news_data, baseline):
    theirs = generate(news_data, baseline, "--beam", 2)
    assert generate(news_data, baseline, "--beam", 2, *OWN_SEARCH).headlines == theirs.headlines


@pytest.mark.parametrize(
    ("flags", "options"),
    slow_except(
        [
            ((), {}),
            (
                ("--grounding", "--well-formed", "--max-chars", 40, "--min-chars", 15, "--case", "title"),
                {"grounding": True, "well_formed": True, "max_chars": 40, "min_chars": 15, "case": "title"},
            ),
            (
                ("--require=Łódź, it's", "--ban=to", "--ban=in", "--boost", 0.5, "--candidates", 2, "--beam", 2),
                {"require": ["Łódź, it's"], "ban": ["to", "in"], "boost": 0.5, "candidates": 2, "beam": 2},
            ),
        ],
        1,
    ),
)
def test_the_api_and_both_commands_agree(flags, options, run, plain, headliner, news_data, news_checkpoint, tmp_path):
    results = headliner.write_many(ARTICLES, **PLAIN | options)
    expected = [[candidate.text for candidate in result.candidates] or [""] for result in results]
    expected[EMPTY] = [""]
    assert ([texts[0] for texts in expected] == plain.headlines) == (not options)
    typed = interactive(news_data, news_checkpoint, ARTICLES, tmp_path, *flags, "--buffer-size", 7, "--batch-size", 3)
    for output in run(*flags), typed:
        assert [[text for _, text in lines] for lines in output.lines()] == expected


@pytest.mark.parametrize("flags", slow_except(["--post-process sentencepiece", "--post-process", "--num-workers 1"], 0))
def test_flags_that_leave_the_headlines_alone(run, plain, flags):
    output = run("--batch-size", 8, *flags.split())
    assert output.headlines == plain.headlines
    assert output.lines("S") == plain.lines("S")


@pytest.mark.parametrize("post_process", [None, "sentencepiece"])
def test_two_articles_with_the_same_tokens_keep_their_own_spellings(post_process, t5_news_data):
    task = DualSourceTask(Namespace(data=str(t5_news_data), post_process=post_process))
    headlines = ["Talks in Ḥalab", "Talks in Ḫalab"]
    first, second = (task.detokenizer.hypothesis(headline, 0.0)["tokens"] for headline in headlines)
    assert first.tolist() == second.tolist()
    lines = [
        post_process_prediction(tokens.int().cpu(), "", None, None, task.target_dictionary, post_process)[1]
        for tokens in (first, second)
    ]
    assert list(map(task.build_bpe(None).decode, lines)) == headlines
    assert task.build_bpe(None).decode(str(lines[0])) not in headlines  # As the same text in an S- or T- line.


def test_sampling_follows_the_seed(news_data, news_checkpoint):
    flags = ("--sampling", "--beam", 1, "--temperature", 0.9)
    first, again, other = (generate(news_data, news_checkpoint, *flags, "--seed", seed).headlines for seed in (1, 1, 2))
    assert first == again != other


def test_a_diverse_beam_starts_its_groups_differently(run):
    output = run("--beam", 3, "--nbest", 3, "--diverse-beam-groups", 3, "--diverse-beam-strength", 100)
    assert [len({pieces.split()[0] for _, pieces in lines}) for lines in written(output.lines("H"))] == [3] * 12


@pytest.mark.slow
def test_an_ensemble_of_different_architectures(news_data, news_checkpoint, plain, tmp_path):
    train(news_data, "sent2vec_word2vec", tmp_path, *TINY, "--max-update", 1, "--disable-validation")
    both = f"{news_checkpoint}:{tmp_path / 'checkpoint_last.pt'}"
    theirs, ours = generate(news_data, both), generate(news_data, both, *OWN_SEARCH)
    assert ours.headlines == theirs.headlines
    assert ours.scores == pytest.approx(theirs.scores, abs=1e-4)
    assert all(mixed < alone for mixed, alone in written(zip(theirs.scores, plain.scores, strict=True)))
    assert "leave out --print-alignment" in generate(news_data, both, "--print-alignment", status=2).errors


def test_score_reference_gives_the_network_s_log_probabilities(run, headliner, news_data):
    output, subwords = run("--score-reference"), TextPipeline(news_data).subwords
    for index in 0, 12:
        [[_, pieces]], [[scores]] = output.lines("H")[index], output.lines("P")[index]
        tokens = [subwords.pieces.index(piece) for piece in pieces.split()]
        assert subwords.decode(tokens).lower() == news_test_set()[index]["headline"].lower()
        sources = collate(headliner.pipeline.inputs([segment(ARTICLES[index]).sentences]))
        with torch.no_grad():
            log_probs = headliner.network(sources, previous([tokens])).log_probs[0]
        expected = log_probs[range(len(tokens) + 1), [*tokens, subwords.end]] / math.log(2)
        assert list(map(float, scores.split())) == pytest.approx(expected.tolist(), abs=1e-3)


@pytest.mark.parametrize("flags", [(), ("--score-reference",)])
def test_alignments_point_at_the_most_attended_subword(run, headliner, flags):
    output, pipeline = run("--print-alignment", *flags), headliner.pipeline
    for index in 0, 12:
        [[_, pieces]], [[pairs]] = output.lines("H")[index], output.lines("A")[index]
        tokens = [pipeline.subwords.pieces.index(piece) for piece in pieces.split()]
        sources = collate(pipeline.inputs([segment(ARTICLES[index]).sentences]))
        with torch.no_grad():
            attention = headliner.network(sources, previous([tokens])).weights[0][0, :-1, :-1]
        assert pairs.split() == [f"{source}-{target}" for target, source in enumerate(attention.argmax(1).tolist())]


def test_bf16_changes_the_scores_a_little(run):
    exact, rough = (run("--score-reference", *flags).scores for flags in ((), ("--bf16",)))
    assert rough != exact
    assert rough == pytest.approx(exact, rel=0.05)


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        ("--constraints", "use --require"),
        ("--no-repeat-ngram-size 2", "use --well-formed"),
        ("--retain-dropout", "use --sampling"),
        ("--max-chars 40 --sampling --beam 1", "--sampling needs fairseq's generator and --max-chars"),
        ("--grounding --unkpen 3", "--unkpen needs fairseq's generator and --grounding"),
        ("--max-chars 5 --require Estervale", "raise the limit"),
        ("--gen-subset dev", "has no dev split"),
        ("--path nowhere.pt", "no checkpoint nowhere.pt"),
        ("--post-process wordpiece", "--post-process sentencepiece"),
    ],
)
def test_a_bad_line_is_refused(run, flags, remedy):
    output = run(*flags.split(), status=2)
    assert remedy in output.errors
    assert output.headlines == []


@pytest.mark.slow
@pytest.mark.parametrize("command", ["generate", "interactive"])
def test_a_missing_task_is_named(command, news_data, news_checkpoint):
    errors = fairseq(command, news_data, "--path", news_checkpoint, status=2).errors
    assert re.fullmatch(r"headgen: .* add --task dual_source\n", errors)


@pytest.mark.slow
def test_a_checkpoint_of_other_data_is_refused(topic_data, news_checkpoint):
    assert (
        f"{news_checkpoint} was trained with other subwords" in generate(topic_data, news_checkpoint, status=2).errors
    )


@pytest.mark.slow
def test_ablations_reach_both_searches_whatever_the_batch(news_data, news_checkpoint):
    def scores(*flags):
        return generate(news_data, news_checkpoint, "--beam", 2, *flags).scores

    ablated = scores("--ablate-vectors", "other")
    assert ablated != pytest.approx(scores(), abs=1e-3)
    assert ablated == pytest.approx(scores("--ablate-vectors", "other", "--candidates", 1, "--batch-size", 2), abs=1e-3)
