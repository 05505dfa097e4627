import random

import numpy as np
import pytest

from headgen_plugin.vectors.doc2vec import BATCH, MAX_WORDS, STEPS, Doc2Vec
from headgen_plugin.vectors.doc2vec_training import from_gensim, train_gensim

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


def test_inference_gives_what_gensim_gives_on_average(gensim_model, encoder):
    sentences = topic_sentences(40, seed=1)
    theirs = np.array([np.mean([gensim_model.infer_vector(words) for _ in range(20)], axis=0) for words in sentences])
    ours = encoder.infer(sentences)
    cosines = unit(ours) @ unit(theirs).T
    assert np.diag(cosines).mean() > 0.98
    # Vectors that all pointed one way would pass that, but wouldn't each be nearest to their own sentence's.
    assert (cosines.argmax(1) == np.arange(40)).mean() > 0.9
    assert np.linalg.norm(ours) == pytest.approx(np.linalg.norm(theirs), rel=0.1)


def test_the_series_between_exact_steps_costs_no_more_than_a_few_roundings(encoder):
    sentences = topic_sentences(40, seed=1)
    quick, exact = (encoder.infer(sentences, *steps).astype(np.float32) for steps in ([], [range(STEPS)]))
    assert (np.linalg.norm(quick - exact, axis=1) / np.linalg.norm(exact, axis=1)).max() < 0.005


def test_new_sentences_lie_nearest_to_their_topic(encoder):
    vectors = unit(encoder.infer(topic_sentences(160, seed=2)))
    nearest = (vectors @ vectors.T - 2 * np.eye(160)).argmax(1)
    assert (nearest % TOPICS == np.arange(160) % TOPICS).mean() > 0.9


def test_a_vector_does_not_depend_on_its_batch_or_on_earlier_calls(encoder):
    sentences = topic_sentences(10 * BATCH, seed=3)
    together = encoder.infer(sentences)
    np.testing.assert_array_equal(encoder.infer(sentences[::-1])[::-1], together)
    np.testing.assert_array_equal([encoder.infer([words])[0] for words in sentences[:40]], together[:40])


def test_unknown_words_are_skipped_and_alone_give_zeros(encoder):
    unknown, empty, known, mixed = encoder.infer([["qqq", "zzz"], [], ["0-1", "0-2"], ["0-1", "qqq", "0-2"]])
    assert not unknown.any() and not empty.any() and known.any()
    np.testing.assert_array_equal(mixed, known)
    assert encoder.infer([]).shape == (0, 32)


def test_a_page_without_a_full_stop_is_read_up_to_the_limit(encoder):
    page = [word for words in topic_sentences(400, seed=4)[::TOPICS] for word in words if word in encoder.rows]
    whole, start, own, other = unit(encoder.infer([page, page[:MAX_WORDS], *topic_sentences(2, seed=5)]))
    np.testing.assert_array_equal(whole, start)
    assert whole @ own > whole @ other


def test_a_saved_encoder_gives_the_same_vectors(encoder, tmp_path):
    encoder.save(tmp_path)
    sentences = topic_sentences(5, seed=6)
    np.testing.assert_array_equal(Doc2Vec.load(tmp_path).infer(sentences), encoder.infer(sentences))


@pytest.mark.parametrize("words", [["port"], ["the", "port", "shut"]])
def test_a_corpus_too_small_for_the_minimum_count_keeps_its_words(words):
    encoder = from_gensim(train_gensim([words], dim=4, epochs=2, min_count=10))
    assert sorted(encoder.words) == sorted(words)
    assert np.isfinite(encoder.infer([words])).all()
