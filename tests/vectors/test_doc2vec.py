import random
from dataclasses import replace

import numpy as np
import pytest

from headgen_plugin.desk.vectors.doc2vec import BATCH, MAX_WORDS, STEPS, Doc2Vec
from headgen_plugin.lab.vectors.doc2vec_training import WIDE, from_gensim, train_gensim

TOPICS = 8


def topic_sentences(count, seed):
    """Sentence i draws on topic i % TOPICS and on common words, both with skewed frequencies."""
    draw, weights = random.Random(seed), [1 / rank for rank in range(10, 110)]
    return [
        [
            f"{draw.choice(['common', index % TOPICS])}-{rank}"
            for rank in draw.choices(range(100), weights, k=draw.randint(10, 30))
        ]
        for index in range(count)
    ]


def unit(vectors):
    vectors = vectors.astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.fixture(scope="module")
def gensim_model():
    return train_gensim(topic_sentences(1200, seed=0), dim=32, epochs=20, min_count=3)


@pytest.fixture(scope="module")
def encoder(gensim_model):
    return from_gensim(gensim_model)


@pytest.fixture(scope="module")
def wide_model():
    return train_gensim(topic_sentences(600, seed=0), dim=WIDE + 44, epochs=60, min_count=3)


@pytest.fixture(scope="module")
def wide_encoder(wide_model):
    return from_gensim(wide_model)


@pytest.fixture(params=["encoder", pytest.param("wide_encoder", marks=pytest.mark.slow)])
def either(request):
    return request.getfixturevalue(request.param)


def gensim_mean(model, sentences, runs, **options):
    return np.mean([[model.infer_vector(words, **options) for words in sentences] for _ in range(runs)], axis=0)


def test_inference_gives_what_gensim_gives_on_average(gensim_model, encoder):
    sentences = topic_sentences(40, seed=1)
    theirs = gensim_mean(gensim_model, sentences, runs=20)
    ours = encoder.infer(sentences)
    cosines = unit(ours) @ unit(theirs).T
    assert np.diag(cosines).mean() > 0.98
    # Vectors that all pointed one way would pass that, but wouldn't each be nearest to their own sentence's.
    assert (cosines.argmax(1) == np.arange(40)).mean() > 0.9
    assert np.linalg.norm(ours) == pytest.approx(np.linalg.norm(theirs), rel=0.1)


@pytest.mark.slow
def test_wide_vectors_stay_close_to_gensims_with_their_few_noise_groups(wide_model, wide_encoder):
    sentences = topic_sentences(40, seed=1)
    theirs = gensim_mean(wide_model, sentences, runs=10)
    assert (unit(wide_encoder.infer(sentences)) * unit(theirs)).sum(1).mean() > 0.99


@pytest.mark.slow
def test_long_sentences_at_a_high_rate_do_not_overshoot(wide_model, wide_encoder):
    short, times = topic_sentences(10 * TOPICS, seed=4), 3
    sentences = [[word for words in short[topic::TOPICS] for word in words][:MAX_WORDS] for topic in range(TOPICS)]
    theirs = gensim_mean(wide_model, sentences, runs=5, epochs=times * wide_model.epochs)
    ours = replace(wide_encoder, total_rate=times * wide_encoder.total_rate).infer(sentences).astype(np.float32)
    assert (unit(ours) * unit(theirs)).sum(1).min() > 0.98
    assert np.linalg.norm(ours) == pytest.approx(np.linalg.norm(theirs), rel=0.15)


def test_the_series_between_exact_steps_costs_no_more_than_a_few_roundings(encoder):
    sentences = topic_sentences(40, seed=1)
    quick, exact = (encoder.infer(sentences, *steps).astype(np.float32) for steps in ([], [range(STEPS)]))
    assert (np.linalg.norm(quick - exact, axis=1) / np.linalg.norm(exact, axis=1)).max() < 0.005


def test_new_sentences_lie_nearest_to_their_topic(encoder):
    vectors = unit(encoder.infer(topic_sentences(160, seed=2)))
    nearest = (vectors @ vectors.T - 2 * np.eye(160)).argmax(1)
    assert (nearest % TOPICS == np.arange(160) % TOPICS).mean() > 0.9


def test_a_vector_does_not_depend_on_its_batch_or_on_earlier_calls(either):
    sentences = topic_sentences(10 * BATCH, seed=3)
    together = either.infer(sentences)
    np.testing.assert_array_equal(either.infer(sentences[::-1])[::-1], together)
    np.testing.assert_array_equal([either.infer([words])[0] for words in sentences[:40]], together[:40])


def test_unknown_words_are_skipped_and_alone_give_zeros(encoder):
    unknown, empty, known, mixed = encoder.infer([["qqq", "zzz"], [], ["0-1", "0-2"], ["0-1", "qqq", "0-2"]])
    assert not unknown.any() and not empty.any() and known.any()
    np.testing.assert_array_equal(mixed, known)
    assert encoder.infer([]).shape == (0, 32)


def test_a_page_without_a_full_stop_is_read_up_to_the_limit(encoder):
    page = [word for words in topic_sentences(400, seed=4)[::TOPICS] for word in words if word in encoder.rows]
    whole, start, same_topic, other = unit(encoder.infer([page, page[:MAX_WORDS], *topic_sentences(2, seed=5)]))
    np.testing.assert_array_equal(whole, start)
    assert whole @ same_topic > whole @ other


def test_a_saved_encoder_gives_the_same_vectors(either, tmp_path):
    either.save(tmp_path)
    sentences = topic_sentences(5, seed=6)
    np.testing.assert_array_equal(Doc2Vec.load(tmp_path).infer(sentences), either.infer(sentences))


@pytest.mark.parametrize("words", [["port"], ["the", "port", "shut"]])
@pytest.mark.parametrize("dim", [4, WIDE + 1])
def test_a_corpus_too_small_for_the_minimum_count_keeps_its_words(words, dim):
    encoder = from_gensim(train_gensim([words], dim=dim, epochs=2, min_count=10))
    assert sorted(encoder.words) == sorted(words)
    assert np.isfinite(encoder.infer([words])).all()
