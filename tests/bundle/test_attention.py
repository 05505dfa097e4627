from dataclasses import replace

import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from headgen_plugin import Headliner, UserError
from headgen_plugin.desk.bundle.attention import Attention
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.desk.text.segmenting import segment
from headgen_plugin.desk.text.spans import word_spans
from headgen_plugin.desk.text.subwords import END
from headgen_plugin.lab.adapter import Ensemble, TooWide
from headgen_plugin.lab.nn.architectures import ARCHITECTURES
from headgen_plugin.lab.nn.batch import collate
from headgen_plugin.lab.nn.build import build_network
from headgen_plugin.lab.nn.config import T5Config
from tests.bundle.stored import ARTICLES, headliner

SENTENCES = ["Halden Rovers signed João, a 23-year-old.", "He scored 27 goals."]
ARTICLE = "  LONDON (Reuters) - " + "\n\n".join(SENTENCES)
HEADLINE = "Rovers sign João"
T5 = {"vocab_size": 900, "d_model": 16, "d_kv": 4, "d_ff": 16, "num_layers": 4, "num_heads": 2, "shares_output": True}


def cut(text, spans):
    return [text[start:end] for start, end in spans]


def untrained(config):
    torch.manual_seed(0)
    network = build_network(config, headliner().pipeline)
    network.prepare_for_search()
    return Headliner(network, headliner().pipeline)


def small(arch):
    return untrained(replace(ARCHITECTURES[arch].config, embed_dim=8, hidden_dim=8))


def forced(model):
    """The decoder's input and first state for HEADLINE."""
    [request] = model.requests([Article("1", ARTICLE)])
    previous = torch.tensor([[END, *model.pipeline.subwords.encode(HEADLINE)]])
    return previous, model.network.start(collate([request.input]), 40)


def by_word(model, text):
    """The positions of each word's subwords, found from the marks that start words."""
    groups = []
    for position, token in enumerate(model.pipeline.subwords.encode(text)):
        if model.pipeline.subwords.pieces[token].startswith("▁"):
            groups.append([])
        groups[-1].append(position)
    return groups


def check(model, kind, on_words, columns, on_sentences):
    attention = model.attention(ARTICLE, HEADLINE, max_chars=40)
    assert attention.kind == kind
    assert cut(ARTICLE, attention.words) == " ".join(SENTENCES).split()
    assert cut(ARTICLE, attention.sentences) == (SENTENCES if kind != "words" else [])
    assert cut(HEADLINE, [word.span for word in attention.headline]) == HEADLINE.split()
    for word, steps in zip(attention.headline, by_word(model, HEADLINE), strict=True):
        assert word.words == pytest.approx([on_words[steps][:, at].sum(1).mean().item() for at in columns], abs=1e-4)
        assert word.sentences == pytest.approx(on_sentences[steps].mean(0).tolist(), abs=1e-4)


def test_dual_attention_is_summed_by_source_word_and_averaged_by_headline_word():
    model = headliner()
    words, sentences = model.network.decode(*forced(model)).weights
    check(model, "dual", words[0], by_word(model, " ".join(SENTENCES)), sentences[0])


@pytest.mark.parametrize(
    ("arch", "kind", "count"), [("headgen_baseline", "words", 0), ("sent2vec_word2vec_small", "joint", 2)]
)
def test_one_attention_over_subwords(arch, kind, count):
    model = small(arch)
    [[weights]] = model.network.decode(*forced(model)).weights
    check(model, kind, weights, by_word(model, " ".join(SENTENCES)), weights[:, weights.size(1) - count :])


def test_one_attention_over_doc2vec_s_words():
    model = small("sent2vec_word2vec")
    [[weights]] = model.network.decode(*forced(model)).weights
    # Halden Rovers signed João , a 23-year-old . He scored 27 goals .
    check(model, "joint", weights, [[0], [1], [2], [3, 4], [5], [6, 7], [8], [9], [10], [11, 12]], weights[:, -2:])


