import io

import pytest

from tests.fairseq_layer.commands import generate
from tests.fairseq_layer.corpora import EMPTY


def log_of(indices, split="valid"):
    lines = [f"S-{index}\tD-0\t0\tan article\nD-{index}\t-1.5\tHeadline {index}\n" for index in indices]
    return "".join(lines) + f"Generate {split} with beam=5: BLEU4 = 0.00\n"


@pytest.fixture
def collect(headgen, news_data, tmp_path):
    def run(text, *flags, status=0):
        (tmp_path / "log").write_bytes(text.encode())
        return headgen("collect", "log", "--data", news_data, *flags, status=status)

    return run


def test_a_real_log_gives_each_article_s_best_headline_in_order(collect, news_data, news_checkpoint):
    output = generate(news_data, news_checkpoint, "--nbest", 3, "--batch-size", 8)
    assert output.text.index("\nD-0\t") > output.text.index(f"\nD-{EMPTY}\t")
    best = [max(lines, key=lambda line: float(line[0]))[1] for lines in output.lines()]
    assert collect(output.text).split("\n") == [*best, ""]
    assert (len(best), best[EMPTY]) == (13, "")


@pytest.mark.parametrize(
    "text",
    [log_of(range(7, -1, -1)), log_of([1, 3, 5, 7]) + log_of([0, 2, 4, 6]), log_of(range(8)).replace("\n", "\r\n")],
    ids=["reversed", "two shards", "CRLF"],
)
def test_the_log_names_its_split(collect, text):
    assert collect(text).splitlines() == [f"Headline {index}" for index in range(8)]


def test_standard_input(headgen, news_data, monkeypatch):
    text = log_of(range(13), "test").replace("Headline 12", "Łódź\u2028floods")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert headgen("collect", "-", "--data", news_data).split("\n")[11:] == ["Headline 11", "Łódź\u2028floods", ""]


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        (log_of(range(7)), (), "headlines for 7 articles, but the valid split"),
        (log_of([]), (), "without --quiet"),
        (log_of(range(1, 9)), (), "no headline for article 0"),
        (log_of(range(8)) * 2, (), "more than one run"),
        (log_of(range(13), "valid"), ("--split", "test"), "leave out --split"),
        (log_of(range(8), "dev"), (), "has no dev split"),
    ],
    ids=["cut", "quiet", "shifted", "two runs", "other split", "unknown split"],
)
def test_a_log_that_would_misplace_headlines_is_refused(collect, text, flags, cause):
    assert cause in collect(text, *flags, status=2)
