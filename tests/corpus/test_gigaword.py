import gzip
import shutil
import tracemalloc
from collections import Counter
from pathlib import Path

import pytest

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.filters import drop_reason
from headgen_plugin.desk.corpus.readers import gigaword_files, read_articles
from headgen_plugin.desk.corpus.treebank import sentence_of
from headgen_plugin.desk.text.sentences import split_sentences
from headgen_plugin.desk.text.words import word_tokens
from headgen_plugin.errors import UserError

PLAIN = Path(__file__).parents[1] / "fixtures/gigaword_plain"
ANNOTATED = PLAIN.with_name("gigaword_annotated")
MONTHS = [PLAIN / "data/afp_eng/afp_eng_200301", ANNOTATED / "data/xml/afp_eng_200301.xml"]


@pytest.mark.parametrize("month", MONTHS, ids=["plain", "annotated"])
def test_a_month_is_known_by_its_content_and_read_as_ordinary_text(tmp_path, month):
    path = tmp_path / "renamed.gz"
    path.write_bytes(gzip.compress(month.read_bytes().replace(b"\n", b"\r\n")))
    first, second, *_, last = read_articles([path])
    assert (first.id, first.headlines) == ("AFP_ENG_20030101.0001", ("Velmora harbour reopens after 12-day strike",))
    assert first.text == (
        "The harbour at Velmora reopened on Monday after a 12-day strike by crane drivers, port officials said.\n\n"
        '"We have 40 ships waiting," said harbour master Ilse Varga. The backlog should clear within a week.'
    )
    assert second.headlines == ("Brandt & Oakes profit rises 18 percent",)
    assert last.text.startswith("Results in the Norland hockey league")
    assert last.headlines == ()


def test_both_formats_give_the_same_articles():
    plain = {article.id: article for article in read_articles([PLAIN])}
    annotated = list(read_articles([ANNOTATED]))
    assert (len(plain), len(annotated)) == (27, 9)
    for article in annotated:
        twin = plain[article.id]
        assert article == Article(twin.id, twin.text, twin.headlines, tuple(split_sentences(twin.text)))


@pytest.mark.parametrize(
    ("leaves", "sentence"),
    [
        ("`` We ca n't , '' Roe 's aide said .", "\"We can't,\" Roe's aide said."),
        ("It -LRB- the bill -RRB- costs US$ 5 , or 3 % ; why ?", "It (the bill) costs US$5, or 3%; why?"),
        ("The players ' ` big day ' can not wait", "The players' 'big day' cannot wait"),
        ("A 1\\/2 share -- of $ 4.2 million ... left the U.S. .", "A 1/2 share -- of $4.2 million... left the U.S."),
    ],
)
def test_leaves_become_a_sentence(leaves, sentence):
    tree = "(S (NP {}))".format(" ".join(f"(X {leaf})" for leaf in leaves.split()))
    assert sentence_of(tree) == sentence_of(f"( {tree})") == sentence_of(leaves) == sentence


def test_the_filter_counts_what_it_drops_from_a_split():
    articles = read_articles(gigaword_files(PLAIN, PLAIN / "train.splits"))
    pairs = (("".join(article.headlines), split_sentences(article.text)[0]) for article in articles)
    reasons = Counter(drop_reason(*pair, "namas", word_tokens) for pair in pairs)
    assert reasons.pop(None) == 14
    assert reasons == Counter(
        ["wire_word", "empty_headline", "question_or_bracket", "short_headline", "no_shared_word"]
    )


def test_listed_months_are_found_in_any_layout_in_the_order_of_the_list(tmp_path):
    (tmp_path / "disk").mkdir()
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/link").symlink_to(tmp_path / "disk")
    (tmp_path / "disk/loop").symlink_to(tmp_path / "corpus")
    files = [tmp_path / "corpus/link/nyt_eng_199901.xml.gz", tmp_path / "corpus/afp_eng_200809.gz"]
    for file in files:
        file.touch()
    (tmp_path / "list").write_bytes(b"NYT/nyt_eng_199901\r\n\r\nAFP/afp_eng_200809\r\n")
    assert gigaword_files(tmp_path / "corpus", tmp_path / "list") == files


@pytest.mark.parametrize(
    ("listed", "message"),
    [("AFP/afp_eng_200301\nAFP/afp_eng_199901\n", "line 2: no file for AFP/afp_eng_199901"), ("\n", "is empty")],
)
def test_a_bad_list_is_refused(tmp_path, listed, message):
    (tmp_path / "list").write_text(listed)
    with pytest.raises(UserError, match=message):
        gigaword_files(PLAIN, tmp_path / "list")


def test_a_folder_with_both_formats_is_refused(tmp_path):
    for month in MONTHS:
        shutil.copy(month, tmp_path)
    with pytest.raises(UserError, match="hold the same month"):
        next(read_articles([tmp_path]))


@pytest.mark.parametrize("month", MONTHS, ids=["plain", "annotated"])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:300], r"line \d: this DOC never ends"),
        (lambda text: text.replace("</DOC>", "", 1), r"line \d: this DOC never ends"),
        (lambda text: "", "holds no DOC"),
    ],
)
def test_a_damaged_month_is_refused(tmp_path, month, damage, message):
    (tmp_path / month.name).write_text(damage(month.read_text()))
    with pytest.raises(UserError, match=f"{month.name}.*{message}"):
        list(read_articles([tmp_path / month.name]))


@pytest.mark.slow
def test_memory_does_not_grow_with_the_file(tmp_path):
    path = tmp_path / "big.xml"
    # Python's free lists of tuples fill up to 0.4 MB, so a tenth of the file must be more than that.
    path.write_text(MONTHS[1].read_text() * 1200)
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_articles([path])) == 6000
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 10