def test_t5_s_weights_are_those_that_transformers_reports():
    model = untrained(T5Config(lora_rank=0, structure=T5))
    t5, outputs = model.network.t5, []
    for part in t5, t5.decoder:
        part.config._attn_implementation = "eager"
    with (
        t5.register_forward_pre_hook(
            lambda _, args, named: (args, named | {"output_attentions": True}), with_kwargs=True
        ),
        t5.register_forward_hook(lambda _, args, output: outputs.append(output)),
    ):
        model.network.decode(*forced(model))
    weights = torch.cat(outputs[0].cross_attentions[2:]).mean((0, 1))[:, len(model.network.prompt) :]
    check(model, "joint", weights, by_word(model, " ".join(SENTENCES)), weights[:, -2:])


def test_t5_s_cache_counts_towards_a_search_s_memory():
    network = untrained(T5Config(lora_rank=0, structure=T5)).network
    model = Ensemble([network])
    inputs = [request.input for request in headliner().requests([Article("1", ARTICLE)] * 2)]
    _, state = model.step(model.encode(inputs, None), torch.tensor([END, END]))
    # Each of four layers keeps keys and values that are half as wide as the annotations, which makes five times these.
    model.max_bytes = 2 * 4 * state[0].annotations.nbytes
    with pytest.raises(TooWide):
        model.reorder(state, torch.tensor([0, 0, 1, 1]))
    model.max_bytes = 2 * 6 * state[0].annotations.nbytes
    assert model.reorder(state, torch.tensor([0, 0, 1, 1]))[0].articles.tolist() == [0, 0, 1, 1]


def test_a_model_that_copies_attends_to_the_word_that_it_copies():
    headline = "Former mayor Calder Bay bribes from builders"
    attention = headliner().attention(ARTICLES[5], headline, max_chars=50)
    words = cut(ARTICLES[5], attention.words)
    tops = [words[word.words.index(max(word.words))].lower() for word in attention.headline]
    assert sum(top == word for top, word in zip(tops, headline.lower().split(), strict=True)) >= 5


def test_title_case_changes_nothing():
    plain, title = headliner().attentions(ARTICLE, ["Rovers signed João", "Rovers Signed João"])
    assert plain == title


@pytest.mark.parametrize(("article", "headline"), [("...", HEADLINE), (ARTICLE, " \ufeff")])
def test_nothing_to_attend_to_is_said(article, headline):
    assert headliner().attention(article, headline) == Attention("none", [], [], [])


def test_a_model_that_reports_no_attention_says_so():
    assert small("abs_bow").attention(ARTICLE, HEADLINE) == Attention("none", [], [], [])


def test_an_opening_that_is_cut_in_a_word_ends_with_that_word():
    article = "Łódź 東京 " * 200
    attention = headliner().attention(article, "Łódź")
    assert 10 < len(attention.words) < 100
    assert set(cut(article, attention.words)) == {"Łódź", "東京"}
    assert 0.5 < sum(attention.headline[0].words) <= 1.01


def test_a_missing_headline_is_refused():
    with pytest.raises(UserError, match="as str"):
        headliner().attention(ARTICLE, None)


PIECES = [
    "By Ann Roe\n",
    "PARIS (AP)-",
    "Dam",
    "held",
    ".",
    "-",
    "e\u0301",
    "😀",
    "\u200b",
    "\u200d",
    "\xad",
    "▁",
    "\x1b[1m",
]


@given(st.lists(st.sampled_from([*PIECES, " ", " ", "\n", "\r\n\r\n", "\xa0", "\u2028"]), max_size=30).map("".join))
@example("PARIS (AP)-The well-\nknown cafe\u0301 😀 shut.\u200b It is\xa0old.")
def test_each_span_holds_its_word_whatever_cleaning_did(text):
    sentences = segment(text).sentences
    spans = word_spans(text, sentences)
    assert list(map(len, spans)) == [len(sentence.split()) for sentence in sentences]
    found = cut(text, [span for sentence in spans for span in sentence])
    for word, raw in zip(" ".join(sentences).split(), found, strict=True):
        cleaned = clean_line(raw).replace(" ", "")
        assert cleaned == word or (raw != cleaned and cleaned.endswith(word))
