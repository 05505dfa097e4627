"""The plain search against fairseq's generator."""

import pytest
import torch
from fairseq.data import Dictionary
from fairseq.models import FairseqEncoder, FairseqEncoderDecoderModel, FairseqIncrementalDecoder
from fairseq.sequence_generator import SequenceGenerator

from headgen_plugin.desk.stages.generate.beam import BeamSettings, beam_search, top_k
from headgen_plugin.desk.stages.generate.search import SearchArticle
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.released import decoding as released
from tests.decoding.toys import ARTICLES, LEXICON, RandomModel, source, subwords, write_sources


class OverTensors:
    """A toy that takes and gives tensors, as fairseq and the first release's search expect."""

    def __init__(self, toy):
        self.toy, self.reorder = toy, lambda state, rows: state[rows]

    def encode(self, inputs, max_chars):
        return torch.from_numpy(self.toy.encode(inputs, max_chars))

    def step(self, state, tokens):
        return tuple(map(torch.from_numpy, self.toy.step(state.numpy(), tokens.numpy())))


class Encoder(FairseqEncoder):
    def __init__(self, dictionary, toy):
        super().__init__(dictionary)
        self.toy = OverTensors(toy)

    def forward(self, src_tokens, src_lengths):
        return self.toy.encode(src_tokens.tolist(), None)

    def reorder_encoder_out(self, encoder_out, new_order):
        return encoder_out[new_order]


class Decoder(FairseqIncrementalDecoder):
    """Reads the whole prefix each time, so that it shares no state handling with the search."""

    def __init__(self, dictionary, toy):
        super().__init__(dictionary)
        self.toy = OverTensors(toy)

    def forward(self, prev_output_tokens, encoder_out, incremental_state=None):
        state = encoder_out
        for tokens in prev_output_tokens.T:
            log_probs, state = self.toy.step(state, tokens)
        return log_probs[:, None], None

    def get_normalized_probs(self, net_output, log_probs, sample=None):
        return net_output[0]


def generate(toy, size, inputs, **settings):
    dictionary = Dictionary()
    for index in range(size - len(dictionary)):
        dictionary.add_symbol(str(index))
    model = FairseqEncoderDecoderModel(Encoder(dictionary, toy), Decoder(dictionary, toy))
    sample = {
        "net_input": {"src_tokens": torch.tensor(inputs), "src_lengths": torch.tensor([len(each) for each in inputs])}
    }
    return SequenceGenerator([model], dictionary, **settings).generate([model], sample)


def random_inputs(size):
    return torch.randint(4, size, (8, 5), generator=torch.Generator().manual_seed(size)).tolist()


@pytest.mark.parametrize("length_penalty", [0.0, 1.0, 1.7])
@pytest.mark.parametrize(("size", "beam", "eagerness"), [(12, 1, 0), (12, 5, 0), (40, 3, 2), (40, 5, -9), (1500, 4, 6)])
def test_hypotheses_and_scores_are_fairseqs(size, beam, eagerness, length_penalty):
    toy, inputs = RandomModel(size + beam, size, eagerness=eagerness), random_inputs(size)
    expected = generate(toy, size, inputs, beam_size=beam, len_penalty=length_penalty, max_len_b=9)
    outcomes = beam_search(toy, inputs, BeamSettings(2, 1, size, beam, length_penalty, max_tokens=9))
    for outcome, theirs in zip(outcomes, expected, strict=True):
        assert [[*ours.tokens, 2] for ours in outcome.finished] == [each["tokens"].tolist() for each in theirs]
        assert [ours.score for ours in outcome.finished] == pytest.approx([float(each["score"]) for each in theirs])


def test_with_every_option_off_the_headlines_are_fairseqs():
    vocabulary = subwords()
    # A toy that is more eager to stop writes empty headlines, which only fairseq accepts.
    toy, inputs = RandomModel(3, eagerness=1), random_inputs(len(vocabulary))
    expected = generate(toy, len(vocabulary), inputs, beam_size=5, max_len_b=12)
    sources = [SearchArticle("", tokens, "An article.", tokens) for tokens in inputs]
    options = Options(grounding=False, well_formed=False, max_tokens=12)
    results = write_sources(toy, sources, options, model_case=None, lexicon=())
    assert [result.headline for result in results] == [vocabulary.decode(best["tokens"]) for best, *_ in expected]


def test_the_first_release_s_search_takes_tensors_and_gives_today_s_results():
    toy, settings = RandomModel(3, eagerness=3), BeamSettings(2, 1, len(subwords()), 3, 1.0, max_tokens=9)
    sources, options = list(map(source, ARTICLES)), Options(max_chars=40, candidates=2, max_tokens=16)
    search = released.Search(OverTensors(toy), subwords(), "sentence", LEXICON)
    assert search.run(sources, options) == write_sources(toy, sources, options)
    inputs = [each.tokens for each in sources]
    old, new = released.beam_search(OverTensors(toy), inputs, settings), beam_search(toy, inputs, settings)
    assert [outcome.finished[0].tokens for outcome in old] == [outcome.finished[0].tokens for outcome in new]


@pytest.mark.parametrize("size", [30, 1280, 1301])
def test_top_k_is_torchs(size):
    scores = torch.randn(6, size, generator=torch.Generator().manual_seed(0))
    scores[0, -10:] += 9  # All in the last block and the columns after it.
    best, columns = map(torch.from_numpy, top_k(scores.numpy(), 10))
    assert best.equal(scores.topk(10).values)
    assert columns.equal(scores.topk(10).indices)
