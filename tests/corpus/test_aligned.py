import gzip

import pytest

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.errors import UserError


def write(folder, name, text):
    path = folder / name
    path.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    return path


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("train.article.txt", "train.title.txt"),
        ("train.article.txt.gz", "train.title.txt"),
        ("valid.article.filter.txt", "valid.title.filter.txt"),
        ("a [1].src", "a [1].tgt.gz"),
        ("train.source", "train.target"),
        ("input.txt", "task1_ref0.txt"),
    ],
)
def test_a_pair_is_read_once_and_stays_aligned(tmp_path, source, target):
    articles = write(tmp_path, source, "{a\rb\u2028c\x85d\n\nthird\nfourth\n")
    headlines = write(tmp_path, target, "\ufeffone\r\ntwo\r\n\r\nfour")
    for paths in [articles], [articles, headlines], [headlines, articles]:
        assert list(read_articles(paths)) == [
            Article("1", "{a\rb\u2028c\x85d", ("one",)),
            Article("2", "", ("two",)),
            Article("3", "third"),
            Article("4", "fourth", ("four",)),
        ]


def test_each_reference_file_gives_one_headline(tmp_path):
    articles = write(tmp_path, "input.txt", "A\nB\n")
    for name in "task1_ref1.txt", "task1_ref0.txt", "task1_ref0.txt.gz":
        write(tmp_path, name, f"a{name[9]}\nb{name[9]}\n")
    for paths in [articles], [tmp_path]:
        assert list(read_articles(paths)) == [Article("1", "A", ("a0", "a1")), Article("2", "B", ("b0", "b1"))]


@pytest.mark.parametrize(("sources", "targets"), [(3, 4), (4, 3), (1, 0)])
def test_unequal_lengths_are_refused_before_any_pair(tmp_path, sources, targets):
    articles = write(tmp_path, "a.src", "text\n" * sources)
    write(tmp_path, "a.tgt", "title\n" * targets)
    with pytest.raises(UserError, match=f"a.src has {sources} lines but .*a.tgt has {targets};"):
        next(read_articles([articles]))


def test_half_a_pair_is_not_taken_for_one_article(tmp_path):
    articles = write(tmp_path, "a.article.txt", "A\nB\n")
    with pytest.raises(UserError, match=r"a\.title\.txt is missing"):
        next(read_articles([articles]))
    headlines = write(tmp_path, "a.title.txt", "a\nb\n")
    with pytest.raises(UserError, match=r"holds headlines; name .*a\.article\.txt"):
        next(read_articles([headlines]))
